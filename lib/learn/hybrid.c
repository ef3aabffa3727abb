/* Q-learning and the genetic algorithm in turns: approach 3.1 of Padovani et al. Each episode of
 * Q-learning becomes a genome. Once the population is full it evolves, and then its fittest member
 * is replayed as the next episode of Q-learning.
 *
 * One replay seldom changes what a table prefers, and a run may stop in mid-evolution. So with
 * keep_best, the policy is also taught the best episode whenever there is a better one. */
#include "learn/hybrid.h"

#include "learn/ga_population.h"
#include "learn/q_agent.h"

#include <string.h>

typedef struct {
    int64_t generations;
    q_agent agent;
    ga_population population;
    uint64_t taught; /* the number of the episode that the policy is known to follow, or 0 */
    int32_t *script;
} hybrid;

static const option_spec hybrid_specs[] = {
    {"generations", OPTION_INT, offsetof(hybrid, generations), "10000", "1..", .paper = "100",
     .help = "The most generations between the hybrid's turns of Q-learning."},
};
const option_group hybrid_options = {hybrid_specs, LENGTH(hybrid_specs)};

static bioopt_status init(void *context, learning *study)
{
    hybrid *self = context;
    TRY(options_read(study->options, &hybrid_options, self));
    TRY(ALLOC(self->script, study->env->spec.max_steps));
    TRY(q_agent_init(&self->agent, study, false));
    return ga_init(&self->population, study);
}

static void clear(void *context)
{
    hybrid *self = context;
    q_agent_clear(&self->agent);
    ga_clear(&self->population);
    memory_free(self->script);
}

/* Lifts an action's compact value just above that of every other legal one. */
static void prefer(float *by_code, const move_list *moves, int32_t action)
{
    float *chosen = NULL;
    float rival = -INFINITY;
    for (size_t i = 0; i < moves->count; i++) {
        if (moves->actions[i] == action) {
            chosen = &by_code[moves->codes[i]];
        } else {
            rival = MAX(rival, by_code[moves->codes[i]]);
        }
    }
    if (chosen && *chosen <= rival) {
        *chosen = rival > -INFINITY ? nextafterf(rival, INFINITY) : 0;
    }
}

static bioopt_status teach_compact(learning *study)
{
    bioopt_episode *episode = &study->episode;
    while (!episode_is_over(episode)) {
        const int32_t action = study->best.actions[episode->steps];
        TRY(moves_describe(&study->moves, study->env, episode->state));
        prefer(study->policy->by_code, &study->moves, action);
        TRY(episode_step(episode, action));
    }
    return BIOOPT_OK;
}

static bioopt_status teach_best(hybrid *self, learning *study)
{
    TRY(learning_begin(study));
    TRY(self->agent.config.states == STATES_EXACT
            ? q_exact_play(&self->agent, study, 0, study->best.actions)
            : teach_compact(study));
    study->steps += study->episode.steps;
    self->taught = study->best_episode;
    return BIOOPT_OK;
}

static bioopt_status replay_fittest(hybrid *self, learning *study)
{
    const bioopt_episode *episode = &study->episode;
    TRY(ga_play_fittest(&self->population, study));
    memcpy(self->script, episode->actions, episode->steps * sizeof *self->script);
    TRY(q_agent_play(&self->agent, study, self->script));
    ga_renew(&self->population);
    return BIOOPT_OK;
}

static bioopt_status take_turn(hybrid *self, learning *study)
{
    ga_population *population = &self->population;
    if (!ga_is_full(population)) {
        TRY(q_agent_play(&self->agent, study, NULL));
        ga_add(population, &study->episode);
        self->taught = ga_is_full(population) ? 0 : self->taught;
        return BIOOPT_OK;
    }
    const bool evolved = ga_has_stalled(population) ||
                         population->children / population->count >= (uint64_t)self->generations;
    return evolved ? replay_fittest(self, study) : ga_evolve(population, study);
}

static bioopt_status advance(void *context, learning *study)
{
    hybrid *self = context;
    TRY(take_turn(self, study));
    const bool must_teach =
        self->population.config.keep_best && self->taught != study->best_episode;
    return must_teach ? teach_best(self, study) : BIOOPT_OK;
}

const learner_kind hybrid_learner = {
    .name = "hybrid",
    .needs = BIOOPT_ENV_DETERMINISTIC,
    .groups =
        (const option_group *const[]){&hybrid_options, &ga_options, &q_options, &discount_options,
                                      &exploration_options, &hint_options, NULL},
    .size = sizeof(hybrid),
    .init = init,
    .advance = advance,
    .clear = clear,
};
