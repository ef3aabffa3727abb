/* Growing a chain, one residue a step. One look round the new residue gives both its contacts and
 * the next legal actions. */
#include "hp/environment.h"

#include "core/random.h"

#include <string.h>

static inline void put_residue(const hp_problem *self, hp_state *state, site place)
{
    uint16_t *cell = cell_at(self, state, place);
    state->residues[++state->placed] = place | (uint64_t)*cell << LINK_SHIFT;
    *cell = (uint16_t)state->placed;
}

/* Settles the legal actions, and gives what lies where each action leads. */
static inline tally look_round(const hp_problem *self, hp_state *state, const tally *view,
                               site head)
{
    const pose *now = &self->steer.poses[state->pose];
    tally around = 0;
    unsigned vacant = 0;
    for (size_t action = self->steer.action_count; action-- > 0;) {
        const tally found = tally_at(self, state, view, head + now->offsets[action]);
        around += found;
        vacant = 2 * vacant + (found == 0);
    }
    state->vacant = (action_set)vacant;
    state->legal =
        self->rules.criterion == CRITERION_RIGID ? now->allowed & state->vacant : now->allowed;
    return around;
}

/* Places the next residue, and gives the gain of its contacts. */
static inline int32_t grow(const hp_problem *self, hp_state *state, size_t action)
{
    const pose *now = &self->steer.poses[state->pose];
    const site behind = residue_site(state, state->placed);
    const site head = behind + now->offsets[action];
    state->pose = now->next[action];
    put_residue(self, state, head);
    const tally *view = view_of(self, state->placed);
    tally around = look_round(self, state, view, head);
    if (self->rules.actions == ACTIONS_ABSOLUTE) {
        around -= view[state->placed - 1];
    } else if (state->overlaps > 0) { /* no turn leads back, where others may lie under the bond */
        around += tally_at(self, state, view, behind) - view[state->placed - 1];
    }
    state->gain += tally_gain(around);
    return tally_gain(around);
}

static step_result reset(const void *problem, void *bytes, uint64_t seed)
{
    const hp_problem *self = problem;
    hp_state *state = bytes;
    (void)seed;
    for (size_t number = state->placed; number > 0; number--) {
        *cell_at(self, state, residue_site(state, number)) = 0;
    }
    memset(state, 0, sizeof *state);
    put_residue(self, state, ORIGIN);
    if (self->rules.actions == ACTIONS_RELATIVE && self->length > 1) {
        grow(self, state, self->steer.forward);
    } else {
        look_round(self, state, view_of(self, 1), ORIGIN);
    }
    return state->placed == self->length ? STEP_DONE : STEP_ON;
}

static inline double unscaled(const hp_problem *self, int64_t energy)
{
    return (double)energy / self->contacts.scale;
}

/* What brings the rewards so far up to a whole chain's gain, or down to a trap's return. */
static double last_reward(const hp_problem *self, const hp_state *state, int32_t gain)
{
    const int64_t paid = self->rules.reward == REWARD_DENSE ? state->gain - gain : 0;
    return state->placed == self->length ? unscaled(self, state->gain - paid)
                                         : self->trapped - unscaled(self, paid);
}

static step_result step(const void *problem, void *bytes, int32_t action, double *reward)
{
    const hp_problem *self = problem;
    hp_state *state = bytes;
    if (!(state->legal >> action & 1)) {
        return STEP_ILLEGAL;
    }
    double penalty = 0;
    if (!(state->vacant >> action & 1)) {
        state->overlaps++;
        penalty = self->rules.overlap_penalty;
    }
    const int32_t gain = grow(self, state, (size_t)action);
    if (state->varied) {
        hp_extend_core(self, state, state->placed);
    }
    if (state->placed == self->length || state->legal == 0) {
        *reward = last_reward(self, state, gain) - penalty;
        return STEP_DONE;
    }
    *reward = (self->rules.reward == REWARD_DENSE ? unscaled(self, gain) : 0) - penalty;
    return STEP_ON;
}

static size_t list_bits(unsigned set, int32_t *actions)
{
    size_t count = 0;
    for (; set != 0; set &= set - 1) {
        actions[count++] = __builtin_ctz(set);
    }
    return count;
}

static size_t legal(const void *problem, const void *state, int32_t *actions)
{
    const hp_problem *self = problem;
    const action_set set = ((const hp_state *)state)->legal;
    if (self->steer.action_count > LISTED_ACTIONS) {
        return list_bits(set, actions);
    }
    /* Copying a fixed number avoids a branch that could not be predicted. */
    const uint8_t *listed = self->listed[set];
    for (size_t i = 0; i < self->steer.action_count; i++) {
        actions[i] = listed[i + 1];
    }
    return listed[0];
}

static int32_t sample(const void *problem, const void *state, uint64_t random)
{
    const hp_problem *self = problem;
    const action_set set = ((const hp_state *)state)->legal;
    const uint8_t *low = self->listed[set % LENGTH(self->listed)];
    if (self->steer.action_count <= LISTED_ACTIONS) {
        return low[1 + ((random >> 32) * low[0] >> 32)];
    }
    const uint8_t *high = self->listed[set >> LISTED_ACTIONS];
    const size_t pick = (random >> 32) * (size_t)(low[0] + high[0]) >> 32;
    return pick < low[0] ? low[1 + pick] : LISTED_ACTIONS + high[1 + pick - low[0]];
}

static bioopt_status key(const void *problem, const void *bytes, uint64_t *value)
{
    const hp_state *state = bytes;
    (void)problem;
    *value = 0;
    for (size_t number = 1; number <= state->placed; number++) {
        *value = mix_bits(*value + residue_site(state, number));
    }
    return BIOOPT_OK;
}

static bioopt_status outcome(const void *problem, const void *bytes, env_outcome *result)
{
    const hp_problem *self = problem;
    const hp_state *state = bytes;
    *result = (env_outcome){unscaled(self, -state->gain),
                            state->placed == self->length && state->overlaps == 0};
    return BIOOPT_OK;
}

typedef uint16_t four_fields __attribute__((vector_size(8)));
typedef int32_t four_ints __attribute__((vector_size(16)));
typedef float four_floats __attribute__((vector_size(16)));

/* A site has x and y in its lowest 16-bit fields, so a row's first four numbers are made at once.
 */
static bioopt_status observe(const void *problem, const void *bytes, float *observation)
{
    const hp_problem *self = problem;
    const hp_state *state = bytes;
    if (self->rules.observation == OBSERVE_SURROUNDINGS) {
        return hp_perceive(problem, bytes, observation);
    }
    const size_t width = hp_row_width(self);
    const float *blank = self->blank_rows;
    const four_floats shift = {0, 1, -COORDINATE_BIAS, -COORDINATE_BIAS};
    const uint64_t *end = state->residues + state->placed;
    for (const uint64_t *residue = state->residues; residue++ < end;
         observation += width, blank += width) {
        const four_fields fields = (four_fields)(*residue << 2 * COORDINATE_BITS);
        four_floats row;
        memcpy(&row, blank, sizeof row);
        row += __builtin_convertvector(__builtin_convertvector(fields, four_ints), four_floats) +
               shift;
        memcpy(observation, &row, sizeof row);
        if (width > 4) {
            observation[4] = (float)site_coordinate(*residue, 2);
        }
    }
    memcpy(observation, blank, (self->length - state->placed) * width * sizeof *blank);
    return BIOOPT_OK;
}

static void destroy(void *problem)
{
    hp_problem *self = problem;
    memory_free(self->sequence);
    memory_free((void *)self->chain.kinds);
    memory_free(self->views);
    memory_free(self->in_core);
    memory_free(self->blank_rows);
    memory_free(self);
}

const env_kind hp_kind = {
    .destroy = destroy,
    .reset = reset,
    .step = step,
    .legal = legal,
    .sample = sample,
    .describe = hp_describe,
    .vary_hints = hp_vary_hints,
    .key = key,
    .outcome = outcome,
    .observe = observe,
    .perceive = hp_perceive,
    .render = hp_render,
    .report = hp_report,
};
