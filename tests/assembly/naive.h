/* Overlaps by the plainest code that could compute them. */
#pragma once

#include <stddef.h>

/* With up to `percent` mismatches in 100 bases. */
size_t naive_overlap(const char *a, const char *b, size_t percent);

/* Writes the reverse complement of bases that are A, C, G, T or N. */
void naive_reverse(const char *bases, char *reverse);
