/* One attempt at an environment: its state and its history. Learners play through this. */
#pragma once

#include "env/env.h"

/* A zeroed one is empty. */
struct bioopt_episode {
    bioopt_env *source; /* as it was given, so perhaps a generator */
    bioopt_env *env;    /* the instance */
    void *state;
    int32_t *actions; /* room for max_steps */
    double *rewards;
    size_t steps;
    double total_reward;
    uint32_t flags;      /* BIOOPT_STEP bits */
    env_outcome outcome; /* once it is over */
};

/* Makes room, but does not reset. */
CHECKED bioopt_status episode_init(bioopt_episode *episode, const bioopt_env *env);
void episode_clear(bioopt_episode *episode);

/* Both were made for the same environment. A copy of an episode that is not cloneable is good only
 * as a record. */
void episode_copy(bioopt_episode *to, const bioopt_episode *from);

/* The same, into a new handle. */
CHECKED bioopt_status episode_snapshot(const bioopt_episode *episode, bioopt_episode **copy);

static inline bool episode_is_over(const bioopt_episode *episode)
{
    return (episode->flags & BIOOPT_STEP_DONE) != 0;
}

/* Deals with any result of a reset or a step but STEP_ON. */
CHECKED bioopt_status episode_settle(bioopt_episode *episode, step_result result, int32_t action);

/* The action is below the action count, and the episode is not over. */
static inline CHECKED bioopt_status episode_step(bioopt_episode *episode, int32_t action)
{
    const bioopt_env *env = episode->env;
    double *reward = &episode->rewards[episode->steps];
    const step_result result = env->kind->step(env->problem, episode->state, action, reward);
    if (result < STEP_ILLEGAL) {
        episode->actions[episode->steps++] = action;
        episode->total_reward += *reward;
    }
    return result == STEP_ON ? BIOOPT_OK : episode_settle(episode, result, action);
}

CHECKED bioopt_status episode_outcome(const bioopt_episode *episode, env_outcome *outcome);

/* The legal actions of a state. A zeroed one is empty. */
typedef struct {
    size_t count;
    int32_t *actions;
    uint32_t *codes; /* these two only after moves_describe() */
    float *hints;
} move_list;

CHECKED bioopt_status moves_init(move_list *moves, const bioopt_env *env);
void moves_clear(move_list *moves);

/* The state's episode is not over. */
static inline void moves_list(move_list *moves, const bioopt_env *env, const void *state)
{
    moves->count = env->kind->legal(env->problem, state, moves->actions);
}

/* Lists them too. */
static inline CHECKED bioopt_status moves_describe(move_list *moves, const bioopt_env *env,
                                                   const void *state)
{
    moves_list(moves, env, state);
    return env->kind->describe(env->problem, state, moves->actions, moves->count, moves->codes,
                               moves->hints);
}

/* For want of hints: lists the moves, with the reward that each gives as its hint. The environment
 * is cloneable, and `trial` has room for a state. */
CHECKED bioopt_status moves_try(move_list *moves, const bioopt_env *env, const void *state,
                                void *trial);

/* A uniformly random legal action. `scratch` has room for every action. */
static inline int32_t episode_sample(const bioopt_episode *episode, uint64_t random,
                                     int32_t *scratch)
{
    const bioopt_env *env = episode->env;
    if (env->kind->sample) {
        return env->kind->sample(env->problem, episode->state, random);
    }
    return scratch[(random >> 32) * env->kind->legal(env->problem, episode->state, scratch) >> 32];
}

/* Marks each action with 1 if it is legal, and otherwise 0. */
void episode_mask(const bioopt_episode *episode, int32_t *scratch, uint8_t *mask);

/* Adds the objective, the return, the actions and the solution to an open JSON object. */
CHECKED bioopt_status episode_report(const bioopt_episode *episode, struct json_writer *json);

/* Appends a picture of the state, or for want of one the actions. */
CHECKED bioopt_status episode_render(const bioopt_episode *episode, bioopt_buffer *text);
