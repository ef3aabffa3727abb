/* Depth-first branching, for any relaxation. Where the relaxation's answer has links that no wanted
 * circuit has all of, there is a branch for each: it drops that link and keeps those before it. */
#pragma once

#include "assembly/tours/circuit.h"

typedef struct tour_branching tour_branching;

typedef struct {
    /* Solves the relaxation, and names such links with tour_branch_on(), or none to end there. */
    bioopt_status (*examine)(void *relaxation, tour_branching *branching);
    bioopt_status (*decide)(void *relaxation, tour_pair link, bool keep);
    /* `undo` takes back the decisions made since `mark` was called. */
    size_t (*mark)(const void *relaxation);
    void (*undo)(void *relaxation, size_t mark);
} tour_relaxation;

typedef struct {
    size_t first; /* of its links; those of the deepest fork run to the end */
    size_t next;
    size_t mark;
} tour_fork;

struct tour_branching {
    tour_pair *links;
    size_t link_count;
    size_t link_capacity;
    tour_fork *forks;
    size_t depth;
    size_t fork_capacity;
    bool exhausted;
    /* Of a search in sweeps. */
    int64_t floor;  /* the gain below which this sweep looks for nothing */
    int64_t stride; /* how far that is below the bound at its start */
};

void tour_branching_clear(tour_branching *self);

/* Examines the next branch, or the root at first. */
CHECKED bioopt_status tour_branch(tour_branching *self, const tour_relaxation *kind,
                                  void *relaxation);

/* The same, in sweeps that each start from the root with a lower floor, but not below `lowest`.
 * A high floor cuts off nearly everything, even while the best circuit is poor, and each sweep that
 * ends brings the search's bound below it. */
CHECKED bioopt_status tour_sweep(tour_branching *self, const tour_relaxation *kind,
                                 void *relaxation, tour_search *search, int64_t lowest);

/* The gain that a branch of a sweep must allow. */
static inline int64_t tour_sought(const tour_branching *self, const tour_search *search)
{
    return self->floor > tour_needed(search) ? self->floor : tour_needed(search);
}

CHECKED bioopt_status tour_branch_on(tour_branching *self, tour_pair link);
