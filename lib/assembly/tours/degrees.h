/* Bounds from 1-trees, and branching until no vertex of one has too many links. */
#pragma once

#include "assembly/tours/matching.h"

typedef struct tour_degrees tour_degrees;

/* The graph must be a matrix of at least three cities. The solved matching gives first prices. */
CHECKED bioopt_status tour_degrees_create(tour_search *search, const tour_matching *matching,
                                          tour_degrees **degrees);
void tour_degrees_free(tour_degrees *self);

/* Does a little more, which may improve the search's bound, neighbours and best circuit. */
CHECKED bioopt_status tour_degrees_advance(tour_degrees *self);

/* Whether it is still lowering the bound, and not yet branching. */
bool tour_degrees_bounding(const tour_degrees *self);

/* Whether it can do nothing until there is a better circuit. */
bool tour_degrees_waiting(const tour_degrees *self);
