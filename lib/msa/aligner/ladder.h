/* The heaviest ladder of rungs between bases and places in which both rise: an alignment without
 * gap costs, in time that goes by the number of rungs. */
#pragma once

#include "core/memory.h"

typedef struct {
    uint32_t base;
    uint32_t place;
    uint32_t before; /* the number of the rung before it in its best ladder, or 0 */
    int64_t weight;  /* of that ladder */
} rung;

/* A zeroed one is empty. */
typedef struct {
    rung *rungs; /* the first stands for the empty ladder */
    size_t count;
    size_t capacity;
    uint32_t *tree; /* a Fenwick tree of the best rung to end in each range of places */
    size_t places;
    size_t tree_capacity;
} ladder;

CHECKED bioopt_status ladder_begin(ladder *self, size_t places);
void ladder_clear(ladder *self);

/* Offer rungs by rising base and, for one base, by falling place. */
CHECKED bioopt_status ladder_offer(ladder *self, size_t base, size_t place, int64_t weight);

/* These walk the heaviest ladder from its end, and give NULL past its start. */
const rung *ladder_last(const ladder *self);

static inline const rung *ladder_before(const ladder *self, const rung *step)
{
    return step->before ? &self->rungs[step->before] : NULL;
}
