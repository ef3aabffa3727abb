/* The search for good circuits: a population, bred by edge assembly crossover. */
#pragma once

#include "assembly/tours/circuit.h"

typedef struct tour_breeder tour_breeder;

CHECKED bioopt_status tour_breeder_create(tour_search *search, uint64_t seed,
                                          tour_breeder **breeder);
void tour_breeder_destroy(tour_breeder *self);

/* Makes one new member, or crosses one pair. */
CHECKED bioopt_status tour_breed(tour_breeder *self);

/* Makes any paths and cycles into a circuit, improves it and offers it to the search. */
int64_t tour_polish(tour_breeder *self, tour_sides *sides);
