/* Q-learning, plain and with the pruning of fully explored branches. q_agent.h has the method. */
#include "learn/q_agent.h"

static const option_group *const groups[] = {&q_options, &discount_options, &exploration_options,
                                             &hint_options, NULL};

static bioopt_status init_plain(void *self, learning *study)
{
    return q_agent_init(self, study, false);
}

static bioopt_status init_pruning(void *self, learning *study)
{
    return q_agent_init(self, study, true);
}

static bioopt_status advance(void *self, learning *study)
{
    return q_agent_play(self, study, NULL);
}

static void clear(void *self)
{
    q_agent_clear(self);
}

const learner_kind qlearning_learner = {
    .name = "qlearning",
    .groups = groups,
    .size = sizeof(q_agent),
    .init = init_plain,
    .advance = advance,
    .clear = clear,
};

const learner_kind pruning_learner = {
    .name = "pruning",
    .needs = BIOOPT_ENV_DETERMINISTIC,
    .groups = groups,
    .size = sizeof(q_agent),
    .init = init_pruning,
    .advance = advance,
    .clear = clear,
};
