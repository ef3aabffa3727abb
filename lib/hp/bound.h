/* How many contacts a chain could make at most. */
#pragma once

#include "hp/lattice.h"

/* The lower of the parity bound and the core bound, for a string of H and P. */
size_t most_contacts(const lattice *grid, const char *chain);
