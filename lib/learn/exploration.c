#include "learn/exploration.h"

#include "core/memory.h"

#include <math.h>

static const option_spec exploration_specs[] = {
    {"epsilon", OPTION_REAL, offsetof(exploration, epsilon), "0.3", "0..1",
     .help = "The chance that a step explores, at the start."},
    {"schedule", OPTION_CHOICE, offsetof(exploration, schedule), "constant",
     "constant|linear|exponential", .help = "How epsilon moves to final_epsilon."},
    {"final_epsilon", OPTION_REAL, offsetof(exploration, final_epsilon), "0.01", "0..1",
     .help = "Where a schedule ends."},
    {"decay_episodes", OPTION_INT, offsetof(exploration, decay_episodes), "100000", "1..",
     .help =
         "Episodes in which a linear schedule goes all the way, and an exponential one 99% of it."},
};
const option_group exploration_options = {exploration_specs, LENGTH(exploration_specs)};

double exploration_rate(const exploration *plan, uint64_t episodes)
{
    if (plan->schedule == SCHEDULE_CONSTANT) {
        return plan->epsilon;
    }
    const double elapsed = (double)episodes / (double)plan->decay_episodes;
    const double left =
        plan->schedule == SCHEDULE_LINEAR ? MAX(1 - elapsed, 0) : pow(0.01, elapsed);
    return plan->final_epsilon + left * (plan->epsilon - plan->final_epsilon);
}
