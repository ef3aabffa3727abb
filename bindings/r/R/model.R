# Models and their predictions. The library puts classes in byte order, and R in that of the user's
# factor, which a model keeps as an empty `prototype`.

new_model <- function(handle, factors = list()) {
  model <- .Call(C_model_describe, handle)
  fits <- function(given) is.factor(given) && all(model$classes %in% enc2utf8(levels(given)))
  model$prototype <- unname(Find(fits, factors)[0]) %||% factor(character(), model$classes)
  if (model$classifier != "svm") {
    names(model$importances) <- model$features
  } else {
    weights <- by_rows(model$weights, model$classes, c(model$features, "(Intercept)"))
    model$weights <- weights[class_order(model), , drop = FALSE]
  }
  box <- new_box(handle, "call_routine", "model_parse", list(.Call(C_model_encode, handle)))
  new_object(model, "model", box)
}

class_order <- function(model) {
  order(as_classes(model$classes, NULL, model))
}

as_classes <- function(classes, samples, model) {
  levels <- levels(model$prototype)
  codes <- match(classes, enc2utf8(levels))
  structure(codes, levels = levels, class = class(model$prototype), names = samples)
}

read_model <- function(path) {
  new_model(.Call(C_model_read, path))
}

write_model <- function(model, path) {
  handle <- handle_of(if (inherits(model, "bioopt_selection")) model$model else model, "model")
  .Call(C_model_save, handle, path)
  invisible(model)
}

coef.bioopt_model <- function(object, ...) {
  object$weights %||% rbind(importance = object$importances)
}

print.bioopt_model <- function(x, ...) {
  cat("A model of ", toString(x$classes[class_order(x)]), ", by these features:\n", sep = "")
  print_report(x, paste0("  ", x$features, collapse = "\n"))
}

unusual_text <- function(flags) {
  bits <- 2^(which(as.logical(intToBits(flags))) - 1)
  toString(vapply(bits, function(bit) .Call(C_unusual_name, bit), ""))
}

new_prediction <- function(handle, model) {
  samples <- .Call(C_prediction_samples, handle)
  predicted <- as_classes(model$classes[samples$called], samples$names, model)
  truth <- as_classes(model$classes[samples$truth], samples$names, model)
  scores <- by_rows(samples$scores, samples$names, model$classes)
  fields <- list(
    predicted = predicted,
    truth = truth,
    scores = scores[, class_order(model), drop = FALSE],
    unusual = stats::setNames(vapply(samples$unusual, unusual_text, ""), samples$names),
    confusion = table(truth, predicted),
    report = .Call(C_prediction_format, handle)
  )
  new_object(c(fields, .Call(C_prediction_accuracy, handle)), "prediction")
}

predict.bioopt_model <- function(object, newdata, y = NULL, ...,
                                 type = c("class", "scores", "details"), assay = NULL,
                                 progress = FALSE) {
  type <- match.arg(type)
  if (missing(newdata)) {
    fail("argument", "give `newdata`; a selection's `held_out` has the study's own samples")
  }
  options <- options_handle("predict", named_options(...))
  if (is.data.frame(newdata) && !identical(y, object$class_column)) {
    newdata <- without_columns(newdata, names(newdata) %in% object$class_column)
  }
  cohort <- as_cohort(newdata, y, assay %||% object$assay %||% 1, object$features)
  on.exit(release_cohort(cohort))
  run <- .Call(C_predict_start, handle_of(object, "model"), cohort$sheet, cohort$matrix, options)
  on.exit(.Call(C_release, run), add = TRUE)
  finish_run(run, progress)
  prediction <- new_prediction(.Call(C_predict_result, run), object)
  unusual <- names(which(prediction$unusual != ""))
  if (type != "details" && length(unusual) > 0) {
    warn("unlike the training data (see type = \"details\"): ", toString(unusual, width = 200))
  }
  switch(type, class = prediction$predicted, scores = prediction$scores, details = prediction)
}

as.data.frame.bioopt_prediction <- function(x, ...) {
  data.frame(
    predicted = x$predicted, truth = x$truth, score = x$scores, unusual = x$unusual,
    check.names = FALSE
  )
}

print.bioopt_prediction <- function(x, ...) {
  print(as.data.frame(x), ...)
  print_report(x, x$report)
}
