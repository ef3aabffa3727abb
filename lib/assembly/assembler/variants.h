/* Recognises a branch that only says again, less often, what its rival says. */
#pragma once

#include "assembly/assembler/unitigs.h"

/* The one that starts deepest, or NO_STRAND if the list is empty. */
uint32_t deepest_of(const unitig_graph *graph, strand_list list);

/* Below the share `weak` of its rival's depth, a branch that rejoins it need not be like it. */
bool is_variant(const unitig_graph *graph, uint32_t strand, float weak);
