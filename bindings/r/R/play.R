# Lists of puzzles. A list is the lines of its JSON file, so R can subset, join and save it as it
# does any vector.

puzzle_formats <- c(txt = 0, json = 1, tsv = 2) # as bioopt_format

as_puzzle_list <- function(lines) {
  structure(lines, class = "bioopt_puzzles")
}

new_puzzles <- function(handle) {
  on.exit(.Call(C_release, handle))
  text <- rawToChar(.Call(C_puzzles_format, handle, puzzle_formats[["json"]]))
  lines <- strsplit(text, "\n", fixed = TRUE, useBytes = TRUE)[[1]]
  Encoding(lines) <- "UTF-8"
  as_puzzle_list(lines)
}

# From a list of puzzles, a path, or an environment.
puzzles_handle <- function(x) {
  if (inherits(x, "bioopt_puzzles")) {
    .Call(C_puzzles_parse, charToRaw(paste(unclass(x), collapse = "\n")))
  } else if (is.character(x)) {
    .Call(C_puzzles_read, x)
  } else {
    .Call(C_puzzles_of_env, handle_of(x, "env"))
  }
}

read_puzzles <- function(path) {
  new_puzzles(.Call(C_puzzles_read, path))
}

puzzles <- function(...) {
  lines <- lapply(list(...), function(x) {
    unclass(if (inherits(x, "bioopt_puzzles")) x else new_puzzles(puzzles_handle(x)))
  })
  as_puzzle_list(as.character(unlist(lines)))
}

write_puzzles <- function(x, path) {
  format <- if (extension_of(path) %in% names(puzzle_formats)) extension_of(path) else "json"
  .Call(C_output_save, .Call(C_puzzles_format, puzzles_handle(x), puzzle_formats[[format]]), path)
  invisible(x)
}

carve_puzzles <- function(alignment, ...) {
  options <- options_handle("carve", seeded_options(...))
  new_puzzles(.Call(C_carve, alignment_handle(alignment), options))
}

patch_alignment <- function(alignment, solved) {
  patched <- .Call(C_alignment_patch, alignment_handle(alignment), puzzles_handle(solved))
  new_alignment(patched$handle, patched["applied"])
}

play_puzzles <- function(x, ..., model = NULL, progress = FALSE) {
  options <- options_handle("play", seeded_options(...))
  run <- if (is.null(model)) {
    .Call(C_play_start, puzzles_handle(x), options)
  } else {
    .Call(C_clone_play_start, clone_handle(model), puzzles_handle(x), options)
  }
  on.exit(.Call(C_release, run))
  finish_run(run, progress)
  new_puzzles(.Call(C_play_result, run))
}

puzzle_hint <- function(env, position = NULL, ...) {
  .Call(C_puzzle_hint, handle_of(env, "env"), position, options_handle("play", named_options(...)))
}

filter_solutions <- function(x, ...) {
  options <- options_handle("filter", named_options(...))
  new_puzzles(.Call(C_puzzles_filter, puzzles_handle(x), options))
}

compare_players <- function(x, players = NULL, ..., models = list(), progress = FALSE) {
  if (is.object(models) || sum(nzchar(names(models))) < length(models)) {
    fail("argument", "every model needs a name, as in `models = list(mine = clone)`")
  }
  options <- seeded_options(players = if (!is.null(players)) toString(players), ...)
  run <- .Call(
    C_clone_compare_start, lapply(models, clone_handle), as.character(names(models)),
    puzzles_handle(x), options_handle("compare", options)
  )
  on.exit(.Call(C_release, run))
  finish_run(run, progress)
  details <- .Call(C_compare_details, run)
  fields <- list(table = records_frame(details$rows), report = .Call(C_compare_report, run))
  new_object(c(fields, details[c("reference", "puzzles", "unproven")]), "comparison")
}

`[[.bioopt_puzzles` <- function(x, i) {
  parse_json(unclass(x)[[i]])
}

`[.bioopt_puzzles` <- function(x, i) {
  lines <- unclass(x)[i]
  if (anyNA(lines)) {
    fail("argument", "the puzzles are numbered from 1 to ", length(x))
  }
  as_puzzle_list(lines)
}

c.bioopt_puzzles <- function(...) {
  puzzles(...)
}

as.list.bioopt_puzzles <- function(x, ...) {
  lapply(unname(unclass(x)), parse_json)
}

as.data.frame.bioopt_puzzles <- function(x, ...) {
  empty <- data.frame(
    id = character(), difficulty = numeric(), tokens = numeric(), par = numeric(),
    player = character(), score = numeric(), gaps = numeric(), proven_optimal = logical()
  )
  records_frame(as.list(x), names(empty)) %||% empty
}

print.bioopt_puzzles <- function(x, ...) {
  shown <- x[seq_len(min(length(x), 3))]
  boards <- if (length(x) > 0) {
    rawToChar(.Call(C_puzzles_format, puzzles_handle(shown), puzzle_formats[["txt"]]))
  }
  print_report(x, paste0(boards, sprintf("Showing %d of %d puzzles.", length(shown), length(x))))
}

as.data.frame.bioopt_comparison <- function(x, ...) {
  x$table
}

print.bioopt_comparison <- function(x, ...) {
  print_report(x, x$report)
}
