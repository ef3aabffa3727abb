/* Pruned and enriched growth, breadth first: a population of chains gains a residue at a time. */
#pragma once

#include "hp/stochastic/seedbed.h"

/* A residue of one chain of the population, and the number of the one before it. */
typedef struct {
    cell place;
    uint32_t parent;
} twig;

typedef struct {
    twig end;
    int32_t cost;
    int32_t energy;
    uint32_t shape; /* a hash of the places of its latest residues that are not inert */
    int32_t rank;
} shoot;

typedef struct {
    size_t width;
    size_t depth; /* the next stage */
    size_t count; /* of tips */
    twig *tree;   /* a row of `width` for each stage */
    shoot *tips;
    shoot *shoots;  /* that grow from the tips */
    uint32_t *seen; /* a hash table of the shoots' numbers, plus 1 */
    uint32_t *held; /* for each stage, the twig that is in the bed */
} beam;

CHECKED bioopt_status beam_init(beam *self, const lattice_chain *chain, size_t widest);
void beam_clear(beam *self);

/* The bed must be empty. */
void beam_sow(beam *self, size_t width);

/* Grows while the bed has credit. Returns whether all have been reaped or have died. */
bool beam_grow(beam *self, seedbed *bed);
