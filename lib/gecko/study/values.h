/* What a matrix's numbers are, and how one becomes the value that the SVM sees. Training and
 * prediction both go through scale_value(), so they cannot disagree. */
#pragma once

#include "kmer/matrix.h"

#include <math.h>

#define VALUE_KIND_NAMES "auto|counts|normalised|log"
typedef enum { VALUES_AUTO, VALUES_COUNTS, VALUES_NORMALISED, VALUES_LOG } value_kind;

const char *value_kind_name(value_kind kind);

typedef struct {
    value_kind kind;
    double noise_floor; /* counts up to this are 0 */
    double log_offset;  /* in the units of the normalised values; 0 for no logarithm */
} value_scale;

/* Counts become counts per million. Then, if there is an offset, x becomes log2(1 + x / offset),
 * mirrored for a negative x. */
static inline float scale_value(value_scale scale, float raw, double library_size)
{
    double value = raw;
    if (scale.kind == VALUES_COUNTS) {
        if (value <= scale.noise_floor) {
            return 0;
        }
        value *= 1e6 / library_size;
    }
    if (scale.log_offset > 0) {
        value = copysign(log2(1 + fabs(value) / scale.log_offset), value);
    }
    return (float)value;
}

/* What one pass over a table's column tells, without its label. */
typedef struct {
    double total;
    float lowest;
    float highest;
    float least_positive; /* infinite if there is none */
    size_t nonzero;
    size_t fractional;
} column_summary;

/* Fills one summary for each of the table's samples. */
void summarise_columns(const bioopt_matrix *table, column_summary *columns);

typedef struct {
    value_kind kind;
    bool doubtful; /* they could be counts, or intensities or other measurements */
} value_guess;

value_guess guess_value_kind(const column_summary *columns, size_t samples, size_t features,
                             bool sizes_given);

/* Refuses a column that cannot be counts: one with a negative value, or with none above 0 and no
 * library size of its own (`library_size` is 0). Otherwise sets a missing size to the total. */
CHECKED bioopt_status settle_library_size(const column_summary *column, double *library_size);

/* Stands for a table's set of features, in whatever order they come. */
uint64_t feature_fingerprint(const name_list *features);
