/* What the reader of a result must be told, beside its figures. */
#include "core/text.h"
#include "gecko/selection.h"

enum {
    FEW_IN_A_CLASS = 10,  /* held-out samples; one mistake then moves the figure by points */
    FEW_FOR_TOTALS = 100, /* features; their sum then follows the biology more than the depth */
};

static const double unequal_depth = 2;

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
    const double chance = 1 / (double)study->classes.count;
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

/* How many times deeper the deepest class is than the shallowest, by geometric means. */
static double depth_ratio(const training *train)
{
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (uint32_t c = 0; c < train->set.classes; c++) {
        double sum = 0;
        for (size_t i = 0; i < train->set.samples; i++) {
            sum +=
                train->set.labels[i] == c ? log(train->data->library_sizes[train->columns[i]]) : 0;
        }
        lowest = MIN(lowest, sum / (double)train->set.sizes[c]);
        highest = MAX(highest, sum / (double)train->set.sizes[c]);
    }
    return exp(highest - lowest);
}

static bioopt_status warn_of_depth(bioopt_selection *selection, const gecko_job *job)
{
    const double ratio = depth_ratio(&job->searches[0].train);
    if (ratio >= unequal_depth) {
        TRY(warn(selection, "One class was sequenced %.1f times as deeply as another. %s", ratio,
                 job->config.match_depth
                     ? "Training counts were thinned to match, but other things may differ too."
                     : "The signature may reflect that, and not biology."));
    }
    if (job->data.sizes_are_totals && job->data.rows.count < FEW_FOR_TOTALS) {
        TRY(warn(selection,
                 "Depth was taken from the totals of only %zu features. If the table holds only "
                 "some of what was counted, give a library_size column.",
                 job->data.rows.count));
    }
    return BIOOPT_OK;
}

static bioopt_status warn_of_absent_samples(bioopt_selection *selection, const bioopt_sheet *labels,
                                            const roster *study)
{
    for (size_t i = 0; i < labels->names.count; i++) {
        if (names_find(&study->samples, names_at(&labels->names, i)) == NAME_ABSENT) {
            return warn(selection, "The matrix lacks %zu of the labelled samples, such as '%s'.",
                        labels->names.count - study->samples.count, names_at(&labels->names, i));
        }
    }
    return BIOOPT_OK;
}

bioopt_status selection_add_warnings(bioopt_selection *selection, const gecko_job *job)
{
    TRY(warn_of_estimate(selection, &job->study));
    if (job->data.kind == VALUES_COUNTS) {
        TRY(warn_of_depth(selection, job));
    }
    return warn_of_absent_samples(selection, job->labels, &job->study);
}
