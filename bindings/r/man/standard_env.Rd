\name{standard_env}
\alias{standard_env}
\alias{standard_names}
\alias{draw_env}
\title{Standard and Generated Instances}
\description{
A standard instance has a name and a best known objective. \code{draw_env} takes one instance from a
generator.
}
\usage{
standard_env(problem = c("hp", "assembly", "puzzle"), name, ...)
standard_names(problem = c("hp", "assembly", "puzzle"))
draw_env(env, seed = NULL)
}
\arguments{
\item{problem}{Which problem.}
\item{name}{One of its standard names.}
\item{...}{Its options; see \code{\link{bioopt_options}}.}
\item{env}{A generator. Any other environment gives itself.}
\item{seed}{Chooses the instance. By default it is drawn from R's generator.}
}
\value{
The names, or an environment. That is a list with the number of \code{actions}, \code{max_steps},
the name of the \code{objective}, whether to \code{minimise} it, a \code{bound} that no solution
beats, the \code{best_known} value and whether that is \code{proven}, and the
\code{observation_shape}. Changing the list does not change the problem.
}
\examples{
standard_names("hp")
standard_env("hp", "2D36")
draw_env(hp_generator(20), seed = 1)$sequence
}
