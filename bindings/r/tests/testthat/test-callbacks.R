test_that("learners play an environment of R functions, which survives", {
  env <- revived(walk_env(render = function(state) paste("at", state[["at"]])))
  for (learner in c("qlearning", "nrpa", "beam")) {
    best <- revived(learn(env, learner = learner, episodes = 200, seed = 1)$best)
    expect_identical(best$actions, c(2L, 2L, 2L))
  }
  expect_identical(observe(best), 3)
  expect_output(print(best), "at 3")
})

test_that("the optional functions are used", {
  env <- walk_env(legal = function(state) c(state > 0, TRUE), objective = function(state) 7 * state)
  expect_identical(episode(env)$legal, 2L)
  expect_identical(episode(env, c(2, 2))$objective, 14)
})

test_that("a callback's own condition arrives, and the next call works", {
  failing <- walk_env(function(state, action) stop(errorCondition("mine", class = "my_error")))
  expect_error(learn(failing), "mine", class = "my_error")
  expect_error(batch_step(batch(failing, 2), 1:2), class = "my_error")
  expect_error(learn(walk_env(function(state, action) learn(failing))), class = "my_error")
  expect_error(learn(walk_env(function(...) list(state = 1:2))), class = "bioopt_callback_error")
  expect_true(episode(walk_env(), c(2, 2, 2))$complete)
})

test_that("an interrupt ends a run, in a callback or between slices", {
  interrupted <- function(work) tryCatch(is.null(work), interrupt = function(condition) TRUE)
  expect_true(interrupted(learn(walk_env(function(state, action) {
    tools::pskill(Sys.getpid(), tools::SIGINT)
    Sys.sleep(5)
  }))))
  env <- standard_env("hp", "2D64")
  system(paste("(sleep 0.3; kill -INT", Sys.getpid(), ")"), wait = FALSE)
  expect_true(interrupted(learn(env, learner = "random", time_limit = 60)))
})

test_that("handles and results are protected from the collector", {
  env <- walk_env()
  gctorture2(20)
  on.exit(gctorture(FALSE))
  end <- episode(revived(env), c(2, 2, 2))
  gctorture(FALSE)
  expect_identical(end$rewards, c(-1, -1, 10))
})
