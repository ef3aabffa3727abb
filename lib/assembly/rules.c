/* The rules of read ordering: steps, rewards and observations. An episode always has as many steps
 * as there are reads. A step, and a random choice among the unused reads, take constant time. */
#include "assembly/assembly.h"

#include "core/names.h"
#include "core/random.h"

#include <string.h>

enum { ORDER, POOL, PLACES, LISTS };
enum { FEATURE_STEP, FEATURE_LAST, FEATURE_OVERLAP, FEATURES };

static const double step_pay = 0.1;
static const double final_bonus = 1;

static step_result reset(const void *problem, void *block, uint64_t seed)
{
    (void)seed;
    const assembly *self = problem;
    const size_t count = self->reads.count;
    assembly_state *state = block;
    *state = (assembly_state){.unused = (uint32_t)count, .last = (uint32_t)self->strands.count};
    for (size_t read = 0; read < count; read++) {
        state->lists[POOL * count + read] = (uint16_t)read;
    }
    memcpy(state->lists + PLACES * count, state->lists + POOL * count, count * sizeof(uint16_t));
    return STEP_ON;
}

static bool is_unused(const assembly *self, const assembly_state *state, size_t read)
{
    return state->lists[PLACES * self->reads.count + read] < state->unused;
}

static void leave_pool(assembly_state *state, size_t count, size_t read)
{
    uint16_t *pool = state->lists + POOL * count;
    uint16_t *places = state->lists + PLACES * count;
    const uint16_t moved = pool[--state->unused];
    pool[places[read]] = moved;
    places[moved] = places[read];
    places[read] = UINT16_MAX;
}

static double summed_alignments(const assembly *self, const assembly_state *state)
{
    int64_t sum = 0;
    for (size_t i = 1; i < state->steps; i++) {
        sum += self->alignments[state->lists[i - 1] * self->strands.count + state->lists[i]];
    }
    return (double)sum / ALIGNMENT_SCALE;
}

/* For the step, with this overlap, that led to `state`. */
static double paper_reward(const assembly *self, const assembly_state *state, size_t overlap)
{
    const bool final = assembly_is_complete(state);
    const double pair = (double)overlap / assembly_scale(self);
    const double sum = state->overlap / assembly_scale(self);
    switch (self->rules.reward) {
    case REWARD_SEMINAL:
        return final ? summed_alignments(self, state) : step_pay;
    case REWARD_1_1:
        return final ? sum + final_bonus : step_pay;
    case REWARD_1_2:
        return sum;
    case REWARD_1_3:
        return final ? sum + final_bonus : pair;
    default:
        return final ? pair + final_bonus : pair;
    }
}

static step_result step(const void *problem, void *block, int32_t action, double *reward)
{
    const assembly *self = problem;
    assembly_state *state = block;
    const size_t read = assembly_read_of(self, (size_t)action);
    const bool fresh = is_unused(self, state, read);
    if (fresh) {
        leave_pool(state, self->reads.count, read);
    } else if (!self->rules.repeats) {
        return STEP_ILLEGAL;
    }
    const size_t overlap = assembly_overlap(self, state->last, (size_t)action);
    state->lists[state->steps++] = (uint16_t)action;
    state->last = (uint32_t)action;
    state->overlap += (uint32_t)overlap;
    if (self->rules.reward == REWARD_OVERLAP) {
        *reward = fresh ? (double)(int32_t)overlap : -assembly_scale(self);
    } else {
        *reward = paper_reward(self, state, overlap);
    }
    return state->steps == self->reads.count ? STEP_DONE : STEP_ON;
}

static size_t legal(const void *problem, const void *block, int32_t *actions)
{
    const assembly *self = problem;
    const assembly_state *state = block;
    const uint16_t *pool = state->lists + POOL * self->reads.count;
    if (self->rules.repeats) {
        for (size_t action = 0; action < self->strands.count; action++) {
            actions[action] = (int32_t)action;
        }
        return self->strands.count;
    }
    const size_t unused = state->unused;
    if (self->matching.both_strands) {
        for (size_t i = 0; i < 2 * unused; i++) {
            actions[i] = 2 * pool[i / 2] + (int32_t)(i % 2);
        }
        return 2 * unused;
    }
    for (size_t i = 0; i < unused; i++) {
        actions[i] = pool[i];
    }
    return unused;
}

static int32_t sample(const void *problem, const void *block, uint64_t random)
{
    const assembly *self = problem;
    const assembly_state *state = block;
    const size_t count = self->reads.count;
    const int32_t read = self->rules.repeats
                             ? (int32_t)((random >> 32) * count >> 32)
                             : state->lists[POOL * count + ((random >> 32) * state->unused >> 32)];
    return self->matching.both_strands ? 2 * read + (int32_t)(random & 1) : read;
}

/* A code is a pair of actions, and the hint is their overlap. */
static bioopt_status describe(const void *problem, const void *block, const int32_t *actions,
                              size_t count, uint32_t *codes, float *hints)
{
    const assembly *self = problem;
    const assembly_state *state = block;
    const uint32_t row = state->last * (uint32_t)self->strands.count;
    for (size_t i = 0; i < count; i++) {
        codes[i] = row + (uint32_t)actions[i];
        hints[i] = self->overlaps[codes[i]];
    }
    for (size_t i = 0; self->rules.repeats && i < count; i++) {
        const size_t read = assembly_read_of(self, (size_t)actions[i]);
        hints[i] = is_unused(self, state, read) ? hints[i] : -(float)self->reads.longest;
    }
    return BIOOPT_OK;
}

/* The last read and the set of unused ones. */
static bioopt_status key(const void *problem, const void *block, uint64_t *result)
{
    const size_t count = ((const assembly *)problem)->reads.count;
    const assembly_state *state = block;
    *result = mix_bits(count + 1 + state->last);
    for (size_t i = 0; i < state->unused; i++) {
        *result += mix_bits(state->lists[POOL * count + i] + 1U);
    }
    return BIOOPT_OK;
}

static bioopt_status outcome(const void *problem, const void *block, env_outcome *result)
{
    (void)problem;
    const assembly_state *state = block;
    *result = (env_outcome){state->overlap, assembly_is_complete(state)};
    return BIOOPT_OK;
}

static bioopt_status observe_features(const void *problem, const void *block, float *observation)
{
    const assembly *self = problem;
    const assembly_state *state = block;
    const size_t count = self->strands.count;
    const float longest = (float)self->reads.longest;
    const uint16_t *overlaps = self->overlaps + state->last * count;
    memset(observation, 0, FEATURE_OVERLAP * count * sizeof *observation);
    for (uint32_t i = 0; i < state->steps; i++) {
        observation[FEATURE_STEP * count + state->lists[i]] =
            (float)(i + 1) / (float)self->reads.count;
    }
    if (state->steps > 0) {
        /* Reward 1.2 pays the sum so far, and a repeat hides the step that it repeats. */
        const bool shows_sum = self->rules.repeats && self->rules.reward == REWARD_1_2;
        observation[FEATURE_LAST * count + state->last] =
            shows_sum ? (float)(1 + state->overlap / assembly_scale(self)) / 2 : 1;
    }
    for (size_t action = 0; action < count; action++) {
        observation[FEATURE_OVERLAP * count + action] = (float)overlaps[action] / longest;
    }
    return BIOOPT_OK;
}

static bioopt_status observe(const void *problem, const void *block, float *observation)
{
    const assembly *self = problem;
    const assembly_state *state = block;
    if (self->rules.observation == OBSERVE_FEATURES) {
        return observe_features(self, state, observation);
    }
    for (size_t i = 0; i < self->reads.count; i++) {
        observation[i] = i < state->steps ? (float)state->lists[i] : -1;
    }
    return BIOOPT_OK;
}

const env_kind assembly_kind = {
    .destroy = assembly_destroy,
    .reset = reset,
    .step = step,
    .legal = legal,
    .sample = sample,
    .describe = describe,
    .key = key,
    .outcome = outcome,
    .observe = observe,
    .perceive = observe_features,
    .render = assembly_render,
    .report = assembly_report,
};

/* Compact values confuse states with different reads left, so they look no further than a step.
 * Budgets are small because choosing a step weighs every unused read. */
static const learner_suggestion suggestions[] = {
    {NULL, {"learner", "hybrid", NULL}},
    {NULL, {"hint_weight", "2", NULL}},
    {"qlearning", {"states", "compact", "exact"}},
    {"qlearning", {"gamma", "0", "0.9"}},
    {"qlearning", {"steps", "3e6", NULL}},
    {"pruning", {"steps", "2e6", NULL}},
    {"nrpa", {"hint_weight", "0.5", NULL}},
    {"nrpa", {"steps", "2e6", NULL}},
    {"beam", {"steps", "2e6", NULL}},
    {"ga", {"population", "16", "32"}},
    {"ga", {"crossover", "0.5", NULL}},
    {"ga", {"steps", "1e7", NULL}},
    {"hybrid", {"population", "16", "32"}},
    {"hybrid", {"crossover", "0.5", NULL}},
    {"hybrid", {"epsilon", "0.5", "0.3"}},
    {"hybrid", {"states", "compact", "exact"}},
    {"hybrid", {"gamma", "0", "0.9"}},
    {"hybrid", {"steps", "1e7", NULL}},
    {"dqn", {"gamma", "0.5", NULL}},
    {"dqn", {"epsilon", "0.1", NULL}},
    {"dqn", {"steps", "2e5", NULL}},
    {0},
};

static uint64_t rules_fingerprint(const assembly *self)
{
    const char *name = self->matching.both_strands ? "assembly of both strands" : "assembly";
    return name_hash(name) + 2 * (uint64_t)self->rules.reward + self->rules.repeats;
}

static uint64_t fingerprint(const assembly *self)
{
    uint64_t sum = rules_fingerprint(self);
    for (size_t read = 0; read < self->reads.count; read++) {
        sum = mix_bits(sum) + name_hash(sequences_at(&self->reads, read));
    }
    const bool exact = assembly_is_exact(self);
    for (size_t i = 0; !exact && i < self->strands.count * self->strands.count; i++) {
        sum += self->overlaps[i] * mix_bits(i);
    }
    return sum;
}

env_spec assembly_spec(const assembly *self)
{
    const size_t count = self->reads.count;
    const size_t actions = self->strands.count;
    const bool features = self->rules.observation == OBSERVE_FEATURES;
    /* The paper's states are whole orders, and most of its rewards depend on them. */
    const bool merges = self->rules.reward == REWARD_OVERLAP && !self->rules.repeats;
    return (env_spec){
        .name = "assembly",
        .objective = "overlap",
        .traits = BIOOPT_ENV_DETERMINISTIC | BIOOPT_ENV_CLONEABLE | BIOOPT_ENV_HINTED |
                  (actions == count ? BIOOPT_ENV_PERMUTATION : 0U) |
                  (merges ? BIOOPT_ENV_KEYED : 0U),
        .keys_merge = merges,
        .state_size = sizeof(assembly_state) + LISTS * count * sizeof(uint16_t),
        .action_count = actions,
        .code_count = (actions + 1) * actions,
        .max_steps = count,
        .observation_rank = features ? 2 : 1,
        .observation_shape = {features ? FEATURES : count, features ? actions : 0},
        .observation_low = features ? 0 : -1,
        .observation_high = features ? 1 : (double)actions,
        .perception_size = FEATURES * actions,
        .fingerprint = fingerprint(self),
        .rules_fingerprint = rules_fingerprint(self),
        .suggestions = {suggestions},
    };
}
