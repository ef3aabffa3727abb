/* The checks of a result, as text for a person and as JSON. */
#include "gecko/result/selection.h"

static void print_figures(bioopt_buffer *text, const accuracy_figures *figures)
{
    buffer_printf(text, "%.1f%% (%.1f%% to %.1f%%)", 100 * figures->balanced_accuracy,
                  100 * figures->low, 100 * figures->high);
}

static double gain_of_search(const bioopt_selection *selection)
{
    return selection->held_out->figures.balanced_accuracy -
           selection->checks.baseline->figures.balanced_accuracy;
}

static void print_baseline(bioopt_buffer *text, const bioopt_selection *selection)
{
    const double least_shown = 0.0005;
    const double gain = gain_of_search(selection);
    buffer_printf(text, "  The top %zu by rank, without a search: ", selection->finalists.size);
    print_figures(text, &selection->checks.baseline->figures);
    if (fabs(gain) < least_shown) {
        buffer_puts(text, ". The search adds nothing.\n");
        return;
    }
    const accuracy_figures *found = &selection->held_out->figures;
    const double plain = found->balanced_accuracy - gain;
    buffer_printf(text,
                  gain > 0 ? ". The search adds %.1f points"
                           : ". The search adds nothing: it is %.1f points worse",
                  100 * fabs(gain));
    buffer_puts(text, plain >= found->low && plain <= found->high
                          ? ", which is within its interval.\n"
                          : ".\n");
}

static void print_confounders(bioopt_buffer *text, const evidence *self)
{
    static const char *const labels[CONFOUNDERS] = {"batch", "depth", "read length"};
    for (size_t i = 0; i < CONFOUNDERS; i++) {
        if (self->confounders[i].figures.labelled > 0) {
            buffer_printf(text, "  From %s alone: ", labels[i]);
            print_figures(text, &self->confounders[i].figures);
            buffer_puts(text, "\n");
        }
    }
}

static void print_comparisons(bioopt_buffer *text, const bioopt_selection *selection)
{
    const evidence *self = &selection->checks;
    buffer_puts(text, "\nBalanced accuracy, for comparison:\n");
    print_baseline(text, selection);
    if (self->by_batch) {
        buffer_printf(text, "  On held-out batches (%zu samples): ", self->by_batch->samples.count);
        print_figures(text, &self->by_batch->figures);
        buffer_puts(text, "\n");
    }
    print_confounders(text, self);
    if (self->permutations > 0) {
        buffer_printf(text, "  Against %zu shuffles of the classes%s: p = %.3g\n",
                      self->permutations, self->batch_count > 0 ? " within batches" : "",
                      self->p_value);
    }
}

static void print_sizes(bioopt_buffer *text, const bioopt_selection *selection)
{
    const evidence *self = &selection->checks;
    buffer_puts(text, "\nCross-validated balanced accuracy by size:\n");
    for (size_t i = 0; i < self->sizes.count; i++) {
        buffer_printf(text, "  %4zu  ", self->sizes.values[i]);
        print_figures(text, &self->size_curve[i]);
        buffer_puts(text, self->sizes.values[i] == selection->finalists.size ? "  chosen\n" : "\n");
    }
}

void evidence_print(bioopt_buffer *text, const bioopt_selection *selection)
{
    if (selection->held_out) {
        print_comparisons(text, selection);
    }
    if (selection->checks.sizes.count > 0) {
        print_sizes(text, selection);
    }
}

static void put_figures(json_writer *json, const accuracy_figures *figures)
{
    json_put_real(json, "balanced_accuracy", figures->balanced_accuracy);
    json_put_reals(json, "interval", (const double[]){figures->low, figures->high}, 2);
}

static void put_baseline(json_writer *json, const bioopt_selection *selection)
{
    const evidence *self = &selection->checks;
    json_open_object(json, "baseline");
    json_put_names(json, "signature", &self->top_features);
    if (self->baseline) {
        prediction_put_accuracy(json, self->baseline);
        json_put_real(json, "gain_of_search", gain_of_search(selection));
    }
    json_close(json);
}

static void put_batches(json_writer *json, const evidence *self)
{
    json_open_object(json, "batches");
    json_put_count(json, "count", self->batch_count);
    if (self->by_batch) {
        prediction_put_accuracy(json, self->by_batch);
    }
    json_close(json);
}

static void put_confounders(json_writer *json, const evidence *self)
{
    json_open_object(json, "confounders");
    for (size_t i = 0; i < CONFOUNDERS; i++) {
        if (self->confounders[i].figures.labelled > 0) {
            json_open_object(json, confounder_names[i]);
            put_figures(json, &self->confounders[i].figures);
            json_put_flag(json, "predicts_class", self->confounders[i].predicts);
            json_close(json);
        }
    }
    json_close(json);
}

static void put_stability(json_writer *json, const bioopt_selection *selection)
{
    const stability *chosen = &selection->checks.chosen;
    json_open_array(json, "stability");
    for (size_t i = 0; i < chosen->features.count; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "feature", names_at(&chosen->features, i));
        json_put_flag(json, "in_signature", i < selection->finalists.size);
        json_put_count(json, "folds", chosen->tallies[i].folds);
        if (i < selection->contigs.count) {
            json_put_count(json, "contig_folds", chosen->tallies[i].contig_folds);
        }
        json_close(json);
    }
    json_close(json);
}

static void put_sizes(json_writer *json, const evidence *self)
{
    json_open_array(json, "sizes");
    for (size_t i = 0; i < self->sizes.count; i++) {
        json_open_object(json, NULL);
        json_put_count(json, "size", self->sizes.values[i]);
        put_figures(json, &self->size_curve[i]);
        json_close(json);
    }
    json_close(json);
}

static void put_permutations(json_writer *json, const evidence *self)
{
    json_open_object(json, "permutations");
    json_put_count(json, "count", self->permutations);
    json_put_real(json, "p_value", self->p_value);
    json_put_reals(json, "balanced_accuracies", self->shuffled_accuracies, self->permutations);
    json_close(json);
}

static void put_voting(json_writer *json, const bioopt_selection *selection)
{
    const evidence *self = &selection->checks;
    json_open_object(json, "voting");
    json_put_count(json, "runs", self->voting_runs);
    json_put_count(json, "features", self->elected);
    json_open_array(json, "votes");
    for (size_t j = 0; j < selection->finalists.size; j++) {
        json_put_count(json, NULL, self->votes[j]);
    }
    json_close(json);
    json_close(json);
}

void evidence_put(json_writer *json, const bioopt_selection *selection)
{
    const evidence *self = &selection->checks;
    put_baseline(json, selection);
    if (self->batch_count > 0) {
        put_batches(json, self);
    }
    put_confounders(json, self);
    if (self->chosen.features.count > 0) {
        put_stability(json, selection);
    }
    if (self->sizes.count > 0) {
        put_sizes(json, self);
    }
    if (self->permutations_wanted > 0) {
        put_permutations(json, self);
    }
    if (self->voting_runs > 0) {
        put_voting(json, selection);
    }
}
