/* A long tail of residues that have no energy with any other need only find a way out. So solvers
 * fold the chain with a stump in its place, and a bound on that holds for the whole. */
#pragma once

#include "hp/chain.h"

/* The part of the chain that is left. It is the whole, unless a tail is long. */
lattice_chain tails_cut(const lattice_chain *whole);

/* Fills `directions` with a fold of the whole that has the part's energy, unless an end is shut
 * in. */
CHECKED bioopt_status tails_restore(const lattice_chain *whole, const lattice_chain *part,
                                    const uint8_t *part_directions, uint8_t *directions,
                                    bool *restored);
