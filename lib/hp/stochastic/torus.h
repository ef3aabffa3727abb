/* A lattice wrapped round, so that a small array holds any walk and a walk may drift for ever.
 *
 * A cell is a site's coordinates as the digits of one number, modulo a power of two. A walk that
 * avoids itself here does so on the lattice too. But one that reaches right round may seem to have
 * contacts that it has not, so the torus is made several times as wide as a compact fold. */
#pragma once

#include "hp/chain.h"

typedef uint32_t cell;

enum { NO_STEP = MAX_NEIGHBOURS };

typedef struct {
    cell mask; /* one less than the number of cells */
    cell offsets[MAX_NEIGHBOURS];
    cell axes[MAX_DIMENSIONS]; /* offsets that between them reach every site */
    uint8_t *steps;            /* that has each offset, or NO_STEP */
} torus;

CHECKED bioopt_status torus_init(torus *space, const lattice_chain *chain);
void torus_clear(torus *space);

static inline cell torus_next(const torus *space, cell from, size_t step)
{
    return (from + space->offsets[step]) & space->mask;
}

static inline uint8_t torus_step(const torus *space, cell from, cell to)
{
    return space->steps[(to - from) & space->mask];
}

static inline bool torus_adjacent(const torus *space, cell a, cell b)
{
    return torus_step(space, a, b) != NO_STEP;
}

/* Between a walk's `length` cells and the directions of its bonds. */
void torus_trace(const torus *space, const uint8_t *directions, size_t length, cell *cells);
void torus_directions(const torus *space, const cell *cells, size_t length, uint8_t *directions);

/* Winds a chain to and fro through a square or a cube. */
void torus_pack(const torus *space, const lattice_chain *chain, cell *cells);
