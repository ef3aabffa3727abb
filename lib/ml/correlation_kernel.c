#include "ml/correlation.h"

#include <stdlib.h>

static inline __attribute__((always_inline)) size_t scan(const sketch_set *sketches, size_t width,
                                                         size_t query)
{
    const int16_t *rows = sketches->values;
    const int16_t *wanted = rows + query * width;
    size_t best = query;
    int32_t largest = -1;
    for (size_t row = 0; row < sketches->count; row++) {
        int32_t product = 0;
        for (size_t i = 0; i < width; i++) {
            product += wanted[i] * rows[row * width + i];
        }
        if (abs(product) > largest && row != query) {
            largest = abs(product);
            best = row;
        }
    }
    return best;
}

size_t KERNEL(most_correlated)(const sketch_set *sketches, size_t query)
{
    /* A constant width keeps the query in registers. */
    switch (sketches->width / SKETCH_BLOCK) {
    case 1:
        return scan(sketches, SKETCH_BLOCK, query);
    case 2:
        return scan(sketches, 2 * SKETCH_BLOCK, query);
    case 3:
        return scan(sketches, 3 * SKETCH_BLOCK, query);
    default:
        return scan(sketches, SKETCH_WIDEST, query);
    }
}
