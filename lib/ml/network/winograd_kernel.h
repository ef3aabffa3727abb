/* The vector code that takes a square of cells into Winograd's 4 x 4 terms, and back. Each cell or
 * term is `width` floats, a multiple of 16. Terms are `step` floats apart. */
#pragma once

#include "core/cpu.h"

/* What is transformed. Each is named for the side of its square. */
typedef enum { OUTPUT_SIDE = 2, FILTER_SIDE = 3, INPUT_SIDE = 4 } winograd_square;

enum { TERMS = INPUT_SIDE * INPUT_SIDE };

typedef const struct {
    void (*to_terms)(winograd_square side, const float *const *cells, size_t width, float *terms,
                     size_t step);
    /* The transpose of that map. It adds to the cells. */
    void (*from_terms)(winograd_square side, const float *terms, size_t step, size_t width,
                       float *const *cells);
} winograd_kernel;

DECLARE_KERNELS(winograd_kernel, winograd_kernel);
