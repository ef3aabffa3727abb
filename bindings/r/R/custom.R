# An environment of R functions. src/custom.c trusts the type and the length of what they give, so
# each is wrapped in a function that checks them.

callback_numbers <- function(values, count, what) {
  if (!(is.numeric(values) || is.logical(values)) || length(values) != count || anyNA(values)) {
    fail("callback", what, " must be numeric or logical, of length ", count, " and without NA")
  }
  as.double(unclass(values))
}

# In the order of the constants in src/custom.c. `first` is a state, whose names and shape all get.
custom_definition <- function(first, actions, reset, step, legal, objective, render) {
  size <- length(first)
  shaped <- function(state) `attributes<-`(state, attributes(first))
  list(
    size,
    function(state, seed) callback_numbers(reset(seed), size, "the state from `reset`"),
    function(state, action) {
      outcome <- as.list(step(shaped(state), action))
      c(
        callback_numbers(outcome[["reward"]] %||% 0, 1, "the `reward` from `step`"),
        callback_numbers(outcome[["done"]] %||% FALSE, 1, "the `done` from `step`"),
        callback_numbers(outcome[["state"]], size, "the `state` in the list from `step`")
      )
    },
    if (!is.null(legal)) {
      function(state, ...) callback_numbers(legal(shaped(state)), actions, "the result of `legal`")
    },
    if (!is.null(objective)) {
      function(state, ...) callback_numbers(objective(shaped(state)), 1, "the objective")
    },
    function(state, ...) {
      c(charToRaw(enc2utf8(paste0(render(shaped(state)), "\n", collapse = ""))), as.raw(0))
    }
  )
}

custom_env <- function(reset, step, actions, ..., legal = NULL, objective = NULL, render = NULL,
                       name = "custom") {
  step <- match.fun(step)
  render <- render %||% function(state) utils::capture.output(state)
  first <- reset(1)
  callback_numbers(first, max(length(first), 1), "the state from `reset`")
  definition <- custom_definition(first, actions, reset, step, legal, objective, render)
  layout <- list(actions = as.numeric(actions), state_size = 8 * length(first), cloneable = TRUE)
  options <- named_options(...)
  if (any(chartr("-", "_", names(options)) %in% names(layout))) {
    fail("option", "the options state_size and cloneable follow from the state, and cannot be set")
  }
  new_env("custom", "create", list(name, definition), c(options, layout))
}
