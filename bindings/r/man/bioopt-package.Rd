\name{bioopt-package}
\alias{bioopt}
\alias{bioopt-package}
\title{K-Mer Signatures, and Environments and Learners for Biology}
\description{
\code{\link{gecko}} finds a few features that tell classes of samples apart. \code{\link{learn}}
plays protein folding (\code{\link{hp_env}}), genome assembly (\code{\link{assembly_env}}), an
alignment puzzle (\code{\link{puzzle_env}}) or a problem of your own (\code{\link{custom_env}}).
\code{\link{fold}} solves the first of these directly, and \code{\link{order_reads}} the second.
}
\section{Errors}{
An error has the class \code{bioopt_error}, and one that tells its kind, such as
\code{bioopt_input_error}, \code{bioopt_option_error} or \code{bioopt_file_error}. A warning has the
class \code{bioopt_warning}.
}
\section{Saving and parallel work}{
Every object but a \code{\link{batch}} survives \code{\link{saveRDS}}, and can come back from
\code{parallel::mclapply}.
}
\examples{
tryCatch(hp_env("HPX"), bioopt_input_error = conditionMessage)
}
