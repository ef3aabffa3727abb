#include "ml/correlation.h"

#include "core/memory.h"
#include "core/vector.h"

#include <stdlib.h>
#include <string.h>

/* Each lane holds a pair of 16-bit values, or a sum of their products. */
typedef int32_t words __attribute__((vector_size(4 * LANES), may_alias));

static inline words multiply_pairs(words a, words b)
{
#if defined(__AVX512F__)
    return (words)_mm512_madd_epi16((__m512i)a, (__m512i)b);
#elif defined(__AVX2__)
    return (words)_mm256_madd_epi16((__m256i)a, (__m256i)b);
#elif defined(__x86_64__)
    return (words)_mm_madd_epi16((__m128i)a, (__m128i)b);
#else
    const words low_a = ((a & 0xFFFF) ^ 0x8000) - 0x8000;
    const words low_b = ((b & 0xFFFF) ^ 0x8000) - 0x8000;
    return low_a * low_b + (a >> 16) * (b >> 16);
#endif
}

/* Of the query with each of the LANES rows from `first` on. */
static inline words products_from(const sketch_set *sketches, const words *query, size_t first)
{
    const words *pairs = (const words *)sketch_pair(sketches, first, 0);
    words sums = {0};
    for (size_t pair = 0; pair < sketches->width / 2; pair++) {
        sums += multiply_pairs(query[pair], pairs[pair * (SKETCH_GROUP / LANES)]);
    }
    return sums;
}

size_t KERNEL(most_correlated)(const sketch_set *sketches, size_t query)
{
    words wanted[SKETCH_WIDEST / 2];
    for (size_t i = 0; i < sketches->width; i += 2) {
        int32_t pair = 0;
        memcpy(&pair, sketch_pair(sketches, query, i), sizeof pair);
        wanted[i / 2] = pair - (words){0};
    }
    size_t best = query;
    int32_t largest = -1;
    for (size_t first = 0; first < sketches->count; first += LANES) {
        const words products = products_from(sketches, wanted, first);
        const lane_mask larger_ones = (products > largest) | (-products > largest);
        if (!nonzero_lanes(keep_where(larger_ones, broadcast(1)))) {
            continue;
        }
        for (size_t row = first; row < MIN(first + LANES, sketches->count); row++) {
            if (abs(products[row - first]) > largest && row != query) {
                largest = abs(products[row - first]);
                best = row;
            }
        }
    }
    return best;
}
