# Samples in the forms that R users have them, as the library takes them: a cohort is a `sheet` of
# files, or a `matrix` with perhaps a sheet of classes. Its `factors` may hold the classes' order.

is_string <- function(x) {
  is.character(x) && length(x) == 1 && is.null(dim(x))
}

# Through the library's own reader, so that a data frame follows the rules of a file.
frame_sheet <- function(frame) {
  columns <- as.list(frame)
  if (is.character(attr(frame, "row.names"))) {
    columns <- c(list(row = rownames(frame)), columns)
  }
  cells <- Map(function(heading, column) {
    text <- enc2utf8(c(heading, ifelse(is.na(column), "", as.character(column))))
    paste0("\"", gsub("\"", "\"\"", text, fixed = TRUE), "\"")
  }, names(columns), columns)
  lines <- do.call(paste, c(unname(cells), sep = "\t"))
  .Call(C_sheet_parse, charToRaw(paste0(lines, "\n", collapse = "")))
}

as_sheet <- function(sheet) {
  if (is.data.frame(sheet)) frame_sheet(sheet) else .Call(C_sheet_read, sheet)
}

fail_transposed <- function(evidence) {
  fail("input", "samples must be in rows, but ", evidence, "; transpose the matrix with t()")
}

# One string is a path, unless it can be the class of a lone sample.
is_label_file <- function(y, samples) {
  is.data.frame(y) || (is_string(y) && length(samples) > 1 && is.null(names(y)))
}

label_sheet <- function(y, samples, by_name) {
  if (is_label_file(y, samples)) {
    return(as_sheet(y))
  }
  if (by_name && !is.null(names(y))) {
    samples <- names(y)
  } else if (length(y) != length(samples)) {
    fail("input", "there are ", length(y), " classes in `y` for ", length(samples), " samples")
  }
  sheet <- .Call(C_sheet_create)
  if (is.factor(y)) {
    y <- as.character(y) # NA may be one of its levels
  }
  for (i in seq_along(samples)) {
    .Call(C_sheet_add_sample, sheet, samples[[i]], if (!is.na(y[[i]])) as.character(y[[i]]))
  }
  sheet
}

# Columns of a data frame or of colData that describe a sample, as they would in a sheet.
# Their places among the `headings`, named by what they are.
sheet_columns <- function(headings) {
  columns <- c("group", "batch", "library_size", "split")
  places <- vapply(columns, function(column) .Call(C_sheet_find_column, headings, column), 0)
  places[places <= length(headings)]
}

facts_in <- function(columns) {
  places <- sheet_columns(as.character(names(columns)))
  structure(as.list(columns)[places], names = names(places))
}

labels_with_facts <- function(y, facts, samples, by_name) {
  if (length(facts) == 0) {
    return(y)
  }
  if (is_label_file(y, samples) || !length(y) %in% c(0, length(samples))) {
    fail("input", "with a column ", names(facts)[[1]], ", `y` must be a class for each sample")
  }
  facts$class <- if (by_name && !is.null(names(y))) y[samples] else y
  data.frame(sample = samples, lapply(facts, unname))
}

matrix_cohort <- function(matrix, y, by_name = TRUE, facts = list()) {
  samples <- .Call(C_matrix_describe, matrix)$samples
  labels <- labels_with_facts(y, facts, samples, by_name)
  list(
    matrix = matrix,
    sheet = if (!is.null(labels)) label_sheet(labels, samples, by_name),
    factors = if (is.data.frame(y)) y else list(if (is.numeric(y)) factor(y) else y)
  )
}

as_doubles <- function(x) {
  x <- as.matrix(x)
  if (!is.numeric(x) && !is.logical(x)) {
    fail("input", "the values must be numbers, not of type ", typeof(x))
  }
  if (!is.double(x)) {
    storage.mode(x) <- "double"
  }
  x
}

only_among <- function(names, these, others) {
  any(names %in% these) && !any(names %in% others)
}

check_orientation <- function(x, y, features) {
  if (only_among(features, rownames(x), colnames(x))) {
    fail_transposed("the rows have the names of the model's features")
  }
  if (is.data.frame(y)) {
    return()
  }
  if (only_among(names(y), colnames(x), rownames(x))) {
    fail_transposed("the columns have the names in `y`")
  }
  if (!any(names(y) %in% rownames(x)) && length(y) == ncol(x) && !length(y) %in% c(1, nrow(x))) {
    fail_transposed(paste("`y` has a class for each of the", ncol(x), "columns"))
  }
}

values_cohort <- function(x, y, features, facts = list()) {
  if (length(dim(x)) != 2) {
    fail("input", "the samples must be a matrix, a data frame or one path; see ?gecko")
  }
  x <- as_doubles(x)
  check_orientation(x, y, features)
  matrix <- .Call(C_matrix_create, x, TRUE, colnames(x), rownames(x))
  matrix_cohort(matrix, y, by_name = !is.null(rownames(x)), facts)
}

check_label_path <- function(y, frame) {
  if (is_string(y) && is_label_file(y, rownames(frame)) && !file.exists(y)) {
    fail("input", "there is no column, and no label file, called ", y)
  }
}

# Subsetting a data frame would make repeated names unique, and so hide them.
without_columns <- function(frame, dropped) {
  stats::setNames(frame[!dropped], names(frame)[!dropped])
}

frame_cohort <- function(frame, y, features) {
  if (is_string(y) && y %in% names(frame)) {
    return(frame_cohort(without_columns(frame, names(frame) == y), frame[[y]], features))
  }
  check_label_path(y, frame)
  facts <- facts_in(frame)
  x <- without_columns(frame, seq_along(frame) %in% sheet_columns(names(frame)))
  numeric <- vapply(x, function(column) is.numeric(column) || is.logical(column), NA)
  if (all(numeric) || any(features %in% names(x))) {
    return(values_cohort(without_columns(x, !numeric), y, features, facts))
  }
  if (is.null(y)) {
    return(list(sheet = frame_sheet(frame), factors = frame))
  }
  fail(
    "input", "the column ", names(x)[!numeric][[1]], " is not numeric; ",
    "drop it or, if it holds the classes, give its name as `y`"
  )
}

experiment_cohort <- function(x, y, assay) {
  columns <- SummarizedExperiment::colData(x)
  facts <- facts_in(as.list(columns)[!names(columns) %in% if (is_string(y)) y])
  if (is_string(y)) {
    y <- columns[[y]] %||%
      fail("input", "colData has no column ", y, "; it has ", toString(names(columns)))
  }
  values <- as_doubles(SummarizedExperiment::assay(x, assay))
  matrix <- .Call(C_matrix_create, values, FALSE, rownames(values), colnames(values))
  matrix_cohort(matrix, y, by_name = !is.null(colnames(values)), facts)
}

# `features` are those of the model, if the samples are to be classified.
as_cohort <- function(x, y, assay, features = NULL) {
  if (inherits(x, "SummarizedExperiment")) {
    experiment_cohort(x, y, assay)
  } else if (inherits(x, "bioopt_counts")) {
    c(matrix_cohort(handle_of(x, "counts"), y), borrowed = TRUE)
  } else if (is.data.frame(x)) {
    frame_cohort(x, y, features)
  } else if (!is_string(x)) {
    values_cohort(x, y, features)
  } else if (is.null(y)) {
    list(sheet = as_sheet(x))
  } else {
    matrix_cohort(.Call(C_matrix_read, x), y)
  }
}

release_cohort <- function(cohort) {
  if (is.null(cohort$borrowed)) {
    .Call(C_release, cohort$matrix)
  }
}
