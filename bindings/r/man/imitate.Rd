\name{imitate}
\alias{imitate}
\alias{read_clone}
\alias{write_clone}
\title{Train a Network to Play Alignment Puzzles}
\description{
\code{imitate} trains a network on puzzles and their solutions. The resulting clone plays boards of
any size, in \code{\link{play_puzzles}} and \code{\link{compare_players}}. If the loss diverges,
there is a warning, and the clone has the last good weights. Its file is safetensors.
}
\usage{
imitate(x, ..., progress = FALSE)
read_clone(path)
write_clone(model, path)
}
\arguments{
\item{x}{A list of \code{\link{puzzles}} that all have a solution, or the path of one.}
\item{...}{Options such as \code{network = "transformer"}; see
\code{\link{bioopt_options}("imitate")}.}
\item{progress}{Whether to show a bar.}
\item{model}{A clone, or a result of \code{imitate}.}
\item{path}{A file.}
}
\value{
\code{read_clone} gives a clone, and \code{imitate} a list:
\item{model}{The clone with the least held-out loss.}
\item{stop_reason}{Why training ended.}
\item{curve}{A data frame of the losses.}
\item{details}{The report as a list, with how the clone plays the held-out puzzles.}
}
\examples{
set.seed(1)
rows <- replicate(20, paste(sample(c("A", "C", "G", "T", "-"), 60, TRUE), collapse = ""))
carved <- carve_puzzles(rows, count = 30)
fit <- imitate(play_puzzles(carved), epochs = 1)
play_puzzles(carved[1], model = fit)
compare_players(carved, "greedy", models = list(clone = fit))
}
