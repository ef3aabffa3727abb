#pragma once

#include "assembly/tours/circuit.h"

/* tour_solver_ties(), for the best circuit of a search. */
CHECKED bioopt_status tour_find_ties(const tour_search *search, uint64_t steps, tour_visitor visit,
                                     void *context, bool *all);
