\name{save_result}
\alias{save_result}
\alias{read_model}
\alias{write_model}
\title{Write and Read GECKO's Files}
\description{
\code{save_result} writes the folder that \command{bioopt gecko -o} does. The others read and write
the \file{model.json} in it, which does not record the order of a factor's levels.
}
\usage{
save_result(selection, folder, replace = FALSE)
read_model(path)
write_model(model, path)
}
\arguments{
\item{selection}{A result of \code{\link{gecko}}.}
\item{folder, path}{Where the files are.}
\item{replace}{Whether an earlier result may be replaced.}
\item{model}{A model or a selection.}
}
\value{\code{read_model} gives a model. The others give their first argument, invisibly.}
\examples{
fit <- gecko(iris, "Species", size = 2, generations = 5, values = "log", seed = 1)
folder <- tempfile()
save_result(fit, folder)
model <- read_model(file.path(folder, "model.json"))
coef(model)
write_model(model, tempfile(fileext = ".json"))
}
