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

/* Gives up to `wanted` partners, the nearest first, and their number. The pool has one at least. */
size_t choose_partners(const partner_pool *pool, size_t row, size_t wanted, rng random,
                       partner *partners);
