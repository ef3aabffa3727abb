\name{fold}
\alias{fold}
\alias{fold_many}
\alias{fold_episode}
\alias{write_folds}
\alias{plot.bioopt_folding}
\alias{as.data.frame.bioopt_foldings}
\title{Fold Lattice Chains to Their Lowest Energy}
\description{
\code{fold} searches for a chain's best fold, and proves it optimal where it can. \code{fold_many}
does so for each of many chains, with budgets of its own. \code{write_folds} writes the files of
\command{bioopt fold}.
}
\usage{
fold(chain, ..., progress = FALSE)
fold_many(sequences, ..., progress = FALSE)
fold_episode(folding, index = 1)
write_folds(x, path, format = c("pdb", "coordinates", "moves"))

\method{plot}{bioopt_folding}(x, index = 1, ...)
\method{as.data.frame}{bioopt_foldings}(x, ...)
}
\arguments{
\item{chain}{A sequence, or an environment from \code{\link{hp_env}} or \code{\link{standard_env}}.}
\item{...}{Options such as \code{time_limit = 5} or \code{list = 10}; see
\code{\link{bioopt_options}("fold")}. With sequences, also those of \code{\link{hp_env}}, such as
\code{lattice} and \code{energies}.}
\item{progress}{Whether to show a bar.}
\item{sequences}{A character vector, which may have names; or the path of a file of FASTA, or of one
chain a line.}
\item{path}{The file to write.}
\item{folding, x}{A folding. \code{write_folds} also takes a list of them.}
\item{index}{Which of its \code{folds}.}
\item{format}{PDB, a table of residues, or a table of folds. A path that ends in \file{.tsv} makes
the second the default.}
}
\value{
\code{fold_many} gives a list of foldings, and \code{fold_episode} a finished
\code{\link{episode}}. A folding is a list:
\item{energy, lower_bound, proven_optimal}{The best fold's energy, one that no fold is below, and
whether they meet.}
\item{coordinates}{A matrix of lattice coordinates, with a row for each residue.}
\item{moves, move_encoding}{A letter for each bond, and what the letters mean.}
\item{optimal_folds}{Their number, rotations and mirror images as one; \code{NA} unless they were all
counted.}
\item{folds}{The moves of each fold that the option \code{list} gave, or else of the best one.}
\item{name, sequence, lattice, best_known, found_by, stop_reason, seed}{Facts about the chain and
the run.}
}
\examples{
folding <- fold("HPHPPHHPHPPHPHHPPHPH")
folding
plot(folding)
write_folds(folding, tempfile(fileext = ".pdb"))

fold_many(c(short = "HPPHPPH", long = "(HPP)4H"), lattice = "cubic")
}
