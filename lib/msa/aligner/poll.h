/* Asks a row's partners where its bases belong. Each votes for its own bases' columns, by the
 * posterior probability that they match. */
#pragma once

#include "msa/aligner/view.h"

/* A zeroed one is empty. It keeps its memory from row to row. */
typedef struct {
    pair_hmm_function *kernel;
    int32_t *votes; /* for each cell of the view's band; all partners together have ALL_VOTES */
    ptrdiff_t *ballots;
    uint32_t *places; /* in the view, of each of the panel's columns */
    uint32_t *ranks;  /* how many of the panel's columns lie before each of the view's */
    band_row *band;
    panel_floats *vectors; /* the panel, and the kernel's scratch */
    struct {
        size_t votes, ballots, places, ranks, band, vectors;
    } room;
} partner_poll;

enum { ALL_VOTES = 1 << 20 };

CHECKED bioopt_status poll_partners(partner_poll *self, const row_view *view,
                                    const partner *partners, size_t count);
void poll_clear(partner_poll *self);
