/* How well one read follows another. */
#pragma once

#include "assembly/sequences.h"

/* Fills a zeroed square matrix: cell (a, b) is the length of the longest suffix of read a that is a
 * prefix of read b. That may be all of either, so a read overlaps itself fully. */
CHECKED bioopt_status overlaps_find(const sequence_list *reads, uint16_t *overlaps);

/* The paper's scores are decimals, which are exact in hundredths. */
enum { ALIGNMENT_SCALE = 100 };

/* The best local alignment of two reads, by Smith and Waterman, in those hundredths: a match is
 * worth 1, a mismatch -0.33 and a gap -1.33 a base. `scratch` has room for 3 * (longest + 1). */
int32_t alignment_score(const sequence_list *reads, size_t a, size_t b, int32_t *scratch);
