reads <- c("GTACC", "ACGTA", "ACCTT")

test_that("reads and actions count from 1, and an episode is a value", {
  start <- episode(assembly_env(reads))
  end <- act(start, c(2, 1, 3))
  expect_identical(start$legal, 1:3)
  expect_identical(act(start, 3)$legal, 1:2)
  expect_output(print(start), "0 of 3")
  expect_output(print(end), "ACGTA  read 2\n +GTACC  read 1\n +ACCTT  read 3")
  expect_identical(end$rewards, c(0, 3, 3))
  expect_identical(solution(end)$consensus, "ACGTACCTT")
  expect_identical(solution(end)$layout$start, c(1L, 3L, 5L))
  expect_identical(overlap(start$env, 2, c(1, 3)), c(3L, 1L))
  for (action in c(0, 4, 1.5, NA)) {
    expect_error(act(start, action), "legal ones are 1, 2, 3", class = "bioopt_action_error")
  }
  expect_error(act(end, 1), "over")
})

test_that("a fold's coordinates and a board's columns give their objectives", {
  fold <- learn(standard_env("hp", "2D20"), seed = 1)$best
  sites <- solution(fold)
  touching <- as.matrix(dist(sites[-1])) == 1 & abs(outer(1:20, 1:20, "-")) > 1
  expect_equal(fold$objective, -sum(touching[sites$residue == "H", sites$residue == "H"]) / 2)
  expect_equal(fold$objective, -9)
  expect_equal(observe(fold), unname(cbind(sites$residue == "H", 1, sites$x, sites$y)))
  board <- learn(standard_env("puzzle", standard_names("puzzle")[[1]]), episodes = 20)$best
  expect_equal(puzzle_score(board$env, solution(board)), board$objective)
})

generators <- list(hp_generator(12), assembly_generator(30, 6, 8), puzzle_generator(4, 5, 7, 3))

test_that("a batch agrees with its episodes, which survive though it does not", {
  for (generator in generators) {
    many <- batch(generator, 3)
    batch_step(many, batch_sample(many))
    outcome <- batch_step(many, batch_sample(many))
    one <- revived(batch_episode(many, 2))
    seen <- batch_observe(many)
    expect_identical(one$rewards[[2]], outcome$reward[[2]])
    expect_identical(which(seen$legal[2, ]), one$legal)
    expect_identical(c(asplit(seen$observation, 1)[[2]]), c(observe(one)))
    batch_reset(many, 2)
    expect_length(batch_episode(many, 2)$actions, 0)
    expect_error(batch_step(many, replace(batch_sample(many), 2, 0)), "did not step: 2$")
    expect_error(batch_step(many, 1), "3 actions")
    expect_error(batch_sample(revived(many)), class = "bioopt_state_error")
  }
})

test_that("environments survive, even without their files", {
  path <- tempfile()
  writeLines(paste0(">r\n", reads), path)
  env <- revived(read_assembly(path))
  unlink(path)
  expect_equal(episode(env, c(2, 1, 3))$objective, 6)
  for (generator in generators) {
    drawn <- revived(draw_env(revived(generator), 5))
    expect_identical(observe(episode(drawn)), observe(episode(generator, seed = 5)))
  }
})

test_that("a lesson goes on in the same way whether or not its run was lost", {
  env <- standard_env("assembly", "random_50_10_8")
  learners <- strsplit(subset(bioopt_options("learn"), name == "learner")$range, "|", fixed = TRUE)
  for (learner in learners[[1]]) {
    first <- learn(env, learner = learner, episodes = 70, stop_at_bound = FALSE, seed = 2)
    second <- extend(first, episodes = 50)
    expect_identical(extend(first, episodes = 50)$curve, second$curve)
    expect_identical(extend(revived(second), steps = 99)$curve, extend(second, steps = 99)$curve)
    third <- extend(second, steps = 15)
    expect_identical(extend(revived(third), steps = 99)$curve, extend(third, steps = 99)$curve)
  }
})

test_that("a run that a time limit stopped can be repeated", {
  lesson <- learn(standard_env("hp", "2D100a"), time_limit = 0.05, seed = 1)
  expect_equal(extend(revived(lesson), episodes = 3)$episodes, lesson$episodes + 3)
})

test_that("a policy survives, and plays the greedy episode", {
  env <- hp_env("HPHPPHHPHH")
  lesson <- learn(env, learner = "qlearning", episodes = 500)
  path <- tempfile()
  write_policy(revived(policy(revived(lesson))), path)
  expect_identical(play(read_policy(path), env)$actions, lesson$greedy$actions)
  expect_identical(policy_action(policy(lesson), episode(env)), lesson$greedy$actions[[1]])
})

test_that("a network is trained on a generator, and plays another chain", {
  learnt <- policy(learn(hp_generator(12), learner = "dqn", episodes = 300))
  path <- tempfile()
  write_policy(revived(learnt), path)
  env <- hp_env("HPHPPHHPHH")
  lesson <- learn(env, policy = learnt, episodes = 1)
  expect_identical(play(read_policy(path), env)$actions, lesson$best$actions)
})

test_that("the wrong object is an error", {
  expect_error(learn("HPPH"), class = "bioopt_argument_error")
  expect_error(hp_env(NA), "`sequence` must be one string")
  expect_error(hp_generator(-1), "`length` must be a whole number")
  expect_error(overlap(hp_env("HPPH"), 1, 2), class = "bioopt_argument_error")
})

test_that("episodes and lessons are drawn", {
  pdf(NULL)
  on.exit(dev.off())
  for (generator in c(generators, list(hp_generator(12, lattice = "cubic")))) {
    expect_silent(plot(episode(generator)))
    expect_silent(plot(learn(draw_env(generator), episodes = 20)))
  }
})
