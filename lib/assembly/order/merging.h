/* Greedy merging: of all the ends and starts that are free, join the two that overlap most. It asks
 * the index for one overlap at a time, so it needs no list of them. */
#pragma once

#include "assembly/order/read_set.h"

/* A zeroed one can be cleared. */
typedef struct {
    const read_set *set;
    /* By node: its overlap with the one after it, and with the one before, or 0. */
    uint16_t *leaving;
    uint16_t *entering;

    uint32_t *next;
    uint32_t *other_end; /* of the chain that a node starts or ends */
    uint16_t *taken;     /* a handicap that shuts out the nodes which follow another */
    /* Free ends wait in lists, by the greatest overlap that they may still have. */
    uint32_t *first_waiting;
    uint32_t *next_waiting;
    size_t level; /* the highest of those lists; 0 once it is done */
} merging;

CHECKED bioopt_status merging_init(merging *self, const read_set *set);
void merging_clear(merging *self);

/* Takes up to `queries` steps, and says whether it is done. */
bool merging_advance(merging *self, size_t queries);

/* Gives the chains one after another. Call it once. */
void merging_finish(merging *self, uint32_t *order);
