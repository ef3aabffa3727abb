/* Finds the row that is most correlated with a given one. Rows are centred, of equal length, and
 * held as 16-bit integers: sums of those are exact in any order, so every instruction set agrees.
 */
#pragma once

#include "core/cpu.h"

enum {
    CORRELATION_BLOCK = 32,  /* a row's width is a multiple of this, padded with zeros */
    CORRELATION_NORM = 16384 /* the Euclidean length of a row */
};

/* The other row with the largest absolute product with row `query`; the first of equals. */
typedef size_t correlation_search(const int16_t *rows, size_t count, size_t width, size_t query);

DECLARE_KERNELS(correlation_search, most_correlated);
