# K-mer counts.

new_counts <- function(handle) {
  box <- new_box(handle, "call_routine", "matrix_parse", list(.Call(C_matrix_encoded, handle)))
  new_object(.Call(C_matrix_describe, handle), "counts", box)
}

reads_sheet <- function(reads) {
  sheet <- .Call(C_sheet_create)
  .Call(C_sheet_add_sample, sheet, "sample", NULL)
  for (path in reads) {
    .Call(C_sheet_add_file, sheet, "sample", path)
  }
  sheet
}

count_kmers <- function(sheet = NULL, ..., reads = NULL, progress = FALSE) {
  if (is.null(sheet) == is.null(reads)) {
    fail("argument", "give either a `sheet`, or the `reads` of one sample")
  }
  options <- options_handle("count", named_options(...))
  run <- .Call(C_count_start, if (is.null(reads)) as_sheet(sheet) else reads_sheet(reads), options)
  on.exit(.Call(C_release, run))
  finish_run(run, progress)
  new_counts(.Call(C_count_result, run))
}

matrix_values <- function(handle) {
  samples <- .Call(C_matrix_describe, handle)$samples
  content <- .Call(C_matrix_values, handle)
  dimnames(content$values) <- list(samples, content$features)
  content$values
}

read_counts <- function(path) {
  handle <- .Call(C_matrix_read, path)
  if (.Call(C_matrix_describe, handle)$k > 0) new_counts(handle) else matrix_values(handle)
}

write_counts <- function(counts, path) {
  .Call(C_matrix_save, handle_of(counts, "counts"), path)
  invisible(counts)
}

join_counts <- function(parts, path) {
  .Call(C_matrix_join, path.expand(parts), path)
  read_counts(path)
}

as.matrix.bioopt_counts <- function(x, kmers = NULL, ...) {
  handle <- handle_of(x, "counts")
  if (is.null(kmers)) {
    return(matrix_values(handle))
  }
  values <- vapply(kmers, function(kmer) .Call(C_matrix_lookup, handle, kmer), x$library_sizes)
  matrix(values, length(x$samples), dimnames = list(x$samples, kmers))
}

print.bioopt_counts <- function(x, ...) {
  print_report(x, .Call(C_matrix_format, handle_of(x, "counts")))
}
