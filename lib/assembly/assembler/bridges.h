/* Joins unitigs across repeats, where reads or pairs settle the way. */
#pragma once

#include "assembly/assembler/sightings.h"

/* The strands that surely follow one, in order. */
typedef struct {
    size_t first; /* in the `steps` of all */
    size_t count;
    size_t bridge;   /* how many of them lead to the next strand of its contig, that one included */
    uint8_t crossed; /* a bit for each of its ways on that some bridge takes */
} onward;

/* A zeroed one is empty. */
typedef struct {
    onward *ways; /* one for each strand */
    uint32_t *steps;
    size_t step_count;
    size_t step_capacity;
} bridge_plan;

CHECKED bioopt_status bridges_find(bridge_plan *self, const unitig_graph *graph,
                                   const sightings *seen);
void bridges_clear(bridge_plan *self);

/* The next strand of its contig, or NO_STRAND. */
static inline uint32_t bridges_next(const bridge_plan *self, uint32_t strand)
{
    const onward way = self->ways[strand];
    return way.bridge ? self->steps[way.first + way.bridge - 1] : NO_STRAND;
}

/* Whether it has ways on, and bridges between other strands take them all. */
bool bridges_cover(const bridge_plan *self, const unitig_graph *graph, uint32_t strand);
