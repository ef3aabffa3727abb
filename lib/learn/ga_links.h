/* Breeding permutations by their links, for an environment with hints.
 *
 * A link is one action straight after another, and its worth is the second one's hint when the
 * first opens an episode. With one extra node for its two ends, a permutation is a tour. An
 * operator changes a few links, which breaks the tour into cycles, and these are joined again where
 * that costs least. The crossover is Nagata and Kobayashi's edge assembly, for directed tours.
 * Worths only propose children: a child's fitness always comes from playing it. */
#pragma once

#include "learn/learning.h"

/* A zeroed one is empty. */
typedef struct {
    uint32_t nodes;    /* the actions, and then the extra node */
    uint32_t measured; /* how many nodes' links are known */
    float *worths;     /* by node and successor */
    uint32_t *ranked;  /* each node's successors, best first */
    /* Scratch, by node. */
    uint32_t *next;
    uint32_t *previous;
    uint32_t *mate_next;
    uint32_t *cycle;
} link_table;

CHECKED bioopt_status links_init(link_table *links, const learning *study);
void links_clear(link_table *links);

static inline bool links_are_ready(const link_table *links)
{
    return links->measured == links->nodes;
}

/* Measures the links of one more node, in study->episode. */
CHECKED bioopt_status links_measure(link_table *links, learning *study);

/* Gives `order` one of the mate's links that it lacks, a good one more likely, and the others that
 * this entails. False if they are the same. */
bool links_cross(link_table *links, rng *random, int32_t *order, const int32_t *mate);

/* An action with a poor link takes one of its best successors, or that of another poor link. The
 * action that loses its successor may do the same in turn. */
void links_mutate(link_table *links, rng *random, int32_t *order);
