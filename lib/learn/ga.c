/* The genetic algorithm on its own, from random episodes. ga_population.h has the method. */
#include "learn/ga_population.h"

static bioopt_status init(void *self, learning *study)
{
    return ga_init(self, study);
}

static bioopt_status advance(void *self, learning *study)
{
    ga_population *population = self;
    if (ga_is_full(population) && ga_has_stalled(population)) {
        ga_renew(population);
    }
    return ga_is_full(population) ? ga_evolve(population, study) : ga_add_random(population, study);
}

static void clear(void *self)
{
    ga_clear(self);
}

const learner_kind ga_learner = {
    .name = "ga",
    .needs = BIOOPT_ENV_DETERMINISTIC,
    .groups = (const option_group *const[]){&ga_options, &hint_options, NULL},
    .size = sizeof(ga_population),
    .init = init,
    .advance = advance,
    .clear = clear,
};
