# Episodes, which are values like any other in R, and batches, which change in place.

take_actions <- function(handle, env, actions) {
  for (action in actions) {
    if (!.Call(C_episode_step, handle, action)) {
      legal <- .Call(C_episode_describe, handle, handle_of(env, "env"))$legal
      reason <- if (length(legal) > 0) "the legal ones are " else "the episode is over"
      fail("action", "action ", action, " is not legal: ", reason, toString(legal, width = 200))
    }
  }
  handle
}

replay_episode <- function(env, actions) {
  if (!env$deterministic) {
    fail("state", "an episode of chance cannot go on outside the R process that made it")
  }
  take_actions(.Call(C_episode_create, handle_of(env, "env"), 0), env, actions)
}

new_episode <- function(handle, env) {
  if (env$generator) {
    env <- adopt_env(.Call(C_episode_env, handle), env$problem, env$options)
  }
  fields <- c(.Call(C_episode_describe, handle, handle_of(env, "env")), list(env = env))
  if (!env$deterministic) {
    fields$picture <- .Call(C_episode_format, handle) # no replay could draw it later
  }
  new_object(fields, "episode", new_box(handle, "replay_episode", env, fields$actions))
}

# The environment sizes the arrays that C fills, so this is the one that a user cannot replace.
env_of <- function(episode) {
  handle_of(attr(episode, "box")$arguments[[1]], "env")
}

episode <- function(env, actions = NULL, seed = NULL) {
  problem <- handle_of(env, "env")
  seed <- seed %||% if (env$generator || !env$deterministic) draw_seed() else 0
  new_episode(take_actions(.Call(C_episode_create, problem, seed), env, actions), env)
}

act <- function(episode, actions) {
  handle <- .Call(C_episode_clone, handle_of(episode, "episode"))
  new_episode(take_actions(handle, episode$env, actions), episode$env)
}

observe <- function(episode) {
  values <- .Call(C_episode_observe, handle_of(episode, "episode"), env_of(episode))$observation
  shape <- episode$env$observation_shape
  if (length(shape) > 1) array(values, shape) else values
}

fold_solution <- function(handle, episode) {
  fold <- .Call(C_hp_solution, handle, env_of(episode))
  placed <- seq_len(fold$placed)
  sites <- by_rows(fold$coordinates, NULL, c("x", "y", "z")[seq_len(fold$dimensions)])
  data.frame(residue = strsplit(episode$env$sequence, "")[[1]], sites)[placed, ]
}

assembly_solution <- function(handle, episode) {
  action <- episode$actions
  shared <- c(0L, overlap(episode$env, utils::head(action, -1), action[-1]))[seq_along(action)]
  strands <- as.integer(episode$env$actions / length(episode$env$reads))
  read <- (action - 1L) %/% strands + 1L
  lengths <- nchar(episode$env$reads[read])
  end <- cumsum(lengths - shared)
  layout <- data.frame(read, start = end - lengths + 1L, end, overlap = shared)
  if (strands == 2) {
    layout$reversed <- action %% 2 == 0
  }
  list(layout = layout, consensus = .Call(C_assembly_consensus, handle))
}

solution <- function(episode) {
  handle <- handle_of(episode, "episode")
  switch(episode$env$problem,
    hp = fold_solution(handle, episode),
    assembly = assembly_solution(handle, episode),
    puzzle = .Call(C_puzzle_solution, handle, env_of(episode)),
    custom = episode$actions
  )
}

# The library's picture of an assembly numbers the reads from 0.
renumber_reads <- function(text, env) {
  if (env$problem == "assembly") {
    places <- gregexpr("(?<=  read )[0-9]+(?=[,\n])", text, perl = TRUE)
    regmatches(text, places) <- list(as.integer(regmatches(text, places)[[1]]) + 1L)
  }
  text
}

print.bioopt_episode <- function(x, ...) {
  picture <- x$picture %||% .Call(C_episode_format, handle_of(x, "episode"))
  print_report(x, renumber_reads(picture, x$env))
}

# Its recipe holds the environment only to keep any R functions of that alive.
lost_batch <- function(env) {
  fail("state", "a batch cannot be used outside the R process that made it")
}

batch <- function(env, size, ...) {
  options <- options_handle("batch", seeded_options(...))
  handle <- .Call(C_batch_create, handle_of(env, "env"), size, options)
  new_object(list(env = env, size = size), "batch", new_box(handle, "lost_batch", env))
}

batch_step <- function(batch, actions) {
  outcome <- .Call(C_batch_step, handle_of(batch, "batch"), as.double(actions))
  if (outcome$refused) {
    refused <- toString(which(outcome$illegal), width = 200)
    fail("action", "the action was not legal in these episodes, which did not step: ", refused)
  }
  list2DF(outcome[names(outcome) != "refused"])
}

batch_sample <- function(batch) {
  .Call(C_batch_sample, handle_of(batch, "batch"))$actions
}

batch_observe <- function(batch) {
  seen <- .Call(C_batch_observe, handle_of(batch, "batch"))
  dim(seen$observation) <- c(batch$size, batch$env$observation_shape)
  seen
}

batch_reset <- function(batch, which = TRUE, seed = NULL) {
  handle <- handle_of(batch, "batch")
  .Call(C_batch_reset, handle, replace(raw(batch$size), which, as.raw(1)), seed)
  invisible(batch)
}

batch_episode <- function(batch, index) {
  new_episode(.Call(C_batch_episode, handle_of(batch, "batch"), index), batch$env)
}

print.bioopt_batch <- function(x, ...) {
  print_report(x, sprintf("A batch of %.0f episodes of %s", x$size, x$env$name))
}
