/* What every learner is given, and what it must be. A learner knows only the environment interface.
 * It plays episodes and hands each to learning_record(); budgets, the best episode, the curve and
 * the result are kept for it. */
#pragma once

#include "core/random.h"
#include "core/run.h"
#include "env/episode.h"
#include "learn/curve.h"
#include "learn/policy.h"

/* The run's two counters. */
enum { WORK_EPISODES, WORK_STEPS };

typedef struct {
    /* For the learner to use. */
    bioopt_env *env;
    bioopt_options *options; /* with the learner's and the environment's suggestions in them */
    double hint_weight;
    int64_t memory;
    size_t threads;
    rng random;
    bioopt_episode episode; /* to play in */
    move_list moves;
    float *weights; /* scratch: one for each action */

    /* For the learner to set. */
    uint64_t steps;  /* it adds any that it takes outside the episodes that it records */
    bool exhausted;  /* no episode that it has not recorded could be better */
    bool table_full; /* it cannot go on within `memory` */
    bool diverged;   /* its loss did, and the thread's message says how */

    uint64_t episodes;
    bioopt_episode best;
    uint64_t best_episode; /* its number, from 1; 0 before there is one */
    learning_curve curve;
    const bioopt_policy *first_policy; /* the caller's, while the learner is being made */
    bioopt_policy *policy;             /* the learner's, if it has one */
} learning;

typedef struct {
    const char *name;
    uint32_t needs;                       /* BIOOPT_ENV traits */
    bool generalises;                     /* across instances, so it can play a generator */
    const option_group *const *groups;    /* the options that it reads; ends with NULL */
    const option_suggestion *suggestions; /* its own defaults for shared options; ends with {0} */
    size_t size;                          /* of `self`, which starts zeroed */
    bioopt_status (*init)(void *self, learning *study);
    /* A small piece of work that records at most one episode, so that budgets hold exactly. If a
     * user's callback fails in it, it must be fit to be called again. */
    bioopt_status (*advance)(void *self, learning *study);
    void (*clear)(void *self); /* must accept one whose init stopped halfway */
} learner_kind;

extern const learner_kind random_learner, greedy_learner, qlearning_learner, pruning_learner,
    ga_learner, hybrid_learner, nrpa_learner, beam_learner, dqn_learner;

/* Shared options, for a learner to list among its groups if it goes by them. */
extern const option_group hint_options, memory_options;
extern const option_group discount_options; /* fills a double */

/* The options of one learner. */
extern const option_group nrpa_options, beam_options, dqn_options;

static inline bool learning_has_hints(const learning *study)
{
    return study->hint_weight > 0 && env_has(study->env, BIOOPT_ENV_HINTED);
}

/* Starts a new episode in study->episode. It may be over at once. */
static inline CHECKED bioopt_status learning_begin(learning *study)
{
    return bioopt_episode_reset(&study->episode, rng_next(&study->random));
}

/* Plays study->episode to its end, with uniformly random legal actions. */
CHECKED bioopt_status learning_finish_at_random(learning *study);

/* Counts an episode that is over, and its steps, and keeps it if it is the best so far. */
void learning_record(learning *study, const bioopt_episode *episode);

/* Sets study->policy: a copy of the caller's, which must be of this form, or else a new one whose
 * codes all have the value `fill`. */
CHECKED bioopt_status learning_keep_policy(learning *study, policy_form form, float fill);
