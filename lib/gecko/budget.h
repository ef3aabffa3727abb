/* How many candidates a search gets, and whether they fit in option memory. The number never
 * follows the memory, since the result would too. */
#pragma once

#include "gecko/study/training.h"

/* What a job asks of its pools. */
typedef struct {
    size_t least; /* the size of the largest signature */
    size_t live;  /* the most pools that are alive at once */
} pool_demand;

typedef struct {
    size_t ranked; /* the best features */
    size_t held;   /* the most of them that stay, once the redundant ones have left */
} pool_size;

/* For a choice among this many rows. */
pool_size budget_pool_size(const training *train, const gecko_config *config, size_t least,
                           size_t rows);

/* Refuses pools of the best among `rows` that cannot fit, and says which options would do for all
 * of the trainings. */
CHECKED bioopt_status budget_check(const training *const *trainings, size_t count,
                                   const gecko_config *config, pool_demand demand, size_t rows);

/* How far the paper's filters have come. */
typedef struct {
    size_t rows;
    size_t survivors;
    size_t bytes;
} sifting_state;

/* Refuses survivors that already cannot fit, and estimates what would do for them all. */
CHECKED bioopt_status budget_check_sifting(const training *train, const gecko_config *config,
                                           pool_demand demand, sifting_state state);

/* The bytes that a pass may use beside such pools. */
size_t budget_spare(const training *train, const gecko_config *config, pool_demand demand,
                    pool_size size);
