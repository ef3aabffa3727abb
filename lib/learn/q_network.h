/* A network that values the legal actions of a state. It is a stack of dense layers, with an output
 * for each action and two more:
 *
 *     Q(s, a) = state(s) + action(s, a) + (1 + trust(s)) prior(s, a)
 *
 * The prior is the action's hint, against the best hint of that state. So an untrained network
 * follows the hints, and it learns where to trust them. Without hints every prior is 0. */
#pragma once

#include "env/episode.h"
#include "ml/network/safetensors.h"

#include <math.h>

enum { OUTPUT_STATE, OUTPUT_TRUST, OUTPUT_ACTIONS };
enum { MOST_HIDDEN = 4096, MOST_LAYERS = 8 };

/* A zeroed one is empty. */
typedef struct {
    size_t inputs;
    size_t actions;
    size_t hidden;
    size_t layers;
    uint64_t rules; /* the environment's rules_fingerprint */
    double hint_weight;
    double reward_unit; /* in which values are counted; 0 until training settles it */
    network *net;
} q_network;

/* Makes `net` for the sizes. */
CHECKED bioopt_status q_network_build(q_network *self, uint64_t seed);
void q_network_clear(q_network *self);

/* At least the number of weights that it will have. */
size_t q_network_weights(const q_network *self);

CHECKED bioopt_status q_network_check_fits(const q_network *self, const bioopt_env *env);

/* A sight is all that a network goes by in a state: its inputs, and then a prior for each action,
 * which is -INFINITY if that is illegal. */
static inline size_t q_sight_size(const q_network *self)
{
    return self->inputs + self->actions;
}

/* Lists the moves too. The episode is not over. */
CHECKED bioopt_status q_network_look(const q_network *self, const bioopt_episode *episode,
                                     move_list *moves, float *sight);

static inline size_t q_output_size(const q_network *self)
{
    return OUTPUT_ACTIONS + self->actions;
}

/* `outputs` are the network's, for the sight. */
static inline float q_network_value(const q_network *self, const float *outputs, const float *sight,
                                    size_t action)
{
    return outputs[OUTPUT_STATE] + outputs[OUTPUT_ACTIONS + action] +
           (1 + outputs[OUTPUT_TRUST]) * sight[self->inputs + action];
}

/* The first legal action with the highest value. */
size_t q_network_best(const q_network *self, const float *outputs, const float *sight);

/* That action, for the episode's state. */
CHECKED bioopt_status q_network_act(const q_network *self, const bioopt_episode *episode,
                                    move_list *moves, int32_t *action);

/* As safetensors. The caller clears the network, even after a failure. */
CHECKED bioopt_status q_network_encode(const q_network *self, bioopt_buffer *bytes);
CHECKED bioopt_status q_network_decode(q_network *self, source from);
