/* The comparison of players, for reports that take figures from it. */
#pragma once

#include "msa/analysis/standings.h"

#include <bioopt/play.h>

/* The rows are the listed players, the clones and then the recorded players. The table lasts as
 * long as the run. */
CHECKED bioopt_status compare_standings(const bioopt_run *run, const standings **table);
