/* The sequence that an order of reads spells. */
#pragma once

#include "assembly/overlaps.h"

typedef struct {
    uint32_t strand;
    uint32_t overlap; /* with the one before; the first has the last's if the order is closed */
} placed_read;

typedef struct {
    const sequence_list *strands;
    overlap_rules rules;
    bool closed;
    const placed_read *reads;
    size_t count;
} read_layout;

static inline size_t layout_read(const read_layout *layout, size_t step)
{
    return layout->reads[step].strand >> layout->rules.both_strands;
}

static inline bool layout_is_reversed(const read_layout *layout, size_t step)
{
    return layout->rules.both_strands && layout->reads[step].strand % 2;
}

/* Replaces `sequence` with the reads joined at their overlaps. Where reads disagree, the commonest
 * of A, C, G and T wins, and in a tie the earliest read's. */
CHECKED bioopt_status layout_spell(const read_layout *layout, bioopt_buffer *sequence);

/* Rewrites a sequence so that it is the same from either strand, and from any start on a circle, if
 * the layout leaves those open. */
CHECKED bioopt_status layout_standardise(const read_layout *layout, bioopt_buffer *sequence);

/* The paper's DM: whether it spells the genome, those two things aside. */
CHECKED bioopt_status layout_spells(const read_layout *layout, const char *genome, bool *spells);

/* Adds `order` and, with both strands, `strands`, which has 1 or -1 for each step. */
struct json_writer;
void layout_put_order(const read_layout *layout, struct json_writer *json);
