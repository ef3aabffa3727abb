/* What the reader of a result must be told, beside its figures. */
#include "core/sort.h"
#include "core/text.h"
#include "gecko/result/selection.h"

enum {
    FEW_IN_A_CLASS = 10,  /* held-out samples; one mistake then moves the figure by points */
    FEW_FOR_TOTALS = 100, /* features; their sum then follows the biology more than the depth */
};

/* Ratios between classes. */
static const double unequal_depth = 2;
static const double unequal_zeros = 1.5;
static const double unequal_length = 1.15;

PRINTF_LIKE(2) static bioopt_status warn(bioopt_selection *selection, const char *format, ...)
{
    char text[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    return names_add(&selection->warnings, text, NULL);
}

static bioopt_status warn_of_estimate(bioopt_selection *selection, const roster *study)
{
    if (study->too_few_to_estimate) {
        return warn(selection, "There are too few samples to estimate accuracy, so nothing shows "
                               "that this signature works.");
    }
    if (!selection->held_out) {
        return BIOOPT_OK;
    }
    const accuracy_figures *figures = &selection->held_out->figures;
    const double chance = 1 / (double)figures->classes_seen;
    if (figures->classes_seen < study->classes.count) {
        TRY(warn(selection,
                 "The test set has only %zu of the %zu classes, and the figures cover "
                 "only those.",
                 figures->classes_seen, study->classes.count));
    }
    if (figures->smallest_class < FEW_IN_A_CLASS) {
        TRY(warn(selection,
                 "There are too few samples to tell the accuracy well: a class has only %zu held "
                 "out. Go by the interval.",
                 figures->smallest_class));
    }
    if (figures->low <= chance) {
        TRY(warn(selection,
                 "The interval reaches down to chance (%.0f%%), so these samples do not show that "
                 "the signature works.",
                 100 * chance));
    }
    return BIOOPT_OK;
}

/* The highest class over the lowest, by geometric means. A few zeros more or less say nothing, so
 * the count starts from a cushion. */
static double ratio_of_zeros(const cohort *data, const labelling *set)
{
    const double cushioned = 1.01 * (double)data->rows + 20;
    double means[MOST_CLASSES] = {0};
    for (size_t i = 0; i < set->samples; i++) {
        const double zeros = cushioned - (double)data->summaries[data->column_of[i]].nonzero;
        means[set->labels[i]] += log(zeros) / (double)set->sizes[set->labels[i]];
    }
    sort_reals(means, set->classes);
    return exp(means[set->classes - 1] - means[0]);
}

static bioopt_status warn_of_depth(bioopt_selection *selection, const gecko_job *job)
{
    const confounding *depth = &selection->checks.confounders[CONFOUNDER_DEPTH];
    const bool counts = job->bench.data.kind == VALUES_COUNTS;
    if (depth->predicts || depth->ratio >= unequal_depth) {
        return warn(selection,
                    "One class was sequenced %.1f times as deeply as another, and depth alone "
                    "predicts the class with %.0f%% balanced accuracy. %s",
                    depth->ratio, 100 * depth->figures.balanced_accuracy,
                    counts && job->bench.config.match_depth
                        ? "Training counts were thinned to match, but other things may differ too."
                        : "The signature may reflect that, and not biology.");
    }
    if (!counts && ratio_of_zeros(&job->bench.data, &job->study.set) >= unequal_zeros) {
        return warn(selection, "One class has far more zeros than another, as it would if it were "
                               "sequenced less deeply. Only counts can be corrected for that.");
    }
    return BIOOPT_OK;
}

static bioopt_status warn_of_read_length(bioopt_selection *selection)
{
    const confounding *length = &selection->checks.confounders[CONFOUNDER_READ_LENGTH];
    if (length->predicts || length->ratio >= unequal_length) {
        return warn(selection,
                    "One class has reads %.3g times as long as another, and read length alone "
                    "predicts the class with %.0f%% balanced accuracy. The signature may reflect "
                    "that, and not biology: cut all reads to one length.",
                    length->ratio, 100 * length->figures.balanced_accuracy);
    }
    return BIOOPT_OK;
}

static bioopt_status warn_of_batches(bioopt_selection *selection)
{
    const evidence *checks = &selection->checks;
    const confounding *batch = &checks->confounders[CONFOUNDER_BATCH];
    if (batch->predicts) {
        TRY(warn(selection,
                 "The batch alone predicts the class with %.0f%% balanced accuracy, so the "
                 "signature may tell batches apart, and not classes.",
                 100 * batch->figures.balanced_accuracy));
    }
    if (checks->untested_samples > 0) {
        TRY(warn(
            selection,
            "The batches of %zu of the %zu samples could not be held out, as without them, and "
            "without their samples' groups, a class has too little to train on.",
            checks->untested_samples, selection->samples));
    }
    if (checks->by_batch &&
        checks->by_batch->figures.high < selection->held_out->figures.balanced_accuracy) {
        TRY(warn(selection,
                 "Accuracy falls to %.0f%% on held-out batches: expect that of new ones.",
                 100 * checks->by_batch->figures.balanced_accuracy));
    }
    return BIOOPT_OK;
}

static bioopt_status warn_of_permutations(bioopt_selection *selection, const permutation_test *test)
{
    const evidence *checks = &selection->checks;
    if (test->count == 0 && test->bench->config.permutations > 0) {
        return warn(selection, "No permutation test was done: classes are shuffled only within a "
                               "batch, and here the batches and groups leave nothing to shuffle.");
    }
    if (test->count > 0 && test->outcomes <= (double)test->count) {
        TRY(warn(selection,
                 "The classes can be shuffled in only %.0f ways, so even a perfect marker would "
                 "have a p of about %.2g.",
                 test->outcomes, 1 / test->outcomes));
    }
    return checks->permutations < checks->permutations_wanted
               ? warn(selection, "The run stopped after %zu of the %zu permutations.",
                      checks->permutations, checks->permutations_wanted)
               : BIOOPT_OK;
}

static bioopt_status warn_of_values(bioopt_selection *selection, const gecko_job *job)
{
    const cohort *data = &job->bench.data;
    if (data->guess.doubtful && job->bench.config.values == VALUES_AUTO) {
        TRY(warn(
            selection, "It is not clear what the values are, and they were taken as %s. %s",
            data->kind == VALUES_COUNTS ? "estimated counts" : "measurements",
            "If that is wrong, set option values to counts, normalised, or log (as they are)."));
    }
    if (data->sizes_are_totals && data->rows < FEW_FOR_TOTALS) {
        TRY(warn(selection,
                 "Depth was taken from the totals of only %zu features. If the table holds only "
                 "some of what was counted, give a library_size column.",
                 data->rows));
    }
    return BIOOPT_OK;
}

static bioopt_status warn_of_adapters(bioopt_selection *selection, const gecko_job *job)
{
    size_t affected = 0;
    for (size_t i = 0; i < job->study.samples.count; i++) {
        affected += matrix_needs_trimming(job->bench.data.matrix, job->bench.data.column_of[i]);
    }
    return affected == 0 ? BIOOPT_OK
                         : warn(selection,
                                "In %zu of the %zu samples, many reads run into an adapter, so the "
                                "signature may hold adapter or miss short RNAs. Count the reads "
                                "with option trim.",
                                affected, job->study.samples.count);
}

static bioopt_status warn_of_absent_samples(bioopt_selection *selection, const gecko_job *job)
{
    const name_list *listed = &job->labels->names;
    const char *example = NULL;
    size_t absent = 0;
    for (size_t i = listed->count; i-- > 0;) {
        if (names_find(&matrix_samples(job->bench.data.matrix)->names, names_at(listed, i)) ==
            NAME_ABSENT) {
            example = names_at(listed, i);
            absent++;
        }
    }
    return example ? warn(selection, "The matrix lacks %zu of the labelled samples, such as '%s'.",
                          absent, example)
                   : BIOOPT_OK;
}

bioopt_status selection_add_warnings(bioopt_selection *selection, const gecko_job *job)
{
    TRY(names_add_all(&selection->warnings, &job->bench.config.remarks));
    TRY(warn_of_estimate(selection, &job->study));
    TRY(warn_of_permutations(selection, &job->permutations));
    TRY(warn_of_batches(selection));
    TRY(warn_of_depth(selection, job));
    TRY(warn_of_read_length(selection));
    TRY(warn_of_values(selection, job));
    TRY(warn_of_adapters(selection, job));
    return warn_of_absent_samples(selection, job);
}
