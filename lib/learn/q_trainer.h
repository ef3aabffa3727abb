/* Double Q-learning (van Hasselt, Guez and Silver 2016) of a q_network, from replayed steps.
 *
 * A step's target is its next few rewards, and then the value that a lagging copy of the network
 * gives to the action that the network itself prefers there. The rewards stop short of any action
 * that explored, so the values are those of the greedy policy. */
#pragma once

#include "learn/q_network.h"
#include "learn/replay.h"
#include "ml/network/training.h"

typedef struct {
    double learning_rate;
    int64_t batch;
    int64_t target_every;
    double optimism;
} q_training;

/* A zeroed one is empty. */
typedef struct {
    q_training config;
    const q_network *online;
    network *lagging;
    adam optimiser;
    divergence_guard guard;
    network_pass pass;
    uint64_t updates;

    /* Scratch, for a batch. */
    const replay_step **drawn;
    const replay_step **ahead; /* where their targets look */
    size_t *preferred;         /* the online network's actions there */
    float *targets;
    float *inputs;
    float *slopes; /* of the loss, by output */
} q_trainer;

/* About how much the network and its trainer take. It needs only the network's sizes. */
double q_trainer_bytes(const q_training *config, const q_network *online);

/* `online` is borrowed, and is trained in place. */
CHECKED bioopt_status q_trainer_init(q_trainer *self, const q_training *config,
                                     const q_network *online);
void q_trainer_clear(q_trainer *self);

/* Learns from one batch. It fails only if training diverges, and then puts the last good weights
 * back. */
CHECKED bioopt_status q_trainer_update(q_trainer *self, const replay *memory, rng *random);
