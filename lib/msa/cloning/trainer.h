/* Trains a network on a syllabus, one step at a time. */
#pragma once

#include "ml/network/training.h"
#include "msa/cloning/syllabus.h"
#include "msa/players/clone.h"

/* A batch is this many shards, however many threads there are. */
enum { BATCH_SHARDS = 4 };

typedef enum { LOSS_BOARD, LOSS_CELL } loss_kind;

typedef struct {
    clone_design design;
    loss_kind loss;
    double dropout;
    double weight_decay;
    bool augment;
    uint64_t seed;
    size_t threads;
} trainer_rules;

typedef struct {
    clone_scratch scratch;
    float *slopes; /* of the loss, by each logit of a shard */
} trainer_desk;

/* A zeroed one can be cleared. */
typedef struct {
    trainer_rules rules;
    syllabus *course;
    network *net;
    adam optimiser;
    divergence_guard guard;
    trainer_desk desks[BATCH_SHARDS]; /* one for each thread */
    float *gradients[BATCH_SHARDS];   /* one for each shard */
    rng random;
    size_t next_shard; /* in this epoch's order */
    uint64_t steps;
    uint64_t cells; /* that it has trained on */
} trainer;

/* The syllabus is borrowed. */
CHECKED bioopt_status trainer_init(trainer *self, syllabus *course, trainer_rules rules);
void trainer_clear(trainer *self);

/* A sum over some cells. */
typedef struct {
    double loss;
    size_t cells;
} loss_sum;

/* Trains on the next batch, and adds its loss to `sum`. If that has `diverged`, the last good
 * weights are back in place, and the thread's message says why. */
CHECKED bioopt_status trainer_step(trainer *self, double rate, loss_sum *sum, bool *diverged);

/* Adds the loss on up to BATCH_SHARDS shards of a set, from `first` in its order on. */
CHECKED bioopt_status trainer_measure(trainer *self, const shard_set *set, size_t first,
                                      loss_sum *sum);
