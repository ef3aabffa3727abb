\name{policy}
\alias{policy}
\alias{policy_action}
\alias{play}
\alias{read_policy}
\alias{write_policy}
\title{What a Learner Knows}
\description{
A policy fits only the instance and the rules that it was learnt on, but the network of the learner
\code{dqn} also fits other instances of the same size, and chains of any length. Not every learner keeps one.
}
\usage{
policy(lesson)
policy_action(policy, episode)
play(policy, env, seed = NULL)
read_policy(path)
write_policy(policy, path)
}
\arguments{
\item{lesson}{A result of \code{\link{learn}}.}
\item{policy}{A policy.}
\item{episode}{An episode that is not over.}
\item{env, seed}{As for \code{\link{episode}}.}
\item{path}{A policy file.}
}
\value{
A policy. \code{policy_action} gives its best legal action, and \code{play} a whole episode of those.
}
\examples{
env <- hp_env("HPHPPHHPHH")
learnt <- policy(learn(env, learner = "qlearning", episodes = 500))
policy_action(learnt, episode(env))

file <- tempfile()
write_policy(learnt, file)
play(read_policy(file), env)
}
