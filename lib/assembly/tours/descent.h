/* Local search: exchanges two or three links of a circuit until no exchange gains. */
#pragma once

#include "assembly/tours/circuit.h"

typedef struct {
    tour_search *search;
    uint32_t *vertices; /* in the circuit's order */
    uint32_t *places;   /* of each vertex there */
    uint32_t *waiting;  /* a stack of the vertices to look at */
    uint32_t waiting_count;
    bool *is_waiting;
} tour_descent;

CHECKED bioopt_status tour_descent_init(tour_descent *self, tour_search *search);
void tour_descent_clear(tour_descent *self);

/* Improves a circuit, offers it to the search and gives its gain. */
int64_t tour_descend(tour_descent *self, tour_sides *circuit);
