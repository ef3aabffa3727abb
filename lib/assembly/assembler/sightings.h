/* What reads and pairs say about the forks of the graph: that after the end of one strand, and so
 * many words further on, another began. */
#pragma once

#include "assembly/assembler/unitigs.h"

/* A zeroed one is empty. */
typedef struct {
    number_list *lists; /* the first has them all, in order */
    size_t list_count;
    int32_t fragment;  /* the median length, or 0 if pairs are of no use */
    int32_t tolerance; /* within which nearly all fragments lie */
} sightings;

CHECKED bioopt_status sightings_collect(sightings *self, const unitig_graph *graph,
                                        read_pass reads);
void sightings_clear(sightings *self);

typedef struct {
    size_t reads;
    size_t pairs;
} witnesses;

witnesses sightings_count(const sightings *self, uint32_t from, uint32_t to, size_t between);
