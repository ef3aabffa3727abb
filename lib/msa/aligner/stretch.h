/* Places the bases that won no column in the vote. */
#pragma once

#include "msa/aligner/view.h"

/* Bases first .. end - 1, which lie between matches, and places from .. to - 1 of the view. */
typedef struct {
    size_t first;
    size_t end;
    size_t from;
    size_t to;
} stretch;

/* Sets the wishes of those bases. */
void settle_stretch(const row_view *view, stretch loose);
