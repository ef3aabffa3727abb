#include "ml/correlation_kernel.h"

#include <stdlib.h>

static inline __attribute__((always_inline)) size_t scan(const int16_t *rows, size_t count,
                                                         size_t width, size_t query)
{
    const int16_t *wanted = rows + query * width;
    size_t best = query;
    int32_t largest = -1;
    for (size_t row = 0; row < count; row++) {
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

size_t KERNEL(most_correlated)(const int16_t *rows, size_t count, size_t width, size_t query)
{
    /* A constant width keeps the query in registers. */
    const size_t block = CORRELATION_BLOCK;
    switch (width / block) {
    case 1:
        return scan(rows, count, block, query);
    case 2:
        return scan(rows, count, 2 * block, query);
    case 3:
        return scan(rows, count, 3 * block, query);
    default:
        return scan(rows, count, width, query);
    }
}
