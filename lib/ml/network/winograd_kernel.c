/* A square s becomes the terms M s M', where M has 4 rows. Everything is inlined for each M, so
 * that its zeros and ones cost nothing. */
#include "ml/network/winograd_kernel.h"

#include "ml/network/sums.h"

#include <stdbool.h>

#define INLINED static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

enum { N = INPUT_SIDE };

static const float matrices[N + 1][N][N] = {
    [OUTPUT_SIDE] = {{1, 0}, {1, 1}, {1, -1}, {0, -1}},
    [FILTER_SIDE] = {{1, 0, 0}, {0.5f, 0.5f, 0.5f}, {0.5f, -0.5f, 0.5f}, {0, 0, 1}},
    [INPUT_SIDE] = {{1, 0, -1, 0}, {0, 1, 1, 0}, {0, -1, 1, 0}, {0, 1, 0, -1}},
};

/* out = (M in)', or (M' in)' going back, on `columns` columns. Twice over, that does both sides. */
INLINED void transform_columns(size_t side, bool back, size_t columns, const floats *in,
                               floats *out)
{
    const size_t from = back ? N : side;
    const size_t to = back ? side : N;
    UNROLLED
    for (size_t at = 0; at < columns * to; at++) {
        floats sum = -(floats){0}; /* Adding to minus zero can be left out. */
        UNROLLED
        for (size_t k = 0; k < from; k++) {
            const float factor = back ? matrices[side][k][at % to] : matrices[side][at % to][k];
            if (factor != 0) {
                sum += factor * in[k * columns + at / to];
            }
        }
        out[at] = sum;
    }
}

INLINED void square_to_terms(size_t side, const float *const *cells, size_t width, float *terms,
                             size_t step)
{
    for (size_t j = 0; j < width; j += LANES) {
        floats values[TERMS];
        floats halfway[TERMS];
        UNROLLED
        for (size_t i = 0; i < side * side; i++) {
            values[i] = load(cells[i] + j);
        }
        transform_columns(side, false, side, values, halfway);
        transform_columns(side, false, N, halfway, values);
        UNROLLED
        for (size_t i = 0; i < TERMS; i++) {
            store(terms + i * step + j, values[i]);
        }
    }
}

INLINED void terms_to_square(size_t side, const float *terms, size_t step, size_t width,
                             float *const *cells)
{
    for (size_t j = 0; j < width; j += LANES) {
        floats values[TERMS];
        floats halfway[TERMS];
        UNROLLED
        for (size_t i = 0; i < TERMS; i++) {
            values[i] = load(terms + i * step + j);
        }
        transform_columns(side, true, N, values, halfway);
        transform_columns(side, true, side, halfway, values);
        UNROLLED
        for (size_t i = 0; i < side * side; i++) {
            store(cells[i] + j, load(cells[i] + j) + values[i]);
        }
    }
}

static void to_terms(winograd_square side, const float *const *cells, size_t width, float *terms,
                     size_t step)
{
    if (side == INPUT_SIDE) {
        square_to_terms(INPUT_SIDE, cells, width, terms, step);
    } else if (side == OUTPUT_SIDE) {
        square_to_terms(OUTPUT_SIDE, cells, width, terms, step);
    } else {
        square_to_terms(FILTER_SIDE, cells, width, terms, step);
    }
}

static void from_terms(winograd_square side, const float *terms, size_t step, size_t width,
                       float *const *cells)
{
    if (side == INPUT_SIDE) {
        terms_to_square(INPUT_SIDE, terms, step, width, cells);
    } else if (side == OUTPUT_SIDE) {
        terms_to_square(OUTPUT_SIDE, terms, step, width, cells);
    } else {
        terms_to_square(FILTER_SIDE, terms, step, width, cells);
    }
}

winograd_kernel KERNEL(winograd_kernel) = {to_terms, from_terms};
