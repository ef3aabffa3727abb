# Learners and policies. A lesson keeps its run, for extend() and policy(). A run that is gone is
# made again by repeating it, as the same seed gives the same steps.

start_learning <- function(env, policy, options) {
  settings <- options_handle("learn", options)
  start <- if (!is.null(policy)) handle_of(policy, "policy")
  .Call(C_learn_start, handle_of(env, "env"), start, settings)
}

repeat_learning <- function(env, policy, options, counts) {
  options[c("steps", "time_limit")] <- NULL
  options[["episodes"]] <- counts$episodes
  run <- start_learning(env, policy, options)
  finish_and_count <- function() {
    finish_run(run)
    .Call(C_lesson_counts, .Call(C_learn_result, run))
  }
  # A beam takes steps between its episodes.
  steps_left <- counts$steps - finish_and_count()$steps
  if (steps_left > 0) {
    .Call(C_run_extend, run, "steps", steps_left)
  }
  if (!identical(finish_and_count(), counts)) {
    fail("state", "this lesson's run is gone, and repeating it gave another result")
  }
  run
}

finish_lesson <- function(run, env, policy, options, progress) {
  stop_reason <- finish_run(run, progress)
  lesson <- .Call(C_learn_result, run)
  counts <- .Call(C_lesson_counts, lesson)
  greedy <- .Call(C_lesson_greedy, lesson)
  fields <- list(
    best = new_episode(.Call(C_lesson_best, lesson), env),
    greedy = if (!is.null(greedy)) new_episode(greedy, env),
    curve = list2DF(.Call(C_lesson_curve, lesson)),
    stop_reason = stop_reason,
    seed = options[["seed"]],
    report = renumber_reads(.Call(C_lesson_format, lesson), env)
  )
  box <- new_box(run, "repeat_learning", env = env, policy = policy, options = options, counts)
  new_object(c(fields, counts), "lesson", box)
}

learn <- function(env, ..., policy = NULL, progress = FALSE) {
  options <- seeded_options(...)
  finish_lesson(start_learning(env, policy, options), env, policy, options, progress)
}

extend <- function(lesson, ..., progress = FALSE) {
  budget <- named_options(...)
  if (length(budget) != 1) {
    fail("option", "give one budget, such as `episodes = 1000` or `time_limit = 5`")
  }
  run <- handle_of(lesson, "lesson")
  .Call(C_run_extend, run, names(budget), budget[[1]])
  # The run moves to the new lesson, so that the old one still means what it did.
  box <- attr(lesson, "box")
  box$handle <- NULL
  recipe <- box$arguments
  if (lesson$stop_reason == "target") {
    recipe$options[["target"]] <- NULL
  }
  finish_lesson(run, recipe$env, recipe$policy, recipe$options, progress)
}

print.bioopt_lesson <- function(x, ...) {
  print_report(x, x$report)
}

new_policy <- function(handle) {
  bytes <- .Call(C_policy_encode, handle)
  box <- new_box(handle, "call_routine", "policy_parse", list(bytes))
  new_object(list(size = length(bytes)), "policy", box)
}

policy <- function(lesson) {
  new_policy(.Call(C_learn_policy, handle_of(lesson, "lesson")))
}

read_policy <- function(path) {
  new_policy(.Call(C_policy_read, path))
}

write_policy <- function(policy, path) {
  .Call(C_policy_save, handle_of(policy, "policy"), path)
  invisible(policy)
}

policy_action <- function(policy, episode) {
  .Call(C_policy_act, handle_of(policy, "policy"), handle_of(episode, "episode"))
}

play <- function(policy, env, seed = NULL) {
  handle <- handle_of(episode(env, seed = seed), "episode")
  .Call(C_policy_play, handle_of(policy, "policy"), handle)
  new_episode(handle, env)
}

print.bioopt_policy <- function(x, ...) {
  print_report(x, sprintf("A policy of %.0f bytes", x$size))
}
