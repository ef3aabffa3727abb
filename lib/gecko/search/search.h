/* One run of the genetic algorithm, from a pool of candidates to its best signatures.
 *
 * Scoring is left to the caller, who can then spread the individuals of many searches over its
 * threads. A generation is: search_propose(), score that request, search_accept(). Each has random
 * streams of its own, so a checkpoint needs only the individuals. */
#pragma once

#include "gecko/search/settling.h"
#include "gecko/search/signatures.h"

typedef struct {
    const candidate_pool *pool; /* borrowed */
    size_t size;
    uint64_t seed;
} search_entry;

/* A zeroed one is empty. */
typedef struct {
    const gecko_config *config;
    const candidate_pool *pool;
    uint64_t seed;
    population herd;
    split_set splits;
    bool bred; /* and not yet scored, as at the start or after a cancellation */
    set_score *scores;
    signature_list winners; /* one for each generation so far */
    settling drift;
} search;

CHECKED bioopt_status search_init(search *self, search_entry entry);
void search_clear(search *self);

score_request search_propose(search *self);
CHECKED bioopt_status search_accept(search *self);

/* The fitness of the latest winner; NaN before the first. */
double search_best(const search *self);

/* Whether it has met the target, settled, or scored every possible signature. Each search decides
 * alone: were the folds stopped by the search on all samples, their test labels would have a say.
 */
bool search_rests(const search *self);

CHECKED bioopt_status search_archive(search *self, archive *state);

/* Fills an empty list with the best signatures so far, best first. Without a scorer they are not
 * scored again, and the last winner comes first. */
CHECKED bioopt_status search_finalists(const search *self, scorer *judge,
                                       signature_list *finalists);
