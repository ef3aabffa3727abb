/* The individuals of the genetic algorithm, and how one generation makes the next. An individual is
 * a list of distinct candidate features. */
#pragma once

#include "gecko/features/candidates.h"

/* A zeroed one is empty. */
typedef struct {
    const breeding_config *config;
    const candidate_pool *pool;
    size_t count;
    size_t size;       /* features in an individual */
    uint32_t *members; /* `size` for each individual */
    float *fitness;    /* the caller's to fill */
    uint32_t *order;   /* the individuals, best first, once ranked */
    bool exhaustive;   /* it holds every possible signature, so there is nothing to breed */

    uint32_t *survivors; /* best first */
    size_t survivor_count;
    bool *newborn;
    uint32_t *draft;  /* an individual in the making */
    uint64_t *hashes; /* open addressing: the sets seen in this generation */
    size_t hash_slots;
} population;

/* Makes the first generation. The pool is borrowed. */
CHECKED bioopt_status population_init(population *herd, const candidate_pool *pool, size_t size,
                                      rng *random);
void population_clear(population *herd);

static inline uint32_t *population_individual(const population *herd, size_t index)
{
    return herd->members + index * herd->size;
}

/* Fills `order` from `fitness`. */
CHECKED bioopt_status population_rank(population *herd);

/* Kills, mutates and crosses over a ranked population. */
void population_breed(population *herd, rng *random);

/* The same for the same features in any order, and never 0. */
uint64_t signature_hash(const uint32_t *members, size_t size);
