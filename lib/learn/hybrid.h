/* The option that the learner hybrid adds to those of Q-learning and the genetic algorithm. */
#pragma once

#include "core/options.h"

extern const option_group hybrid_options;
