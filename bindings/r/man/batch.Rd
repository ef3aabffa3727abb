\name{batch}
\alias{batch}
\alias{batch_step}
\alias{batch_sample}
\alias{batch_observe}
\alias{batch_reset}
\alias{batch_episode}
\title{Play Many Episodes Side by Side}
\description{
A batch changes in place, and lasts only as long as its R process. The step after an episode's last
ignores its action and begins a new episode.
}
\usage{
batch(env, size, ...)
batch_step(batch, actions)
batch_sample(batch)
batch_observe(batch)
batch_reset(batch, which = TRUE, seed = NULL)
batch_episode(batch, index)
}
\arguments{
\item{env}{An environment.}
\item{size}{The number of episodes.}
\item{...}{Options; see \code{\link{bioopt_options}("batch")}.}
\item{batch}{A batch.}
\item{actions}{One for each episode. If some are illegal, the other episodes still step.}
\item{which}{The episodes to reset, as an index.}
\item{seed}{If given, restarts the batch's random streams.}
\item{index}{The episode to copy.}
}
\value{
\code{batch_step} gives a data frame of each \code{reward} and how the step ended.
\code{batch_sample} gives a random legal action for each episode. \code{batch_observe} gives the
\code{objective}, the \code{observation} and which actions are \code{legal}, with episodes in rows.
\code{batch_episode} gives an \code{\link{episode}}.
}
\examples{
folds <- batch(hp_env("HPPHPPH"), 4)
batch_step(folds, batch_sample(folds))
batch_observe(folds)$legal
batch_episode(folds, 1)
batch_reset(folds, 1:2)
}
