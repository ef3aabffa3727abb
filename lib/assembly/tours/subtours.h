/* Branching on the assignment relaxation, until its links are all part of one circuit. */
#pragma once

#include "assembly/tours/branching.h"
#include "assembly/tours/matching.h"

/* Is shown paths, or a whole circuit, that gain what is needed. It may change them. */
typedef bioopt_status (*tour_cover_visitor)(void *context, tour_sides *cover);

typedef struct {
    tour_matching matching;
    tour_branching branching;
    tour_cover_visitor visit;
    void *context;
    tour_sides *cover;
    uint32_t *pieces; /* for each port, a port that names its path or cycle */
} tour_subtours;

CHECKED bioopt_status tour_subtours_init(tour_subtours *self, const tour_graph *graph,
                                         uint64_t *work, tour_cover_visitor visit, void *context);
void tour_subtours_clear(tour_subtours *self);

/* The rest need the matching to be solved. This gives as many of its links as fit together. */
tour_sides *tour_subtours_cover(tour_subtours *self);

/* Before any branching: the matching's bound, less what opening its cycles must cost. */
int64_t tour_subtours_bound(tour_subtours *self);

/* Each examines one more branch: for all covers that gain `needed`, or for a better circuit. */
CHECKED bioopt_status tour_subtours_branch(tour_subtours *self, int64_t needed);
CHECKED bioopt_status tour_subtours_sweep(tour_subtours *self, tour_search *search);
