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
  for (i in seq_along(samples)) {
    .Call(C_sheet_add_sample, sheet, samples[[i]], if (!is.na(y[[i]])) as.character(y[[i]]))
  }
  sheet
}

matrix_cohort <- function(matrix, y, by_name = TRUE) {
  samples <- .Call(C_matrix_describe, matrix)$samples
  list(
    matrix = matrix,
    sheet = if (!is.null(y)) label_sheet(y, samples, by_name),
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

values_cohort <- function(x, y, features) {
  if (length(dim(x)) != 2) {
    fail("input", "the samples must be a matrix, a data frame or one path; see ?gecko")
  }
  x <- as_doubles(x)
  check_orientation(x, y, features)
  matrix <- .Call(C_matrix_create, x, TRUE, colnames(x), rownames(x))
  cohort <- matrix_cohort(matrix, y, by_name = !is.null(rownames(x)))
  c(cohort, list(unnamed_columns = if (is.null(colnames(x))) ncol(x)))
}

check_label_path <- function(y, frame) {
  if (is_string(y) && is_label_file(y, rownames(frame)) && !file.exists(y)) {
    fail("input", "there is no column, and no label file, called ", y)
  }
}

frame_cohort <- function(x, y, features) {
  if (is_string(y) && y %in% names(x)) {
    return(frame_cohort(x[names(x) != y], x[[y]], features))
  }
  check_label_path(y, x)
  numeric <- vapply(x, function(column) is.numeric(column) || is.logical(column), NA)
  if (all(numeric)) {
    return(values_cohort(x, y, features))
  }
  if (any(features %in% names(x))) {
    return(values_cohort(x[numeric], y, features))
  }
  if (is.null(y)) {
    return(list(sheet = frame_sheet(x), factors = x))
  }
  fail(
    "input", "the column ", names(x)[!numeric][[1]], " is not numeric; ",
    "drop it or, if it holds the classes, give its name as `y`"
  )
}

experiment_cohort <- function(x, y, assay) {
  if (is_string(y)) {
    columns <- SummarizedExperiment::colData(x)
    y <- columns[[y]] %||%
      fail("input", "colData has no column ", y, "; it has ", toString(names(columns)))
  }
  values <- as_doubles(SummarizedExperiment::assay(x, assay))
  matrix <- .Call(C_matrix_create, values, FALSE, rownames(values), colnames(values))
  matrix_cohort(matrix, y, by_name = !is.null(colnames(values)))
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

# Features without names go by position, which a missing column would shift.
check_positions <- function(model, cohort) {
  if (isTRUE(model$unnamed_columns != cohort$unnamed_columns)) {
    fail(
      "input", "the model was trained on ", model$unnamed_columns, " unnamed columns, not ",
      cohort$unnamed_columns, "; samples must be in rows"
    )
  }
}

cohort_samples <- function(cohort) {
  if (is.null(cohort$matrix)) {
    return(.Call(C_sheet_describe, cohort$sheet)$samples)
  }
  .Call(C_matrix_describe, cohort$matrix)$samples
}

# The library sorts a study's samples by name. This gives the order that undoes that.
given_order <- function(samples, cohort) {
  order(match(samples, cohort_samples(cohort)))
}

release_cohort <- function(cohort) {
  if (is.null(cohort$borrowed)) {
    .Call(C_release, cohort$matrix)
  }
}
