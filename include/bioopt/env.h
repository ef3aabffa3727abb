/* An environment is a problem that is solved one action at a time. It never changes, so threads may
 * share it. An episode is one attempt at it. The headers of the problems, and builder.h, make
 * environments; docs/environments.md gives the rules that all of them follow.
 *
 * A generator is an environment that gives a new instance at each reset, by the reset's seed. */
#ifndef BIOOPT_ENV_H
#define BIOOPT_ENV_H

#include <bioopt/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bioopt_env bioopt_env;

BIOOPT_API void bioopt_env_destroy(bioopt_env *env);

/* What is true of an environment, as bits. */
enum {
    BIOOPT_ENV_DETERMINISTIC = 1, /* the same actions always give the same episode */
    BIOOPT_ENV_CLONEABLE = 2,     /* a copy of a state's bytes is a state */
    BIOOPT_ENV_KEYED = 4,         /* states have keys, equal only if their futures are */
    BIOOPT_ENV_HINTED = 8,        /* legal actions have hints of their worth */
    BIOOPT_ENV_PERMUTATION = 16,  /* a solution takes every action once */
    BIOOPT_ENV_MINIMISE = 32,     /* a lower objective is better */
    BIOOPT_ENV_GENERATOR = 64
};

/* Actions are numbered from 0 to `actions` - 1. No episode is longer than `max_steps`. */
BIOOPT_CHECKED bioopt_status bioopt_env_spec(const bioopt_env *env, const char **name,
                                             size_t *actions, size_t *max_steps, uint32_t *traits);

/* An observation is an array of floats, all from `low` to `high`. `shape` receives `rank` sizes, at
 * most BIOOPT_MAX_RANK, and `size` is their product. An environment without one has rank 0. */
enum { BIOOPT_MAX_RANK = 4 };
BIOOPT_CHECKED bioopt_status bioopt_env_observation(const bioopt_env *env, size_t *size,
                                                    size_t *rank, size_t *shape, double *low,
                                                    double *high);

/* `objective` is what the objective is called, such as "energy". No solution beats `bound`. A
 * standard instance has a `best_known` objective, which is `proven` optimal or not. A value that is
 * unknown is NaN. */
BIOOPT_CHECKED bioopt_status bioopt_env_objective(const bioopt_env *env, const char **objective,
                                                  double *bound, double *best_known,
                                                  int32_t *proven);

/* The instance that a generator gives for this seed. Any other environment gives itself. */
BIOOPT_CHECKED bioopt_status bioopt_env_draw(const bioopt_env *env, uint64_t seed,
                                             bioopt_env **instance);

typedef struct bioopt_episode bioopt_episode;

/* How a step ended, as bits. */
enum {
    BIOOPT_STEP_DONE = 1,      /* the episode is over */
    BIOOPT_STEP_COMPLETE = 2,  /* and it is a solution, unlike a trapped chain */
    BIOOPT_STEP_TRUNCATED = 4, /* or it was cut off at max_steps */
    BIOOPT_STEP_ILLEGAL = 8,   /* in a batch: the action was not allowed */
    BIOOPT_STEP_RESET = 16     /* in a batch: a new episode began, and the action was ignored */
};

/* Makes an episode, reset with `seed`. An environment that is not cloneable keeps its state
 * elsewhere, so only one of its episodes, batches or runs may be played at a time. */
BIOOPT_CHECKED bioopt_status bioopt_episode_create(const bioopt_env *env, uint64_t seed,
                                                   bioopt_episode **episode);
BIOOPT_CHECKED bioopt_status bioopt_episode_clone(const bioopt_episode *episode,
                                                  bioopt_episode **clone);
BIOOPT_API void bioopt_episode_destroy(bioopt_episode *episode);

/* The seed matters only to a generator, or to an environment that is not deterministic. */
BIOOPT_CHECKED bioopt_status bioopt_episode_reset(bioopt_episode *episode, uint64_t seed);

/* Lists the legal actions in rising order, and marks each action in `mask` with 1 or 0. Both have
 * room for every action. An episode has none exactly when it is over. */
BIOOPT_CHECKED bioopt_status bioopt_episode_legal(const bioopt_episode *episode, size_t *count,
                                                  int32_t *actions, uint8_t *mask);

/* Takes an action, and gives its reward and BIOOPT_STEP bits. One that is not legal gives
 * BIOOPT_ERROR_ACTION and changes nothing. After BIOOPT_ERROR_CALLBACK the episode needs a reset.
 */
BIOOPT_CHECKED bioopt_status bioopt_episode_step(bioopt_episode *episode, int32_t action,
                                                 double *reward, uint32_t *flags);

/* The true objective so far, whatever the reward system; the sum of the rewards; and the
 * BIOOPT_STEP bits. */
BIOOPT_CHECKED bioopt_status bioopt_episode_state(const bioopt_episode *episode, double *objective,
                                                  double *total_reward, uint32_t *flags);

/* The actions so far and their rewards. Each array has room for max_steps. */
BIOOPT_CHECKED bioopt_status bioopt_episode_history(const bioopt_episode *episode, size_t *steps,
                                                    int32_t *actions, double *rewards);

/* Fills as many floats as bioopt_env_observation() gives for `size`. */
BIOOPT_CHECKED bioopt_status bioopt_episode_observe(const bioopt_episode *episode,
                                                    float *observation);

/* The instance that the episode is playing now. */
BIOOPT_CHECKED bioopt_status bioopt_episode_env(const bioopt_episode *episode, bioopt_env **env);

/* Text is a picture of the state. JSON gives the objective, the actions and the solution. */
BIOOPT_CHECKED bioopt_status bioopt_episode_format(const bioopt_episode *episode,
                                                   bioopt_format format, bioopt_buffer **text);

#ifdef __cplusplus
}
#endif
#endif
