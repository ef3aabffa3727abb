/* The Pareto filter, for components that list its options among their own. */
#pragma once

#include "core/options.h"

extern const option_group filter_options;
