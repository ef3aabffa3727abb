/* What a problem implements to be an environment.
 *
 * A problem is unchanging data. A state is a block of a known size with no pointers in it, so a
 * clone is a copy. By default, rewards are dense, and those of a complete episode sum to its
 * objective (negated if that is minimised); an episode that ends incomplete returns less than any
 * that is complete. */
#pragma once

#include "core/buffer.h"
#include "core/memory.h"
#include "core/options.h"

#include <bioopt/env.h>

struct json_writer;

typedef enum {
    STEP_ON,        /* there is a legal action */
    STEP_DONE,      /* there is none */
    STEP_TRUNCATED, /* there is none, because max_steps were taken */
    STEP_ILLEGAL,   /* the state is as it was */
    STEP_FAILED     /* a user's callback failed, and the message is set */
} step_result;

typedef struct {
    double objective;
    bool complete; /* the episode is over, and is a solution */
} env_outcome;

/* Only a user's callbacks can make these fail, and none but `render` and `report` allocates. */
typedef struct {
    void (*destroy)(void *problem); /* must accept a problem whose construction stopped halfway */
    /* The state is zero before its first reset, and afterwards whatever the last episode left. */
    step_result (*reset)(const void *problem, void *state, uint64_t seed);
    /* The action is below the action count, and the episode is not over. */
    step_result (*step)(const void *problem, void *state, int32_t action, double *reward);
    /* Lists the legal actions of an episode that is not over, in an order that the state decides.
     */
    size_t (*legal)(const void *problem, const void *state, int32_t *actions);
    /* Optional: one of those, chosen uniformly by 64 random bits, faster than by listing them. */
    int32_t (*sample)(const void *problem, const void *state, uint64_t random);
    /* Gives each of these legal actions a code and a hint. Like actions in different states share a
     * code; those of one state differ. A higher hint is better, in the units of the objective. */
    bioopt_status (*describe)(const void *problem, const void *state, const int32_t *actions,
                              size_t count, uint32_t *codes, float *hints);
    /* Optional, just after a reset: makes this episode's hints one of many that are as plausible,
     * so that a search which starts again is not misled in the same way. Nothing else changes. */
    void (*vary_hints)(const void *problem, void *state, uint64_t seed);
    /* Only if the environment is keyed. Equal keys promise equal futures, rewards included. */
    bioopt_status (*key)(const void *problem, const void *state, uint64_t *key);
    bioopt_status (*outcome)(const void *problem, const void *state, env_outcome *outcome);
    bioopt_status (*observe)(const void *problem, const void *state, float *observation);
    /* Optional: `perception_size` numbers that suit a network better than the observation does. */
    bioopt_status (*perceive)(const void *problem, const void *state, float *perception);
    bioopt_status (*render)(const void *problem, const void *state, bioopt_buffer *text);
    /* Optional: adds the solution to an open JSON object, which already has the objective. */
    bioopt_status (*report)(const void *problem, const void *state, struct json_writer *json);
} env_kind;

/* A default for a learner's option that suits this environment better. */
typedef struct {
    const char *learner; /* NULL for all of them */
    option_suggestion option;
} learner_suggestion;

enum { SUGGESTION_LISTS = 3 };

typedef struct {
    const char *name;      /* static, or owned by the problem */
    const char *objective; /* static: what it is called, and its key in JSON */
    uint32_t traits;       /* BIOOPT_ENV bits */
    bool keys_merge;       /* different actions can lead to the same key, so looking it up pays */
    bool calls_user;       /* so only the thread that called the library may play it */
    bool return_decides;   /* every episode is complete, and returns its objective */
    size_t state_size;
    size_t action_count;
    size_t code_count;
    size_t max_steps;
    size_t observation_rank;
    size_t observation_shape[BIOOPT_MAX_RANK];
    double observation_low;
    double observation_high;
    size_t perception_size;
    double bound;         /* that no solution beats, or NaN. A learner that meets it stops. */
    uint64_t fingerprint; /* of the instance and its rules, so that a policy is not misapplied */
    uint64_t rules_fingerprint; /* of what gives perceptions, actions and rewards their meaning */
    /* Static lists, each ended by {0}, or NULL. A later suggestion overrides an earlier one. */
    const learner_suggestion *suggestions[SUGGESTION_LISTS];
} env_spec;

/* Makes the instance for a seed. All must have the same sizes of state, actions and observation. */
typedef struct {
    bioopt_status (*draw)(const void *recipe, uint64_t seed, bioopt_env **instance);
    void (*destroy)(void *recipe);
} generator_kind;

struct bioopt_env {
    owners holders;
    env_spec spec;
    const env_kind *kind;
    void *problem;
    bioopt_options *options; /* that made it, for results to record; or NULL */
    double best_known;       /* NaN but for a standard instance. No learner may look at it. */
    bool proven;

    const generator_kind *generator; /* NULL for an instance */
    void *recipe;
    bioopt_env *sample_instance; /* from which a generator has its spec */
};

/* Each wraps what it is given, if `status`, the outcome of building that, is good. Otherwise, or if
 * it fails, it destroys it. `options` are copied, and may be NULL. */
CHECKED bioopt_status env_create(const env_kind *kind, void *problem, bioopt_status status,
                                 const env_spec *spec, const bioopt_options *options,
                                 bioopt_env **env);
CHECKED bioopt_status env_create_generator(const generator_kind *kind, void *recipe,
                                           bioopt_status status, bioopt_env **env);

bioopt_env *env_retain(const bioopt_env *env);

/* The problem of an instance of this kind, for a problem's own accessors. */
CHECKED bioopt_status env_problem(const bioopt_env *env, const env_kind *kind, const char *name,
                                  const void **problem);

size_t env_observation_size(const bioopt_env *env);

/* What a network is shown: the environment's perception or, for want of one, its observation. */
static inline size_t env_perception_size(const bioopt_env *env)
{
    return env->spec.perception_size > 0 ? env->spec.perception_size : env_observation_size(env);
}

static inline CHECKED bioopt_status env_perceive(const bioopt_env *env, const void *state,
                                                 float *perception)
{
    return (env->kind->perceive ? env->kind->perceive : env->kind->observe)(env->problem, state,
                                                                            perception);
}

static inline bool env_has(const bioopt_env *env, uint32_t traits)
{
    return (env->spec.traits & traits) == traits;
}

/* An objective, turned so that higher is better. */
static inline double env_gain(const bioopt_env *env, double objective)
{
    return env_has(env, BIOOPT_ENV_MINIMISE) ? -objective : objective;
}

static inline bool env_is_better(const bioopt_env *env, env_outcome a, env_outcome b)
{
    return a.complete != b.complete ? a.complete
                                    : env_gain(env, a.objective) > env_gain(env, b.objective);
}
