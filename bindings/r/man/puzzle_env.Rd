\name{puzzle_env}
\alias{puzzle_env}
\alias{read_puzzle}
\alias{puzzle_generator}
\alias{puzzle_score}
\title{The Alignment Puzzle of Borderlands Science}
\description{
Each sequence is a column of bricks, and a token puts a gap under a brick. The score counts the
bricks that match their row's guide, with a bonus for a full row. A generator gives a new puzzle for
each episode.
}
\usage{
puzzle_env(sequences, guides, tokens, par = NA, ...)
read_puzzle(path, ...)
puzzle_generator(sequences, length, rows, tokens, ...)
puzzle_score(env, solution)
}
\arguments{
\item{sequences}{The columns' bases from the floor up or, for a generator, how many there are.}
\item{guides}{For each row, up to two bases that it accepts.}
\item{tokens}{How many gaps may be used.}
\item{par}{The score to reach; \code{NA} is just above the greedy player's.}
\item{...}{Options; see \code{\link{bioopt_options}("puzzle")}.}
\item{path}{A JSON file with \code{sequences}, \code{guides} and \code{tokens}.}
\item{length, rows}{The most bases in a sequence, and the height of the board.}
\item{env}{An instance.}
\item{solution}{A string for each sequence, with \code{-} for a gap.}
}
\value{
An \link[=standard_env]{environment}. An instance has its \code{sequences}, \code{guides},
\code{tokens} and \code{par}. \code{puzzle_score} gives a number.
}
\examples{
env <- puzzle_env(c("ACT", "AT"), c("A", "C", "T"), tokens = 1)
puzzle_score(env, c("ACT", "A-T"))
plot(learn(draw_env(puzzle_generator(5, 6, 8, 4)), episodes = 50)$best)

file <- tempfile(fileext = ".json")
writeLines('{"sequences": ["AC", "C"], "guides": ["A", "C"], "tokens": 1}', file)
read_puzzle(file)
}
