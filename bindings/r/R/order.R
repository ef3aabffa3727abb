# The best order of reads, or the best path through a matrix. An ordering is a plain list.

finish_ordering <- function(run, progress) {
  finish_run(run, progress)
  handle <- .Call(C_order_result, run)
  details <- .Call(C_ordering_details, handle)
  order <- as.integer(unlist(details[["order"]])) + 1L
  plain <- c("overlap", "lower_bound", "upper_bound", "proven_optimal", "stop_reason", "seed")
  new_object(c(details[plain], list(
    order = order,
    strands = as.integer(unlist(details[["strands"]]) %||% rep(1, length(order))),
    sequence = details[["sequence"]] %||% NA_character_,
    tied = as.logical(details[["tied"]] %||% NA),
    optimal_sequences = as.numeric(details[["optimal_sequences"]] %||% NA),
    dm = details[["dm"]] %||% NA,
    # The rest of the library's report numbers the reads from 0.
    report = sub("\n\n.*", "", .Call(C_ordering_format, handle))
  )), "ordering")
}

order_reads <- function(reads, genome = NULL, ..., progress = FALSE) {
  if (!is.null(genome) && !is.character(reads)) {
    fail("argument", "an environment has its own `genome`")
  }
  options <- options_handle("order", seeded_options(...))
  run <- if (is_path(reads)) {
    .Call(C_order_read_start, reads, genome, options)
  } else if (is.character(reads)) {
    .Call(C_order_start, reads, genome, options)
  } else {
    .Call(C_order_env_start, handle_of(reads, "env"), options)
  }
  finish_ordering(run, progress)
}

order_scores <- function(scores, ..., progress = FALSE) {
  options <- options_handle("order", seeded_options(...))
  if (is_path(scores)) {
    return(finish_ordering(.Call(C_order_scores_read_start, scores, options), progress))
  }
  rows <- t(as.matrix(scores))
  # read.csv() respells the names of columns, and not those of rows.
  spell <- if (setequal(colnames(rows), rownames(rows))) identity else make.names
  items <- spell(colnames(rows))
  if (length(items) > 0 && !anyDuplicated(items) && setequal(items, rownames(rows))) {
    rows <- rows[match(items, rownames(rows)), , drop = FALSE]
  }
  if (is.numeric(rows)) {
    storage.mode(rows) <- "double"
  }
  finish_ordering(.Call(C_order_scores_start, rows, options), progress)
}

print.bioopt_ordering <- function(x, ...) {
  print_report(x, x$report)
  print(x$order * x$strands, ...)
  invisible(x)
}
