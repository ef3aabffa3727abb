\name{assemble}
\alias{assemble}
\alias{read_contigs}
\alias{write_contigs}
\alias{compare_contigs}
\alias{contigs_env}
\title{Assemble Short Reads of a Small Genome}
\description{
\code{assemble} turns one sample's reads of a virus, organelle, plasmid or amplicon into contigs.
Where reads and pairs do not settle a branch, a contig ends. It warns if there are no contigs.
}
\usage{
assemble(reads, ..., progress = FALSE)
read_contigs(path)
write_contigs(x, path)
compare_contigs(x, reference)
contigs_env(x, ...)
}
\arguments{
\item{reads}{Paths of FASTA, FASTQ, BAM or CRAM files: paired, interleaved or single.}
\item{...}{Options; see \code{\link{bioopt_options}("assemble")}, or \code{"assembly"} for
\code{contigs_env}.}
\item{progress}{Whether to show a bar.}
\item{path}{A FASTA or GFA file. GFA is written if the name ends in \file{.gfa}.}
\item{x, reference}{Contigs, or the path of a FASTA or GFA file.}
}
\value{
Contigs are a list of what the command prints under \option{--json}, such as \code{contigs},
\code{n50} and \code{explained_fraction}. Its \code{sequences} is a data frame of each contig's
\code{name}, \code{length}, \code{depth}, \code{circular} and \code{sequence}.

\code{compare_contigs} gives \code{genome_fraction}, \code{identity}, \code{misjoins} and \code{dm},
which says whether the contigs spell the reference exactly.

\code{contigs_env} gives the graph as an \code{\link{assembly_env}} on both strands, in which only
the links count as overlaps.
}
\examples{
genome <- paste(sample(c("A", "C", "G", "T"), 1000, replace = TRUE), collapse = "")
starts <- rep(seq(1, 901, by = 5), 2)
path <- tempfile(fileext = ".fa")
writeLines(paste0(">r", seq_along(starts), "\n", substring(genome, starts, starts + 99)), path)
contigs <- assemble(path)
contigs

writeLines(c(">genome", genome), path)
compare_contigs(contigs, path)
}
