\name{predict.bioopt_model}
\alias{predict.bioopt_model}
\alias{predict.bioopt_selection}
\alias{coef.bioopt_model}
\alias{as.data.frame.bioopt_prediction}
\alias{plot.bioopt_prediction}
\title{Classify Samples}
\description{
Classifies samples with a model or a selection. Features are matched by name. A sample that is
unlike the training data gives a warning, or is marked in the details. \code{coef} gives an SVM's
weights, or one row of the importances in a forest or a network.
}
\usage{
\method{predict}{bioopt_model}(object, newdata, y = NULL, ...,
  type = c("class", "scores", "details"), assay = NULL, progress = FALSE)
\method{predict}{bioopt_selection}(object, ...)
}
\arguments{
\item{object}{A model, or a result of \code{\link{gecko}}.}
\item{newdata, y, assay}{Samples and, if known, their classes, as for \code{\link{gecko}}. Give the
path of a matrix without classes through \code{\link{read_counts}}. The assay is by default the one
that was trained on.}
\item{...}{Options; see \code{\link{bioopt_options}("predict")}.}
\item{type}{What to return.}
\item{progress}{Whether to show a bar.}
}
\value{
A factor with the training classes' levels; or a matrix of scores, which are an SVM's decision
values, the shares of a forest's votes or a network's probabilities; or a prediction.
That is a list of \code{predicted}, \code{truth}, \code{scores} and
\code{unusual} for each sample, and \code{accuracy}, \code{balanced_accuracy}, its 95\%
\code{interval}, \code{auc} and \code{confusion} over those of known class. It has \code{plot} and
\code{as.data.frame} methods.
}
\examples{
train <- seq(1, 150, 2)
fit <- gecko(iris[train, ], "Species", size = 2, generations = 5, values = "log", seed = 1)
tested <- predict(fit, iris[-train, ], "Species", type = "details")
tested$balanced_accuracy
plot(tested)
}
