\name{learn}
\alias{learn}
\alias{extend}
\alias{plot.bioopt_lesson}
\title{Play an Environment with a Learner}
\description{
\code{learn} plays an environment and keeps the best episode. Each environment suggests a learner.
\code{extend} goes on from where a lesson stopped.
}
\usage{
learn(env, ..., policy = NULL, progress = FALSE)
extend(lesson, ..., progress = FALSE)

\method{plot}{bioopt_lesson}(x, which = c("curve", "best"), ...)
}
\arguments{
\item{env}{An environment.}
\item{...}{For \code{learn}, options such as \code{learner = "qlearning"}; see
\code{\link{bioopt_options}("learn")}. For \code{extend}, how much more of one budget:
\code{episodes}, \code{steps} or \code{time_limit}.}
\item{policy}{A \code{\link{policy}} to start from.}
\item{progress}{Whether to show a bar.}
\item{lesson, x}{A lesson.}
\item{which}{The panels to draw: the learning curve, and the best episode.}
}
\details{
A lesson that was saved, came from another process or has been extended no longer holds its
learner's tables. \code{extend} and \code{\link{policy}} then repeat its run first, which takes as
long as it did before.
}
\value{
A lesson, which is a list:
\item{best, greedy}{The best \code{\link{episode}} seen, and that of the final policy or
\code{NULL}.}
\item{curve}{The learning curve, as a data frame.}
\item{proven_optimal, episodes, steps, best_episode, stop_reason, seed}{Facts about the run.}
}
\examples{
lesson <- learn(standard_env("hp", "2D25"), learner = "nrpa", episodes = 200, seed = 1)
lesson <- extend(lesson, episodes = 2000)
lesson
plot(lesson)
}
