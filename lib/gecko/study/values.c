#include "gecko/study/values.h"

#include "core/memory.h"

const char *value_kind_name(value_kind kind)
{
    static const char *const names[] = {"auto", "counts", "normalised", "log"};
    return names[kind];
}

void summarise_columns(const bioopt_matrix *table, column_summary *columns)
{
    const size_t samples = matrix_samples(table)->names.count;
    const float *values = matrix_table_values(table);
    for (size_t s = 0; s < samples; s++) {
        columns[s] = (column_summary){.least_positive = INFINITY};
    }
    for (size_t row = 0; row < matrix_table_features(table)->count; row++) {
        for (size_t s = 0; s < samples; s++) {
            const float value = values[row * samples + s];
            column_summary *column = &columns[s];
            column->total += value;
            column->lowest = MIN(column->lowest, value);
            column->highest = MAX(column->highest, value);
            column->least_positive = MIN(column->least_positive, value > 0 ? value : INFINITY);
            column->nonzero += value != 0;
            column->fractional += value != floorf(value);
        }
    }
}

/* Whether the columns share a total, as TPM and proportions do. Those of log values are only
 * similar, but their totals are not round numbers either. */
static bool totals_are_fixed(const column_summary *columns, size_t samples)
{
    const double round_total = pow(10, round(log10(columns[0].total)));
    for (size_t s = 0; s < samples; s++) {
        if (!(fabs(columns[s].total / round_total - 1) < 1e-3)) {
            return false;
        }
    }
    return true;
}

value_guess guess_value_kind(const column_summary *columns, size_t samples, size_t features,
                             bool sizes_given)
{
    const float highest_logarithm = 64; /* of a count, in any base from 2 */
    const float highest_genotype = 2;
    enum { LEAST_WHOLE = 10, LEAST_FRACTIONAL = 30 }; /* features, for their total to be a depth */
    column_summary all = {0};
    for (size_t s = 0; s < samples; s++) {
        all.lowest = MIN(all.lowest, columns[s].lowest);
        all.highest = MAX(all.highest, columns[s].highest);
        all.nonzero += columns[s].nonzero;
        all.fractional += columns[s].fractional;
    }
    if (all.lowest < 0) {
        return (value_guess){VALUES_LOG, false};
    }
    if (all.fractional > 0 && totals_are_fixed(columns, samples)) {
        return (value_guess){VALUES_NORMALISED, false};
    }
    /* Estimated counts, as from Salmon or RSEM, may be mostly fractional. The total of a few
     * features, though, is no depth, and dividing by it would spoil them all. */
    const bool whole = 2 * all.fractional <= all.nonzero && all.highest > highest_genotype;
    if (!whole && all.highest <= highest_logarithm) {
        return (value_guess){VALUES_LOG, false};
    }
    const bool has_depth = sizes_given || features >= (whole ? LEAST_WHOLE : LEAST_FRACTIONAL);
    return (value_guess){has_depth ? VALUES_COUNTS : VALUES_LOG, !(whole && has_depth)};
}

bioopt_status settle_library_size(const column_summary *column, double *library_size)
{
    if (column->lowest < 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "it has the value %g, which cannot be a count",
                    column->lowest);
    }
    if (*library_size == 0 && column->total == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "all its counts are 0, so its depth is unknown; "
                                        "leave it out, or give a library_size column");
    }
    *library_size = *library_size > 0 ? *library_size : column->total;
    return BIOOPT_OK;
}

uint64_t feature_fingerprint(const name_list *features)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < features->count; i++) {
        sum += name_hash(names_at(features, i));
    }
    return sum >> 11; /* so that every JSON reader keeps it exact */
}
