\name{bioopt_options}
\alias{bioopt_options}
\title{List the Options of a Component}
\description{
Functions pass their \code{...} to the library by name. A dot in a name stands for an underscore,
and \code{NULL} leaves an option unset. Where there is a \code{seed} and you give none, it is drawn
from R's generator, so \code{\link{set.seed}} makes the result repeat.
}
\usage{
bioopt_options(component)
}
\arguments{
\item{component}{One of \code{"gecko"}, \code{"predict"}, \code{"count"}, \code{"learn"},
\code{"fold"}, \code{"order"}, \code{"assemble"},
\code{"align"}, \code{"carve"}, \code{"play"}, \code{"filter"}, \code{"compare"},
\code{"imitate"}, \code{"hp"}, \code{"assembly"}, \code{"puzzle"}, \code{"batch"} and \code{"builder"}.}
}
\value{
A data frame with each option's \code{name}, \code{type}, \code{default}, \code{range}, value under
\code{preset = "paper"}, and \code{help}.
}
\examples{
head(bioopt_options("gecko")[c("name", "default", "help")])
}
