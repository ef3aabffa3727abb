# Folding chains to their lowest energy. A folding holds no handle: it keeps its moves and the
# arguments of new_env(), from which the library makes it again.

fold_formats <- c(moves = 2, coordinates = 3, pdb = 4) # as bioopt_format

# The options that are rules of the chain, and the rest as a run's.
split_fold_options <- function(...) {
  options <- seeded_options(...)
  is_rule <- names(options) %in% bioopt_options("hp")$name
  list(rules = hp_rules(options[is_rule]), search = options_handle("fold", options[!is_rule]))
}

new_folding <- function(handle, recipe) {
  details <- .Call(C_folding_details, handle)
  axes <- c("x", "y", "z")[seq_along(details$coordinates[[1]])]
  plain <- c(
    "name", "sequence", "lattice", "energy", "lower_bound", "proven_optimal", "best_known",
    "moves", "move_encoding", "found_by", "stop_reason", "seed"
  )
  fields <- c(details[plain], list(
    coordinates = by_rows(as.integer(unlist(details$coordinates)), NULL, axes),
    optimal_folds = details[["optimal_folds"]] %||% NA_real_,
    folds = unlist(details[["folds"]]) %||% details$moves,
    report = .Call(C_folding_format, handle)
  ))
  fields$name <- as.character(fields$name)
  structure(new_object(fields, "folding"), recipe = recipe)
}

fold <- function(chain, ..., progress = FALSE) {
  options <- split_fold_options(...)
  if (is.character(chain) && length(chain) > 1) {
    fail("argument", "fold() takes one chain; fold_many() takes several")
  }
  if (is.character(chain)) {
    chain <- new_env("hp", "create", list(chain), options$rules)
  } else if (length(options$rules) > 0) {
    rules <- toString(names(options$rules))
    fail("option", "an environment has its own rules, so ", rules, " cannot be set")
  }
  run <- .Call(C_fold_start, handle_of(chain, "env"), options$search)
  finish_run(run, progress)
  new_folding(.Call(C_fold_result, run), attr(chain, "box")$arguments)
}

fold_many <- function(sequences, ..., progress = FALSE) {
  options <- split_fold_options(...)
  rules <- options_handle("hp", options$rules)
  chains <- if (is_path(sequences)) {
    .Call(C_chains_read, sequences, rules)
  } else {
    .Call(C_chains_create, sequences, names(sequences), rules)
  }
  run <- .Call(C_fold_many_start, chains, options$search)
  finish_run(run, progress)
  texts <- .Call(C_chains_sequences, chains)
  foldings <- lapply(seq_along(texts), function(i) {
    handle <- .Call(C_fold_many_result, run, i)
    on.exit(.Call(C_release, handle))
    new_folding(handle, list("hp", "create", list(texts[[i]]), options$rules))
  })
  new_object(stats::setNames(foldings, vapply(foldings, `[[`, "", "name")), "foldings")
}

folding_env <- function(folding) {
  if (!inherits(folding, "bioopt_folding")) {
    fail("argument", "a bioopt folding is needed, not an object of class ", class(folding)[[1]])
  }
  do.call(new_env, attr(folding, "recipe"))
}

restore_folding <- function(folding, env, folds) {
  force(env)
  optimal <- max(folding$optimal_folds, 0, na.rm = TRUE)
  handle <- .Call(C_folding_restore, handle_of(env, "env"), folds, folding$lower_bound, optimal)
  if (!is.na(folding$name)) {
    .Call(C_folding_set_name, handle, folding$name)
  }
  handle
}

fold_episode <- function(folding, index = 1) {
  env <- folding_env(folding)
  if (!isTRUE(index %in% seq_along(folding$folds))) {
    fail("argument", "the folds are numbered from 1 to ", length(folding$folds))
  }
  new_episode(.Call(C_folding_episode, restore_folding(folding, env, folding$folds[[index]])), env)
}

write_folds <- function(x, path, format = c("pdb", "coordinates", "moves")) {
  format <- if (missing(format) && extension_of(path) == "tsv") "coordinates" else match.arg(format)
  handles <- lapply(if (inherits(x, "bioopt_folding")) list(x) else x, function(folding) {
    restore_folding(folding, folding_env(folding), folding$folds)
  })
  .Call(C_output_save, .Call(C_foldings_format, handles, fold_formats[[format]]), path)
  invisible(x)
}

print.bioopt_folding <- function(x, ...) {
  print_report(x, x$report)
}

as.data.frame.bioopt_foldings <- function(x, ...) {
  columns <- c(
    "name", "sequence", "energy", "lower_bound", "proven_optimal", "optimal_folds", "moves",
    "stop_reason"
  )
  records_frame(unname(unclass(x)), columns)
}

print.bioopt_foldings <- function(x, ...) {
  print(as.data.frame(x)[c("name", "energy", "lower_bound", "proven_optimal")], ...)
  invisible(x)
}
