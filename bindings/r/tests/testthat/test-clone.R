set.seed(1)
rows <- replicate(20, paste(sample(c("A", "C", "G", "T", "-"), 60, TRUE), collapse = ""))
carved <- carve_puzzles(rows, count = 30)
solved <- play_puzzles(carved, player = "greedy")
fit <- imitate(solved, network = "fcn", channels = 16, epochs = 3)

test_that("a clone plays legally, and alike from a file and after serialising", {
  played <- play_puzzles(carved, model = fit)
  for (record in as.list(played)) {
    expect_identical(gsub("-", "", record$solution), record$sequences)
    expect_lte(record$gaps, record$tokens)
  }
  path <- tempfile()
  write_clone(fit, path)
  for (model in list(path, read_clone(path), unserialize(serialize(fit$model, NULL)))) {
    expect_identical(play_puzzles(carved, model = model), played)
  }
  expect_equal(min(fit$curve$held_out_loss), fit$details$held_out$loss, tolerance = 1e-4)
  expect_output(print(fit$model), "fcn of [0-9]+ weights")
})

test_that("clones are compared by name", {
  table <- as.data.frame(compare_players(carved, "greedy", models = list(a = fit, b = fit$model)))
  expect_identical(unique(table$player), c("greedy", "a", "b"))
  expect_error(compare_players(carved, models = list(fit)), "needs a name")
  expect_error(compare_players(carved, models = fit), "needs a name")
  expect_error(play_puzzles(carved, model = solved), class = "bioopt_error")
})

test_that("divergence warns, and keeps a model", {
  expect_warning(wild <- imitate(solved, channels = 18, learning_rate = 1e30), "diverged")
  expect_length(play_puzzles(carved, model = wild), length(carved))
})
