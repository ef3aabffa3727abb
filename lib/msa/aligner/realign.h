/* Finds one row's best columns, with the rest of the draft held still. */
#pragma once

#include "msa/aligner/ladder.h"
#include "msa/aligner/poll.h"

/* One thread's memory. A zeroed one is empty; set poll.kernel before use. */
typedef struct {
    float loyalty; /* taken off the price of the pairs that a base already makes */
    row_view view;
    partner_poll poll;
    ladder matches;
} realigner;

/* Sets the row's wishes so that it expects the most right pairs with its partners, less a price for
 * each pair that it makes. `near` is as for view_open(), and may be the wishes themselves. */
CHECKED bioopt_status realign_row(realigner *self, const draft *work, draft_row *row,
                                  const uint32_t *near, const partner *partners, size_t count);
void realigner_clear(realigner *self);
