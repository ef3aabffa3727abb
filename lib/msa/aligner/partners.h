/* Whom a row is compared with: its nearest kin, who alone may share its insertions, and a random
 * sample that stands for the rest. */
#pragma once

#include "core/random.h"
#include "msa/aligner/kinship.h"

enum { MOST_PARTNERS = 256 };

typedef struct {
    const draft_row *row;
    float say; /* its weight in the vote; those of all partners sum to 1 */
} partner;

/* The rows that are placed. */
typedef struct {
    const draft *work;
    const word_sketch *sketches;
    const uint32_t *rows;
    size_t count;
} partner_pool;

/* Readies a row that is not placed yet, by guess_columns() with the row that helps most. */
CHECKED bioopt_status find_rough_place(const partner_pool *pool, size_t row);

/* Gives up to `wanted` partners among the rows that overlap columns near[0] to near[length - 1],
 * and their number. */
size_t choose_partners(const partner_pool *pool, size_t row, const uint32_t *near, size_t wanted,
                       rng random, partner *partners);
