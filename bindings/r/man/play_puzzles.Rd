\name{play_puzzles}
\alias{play_puzzles}
\alias{puzzle_hint}
\alias{filter_solutions}
\alias{compare_players}
\alias{as.data.frame.bioopt_comparison}
\title{Solve Alignment Puzzles, and Compare Players}
\description{
\code{play_puzzles} has one player, by default the exact solver, solve each puzzle.
\code{puzzle_hint} finds the best next move. \code{filter_solutions} keeps the solutions near their
puzzle's Pareto front. \code{compare_players} measures players' solutions, and the recorded ones,
against the optimum and a reference.
}
\usage{
play_puzzles(x, ..., model = NULL, progress = FALSE)
puzzle_hint(env, position = NULL, ...)
filter_solutions(x, ...)
compare_players(x, players = NULL, ..., models = list(), progress = FALSE)

\method{as.data.frame}{bioopt_comparison}(x, ...)
}
\arguments{
\item{x}{A list of \code{\link{puzzles}}, the path of one, or a \code{\link{puzzle_env}}.}
\item{...}{Options such as \code{player = "greedy"} or \code{threshold = 0.9}; see
\code{\link{bioopt_options}} of \code{"play"}, \code{"filter"} and \code{"compare"}.}
\item{model}{What plays in place of \code{player}: a clone, a result of \code{\link{imitate}}, or
the path of a clone.}
\item{models}{A named list of those, as further players.}
\item{progress}{Whether to show a bar.}
\item{env}{A \code{\link{puzzle_env}}.}
\item{position}{A string for each sequence, with \code{-} for a gap; or \code{NULL} for the start.}
\item{players}{Their names, or \code{"none"}. By default, all that apply.}
}
\value{
\code{play_puzzles} and \code{filter_solutions} give a list of \code{\link{puzzles}}.

\code{puzzle_hint} gives the \code{sequence} and \code{row} of the brick to lift, both from 1, or
\code{NA} if it is best to stop; the \code{score} that best play reaches; and \code{proven_optimal}.

\code{compare_players} gives a list:
\item{table}{A data frame with a row for each player and band of difficulty.}
\item{reference}{Whose solutions the similarities are to: \code{"recorded"} or \code{"exact"}.}
\item{puzzles, unproven}{How many distinct puzzles there are, and how many have no proven optimum.}
}
\examples{
env <- standard_env("puzzle", "6x5")
play_puzzles(env)
puzzle_hint(env)
compare_players(env, c("exact", "greedy", "random"))
}
