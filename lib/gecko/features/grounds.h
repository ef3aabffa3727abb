/* What searches stand on: the samples that they train on, and the candidates ranked on those. */
#pragma once

#include "gecko/features/candidates.h"
#include "gecko/features/ranking.h"
#include "gecko/study/holdouts.h"
#include "gecko/workbench.h"

typedef struct {
    uint64_t seed; /* differs between any two grounds of a run */
    training train;
    ranking ranked; /* until the pool is made */
    candidate_pool pool;
} ground;

/* Grounds that are ranked together. A zeroed one is empty. */
typedef struct {
    size_t count;
    ground *items;
    pool_demand demand;
    size_t ready; /* how many have their pools */
} ground_set;

CHECKED bioopt_status grounds_make_room(ground_set *grounds, size_t most, pool_demand demand);
CHECKED bioopt_status grounds_add(ground_set *grounds, const workbench *bench, const roster *study,
                                  holdout left_out, uint64_t seed);

/* Refuses now what grounds_prepare() would, if the pools are known not to fit in memory. */
CHECKED bioopt_status grounds_check_memory(const ground_set *grounds, const workbench *bench);

/* A round of ranking, or of making pools. */
CHECKED bioopt_status grounds_prepare(ground_set *grounds, const workbench *bench,
                                      const bioopt_run *run);

static inline bool grounds_are_ready(const ground_set *grounds)
{
    return grounds->ready == grounds->count;
}

/* Clears grounds that will not be needed again, and takes their rankings out of the work folder. */
void grounds_discard(ground_set *grounds, const workbench *bench);
void grounds_clear(ground_set *grounds);
