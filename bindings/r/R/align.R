# Nucleotide alignments. One is a named character vector of rows. It keeps its handle, which holds
# any Stockholm annotation, but that is used only while the rows are as the handle has them.

new_alignment <- function(handle, details = NULL) {
  rows <- .Call(C_alignment_rows, handle)
  origin <- list2env(list(handle = handle, rows = rows), parent = emptyenv())
  structure(rows, class = c("bioopt_alignment", "character"), origin = origin, details = details)
}

join_bases <- function(bases) {
  if (is.character(bases) && !anyNA(bases)) paste(bases, collapse = "") else NA_character_
}

# From an alignment, a path, or a vector or list of sequences.
alignment_handle <- function(x) {
  origin <- attr(x, "origin")
  if (!is.null(origin) && .Call(C_is_alive, origin$handle) && identical(c(x), origin$rows)) {
    return(origin$handle)
  }
  if (is.data.frame(x)) {
    fail("argument", "give a data frame's column of sequences, as in setNames(x$sequence, x$name)")
  } else if (is.list(x)) {
    x <- vapply(x, join_bases, "")
  } else if (length(x) == 1 && is.null(names(x))) {
    return(.Call(C_alignment_read, x))
  }
  .Call(C_alignment_create, x, names(x))
}

run_aligner <- function(start, x, options, progress) {
  run <- call_routine(start, list(alignment_handle(x), options_handle("align", options)))
  on.exit(.Call(C_release, run))
  finish_run(run, progress)
  new_alignment(.Call(C_align_result, run), .Call(C_align_details, run))
}

align <- function(x, ..., progress = FALSE) {
  run_aligner("align_start", x, seeded_options(...), progress)
}

refine <- function(x, ..., progress = FALSE) {
  run_aligner("refine_start", x, seeded_options(...), progress)
}

read_alignment <- function(path) {
  new_alignment(.Call(C_alignment_read, path))
}

write_alignment <- function(x, path, format = NULL) {
  .Call(C_output_save, .Call(C_alignment_format, alignment_handle(x), format, path), path)
  invisible(x)
}

alignment_accuracy <- function(x, reference) {
  unlist(.Call(C_alignment_accuracy, alignment_handle(x), alignment_handle(reference)))
}

print.bioopt_alignment <- function(x, ...) {
  widths <- unique(nchar(x))
  shape <- if (length(widths) == 1) paste(widths, "columns") else "not aligned"
  shown <- c(x)[seq_len(min(length(x), 10))]
  writeLines(c(
    sprintf("%d sequences, %s", length(x), shape),
    paste(format(strtrim(names(shown), 20)), strtrim(shown, max(getOption("width") - 21, 10))),
    if (length(x) > length(shown)) "..."
  ))
  invisible(x)
}
