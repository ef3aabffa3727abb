/* Takes the action that looks best now, with ties broken at random, and learns nothing. It goes by
 * the hints or, if there are none, tries each action on a clone and goes by the reward. */
#include "learn/choice.h"
#include "learn/exploration.h"
#include "learn/learning.h"

typedef struct {
    exploration exploring;
    void *trial; /* a state, if there are no hints */
} greedy;

static bioopt_status init(void *context, learning *study)
{
    greedy *self = context;
    const bioopt_env *env = study->env;
    TRY(options_read(study->options, &exploration_options, &self->exploring));
    if (learning_has_hints(study)) {
        return BIOOPT_OK;
    }
    if (!env_has(env, BIOOPT_ENV_CLONEABLE)) {
        return FAIL(
            BIOOPT_ERROR_OPTION,
            "the learner greedy needs an environment that has hints or is cloneable, and %s "
            "is neither",
            env->spec.name);
    }
    return memory_status(self->trial = memory_aligned(env->spec.state_size, 1));
}

static void clear(void *context)
{
    memory_free(((greedy *)context)->trial);
}

static bioopt_status judge_moves(const greedy *self, learning *study)
{
    if (!self->trial) {
        return moves_describe(&study->moves, study->env, study->episode.state);
    }
    TRY(moves_try(&study->moves, study->env, study->episode.state, self->trial));
    study->steps += study->moves.count;
    return BIOOPT_OK;
}

static bioopt_status advance(void *context, learning *study)
{
    const greedy *self = context;
    const move_list *moves = &study->moves;
    const double epsilon = exploration_rate(&self->exploring, study->episodes);
    TRY(learning_begin(study));
    while (!episode_is_over(&study->episode)) {
        TRY(judge_moves(self, study));
        const size_t chosen = rng_chance(&study->random, epsilon)
                                  ? rng_below(&study->random, moves->count)
                                  : choose_highest(&study->random, moves->hints, moves->count);
        TRY(episode_step(&study->episode, moves->actions[chosen]));
    }
    learning_record(study, &study->episode);
    return BIOOPT_OK;
}

const learner_kind greedy_learner = {
    .name = "greedy",
    .groups = (const option_group *const[]){&exploration_options, &hint_options, NULL},
    .suggestions = (const option_suggestion[]){{"epsilon", "0", NULL}, {"steps", "1e6", NULL}, {0}},
    .size = sizeof(greedy),
    .init = init,
    .advance = advance,
    .clear = clear,
};
