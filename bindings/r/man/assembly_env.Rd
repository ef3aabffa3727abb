\name{assembly_env}
\alias{assembly_env}
\alias{read_assembly}
\alias{assembly_generator}
\alias{overlap}
\title{Genome Assembly as the Ordering of Reads}
\description{
An action places one read, by its number. The objective is the sum of the exact overlaps between
neighbours. With \code{both_strands = TRUE}, action 2i - 1 places read i and action 2i its reverse
complement. A generator cuts new reads for each episode.
}
\usage{
assembly_env(reads, genome = NULL, ...)
read_assembly(path, genome_path = NULL, ...)
assembly_generator(length, reads, read_length, ..., genome = NULL, genome_path = NULL)
overlap(env, read, following)
}
\arguments{
\item{reads}{The reads' bases or, for a generator, how many there are.}
\item{genome, genome_path}{Bases, or a FASTA file. An instance uses them only to judge episodes. A
generator cuts its targets from them, or else makes random ones; its file must stay in place.}
\item{...}{Options; see \code{\link{bioopt_options}("assembly")}.}
\item{path}{A FASTA or FASTQ file of reads.}
\item{length, read_length}{The bases in a target and in a read.}
\item{env}{An instance.}
\item{read, following}{Numbers of reads or, with both strands, of actions.}
}
\value{
An \link[=standard_env]{environment}. An instance has its \code{reads} and \code{genome}.
\code{overlap} gives the length of the longest suffix of each read that starts the following one.
}
\examples{
env <- assembly_env(c("GTACC", "ACGTA", "ACCTT"))
overlap(env, 2, c(1, 3))
solution(learn(env, episodes = 100)$best)

file <- tempfile(fileext = ".fa")
writeLines(paste0(">read\n", env$reads), file)
read_assembly(file)
draw_env(assembly_generator(30, 6, 8))$reads
}
