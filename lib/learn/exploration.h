/* How often a learner tries something else than what it thinks best. */
#pragma once

#include "core/options.h"

typedef enum { SCHEDULE_CONSTANT, SCHEDULE_LINEAR, SCHEDULE_EXPONENTIAL } epsilon_schedule;

typedef struct {
    double epsilon;
    epsilon_schedule schedule;
    double final_epsilon;
    int64_t decay_episodes;
} exploration;

/* Fills an `exploration`. */
extern const option_group exploration_options;

/* Epsilon after this many episodes. */
double exploration_rate(const exploration *plan, uint64_t episodes);
