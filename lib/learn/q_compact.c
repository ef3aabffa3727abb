/* Q-learning with one value for each action code. The table is small and what is learnt in one
 * state serves in others, but different states are confused, so it need not converge. */
#include "learn/choice.h"
#include "learn/q_agent.h"

static size_t choose_move(const q_agent *agent, learning *study, double epsilon, float best)
{
    const move_list *moves = &study->moves;
    if (!rng_chance(&study->random, epsilon)) {
        size_t ties = 0;
        size_t last = 0;
        for (size_t i = 0; i < moves->count; i++) {
            ties += agent->values[i] == best;
            last = agent->values[i] == best ? i : last;
        }
        if (ties == 1) {
            return last;
        }
    } else {
        best = -INFINITY;
    }
    softmax_weights(moves->hints, moves->count, (float)study->hint_weight, study->weights);
    for (size_t i = 0; i < moves->count; i++) {
        study->weights[i] = agent->values[i] >= best ? study->weights[i] : 0;
    }
    return choose_by_weight(&study->random, study->weights, moves->count);
}

static size_t place_of(const move_list *moves, int32_t action)
{
    size_t place = 0;
    while (place + 1 < moves->count && moves->actions[place] != action) {
        place++;
    }
    return place;
}

bioopt_status q_compact_play(q_agent *agent, learning *study, double epsilon, const int32_t *script)
{
    bioopt_episode *episode = &study->episode;
    move_list *moves = &study->moves;
    float *by_code = study->policy->by_code;
    uint32_t last = 0; /* the last step's code, whose value waits for the next state's */
    while (!episode_is_over(episode)) {
        TRY(moves_describe(moves, study->env, episode->state));
        for (size_t i = 0; i < moves->count; i++) {
            agent->values[i] = by_code[moves->codes[i]];
        }
        const float best = largest_of(agent->values, moves->count);
        if (episode->steps > 0) {
            by_code[last] =
                q_updated(agent, by_code[last], episode->rewards[episode->steps - 1], best);
        }
        const size_t chosen = script ? place_of(moves, script[episode->steps])
                                     : choose_move(agent, study, epsilon, best);
        last = moves->codes[chosen];
        TRY(episode_step(episode, moves->actions[chosen]));
    }
    if (episode->steps > 0) {
        by_code[last] = q_updated(agent, by_code[last], episode->rewards[episode->steps - 1], 0);
    }
    return BIOOPT_OK;
}
