\name{custom_env}
\alias{custom_env}
\title{An Environment of Your Own}
\description{
Makes an environment from R functions of a state. The state is a numeric vector or array of fixed
length, and holds all that the future depends on. It is also the observation. An error or an
interrupt in a function reaches the caller as it is.
}
\usage{
custom_env(reset, step, actions, ..., legal = NULL, objective = NULL,
  render = NULL, name = "custom")
}
\arguments{
\item{reset}{\code{function(seed)}, which gives the first state. It is called once here, to learn
the state's length and names.}
\item{step}{\code{function(state, action)}, which gives a list of the new \code{state}, the
\code{reward} (0 if absent) and whether the episode is \code{done} (no, if absent).}
\item{actions}{The number of actions.}
\item{...}{Options; see \code{\link{bioopt_options}("builder")}. Most learners need
\code{deterministic = TRUE}.}
\item{legal}{\code{function(state)}, which gives \code{TRUE} or \code{FALSE} for each action.}
\item{objective}{\code{function(state)}. Without it, the objective is the sum of the rewards.}
\item{render}{\code{function(state)}, which gives the lines that print an episode. By default
the state is printed.}
\item{name}{What messages call it.}
}
\value{
An \link[=standard_env]{environment}. Unless it is deterministic, its episodes cannot be taken
further after \code{\link{readRDS}}.
}
\examples{
weight <- c(5, 4, 3, 2)
value <- c(7, 6, 4, 1)
fits <- function(state) state == 0 & sum(state * weight) + weight <= 9
knapsack <- custom_env(
  reset = function(seed) numeric(4),
  step = function(state, action) {
    state[action] <- 1
    list(state = state, reward = value[action], done = !any(fits(state)))
  },
  legal = fits, actions = 4, deterministic = TRUE
)
learn(knapsack, episodes = 100)$best$actions
}
