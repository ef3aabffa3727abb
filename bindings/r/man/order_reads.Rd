\name{order_reads}
\alias{order_reads}
\alias{order_scores}
\title{The Best Order of Reads, or Path Through a Matrix}
\description{
Each finds the order with the greatest summed overlap or score, and proves that where it can.
}
\usage{
order_reads(reads, genome = NULL, ..., progress = FALSE)
order_scores(scores, ..., progress = FALSE)
}
\arguments{
\item{reads}{The reads' bases, the path of a FASTA or FASTQ file, or an environment from \code{\link{assembly_env}}.}
\item{genome}{Bases or, with a file of reads, a FASTA file. It only judges the result.}
\item{...}{Options such as \code{both_strands}, \code{mismatches}, \code{closed} and
\code{minimise}; see \code{\link{bioopt_options}("order")}.}
\item{progress}{Whether to show a bar.}
\item{scores}{A square matrix, data frame or \code{dist}: what is gained if the column's item comes
straight after the row's. The diagonal is ignored. Or the path of a CSV or TSPLIB file.}
}
\value{
A list, which prints with a minus sign before each read that is reverse-complemented.
\item{order, strands}{The reads or rows, from 1; and for each step 1, or -1 for a reverse complement.}
\item{overlap}{The summed overlap or score.}
\item{lower_bound, upper_bound, proven_optimal}{The optimum lies between the bounds, one of which is
\code{overlap}. It is proven if they meet.}
\item{sequence}{What the reads spell; \code{NA} for a matrix.}
\item{tied, optimal_sequences}{Whether different sequences reach the optimum, and how many. Each is
\code{NA} if it is not known.}
\item{dm}{Whether the sequence is the genome; \code{NA} without one.}
\item{stop_reason, seed}{Facts about the run.}
}
\examples{
order_reads(c("GTACC", "ACGTA", "ACCTT"))$sequence

order_scores(eurodist, closed = TRUE, minimise = TRUE)
}
