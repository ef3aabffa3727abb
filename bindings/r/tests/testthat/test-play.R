standard <- lapply(c("3x3", "6x5", "7x9"), standard_env, problem = "puzzle")
three <- do.call(puzzles, standard)

test_that("a list of puzzles is subset, joined and saved", {
  expect_length(three, 3)
  expect_identical(c(three[3], three[1])[[1]]$sequences, standard[[3]]$sequences)
  expect_error(three[4], class = "bioopt_argument_error")
  path <- tempfile(fileext = ".jsonl")
  write_puzzles(three, path)
  expect_identical(read_puzzles(path), three)
  expect_output(print(three), "Showing 3 of 3 puzzles")
})

test_that("the exact solver reaches the known optima", {
  solved <- unserialize(serialize(play_puzzles(three, front = TRUE), NULL))
  expect_equal(as.data.frame(solved)$score, vapply(standard, `[[`, 0, "best_known"))
  expect_identical(solved[[2]]$front[[1]]$solution, standard[[2]]$sequences)
  expect_output(print(solved[2]), "Score 26.8")
})

test_that("hints count from 1, and lead to the optimum", {
  env <- standard[[2]]
  board <- env$sequences
  while (!is.na((hint <- puzzle_hint(env, board))$row)) {
    lower <- sprintf("^(.{%d})", hint$row - 1)
    board[[hint$sequence]] <- sub(lower, "\\1-", board[[hint$sequence]])
  }
  expect_equal(puzzle_score(env, board), env$best_known)
})

test_that("players are compared, and solutions filtered", {
  solved <- c(play_puzzles(three), play_puzzles(three, player = "random", seed = 1))
  comparison <- compare_players(solved, c("exact", "greedy"))
  table <- as.data.frame(comparison)
  expect_identical(table$player, c("exact", "greedy", "exact", "random"))
  expect_equal(table$share_of_optimum[c(1, 3)], c(1, 1))
  expect_output(print(comparison), "all the recorded solutions")
  expect_identical(filter_solutions(solved, threshold = 1)[1:3], solved[1:3])
  expect_error(compare_players(three, "gready"), class = "bioopt_option_error")
})

test_that("patching keeps the sequences", {
  set.seed(1)
  rows <- replicate(20, paste(sample(c("A", "C", "G", "T", "-"), 60, TRUE), collapse = ""))
  patched <- patch_alignment(rows, play_puzzles(carve_puzzles(rows, count = 9)))
  expect_gt(attr(patched, "details")$applied, 0)
  expect_identical(gsub("-", "", as.vector(patched)), gsub("-", "", rows))
})

test_that("an empty list is played, and makes an empty frame", {
  expect_identical(play_puzzles(three[0]), puzzles())
  expect_identical(nrow(as.data.frame(three[0])), 0L)
  expect_named(as.data.frame(three[0]), names(as.data.frame(three)))
})

test_that("an extension is known in any letter case, and .gz is refused", {
  path <- tempfile(fileext = ".TSV")
  write_puzzles(three, path)
  expect_identical(nrow(utils::read.delim(path)), 3L)
  expect_error(write_puzzles(three, tempfile(fileext = ".jsonl.gz")), "uncompressed")
})
