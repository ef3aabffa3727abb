/* Takes errors and minor strains out of the graph. */
#pragma once

#include "assembly/assembler/unitigs.h"

/* One round, which leaves the graph built. `round` counts from 0, and the first few are gentler. */
CHECKED bioopt_status graph_clean(unitig_graph *graph, size_t round, bool *finished);
