/* Reads as the items of an ordering problem.
 *
 * With exact overlaps, a read adds at most its length wherever it goes, and exactly that beside a
 * copy of itself. So copies, on either strand if both count, are one item. A node is an item's
 * strand, numbered as in overlaps.h. */
#pragma once

#include "assembly/consensus.h"

/* Its owner fills in the first four fields. A zeroed one can be cleared. */
typedef struct {
    sequence_list reads;
    overlap_rules rules;
    bool closed;
    const uint16_t *table; /* borrowed: the overlaps of the reads' strands, if they are given */

    sequence_list strands; /* of the reads, which are then cleared */
    sequence_list nodes;
    size_t read_count;
    size_t item_count;
    uint32_t *first_copy; /* by item: the strand that its first node is */
    uint32_t *next_copy;  /* by read: the next strand with the same bases as that node, or 0 */
    uint64_t copied_bases;
    overlap_finder *finder; /* of the nodes */
} read_set;

CHECKED bioopt_status read_set_index(read_set *set);
void read_set_clear(read_set *set);

/* Lays out every read, given a node of each item, and gives the summed overlap. */
uint64_t read_set_lay_out(const read_set *set, const uint32_t *order, placed_read *placed);

static inline read_layout read_set_layout(const read_set *set, const placed_read *placed)
{
    return (read_layout){&set->strands, set->rules, set->closed, placed, set->read_count};
}
