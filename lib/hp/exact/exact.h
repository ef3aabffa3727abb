/* What the exact method knows beyond the best fold and the bound. */
#pragma once

#include "hp/folding/method.h"

/* The longest chain that it takes on. */
enum { EXACT_MAX_LENGTH = 128 };

/* The optimal folds, rotations and mirror images as one. */
typedef struct {
    uint64_t count;
    size_t listed;
    const uint8_t *directions; /* length - 1 for each one listed, in canonical form; borrowed */
} fold_census;

/* Of a solver of exact_method, or NULL. It is all zero until every optimal fold is counted. */
fold_census exact_census(const void *solver);
