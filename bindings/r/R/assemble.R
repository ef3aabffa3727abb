# Assembling real reads into contigs.

contig_table <- function(sequences) {
  column <- function(name, type) vapply(sequences, function(each) each[[name]] %||% NA_real_, type)
  data.frame(
    name = column("name", ""), length = column("length", 0), depth = column("depth", 0),
    circular = column("circular", NA), sequence = column("sequence", "")
  )
}

new_contigs <- function(handle) {
  fields <- .Call(C_contigs_details, handle, NULL)
  fields$sequences <- contig_table(fields$sequences)
  graph <- .Call(C_contigs_format, handle, TRUE)
  new_object(fields, "contigs", new_box(handle, "call_routine", "contigs_parse", list(graph)))
}

# From contigs or a path.
contigs_handle <- function(x) {
  if (is.character(x)) .Call(C_contigs_read, x) else handle_of(x, "contigs")
}

assemble <- function(reads, ..., progress = FALSE) {
  options <- options_handle("assemble", named_options(...))
  run <- .Call(C_assemble_start, reads_sheet(reads), options)
  on.exit(.Call(C_release, run))
  finish_run(run, progress)
  contigs <- new_contigs(.Call(C_assemble_result, run))
  if (contigs$contigs == 0) {
    warn("the reads give no contig of min_length bases")
  }
  contigs
}

read_contigs <- function(path) {
  new_contigs(.Call(C_contigs_read, path))
}

write_contigs <- function(x, path) {
  as_graph <- extension_of(path) == "gfa"
  .Call(C_output_save, .Call(C_contigs_format, contigs_handle(x), as_graph), path)
  invisible(x)
}

compare_contigs <- function(x, reference) {
  details <- .Call(C_contigs_details, contigs_handle(x), contigs_handle(reference))
  details[c("genome_fraction", "identity", "misjoins", "dm")]
}

contigs_env <- function(x, ...) {
  graph <- .Call(C_contigs_format, contigs_handle(x), TRUE)
  new_env("assembly", "graph", list(graph), named_options(...))
}

print.bioopt_contigs <- function(x, ...) {
  print_report(x, .Call(C_contigs_summary, contigs_handle(x)))
}
