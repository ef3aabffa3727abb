/* The job of a run that trains a clone. */
#pragma once

#include "core/run.h"
#include "msa/cloning/trainer.h"

typedef enum { SCHEDULE_ANNEALED, SCHEDULE_CONSTANT } rate_schedule;

typedef struct {
    int64_t epochs;
    double time_limit;
    int64_t batch;
    double rate;
    rate_schedule schedule;
    double weight_decay;
    double dropout;
    loss_kind loss;
    bool augment;
    bool filter;
    double held_out;
    int64_t seed;
} imitation_config;

/* Losses are means over cells, and NaN where there is none. */
typedef struct {
    uint64_t steps;
    uint64_t cells;
    double training_loss; /* since the point before */
    double held_out_loss;
} curve_point;

typedef struct {
    bioopt_options *options;
    imitation_config config;
    syllabus course;
    trainer coach;
    double budget;   /* in cells */
    loss_sum recent; /* of training, since the curve's last point */

    /* A check measures the held-out loss, a batch a round, and then adds a point to the curve. */
    bool checking;
    size_t checked_shards;
    loss_sum checked;
    curve_point *curve;
    size_t curve_count;
    size_t curve_capacity;

    network *best;
    curve_point best_point;
    bool finished; /* with training */
    bool diverged;
} imitation;

extern const run_kind imitation_kind;
