# Only gene1 differs between the classes, whose levels are not in alphabetical order.
simulate_study <- function(samples = 40, features = 25) {
  set.seed(1)
  y <- factor(rep_len(c("well", "ill"), samples), c("well", "ill"))
  names <- list(paste0("s", seq_len(samples)), paste0("gene", seq_len(features)))
  x <- matrix(rnorm(samples * features), samples, dimnames = names)
  x[, 1] <- x[, 1] + 8 * (y == "ill")
  list(x = x, y = y)
}

quick_gecko <- function(..., seed = 1) {
  suppressWarnings(gecko(..., size = 2, generations = 5, seed = seed), classes = "bioopt_warning")
}

revived <- function(object) {
  unserialize(serialize(object, NULL))
}

# A walk along a line, which pays for reaching 3.
walk_env <- function(step = NULL, ...) {
  walk <- function(state, action) {
    state[["at"]] <- state[["at"]] + c(-1, 1)[[action]]
    list(state = state, reward = if (state[["at"]] == 3) 10 else -1, done = state[["at"]] == 3)
  }
  custom_env(
    function(seed) c(at = 0), if (is.null(step)) walk else step,
    actions = 2, max_steps = 8, deterministic = TRUE, ...
  )
}
