/* A limit on the summed overlap of any order of the reads. */
#pragma once

#include "core/error.h"

#include <stdbool.h>

/* `overlaps` is a square table. It is `exact` if overlaps_tabulate() made it with no mismatches. */
CHECKED bioopt_status overlap_bound(const uint16_t *overlaps, size_t count, bool exact,
                                    int64_t *bound);
