/* A limit on the summed overlap of any order of the reads. */
#pragma once

#include "core/error.h"

/* `overlaps` is the square matrix of overlaps_find(). */
CHECKED bioopt_status overlap_bound(const uint16_t *overlaps, size_t count, int64_t *bound);
