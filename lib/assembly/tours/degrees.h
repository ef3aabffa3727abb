/* Bounds from 1-trees, and branching on their edges until one is a circuit. */
#pragma once

#include "assembly/tours/breeding.h"
#include "assembly/tours/matching.h"

typedef struct tour_degrees tour_degrees;

/* The graph must be a matrix of at least three cities. The solved matching gives first prices. */
CHECKED bioopt_status tour_degrees_create(tour_search *search, const tour_matching *matching,
                                          tour_breeder *breeder, tour_degrees **degrees);
void tour_degrees_destroy(tour_degrees *self);

/* Does a little more, which may improve the search's bound, neighbours and best circuit. */
CHECKED bioopt_status tour_degrees_advance(tour_degrees *self);

/* Whether it has done all that it can. */
bool tour_degrees_finished(const tour_degrees *self);
