/* Where a molecule ends with the bases that it or another starts with, the graph runs from one into
 * the other without a fork. Such a stretch is a seam, and shows only in where the fragments lie. */
#pragma once

#include "assembly/assembler/drafts.h"

/* Opens a circle at its seam, or cuts a draft in two. Both new ends have the shared bases. */
CHECKED bioopt_status drafts_cut_seams(draft_list *drafts, const unitig_graph *graph,
                                       const sightings *seen, read_pass reads);
