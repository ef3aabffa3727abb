# Behaviour cloning. A clone keeps the bytes of its file, and so outlives the R session.

new_clone <- function(handle) {
  box <- new_box(handle, "call_routine", "clone_parse", list(.Call(C_clone_encode, handle)))
  new_object(.Call(C_clone_shape, handle), "clone", box)
}

# From a clone, a result of imitate(), or a path.
clone_handle <- function(model) {
  if (is.character(model)) {
    return(.Call(C_clone_read, model))
  }
  handle_of(if (inherits(model, "bioopt_imitation")) model$model else model, "clone")
}

imitate <- function(x, ..., progress = FALSE) {
  options <- options_handle("imitate", seeded_options(...))
  run <- .Call(C_imitate_start, puzzles_handle(x), options)
  on.exit(.Call(C_release, run))
  stop_reason <- finish_run(run, progress)
  if (stop_reason == "diverged") {
    warn("the loss diverged: these are the last good weights; lower learning_rate")
  }
  texts <- lapply(puzzle_formats, function(format) .Call(C_imitate_report, run, format))
  fields <- list(
    model = new_clone(.Call(C_imitate_result, run)),
    stop_reason = stop_reason,
    curve = utils::read.delim(text = texts$tsv),
    details = parse_json(texts$json),
    report = texts$txt
  )
  new_object(fields, "imitation")
}

read_clone <- function(path) {
  new_clone(.Call(C_clone_read, path))
}

write_clone <- function(model, path) {
  .Call(C_clone_save, clone_handle(model), path)
  invisible(model)
}

print.bioopt_imitation <- function(x, ...) {
  print_report(x, x$report)
}

print.bioopt_clone <- function(x, ...) {
  print_report(x, sprintf("A clone: %s of %.0f weights", x$network, x$weights))
}
