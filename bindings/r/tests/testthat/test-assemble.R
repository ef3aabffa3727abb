written <- function(lines, extension) {
  path <- tempfile(fileext = extension)
  writeLines(lines, path)
  path
}

set.seed(1)
genome <- paste(sample(c("A", "C", "G", "T"), 1500, replace = TRUE), collapse = "")
starts <- seq(1, 1500, by = 3)
reads <- paste0(">r", starts, "\n", substring(strrep(genome, 2), starts, starts + 99))

test_that("a circle is closed, and survives being saved", {
  contigs <- assemble(written(reads, ".fa"))
  expect_identical(contigs$sequences$circular, TRUE)
  expect_equal(contigs$n50, 1500)
  expect_output(print(contigs), "1 contig, 1500 bases")
  truth <- written(c(">genome", genome), ".fa")
  exact <- list(genome_fraction = 1, identity = 1, misjoins = 0, dm = TRUE)
  expect_equal(compare_contigs(unserialize(serialize(contigs, NULL)), truth), exact)
  for (path in tempfile(fileext = c(".fa", ".gfa"))) {
    write_contigs(contigs, path)
    expect_equal(read_contigs(path)$sequences, contigs$sequences, tolerance = 0.01)
  }
  expect_identical(readLines(path, 1), "H\tVN:Z:1.0")
  expect_identical(read_contigs(truth)$sequences$depth, NA_real_)
})

test_that("no contigs is a warning", {
  expect_warning(contigs <- assemble(written(reads[[1]], ".fa")), class = "bioopt_warning")
  expect_identical(nrow(contigs$sequences), 0L)
})

test_that("only links are overlaps in a graph's environment, even after it is saved", {
  graph <- c("S\ta\tGATTACA", "S\tb\tCCCTGT", "S\tc\tTACAT", "L\ta\t+\tb\t-\t3M")
  env <- unserialize(serialize(contigs_env(written(graph, ".gfa")), NULL))
  expect_identical(overlap(env, c(1, 1), c(4, 5)), c(3L, 0L))
})
