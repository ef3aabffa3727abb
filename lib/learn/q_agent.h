/* Tabular Q-learning, for the learners that are built on it:
 *
 *     Q(s, a) += alpha (reward + gamma max Q(s', a') - Q(s, a))
 *
 * A step explores with the chance epsilon, and otherwise takes the best known action. Both the
 * exploration and the ties are random, biased by the hints. */
#pragma once

#include "learn/exploration.h"
#include "learn/learning.h"

#include <math.h>

typedef enum { STATES_EXACT, STATES_COMPACT } state_space;
typedef enum { UPDATES_BACKWARD, UPDATES_ONLINE } update_order;

typedef struct {
    double alpha;
    double gamma;
    double initial_value;
    state_space states;
    update_order updates;
} q_config;

/* Fills a q_config. An agent reads discount_options, exploration_options and hint_options too. */
extern const option_group q_options;

/* One step of the present episode, in an exact table. */
typedef struct {
    q_state state;
    uint32_t edge;
} q_visit;

/* A zeroed one is empty. Its values are in study->policy. */
typedef struct {
    q_config config;
    exploration exploring;
    bool prunes;
    float unknown; /* the value of an action that has not been tried */
    float *values; /* scratch: one for each action */
    q_visit *path;
    /* Every known value agrees with those below it, so nothing changes above one that did not. */
    bool up_to_date;
} q_agent;

/* One that `prunes` never again takes a branch that it has fully explored. */
CHECKED bioopt_status q_agent_init(q_agent *agent, learning *study, bool prunes);
void q_agent_clear(q_agent *agent);

/* Plays study->episode, learns from it and records it. If `script` is not NULL, it takes those
 * actions, which must make a whole episode. */
CHECKED bioopt_status q_agent_play(q_agent *agent, learning *study, const int32_t *script);

/* The two kinds of table, in q_exact.c and q_compact.c. Each plays an episode that has begun. */
CHECKED bioopt_status q_exact_play(q_agent *agent, learning *study, double epsilon,
                                   const int32_t *script);
CHECKED bioopt_status q_compact_play(q_agent *agent, learning *study, double epsilon,
                                     const int32_t *script);

/* Moves a value towards a reward and the best value that follows, either of which may be unknown.
 */
static inline float q_updated(const q_agent *agent, float value, double reward, float next)
{
    const double target = reward + (next > -INFINITY ? agent->config.gamma * next : 0);
    return (float)(value > -INFINITY ? value + agent->config.alpha * (target - value) : target);
}
