/* A learning curve of bounded size: when it is full, neighbouring points merge and the stretch of
 * episodes that a point covers doubles. A zeroed one is empty. */
#pragma once

#include <bioopt/learn.h>

typedef struct {
    uint64_t episodes; /* by its end */
    uint64_t steps;
    double return_sum;
    double best;
} curve_point;

typedef struct {
    curve_point points[BIOOPT_CURVE_POINTS];
    size_t count;
    unsigned doublings;
} learning_curve;

/* Adds the next episode: `latest` has its return, and the totals with it. */
void curve_add(learning_curve *curve, curve_point latest);

double curve_mean_return(const learning_curve *curve, size_t point);
