/* The codes and hints of a growing chain's actions. */
#include "hp/environment.h"

static const float spoilt_side = 0.5F;
static const float dead_end = 10;

static float hint_of(const hp_problem *self, const hp_state *state, int32_t action)
{
    const pose *now = &self->steer.poses[state->pose];
    const pose *next = &self->steer.poses[now->next[action]];
    const site place = residue_site(state, state->placed) + now->offsets[action];
    tally around = 0;
    for (size_t turn = 0; turn < self->steer.action_count; turn++) {
        around += tally_at(self, state, place + next->offsets[turn]);
    }
    around -= self->rules.actions == ACTIONS_ABSOLUTE ? self->kinds[state->placed] : 0;
    const uint32_t h = around % TALLY_P;
    const uint32_t p = around / TALLY_P;
    const bool stuck = (h + p + 1 >= self->grid->neighbours && state->placed + 1 < self->length) ||
                       !(state->vacant >> action & 1);
    const float worth = self->kinds[state->placed + 1] == TALLY_H
                            ? (float)h - spoilt_side * (float)p
                            : -spoilt_side * (float)h;
    return worth - dead_end * (float)stuck;
}

/* The partial state space knows a residue's number and the direction of the bond that led to it. */
static size_t first_code(const hp_problem *self, const hp_state *state)
{
    size_t situation = state->placed - 1;
    if (self->rules.state_space == SPACE_PARTIAL && situation > 0) {
        situation =
            1 + (situation - 1) * self->grid->neighbours + self->steer.poses[state->pose].heading;
    }
    return situation * self->steer.action_count;
}

bioopt_status hp_describe(const void *problem, const void *bytes, const int32_t *actions,
                          size_t count, uint32_t *codes, float *hints)
{
    const size_t first = first_code(problem, bytes);
    for (size_t i = 0; i < count; i++) {
        codes[i] = (uint32_t)first + (uint32_t)actions[i];
        hints[i] = hint_of(problem, bytes, actions[i]);
    }
    return BIOOPT_OK;
}
