# What a selection says, beside its estimate, of how far it can be trusted. A part that does not
# apply is NULL.

# A row for each record. An interval becomes two columns, and a field that a record lacks is NA.
records_frame <- function(records, columns = names(records[[1]])) {
  if (length(records) == 0) {
    return(NULL)
  }
  column_of <- function(name, part = 1) {
    unlist(lapply(unname(records), function(record) record[[name]][[part]] %||% NA))
  }
  cells <- sapply(setdiff(columns, "interval"), column_of, simplify = FALSE)
  if (length(records[[1]]$interval) > 0) {
    cells <- c(cells, list(low = column_of("interval"), high = column_of("interval", 2)))
  }
  data.frame(cells, row.names = names(records))
}

evidence_fields <- function(handle, details, model) {
  as_prediction <- function(made) if (!is.null(made)) new_prediction(made, model)
  shuffles <- details$permutations
  voting <- details$voting
  list(
    held_out = as_prediction(.Call(C_selection_held_out, handle)),
    held_out_batches = as_prediction(.Call(C_selection_held_out_batches, handle)),
    baseline = list(
      signature = unlist(details$baseline$signature),
      held_out = as_prediction(.Call(C_selection_baseline, handle)),
      gain_of_search = details$baseline$gain_of_search
    ),
    confounders = records_frame(details$confounders),
    folds = details$test$folds,
    stability = records_frame(details$stability),
    sizes = records_frame(details$sizes),
    permutations = if (!is.null(shuffles)) {
      accuracies <- as.numeric(shuffles$balanced_accuracies)
      list(p_value = shuffles$p_value, balanced_accuracies = accuracies)
    },
    voting = if (!is.null(voting)) {
      replace(voting, "votes", list(stats::setNames(unlist(voting$votes), model$features)))
    },
    reads = records_frame(details$reads),
    noise_floor = details$noise_floor
  )
}
