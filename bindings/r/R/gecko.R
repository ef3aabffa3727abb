# Selecting a signature.

gecko <- function(x, y = NULL, ..., groups = NULL, batches = NULL, assay = 1, progress = FALSE) {
  options <- seeded_options(...)
  settings <- options_handle("gecko", options)
  cohort <- grouped_cohort(x, y, assay, list(group = groups, batch = batches))
  on.exit(release_cohort(cohort))
  run <- .Call(C_gecko_start, cohort$sheet, cohort$matrix, settings)
  on.exit(.Call(C_release, run), add = TRUE)
  stop_reason <- finish_run(run, progress)
  fields <- selection_fields(.Call(C_gecko_result, run), cohort)
  fields$model$assay <- assay
  fields$model$class_column <- if (is.data.frame(x) && is_string(y)) y
  for (text in fields$warnings) {
    warn(text)
  }
  new_object(c(fields, list(stop_reason = stop_reason, seed = options[["seed"]])), "selection")
}

signature_frame <- function(signatures, size) {
  frame <- as.data.frame(signatures[names(signatures) != "features"])
  frame$features <- matrix(signatures$features, ncol = size, byrow = TRUE)
  frame
}

selection_fields <- function(handle, cohort) {
  model <- new_model(.Call(C_selection_model, handle), cohort$factors)
  details <- .Call(C_selection_details, handle)
  sheet <- .Call(C_selection_samples, handle)
  labels <- .Call(C_sheet_describe, sheet)
  search <- .Call(C_selection_describe, handle, sheet)
  by_feature <- function(values) stats::setNames(rep_len(values, details$size), model$features)
  fields <- list(
    signature = model$features,
    size = length(model$features),
    contigs = by_feature(as.character(details$contigs %||% NA)),
    redundant = by_feature(lapply(details$redundant %||% list(NULL), as.character)),
    model = model,
    warnings = as.character(details$warnings),
    alternatives = signature_frame(search$alternatives, length(model$features)),
    history = signature_frame(search$history, length(model$features)),
    labels = as_classes(labels$classes, labels$samples, model),
    abundances = by_rows(search$abundances, labels$samples, model$features),
    evaluations = search$evaluations,
    report = .Call(C_selection_format, handle),
    files = .Call(C_selection_encode, handle)
  )
  c(fields, evidence_fields(handle, details, model))
}

save_result <- function(selection, folder, replace = FALSE) {
  if (!inherits(selection, "bioopt_selection")) {
    fail("argument", "`selection` must be a result of gecko()")
  }
  .Call(C_selection_save, selection$files, folder, replace)
  invisible(selection)
}

print.bioopt_selection <- function(x, ...) {
  print_report(x, x$report)
}

predict.bioopt_selection <- function(object, ...) {
  stats::predict(object$model, ...)
}

coef.bioopt_selection <- function(object, ...) {
  stats::coef(object$model)
}

summary.bioopt_selection <- function(object, ...) {
  classes <- droplevels(object$labels)
  new_object(list(
    report = object$report,
    means = t(rowsum(object$abundances, classes) / tabulate(classes)),
    classifier = object$model$classifier,
    weights = t(stats::coef(object))
  ), "summary")
}

print.bioopt_summary <- function(x, digits = 3, ...) {
  cat(x$report, "\nMean value in each class:\n", sep = "")
  print(x$means, digits = digits)
  linear <- x$classifier == "svm"
  heading <- if (linear) "Weights of the scaled features" else paste("In the", x$classifier)
  cat("\n", heading, ":\n", sep = "")
  print(x$weights, digits = digits)
  invisible(x)
}
