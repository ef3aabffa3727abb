/* One row's view of the draft: only the columns that it or its partners use, and for each of its
 * bases the band of those in which it may land. So the work for a row does not grow with the width
 * of the whole alignment. */
#pragma once

#include "msa/aligner/pair_hmm.h"
#include "msa/aligner/partners.h"

/* What the other rows have in a column. */
typedef struct {
    uint32_t column;    /* in the draft */
    float odds[BASES];  /* of each base here, against the background */
    float slack;        /* above 1 where some rows have a base and others do not */
    float filled;       /* the share of the rows that span it that have a base here */
    float occupancy;    /* the say of the partners that have a base here */
    bool shared;        /* any other row has a base here */
    uint8_t usual_base; /* the commonest, or BASE_AMBIGUOUS if none is known */
    uint8_t own_base;   /* the row's, or BASE_AMBIGUOUS */
} view_column;

/* A zeroed one is empty. It keeps its memory from row to row. */
typedef struct {
    const draft *work;
    const draft_row *row;
    size_t width;
    view_column *columns;
    uint32_t *places; /* in the view, of each of the draft's columns that it has */
    band_row *band;   /* one for each base, and one more that counts the cells */
    struct {
        size_t columns, places, band;
    } room;
} row_view;

/* That a band has, unless the row's gaps alone need more. */
static inline size_t view_most_cells(size_t length)
{
    return 500000 + 72 * length;
}

/* `near` has a column of the draft for each base, and they never fall. */
CHECKED bioopt_status view_open(row_view *self, const draft *work, const draft_row *row,
                                const uint32_t *near, const partner *partners, size_t count);
void view_clear(row_view *self);
