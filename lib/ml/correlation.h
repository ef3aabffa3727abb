/* Finds the row that is most correlated with a given one, among tens of thousands.
 *
 * A row is kept as a sketch: up to 128 of its values, centred, scaled to one length and rounded to
 * integers, whose sums are exact on every instruction set. Rows are stored in groups, which
 * have each row's first pair of values, then each row's second pair, and so on. So one vector holds
 * the same pair of many rows, and no sum crosses its lanes. */
#pragma once

#include "core/cpu.h"

enum {
    SKETCH_WIDEST = 128, /* enough samples to show any correlation worth having */
    SKETCH_GROUP = 16    /* rows */
};

/* A zeroed one is empty. */
typedef struct sketch_set sketch_set;
typedef size_t correlation_search(const sketch_set *sketches, size_t query);
struct sketch_set {
    size_t count;
    size_t samples;
    size_t width; /* even */
    int16_t *values;
    correlation_search *search;
};

/* The pair of a row's values that starts with value `i`, which is even. */
static inline int16_t *sketch_pair(const sketch_set *sketches, size_t row, size_t i)
{
    const size_t place = row % SKETCH_GROUP;
    return sketches->values + (row - place) * sketches->width + i * SKETCH_GROUP + 2 * place;
}

CHECKED bioopt_status sketches_init(sketch_set *sketches, size_t count, size_t samples);
void sketches_clear(sketch_set *sketches);

/* Threads may set different rows at once. */
void sketches_set(const sketch_set *sketches, size_t row, const float *values);

/* The other row with the largest absolute correlation. */
static inline size_t sketches_most_correlated(const sketch_set *sketches, size_t query)
{
    return sketches->search(sketches, query);
}

DECLARE_KERNELS(correlation_search, most_correlated);
