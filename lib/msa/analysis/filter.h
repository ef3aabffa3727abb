/* The Pareto filter, for components that list its options among their own. */
#pragma once

#include "core/options.h"

#include <bioopt/puzzles.h>

extern const option_group filter_options;

CHECKED bioopt_status filter_records(const bioopt_puzzles *solved, const bioopt_options *options,
                                     bioopt_puzzles **kept);
