/* A population of episodes that evolves, for the learners ga and hybrid.
 *
 * A genome is a permutation of the actions if the environment's solutions are, and otherwise the
 * action for each step. Where a gene is blank or illegal, a legal action is drawn, biased by the
 * hints, and the genome keeps it. Fitness is the true objective. In a generation each member has
 * one child, which takes its place if it is no worse: that is elitist, and keeps members diverse.
 */
#pragma once

#include "learn/ga_links.h"

typedef struct {
    int64_t size;
    double crossover;
    int64_t patience;
    bool guided;
    bool keep_best;
} ga_config;

/* Fills a ga_config. A population reads hint_options too. */
extern const option_group ga_options;

typedef struct {
    int32_t *genes;
    float *rewards; /* of each gene's step */
    size_t steps;
    env_outcome outcome;
} ga_member;

/* A zeroed one is empty. */
typedef struct {
    ga_config config;
    bool permutes;
    size_t length; /* of a genome */
    ga_member *members;
    size_t count;
    size_t fittest;
    uint64_t children; /* since it was last renewed */
    uint64_t barren;   /* children since the fittest last improved */
    link_table links;  /* if it is guided, permutes and has hints */
    int32_t *all_genes;
    float *all_rewards;
    int32_t *child;
    int32_t *scratch;
} ga_population;

CHECKED bioopt_status ga_init(ga_population *population, const learning *study);
void ga_clear(ga_population *population);

static inline bool ga_is_full(const ga_population *population)
{
    return population->count == (size_t)population->config.size;
}

static inline bool ga_has_stalled(const ga_population *population)
{
    return population->config.patience > 0 &&
           population->barren / population->count >= (uint64_t)population->config.patience;
}

/* Adds an episode that is over to a population that is not full. */
void ga_add(ga_population *population, const bioopt_episode *episode);

/* Plays a genome of blanks, records it and adds it. */
CHECKED bioopt_status ga_add_random(ga_population *population, learning *study);

/* Breeds, plays and records a full population's next child, or does a piece of preparation. */
CHECKED bioopt_status ga_evolve(ga_population *population, learning *study);

/* Plays the fittest member in study->episode, and counts its steps but does not record it. */
CHECKED bioopt_status ga_play_fittest(ga_population *population, learning *study);

/* Empties the population, but for the fittest if it keeps its best. */
void ga_renew(ga_population *population);
