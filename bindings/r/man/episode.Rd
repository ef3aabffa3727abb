\name{episode}
\alias{episode}
\alias{act}
\alias{observe}
\alias{solution}
\alias{plot.bioopt_episode}
\title{Play an Environment Step by Step}
\description{
An episode is one attempt at an instance. \code{act} gives a new episode, and leaves the old one as
it was. \code{print} and \code{plot} draw the fold, the reads or the board.
}
\usage{
episode(env, actions = NULL, seed = NULL)
act(episode, actions)
observe(episode)
solution(episode)
}
\arguments{
\item{env}{An environment.}
\item{actions}{Actions to take in turn, numbered from 1. An illegal one is an error.}
\item{seed}{Chooses a generator's instance. By default it is drawn from R's generator.}
\item{episode}{An episode.}
}
\value{
An episode is a list of its \code{env}, its \code{actions} and their \code{rewards}, the
\code{total_reward}, the true \code{objective}, the \code{legal} actions, and whether it is
\code{done}, \code{complete} (a solution) or \code{truncated}.

\code{observe} gives an array. \code{solution} gives a fold's coordinates, an assembly's
\code{layout} and \code{consensus}, a puzzle's columns, or else the actions.
}
\examples{
fold <- episode(hp_env("HPPHPPH"))
while (!fold$done) {
  fold <- act(fold, max(fold$legal))
}
fold
solution(fold)
str(observe(fold))
}
