\name{gecko}
\alias{gecko}
\alias{print.bioopt_selection}
\alias{summary.bioopt_selection}
\alias{plot.bioopt_selection}
\alias{coef.bioopt_selection}
\title{Find a Signature That Tells Classes Apart}
\description{
A genetic algorithm selects a few features, fits a linear SVM, a random forest or a small neural
network to them,
and estimates the accuracy
of the whole selection on held-out samples.
}
\usage{
gecko(x, y = NULL, ..., groups = NULL, batches = NULL, assay = 1, progress = FALSE)

\method{summary}{bioopt_selection}(object, ...)
\method{plot}{bioopt_selection}(x, which = NULL, ...)
}
\arguments{
\item{x}{Values: a matrix or a data frame with samples in rows, a \code{SummarizedExperiment}, a
result of \code{\link{count_kmers}}, or the path of a k-mer matrix or of a table with features in
rows. Without \code{y}, a path or a data frame is a sheet of reads, with the columns \code{sample},
\code{class}, and \code{reads} or \code{r1} and \code{r2}. For \code{plot}, a selection.}
\item{y}{The classes: a factor or a vector, matched by name if it and the samples have names; the
name of a column of \code{x} or of its \code{colData}; or a label file, as a path or a data frame.
Columns of \code{x} or of \code{colData} called \code{group}, \code{batch}, \code{library_size} and \code{split} mean
what they do in a sheet.}
\item{...}{Options, such as \code{size = 10}, \code{threads = 0} or \code{seed = 1}. See
\code{\link{bioopt_options}("gecko")}. \code{size = "auto"} chooses the size, among
\code{sizes = c(3, 5, 10)} if that is given. With \code{work_dir}, an interrupt writes a checkpoint,
from which the same call with the same seed goes on. The methods ignore options.}
\item{groups, batches}{Each sample's patient or other group, which stays on one side of every split;
and its batch. Each is a vector, matched as \code{y} is, or the name of a column.}
\item{assay}{The name or number of a \code{SummarizedExperiment}'s assay.}
\item{progress}{Whether to show a bar.}
\item{object}{A selection.}
\item{which}{The panels to draw, four to a page. By default, all that apply of \code{"comparison"}
(the estimate, the baseline, held-out batches and confounders), \code{"values"} by class,
\code{"confusion"}, \code{"stability"}, \code{"permutations"}, \code{"sizes"}, \code{"votes"},
\code{"reads"}, \code{"accuracy"} by generation, and \code{"winners"} over time.}
}
\value{
A selection, which is a list. A part that does not apply is \code{NULL}.
\item{signature, size}{The names of the selected features, and their number.}
\item{contigs, redundant}{For each k-mer, the sequence that it spells with its neighbours, and the
redundant k-mers that it stands for. Other features have \code{NA} and none.}
\item{model}{What \code{\link[=predict.bioopt_model]{predict}} and \code{coef} use.}
\item{held_out}{A \link[=predict.bioopt_model]{prediction} of each held-out sample, by a selection
that never saw it, or \code{NULL}. Quote its \code{balanced_accuracy} and \code{interval}.}
\item{held_out_batches}{The same by selections that never saw the sample's batch.}
\item{baseline}{The features that rank best alone: their \code{signature}, their \code{held_out}
prediction, and the \code{gain_of_search} over it in balanced accuracy.}
\item{confounders}{A data frame of how well \code{batch}, \code{depth} or \code{read_length} alone
tells the class.}
\item{stability, folds}{A data frame of how many folds chose each feature, or any k-mer of its
contig; and the number of folds.}
\item{sizes}{A data frame of the cross-validated accuracy of each size that was tried.}
\item{permutations}{The \code{p_value}, and the \code{balanced_accuracies} of shuffled classes.}
\item{voting}{The \code{runs}, the number of \code{features} with a vote, and the signature's
\code{votes}.}
\item{reads}{A data frame of each sample's totals, \code{adapter_share} and \code{short_share}.}
\item{alternatives, history}{Good signatures, best first, and each generation's winner. Their
\code{inner_accuracy} guides the search, and so flatters it.}
\item{labels, abundances}{Each sample's class, and its values of the signature.}
\item{warnings, noise_floor, evaluations, stop_reason, seed}{Facts about the run.}
}
\seealso{\code{\link{save_result}}}
\examples{
set.seed(1)
y <- factor(rep(c("normal", "tumour"), 20))
x <- matrix(rnorm(40 * 50), 40, dimnames = list(NULL, paste0("gene", 1:50)))
x[y == "tumour", 1:2] <- x[y == "tumour", 1:2] + 2

fit <- gecko(x, y, size = 2, generations = 20)
summary(fit)
plot(fit)
predict(fit, x[1:4, ])
}
