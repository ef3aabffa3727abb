\name{align}
\alias{align}
\alias{refine}
\alias{read_alignment}
\alias{write_alignment}
\alias{alignment_accuracy}
\title{Make, Improve and Score Nucleotide Alignments}
\description{
\code{align} aligns DNA or RNA sequences, whatever gaps they have, and \code{refine} improves an
alignment. Both keep the names, the order and every letter as it was. Protein is refused.
}
\usage{
align(x, ..., progress = FALSE)
refine(x, ..., progress = FALSE)
read_alignment(path)
write_alignment(x, path, format = NULL)
alignment_accuracy(x, reference)
}
\arguments{
\item{x, reference}{An alignment, or a character vector or list of sequences, which may have names.
An item of a list may be a vector of single letters. One string without a name is a path.}
\item{...}{Options such as \code{threads = 0}; see \code{\link{bioopt_options}("align")}.}
\item{progress}{Whether to show a bar.}
\item{path}{A FASTA, Stockholm or Clustal file. One that is read may be gzipped.}
\item{format}{\code{"fasta"}, \code{"stockholm"}, \code{"clustal"} or \code{"json"}. By default it is
what the extension implies, or else FASTA.}
}
\value{
An alignment is a named character vector of rows, with \code{-} for a gap. The attribute
\code{details} of a result is what the command prints under \option{--json}. Stockholm annotation
goes with an alignment until that is changed or serialised.

\code{alignment_accuracy} gives the \code{precision}, \code{recall} and \code{f1} of the pairs of
bases that share a column. Sequences are found by name, and the reference may have more.
}
\examples{
aligned <- align(c(a = "GGCUACGUAGCUCAGUUGG", b = "GGCUACGGCUCAGUUGG"))
aligned
alignment_accuracy(refine(aligned), aligned)

path <- tempfile(fileext = ".sto")
write_alignment(aligned, path)
read_alignment(path)
}
