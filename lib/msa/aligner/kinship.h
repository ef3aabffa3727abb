/* What shared words say of sequences before they are aligned: which are alike, and roughly how they
 * lie against each other. */
#pragma once

#include "msa/aligner/draft.h"

enum { SKETCH_BINS = 512, MOST_NEAREST = 8 };

/* A byte of the least hash among the words that fall in each bin, or 0 for none. */
typedef struct {
    uint8_t bins[SKETCH_BINS];
} word_sketch;

/* A sketch for each row, for the caller to free. */
CHECKED bioopt_status sketch_rows(const draft *work, word_sketch **sketches);

/* Orders the rows so that long ones come before fragments and, of about one length, the most
 * typical first. */
CHECKED bioopt_status order_by_typicality(const draft *work, const word_sketch *sketches,
                                          uint32_t *order);

/* Finds up to `wanted` <= MOST_NEAREST of the candidates that are most like a row, the nearest
 * first, and gives their number. */
size_t find_nearest(const word_sketch *sketches, size_t row, const uint32_t *candidates,
                    size_t count, size_t wanted, uint32_t *nearest);

/* Puts in the wishes of `row` a plain column for each base, near where it belongs and never
 * falling, by the placed row with which it shares most words. Bases in those words become sure. */
CHECKED bioopt_status guess_columns(draft_row *row, const draft_row *const *guides, size_t count);
