hp_table <- matrix(c(-1, 0, 0, 0), 2, dimnames = list(c("H", "P"), c("H", "P")))
own_table <- matrix(c(-1.5, 0.25, 0.25, -0.5), 2, dimnames = list(c("A", "B"), c("A", "B")))

# From the coordinates alone, which must be a self-avoiding walk.
energy_of <- function(folding, table = hp_table) {
  sites <- folding$coordinates
  if (folding$lattice == "triangular") {
    sites <- sites %*% rbind(c(1, 0), c(0.5, sqrt(0.75)))
  }
  apart <- round(as.matrix(dist(sites))^2, 6) / if (folding$lattice == "fcc") 2 else 1
  gap <- col(apart) - row(apart)
  stopifnot(apart[gap == 1] == 1, apart[gap > 0] >= 1)
  residues <- strsplit(folding$sequence, "")[[1]]
  sum(table[residues, residues][gap > 1 & apart == 1])
}

test_that("folds are valid, can be drawn and survive saving, on every lattice", {
  pdf(NULL)
  on.exit(dev.off())
  for (lattice in c("square", "cubic", "triangular", "fcc")) {
    for (chain in c("H", "HP", "PPPPP", "HHHHH", "HPPHPH")) {
      folding <- revived(fold(chain, lattice = lattice))
      expect_equal(folding$energy, energy_of(folding))
      expect_true(folding$proven_optimal)
      expect_equal(fold_episode(folding)$objective, folding$energy)
      expect_output(print(folding), "proven optimal")
      expect_identical(plot(folding), folding)
    }
  }
})

test_that("environments are folded", {
  folding <- fold(standard_env("hp", "2D20"), list = 10)
  expect_equal(c(energy_of(folding), folding$best_known), c(-9, -9))
  expect_length(folding$folds, folding$optimal_folds)
  expect_equal(fold_episode(revived(folding), 2)$objective, -9)
  long <- revived(fold(draw_env(hp_generator(2000)), effort = 1e6))
  expect_equal(c(long$energy, fold_episode(long)$objective), rep(energy_of(long), 2))
})

test_that("energies are taken in every form", {
  path <- tempfile(fileext = ".csv")
  write.csv(own_table, path)
  forms <- list(
    own_table, own_table[2:1, ], as.data.frame(own_table), read.csv(path),
    c(AA = -1.5, AB = 0.25, BB = -0.5), list(AA = -1.5, BA = 0.25, BB = -0.5), path
  )
  foldings <- lapply(forms, function(form) fold("ABBABAAB", energies = form, seed = 1))
  unlink(path)
  for (folding in foldings) {
    expect_equal(folding$energy, energy_of(foldings[[1]], own_table))
    expect_equal(fold_episode(revived(folding))$objective, folding$energy)
  }
})

test_that("many chains are folded and written", {
  path <- tempfile()
  writeLines(c(">a", "HPPH", ">b", "H2P2H2PH"), path)
  foldings <- revived(fold_many(path, seed = 1))
  expect_named(fold_many(path), c("a", "b"))
  expect_named(fold_many("HPPH"), "chain1")
  expect_equal(foldings, fold_many(c(a = "HPPH", b = "H2P2H2PH"), seed = 1))
  expect_equal(as.data.frame(foldings)$energy, unname(vapply(foldings, energy_of, 0)))
  expect_output(print(foldings), "lower_bound")
  write_folds(foldings, path, "coordinates")
  expect_equal(read.delim(path)$x, c(foldings$a$coordinates[, "x"], foldings$b$coordinates[, "x"]))
  write_folds(foldings$b, path)
  atoms <- grep("^ATOM", readLines(path), value = TRUE)
  expect_equal(as.numeric(substr(atoms, 39, 46)), 3.8 * foldings$b$coordinates[, "y"])
})

test_that("bad input is named", {
  expect_error(fold("HPZH"), "'Z' at position 3", class = "bioopt_input_error")
  expect_error(fold(c("HP", "PH")), "fold_many", class = "bioopt_argument_error")
  expect_error(fold(hp_env("HP"), lattice = "fcc"), "own rules", class = "bioopt_option_error")
  expect_error(fold("HP", energies = diag(2)), "letters", class = "bioopt_option_error")
  expect_error(fold_episode(fold("HP"), 2), "from 1 to 1", class = "bioopt_argument_error")
})
