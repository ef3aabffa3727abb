/* Words that were seen only once are left out of the graph, as nearly all are errors. Where the
 * coverage is thin, that breaks it; so reads that run off a dead end give their words back. */
#pragma once

#include "assembly/assembler/unitigs.h"

/* Leaves the graph built, and in need of cleaning if `added`. */
CHECKED bioopt_status graph_rescue(unitig_graph *graph, read_pass reads, bool *added);
