/* An alignment is its sequences, and a column for each of their letters. Aligning changes only the
 * columns, so no letter can be lost. */
#pragma once

#include "core/memory.h"
#include "io/alignment/labels.h"

#include <bioopt/alignment.h>

struct bioopt_alignment {
    owners holders;
    size_t count;
    size_t width;
    size_t *starts;    /* of each sequence in `letters` and `columns`, and then the end */
    char *letters;     /* as given: IUPAC codes, X or '?'. A sequence may have none, but not all. */
    uint32_t *columns; /* rising within a sequence */
    uint32_t *widths;  /* of each row, or NULL if all have `width` */
    row_labels labels;
    bioopt_alignment
        *original; /* if this was rearranged: the owner of starts, letters and labels */
};

static inline size_t alignment_length(const bioopt_alignment *self, size_t sequence)
{
    return self->starts[sequence + 1] - self->starts[sequence];
}

/* The place in `letters` of a sequence's first letter in or after `column`, or else its end. */
static inline size_t alignment_seek(const bioopt_alignment *self, size_t sequence, uint32_t column)
{
    size_t first = self->starts[sequence];
    for (size_t count = alignment_length(self, sequence); count > 0; count /= 2) {
        const size_t is_before = self->columns[first + count / 2] < column;
        first += (count - count / 2) & -is_before; /* a branch would be mispredicted */
    }
    return first;
}

bioopt_alignment *alignment_retain(const bioopt_alignment *self);

const char *alignment_name(const bioopt_alignment *self, size_t sequence);

/* Refuses rows of unequal width, naming two that differ. */
CHECKED bioopt_status alignment_check_aligned(const bioopt_alignment *self);

/* The same sequences in other columns, all below `width`. Columns left empty are dropped. */
CHECKED bioopt_status alignment_rearrange(const bioopt_alignment *self, const uint32_t *columns,
                                          size_t width, bioopt_alignment **result);
