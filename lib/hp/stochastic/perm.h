/* Pruned and enriched growth, depth first: nPERMis (Hsu, Mehra, Nadler and Grassberger 2003). */
#pragma once

#include "hp/stochastic/seedbed.h"

typedef struct {
    cell place;
    int32_t energy;
    double weight;
} branch;

/* What is known of the chains that have reached one stage. */
typedef struct {
    double scale; /* which made the first weight 1 */
    double total; /* of the weights */
    double visits;
    size_t waiting; /* branches of the chain in hand */
} perm_level;

typedef struct {
    perm_level *levels;
    branch *branches; /* a row for each level */
    size_t depth;     /* the stages in hand */
    double tours;
    int64_t left; /* ticks */
} perm;

CHECKED bioopt_status perm_init(perm *self, const lattice_chain *chain);
void perm_clear(perm *self);

/* The bed must be empty. */
void perm_sow(perm *self, const lattice_chain *chain, int64_t ticks);

/* Grows while the bed has credit. Returns whether its own ticks are spent. */
bool perm_grow(perm *self, seedbed *bed);
