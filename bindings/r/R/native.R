# What every call into the library needs: conditions, handles, options and runs.

`%||%` <- function(x, fallback) if (is.null(x)) fallback else x # nolint: object_name_linter.

fail <- function(kind, ...) {
  stop(errorCondition(paste0(...), class = c(paste0("bioopt_", kind, "_error"), "bioopt_error")))
}

# Called from C, with a bioopt_status.
fail_with_status <- function(status, message) {
  kinds <- c(
    "argument", "option", "input", "file", "memory", "limit", "state", "internal", "action",
    "callback"
  )
  fail(kinds[[status]], message)
}

warn <- function(...) {
  warning(warningCondition(paste0(...), class = "bioopt_warning"))
}

# A handle dies when it is serialised. So an object keeps its handle in a box, beside a recipe: the
# name of a function that makes the handle again, and that function's arguments.
new_box <- function(handle, remake, ...) {
  list2env(list(handle = handle, remake = remake, arguments = list(...)), parent = emptyenv())
}

handle_of <- function(object, kind) {
  if (!inherits(object, paste0("bioopt_", kind))) {
    fail("argument", "a bioopt ", kind, " is needed, not an object of class ", class(object)[[1]])
  }
  box <- attr(object, "box")
  if (!.Call(C_is_alive, box$handle)) {
    box$handle <- do.call(box$remake, box$arguments)
  }
  box$handle
}

new_object <- function(fields, kind, box = NULL) {
  structure(fields, class = paste0("bioopt_", kind), box = box)
}

# For routines that are chosen by name, as in recipes.
call_routine <- function(name, arguments) {
  do.call(.Call, c(list(get(paste0("C_", name))), unname(arguments)), quote = TRUE)
}

# The texts that `text_at` gives for 1, 2, ..., up to the first NA.
collect_texts <- function(text_at) {
  texts <- character()
  while (!is.na(text <- text_at(length(texts) + 1))) {
    texts <- c(texts, text)
  }
  texts
}

parse_json <- function(text) {
  .Call(C_parse_json, charToRaw(text))
}

# As for the command, one string is a path if a file has that name, or it has a dot or a slash.
is_path <- function(x) {
  is.character(x) && length(x) == 1 && is.null(names(x)) && (grepl("[./]", x) || file.exists(x))
}

by_rows <- function(values, rows, columns) {
  matrix(values, ncol = length(columns), byrow = TRUE, dimnames = list(rows, columns))
}

extension_of <- function(path) {
  if (is.character(path) && length(path) == 1) tolower(sub("^[^.]*$|.*[.]", "", path)) else ""
}

print_report <- function(object, text) {
  cat(sub("([^\n])$", "\\1\n", text))
  invisible(object)
}

bioopt_options <- function(component) {
  as.data.frame(.Call(C_options_table, .Call(C_options_create, component)))
}

named_options <- function(...) {
  options <- list(...)
  if (sum(nzchar(names(options))) < length(options)) {
    fail("option", "every option needs a name, as in `seed = 1`")
  }
  stats::setNames(options, chartr(".", "_", names(options)))
}

draw_seed <- function() {
  sample.int(.Machine$integer.max, 1)
}

seeded_options <- function(...) {
  options <- named_options(...)
  options[["seed"]] <- options[["seed"]] %||% draw_seed()
  options
}

option_text <- function(name, value) {
  if (!is.atomic(value) || length(value) != 1 || is.na(value)) {
    fail("option", "option ", name, " needs one value, which is not NA")
  }
  if (is.logical(value)) {
    return(tolower(value))
  }
  if (!is.numeric(value)) {
    return(as.character(value))
  }
  short <- sprintf("%.15g", value)
  if (as.numeric(short) == value) short else sprintf("%.17g", value)
}

# R's way to give a list of sizes or a folder, as the library's.
plain_value <- function(name, value) {
  if (name == "sizes") {
    return(paste(value, collapse = ","))
  }
  if (endsWith(name, "_dir") && is.character(value)) path.expand(value) else value
}

options_handle <- function(component, options) {
  handle <- .Call(C_options_create, component)
  for (i in seq_along(options)) {
    name <- names(options)[[i]]
    text <- if (!is.null(options[[i]])) option_text(name, plain_value(name, options[[i]]))
    .Call(C_options_set, handle, name, text)
  }
  handle
}

# R sees an interrupt only between two slices.
slice_seconds <- 0.1

show_progress <- function(state) {
  filled <- round(20 * max(state$fraction, 0, na.rm = TRUE))
  best <- if (is.na(state$best)) "" else sprintf(", best %.6g", state$best)
  line <- sprintf("[%-20s] %s%s", strrep("=", filled), state$stage, best)
  message(sprintf("\r%-70s", line), appendLF = FALSE)
}

# Passes on the notes after the first `told`, and gives how many there are.
tell_notes <- function(run, told, progress) {
  notes <- collect_texts(function(i) .Call(C_run_note, run, told + i))
  for (note in notes) {
    message(if (progress) sprintf("\r%-70s", note) else note)
  }
  told + length(notes)
}

# Works until the run stops, and says why it did. If R leaves first, as on an interrupt, any
# `work_dir` gets a checkpoint.
finish_run <- function(run, progress = FALSE) {
  force(run)
  told <- 0
  on.exit({
    if (.Call(C_run_checkpoint, run)) tell_notes(run, told, progress)
    if (progress) message("")
  })
  repeat {
    state <- .Call(C_run_advance, run, slice_seconds)
    told <- tell_notes(run, told, progress)
    if (progress) {
      show_progress(state)
    }
    if (state$stopped) {
      return(state$stop_reason)
    }
  }
}
