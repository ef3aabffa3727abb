\name{puzzles}
\alias{puzzles}
\alias{read_puzzles}
\alias{write_puzzles}
\alias{carve_puzzles}
\alias{patch_alignment}
\alias{as.data.frame.bioopt_puzzles}
\title{Lists of Alignment Puzzles}
\description{
A list holds records, each a puzzle and perhaps one solution of it. \code{carve_puzzles} cuts
puzzles out of an alignment, and \code{patch_alignment} writes their solutions back into it.
}
\usage{
puzzles(...)
read_puzzles(path)
write_puzzles(x, path)
carve_puzzles(alignment, ...)
patch_alignment(alignment, solved)

\method{as.data.frame}{bioopt_puzzles}(x, ...)
}
\arguments{
\item{...}{For \code{puzzles}, the lists, paths and \code{\link{puzzle_env}}s to join. For
\code{carve_puzzles}, options such as \code{count = 100}; see \code{\link{bioopt_options}("carve")}.}
\item{path}{A file with a line of JSON for each record. \code{write_puzzles} writes a table if it
ends in \file{.tsv}, and the boards if in \file{.txt}.}
\item{x, solved}{A list of puzzles, or the path of one.}
\item{alignment}{As for \code{\link{refine}}.}
}
\value{
A list of puzzles, which works with \code{length}, \code{c}, \code{[} and \code{lapply}.
\code{x[[i]]} is one record, with the keys of the file: \code{sequences}, \code{guides},
\code{tokens} and, if it is solved, \code{solution}, \code{score} and \code{gaps}.

\code{patch_alignment} gives an alignment. Its attribute \code{details} has \code{applied}, the
number of solutions that were used.
}
\seealso{\code{\link{play_puzzles}}}
\examples{
both <- puzzles(standard_env("puzzle", "3x3"), standard_env("puzzle", "6x5"))
both[[1]]$sequences
write_puzzles(both, tempfile(fileext = ".jsonl"))
}
