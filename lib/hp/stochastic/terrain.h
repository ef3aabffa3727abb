/* What the stochastic methods fold a chain in: a torus whose cells are painted with the kinds of
 * their residues. A colour is a kind plus 1, and 0 is for an empty cell. */
#pragma once

#include "hp/folding/method.h"
#include "hp/stochastic/torus.h"

#include <string.h>

/* For hot loops, which are compiled once for each common number of neighbours. */
#define SPECIALISED static inline __attribute__((always_inline))

enum {
    MAX_COLOURS = MAX_KINDS + 1,
    LONG_CHAIN = 300 /* residues, beyond which a good fold is all that can be hoped for */
};

typedef struct {
    const lattice_chain *chain;
    torus space;
    size_t colours;
    size_t counts[MAX_COLOURS]; /* in the chain */
    int32_t energies[MAX_COLOURS][MAX_COLOURS];
    int32_t strong; /* the size of the contacts that hold this chain together */
} terrain;

CHECKED bioopt_status terrain_init(terrain *ground, const lattice_chain *chain);
void terrain_clear(terrain *ground);

static inline uint8_t terrain_colour(const terrain *ground, size_t residue)
{
    return (uint8_t)(ground->chain->kinds[residue] + 1);
}

/* Makes a fold the shift's find if it is lower. */
void terrain_offer(const terrain *ground, const cell *cells, int32_t energy, fold *found);

/* 1 for a method whose own lowest energy is the run's best, and down to 1/4 as it falls behind. */
double terrain_form(const terrain *ground, int32_t lowest, const standing *known);

/* About -ln u, for the u in (0, 1) that the low 23 bits give. A float's bits, read as an integer,
 * are its logarithm with straight lines between the powers of two. */
SPECIALISED float exponential(uint64_t bits)
{
    const float uniform = (float)((bits & 0x7fffff) | 1);
    int32_t logarithm = 0;
    memcpy(&logarithm, &uniform, sizeof logarithm);
    return (float)(((127 + 23) << 23) - logarithm) * (0.693147f * 0x1p-23f);
}
