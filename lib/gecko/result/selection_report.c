/* A selection as text for a person, and as JSON. */
#include "gecko/result/selection.h"

#include <inttypes.h>
#include <string.h>

static const char *const method_names[] = {
    [ESTIMATE_NONE] = "none",
    [ESTIMATE_CROSS_VALIDATION] = "cross_validation",
    [ESTIMATE_RANDOM_TEST_SET] = "random_test_set",
    [ESTIMATE_NAMED_TEST_SET] = "named_test_set",
};

static size_t highest_class(const bioopt_selection *self, size_t feature)
{
    size_t highest = 0;
    for (size_t c = 1; c < self->model->classes.count; c++) {
        if (selection_class_mean(self, feature, c) > selection_class_mean(self, feature, highest)) {
            highest = c;
        }
    }
    return highest;
}

static void print_support(bioopt_buffer *text, const bioopt_selection *self, size_t feature)
{
    const evidence *checks = &self->checks;
    if (self->folds > 0) {
        buffer_printf(text, "; %s in %zu of %zu folds",
                      self->contigs.count > 0 ? "contig chosen" : "chosen",
                      checks->chosen.tallies[feature].contig_folds, self->folds);
    }
    if (checks->voting_runs > 0) {
        buffer_printf(text, "; %zu of %zu votes", checks->votes[feature], checks->voting_runs);
    }
}

static void print_signature(bioopt_buffer *text, const bioopt_selection *self)
{
    const bioopt_model *model = self->model;
    size_t width = 0;
    for (size_t j = 0; j < model->features.count; j++) {
        width = MAX(width, strlen(names_at(&model->features, j)));
    }
    buffer_printf(text, "Signature, selected on %zu samples from %zu candidate %s:\n",
                  self->training_samples, self->candidates, model->kmers.k ? "k-mers" : "features");
    for (size_t j = 0; j < model->features.count; j++) {
        buffer_show(text, "  %-*s  highest in %s", (int)width, names_at(&model->features, j),
                    names_at(&model->classes, highest_class(self, j)));
        if (self->contigs.count > 0) {
            const kmer_context *context = &self->contigs.features[j];
            buffer_printf(text, "; in contig_%zu", context->contig + 1);
            if (context->redundant.count > 0) {
                buffer_printf(text, "; stands for %zu more", context->redundant.count);
            }
        }
        print_support(text, self, j);
        buffer_puts(text, "\n");
    }
    if (self->contigs.count > 0) {
        buffer_puts(text, "\nContigs, for BLAST:\n");
        selection_print_contigs(text, self);
    }
}

static void print_estimate(bioopt_buffer *text, const bioopt_selection *self)
{
    if (!self->held_out) {
        buffer_puts(text, "Accuracy was not estimated.\n");
        return;
    }
    if (self->method == ESTIMATE_CROSS_VALIDATION) {
        buffer_printf(text,
                      "On held-out samples, by %zu-fold cross-validation of the whole selection:\n",
                      self->folds);
    } else {
        buffer_puts(text, "On the held-out test set:\n");
    }
    if (self->groups > 0) {
        buffer_printf(text, "  Each of the %zu groups stayed on one side of every split.\n",
                      self->groups);
    }
    prediction_print_accuracy(text, self->held_out);
}

static void print_values(bioopt_buffer *text, const bioopt_model *model)
{
    buffer_printf(text, "Values: %s", value_kind_name(model->scale.kind));
    if (model->scale.noise_floor > 0) {
        buffer_printf(text, " above %g", model->scale.noise_floor);
    }
    if (model->scale.kind == VALUES_COUNTS) {
        buffer_printf(text, ", divided by each sample's %s",
                      model->table.sizes_are_totals ? "total in the table" : "library size");
    }
    if (model->scale.log_offset > 0) {
        buffer_puts(text, ", then logged");
    }
    buffer_puts(text, model->scale.kind == VALUES_LOG ? " or other, used as they are.\n" : ".\n");
}

static void print_text(bioopt_buffer *text, const bioopt_selection *self)
{
    print_signature(text, self);
    buffer_puts(text, "\n");
    print_estimate(text, self);
    evidence_print(text, self);
    buffer_puts(text, "\n");
    print_values(text, self->model);
    buffer_printf(text, "Search: %zu generations, %" PRIu64 " evaluations; stop reason: %s.\n",
                  self->history.count, self->evaluations, bioopt_stop_name(self->stop));
    for (size_t i = 0; i < self->warnings.count; i++) {
        buffer_show(text, "Warning: %s", names_at(&self->warnings, i));
        buffer_puts(text, "\n");
    }
}

static void put_estimate(json_writer *json, const bioopt_selection *self)
{
    json_put_real(json, "test_balanced_accuracy",
                  self->held_out ? self->held_out->figures.balanced_accuracy : NAN);
    json_open_object(json, "test");
    json_put_text(json, "method", method_names[self->method]);
    if (self->method == ESTIMATE_CROSS_VALIDATION) {
        json_put_count(json, "folds", self->folds);
    }
    if (self->held_out) {
        prediction_put_accuracy(json, self->held_out);
    }
    json_close(json);
}

static void put_contigs(json_writer *json, const contig_set *contigs)
{
    json_open_array(json, "contigs");
    for (size_t j = 0; j < contigs->count; j++) {
        json_put_text(json, NULL, contig_of(contigs, j));
    }
    json_close(json);
    json_open_array(json, "redundant");
    for (size_t j = 0; j < contigs->count; j++) {
        json_put_names(json, NULL, &contigs->features[j].redundant);
    }
    json_close(json);
}

static void put_reads(json_writer *json, const bioopt_selection *self)
{
    json_open_array(json, "reads");
    for (size_t i = 0; i < self->samples; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "sample", names_at(&self->labels->names, i));
        totals_put(json, self->totals[i]);
        json_close(json);
    }
    json_close(json);
}

static bioopt_status print_json(bioopt_buffer *text, const bioopt_selection *self)
{
    json_writer json = json_begin_writing();
    json_put_text(&json, "format", "bioopt-selection");
    json_put_int(&json, "format_version", 1);
    json_put_names(&json, "signature", &self->model->features);
    json_put_count(&json, "size", self->finalists.size);
    if (self->contigs.count > 0) {
        put_contigs(&json, &self->contigs);
    }
    json_put_names(&json, "classes", &self->model->classes);
    put_estimate(&json, self);
    evidence_put(&json, self);
    json_put_names(&json, "warnings", &self->warnings);
    json_put_count(&json, "samples", self->samples);
    json_put_count(&json, "groups", self->groups);
    json_put_count(&json, "training_samples", self->training_samples);
    json_put_count(&json, "candidates", self->candidates);
    json_put_text(&json, "values", value_kind_name(self->model->scale.kind));
    json_put_real(&json, "noise_floor", self->model->scale.noise_floor);
    json_put_real(&json, "fitness", self->finalists.scores[0].fitness);
    json_put_count(&json, "generations", self->history.count);
    json_put_count(&json, "evaluations", self->evaluations);
    json_put_text(&json, "stop_reason", bioopt_stop_name(self->stop));
    json_put_origin(&json, self->options);
    if (self->totals) {
        put_reads(&json, self);
    }
    return json_end_writing(&json, JSON_READABLE, text);
}

bioopt_status bioopt_selection_format(const bioopt_selection *selection, bioopt_format format,
                                      bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    REQUIRE(selection && format >= BIOOPT_FORMAT_TEXT && format <= BIOOPT_FORMAT_TSV);
    bioopt_buffer draft = {0};
    bioopt_status status = BIOOPT_OK;
    if (format == BIOOPT_FORMAT_JSON) {
        status = print_json(&draft, selection);
    } else if (format == BIOOPT_FORMAT_TSV) {
        selection_print_signature(&draft, selection);
    } else {
        print_text(&draft, selection);
    }
    return buffer_hand_over(&draft, status, text);
}
