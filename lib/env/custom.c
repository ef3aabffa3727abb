/* A user's callbacks as an environment. Our state is a header, the user's bytes, and then the mask
 * of legal actions, which is asked for once after each step. */
#include "env/custom.h"

#include "core/names.h"
#include "core/random.h"

#include <math.h>
#include <stdalign.h>
#include <string.h>

enum { RENDER_SIZE = 65536 };

typedef struct {
    size_t steps;
    double total_reward;
    bool over;
    bool done; /* as the user's step said */
    alignas(max_align_t) unsigned char own[];
} custom_state;

/* The legal actions, then for a permutation those not yet taken. */
static uint8_t *mask_of(const bioopt_builder *self, const custom_state *state)
{
    return (uint8_t *)state->own + self->declared.state_size;
}

static bioopt_status called(const bioopt_builder *self, const char *callback, int32_t code)
{
    return code == 0 ? BIOOPT_OK
                     : FAIL(BIOOPT_ERROR_CALLBACK, "the %s callback of %s failed, with code %d",
                            callback, self->name, code);
}

static bioopt_status check_finite(const bioopt_builder *self, const char *what, double value)
{
    return isfinite(value) ? BIOOPT_OK
                           : FAIL(BIOOPT_ERROR_CALLBACK, "%s gave the %s %g, which must be finite",
                                  self->name, what, value);
}

static step_result look_ahead(const bioopt_builder *self, custom_state *state)
{
    const size_t actions = (size_t)self->declared.actions;
    uint8_t *mask = mask_of(self, state);
    const uint8_t *untaken = mask + actions;
    state->over = true;
    state->done |= self->declared.permutation && state->steps == actions;
    if (state->done) {
        return STEP_DONE;
    }
    memset(mask, 1, actions);
    if (self->legal &&
        called(self, "legal", self->legal(state->own, mask, self->user)) != BIOOPT_OK) {
        return STEP_FAILED;
    }
    bool any = false;
    for (size_t action = 0; action < actions; action++) {
        mask[action] = mask[action] && untaken[action];
        any |= mask[action];
    }
    if (!any || state->steps == (size_t)self->declared.max_steps) {
        return any ? STEP_TRUNCATED : STEP_DONE;
    }
    state->over = false;
    return STEP_ON;
}

static step_result reset(const void *problem, void *bytes, uint64_t seed)
{
    const bioopt_builder *self = problem;
    custom_state *state = bytes;
    memset(state, 0, sizeof *state + (size_t)self->declared.state_size);
    memset(mask_of(self, state), 1, 2 * (size_t)self->declared.actions);
    if (called(self, "reset", self->reset(state->own, seed, self->user)) != BIOOPT_OK) {
        return STEP_FAILED;
    }
    return look_ahead(self, state);
}

static step_result step(const void *problem, void *bytes, int32_t action, double *reward)
{
    const bioopt_builder *self = problem;
    custom_state *state = bytes;
    uint8_t *mask = mask_of(self, state);
    if (!mask[action]) {
        return STEP_ILLEGAL;
    }
    int32_t done = 0;
    *reward = 0;
    if (called(self, "step", self->step(state->own, action, reward, &done, self->user)) !=
            BIOOPT_OK ||
        check_finite(self, "reward", *reward) != BIOOPT_OK) {
        return STEP_FAILED;
    }
    mask[self->declared.actions + action] = !self->declared.permutation;
    state->steps++;
    state->total_reward += *reward;
    state->done = done != 0;
    return look_ahead(self, state);
}

static size_t legal(const void *problem, const void *state, int32_t *actions)
{
    const bioopt_builder *self = problem;
    const uint8_t *mask = mask_of(self, state);
    size_t count = 0;
    for (int32_t action = 0; action < self->declared.actions; action++) {
        if (mask[action]) {
            actions[count++] = action;
        }
    }
    return count;
}

static bioopt_status describe(const void *problem, const void *bytes, const int32_t *actions,
                              size_t count, uint32_t *codes, float *hints)
{
    const bioopt_builder *self = problem;
    const custom_state *state = bytes;
    const size_t first_code = state->steps * (size_t)self->declared.actions;
    for (size_t i = 0; i < count; i++) {
        double hint = 0;
        codes[i] = (uint32_t)((first_code + (size_t)actions[i]) % self->code_count);
        if (self->describe) {
            TRY(called(self, "describe",
                       self->describe(state->own, actions[i], &codes[i], &hint, self->user)));
        }
        hints[i] = (float)hint;
        TRY(check_finite(self, "hint", hints[i]));
        if (codes[i] >= self->code_count) {
            return FAIL(BIOOPT_ERROR_CALLBACK, "%s gave the code %u, but declared %zu codes",
                        self->name, codes[i], self->code_count);
        }
    }
    return BIOOPT_OK;
}

static bioopt_status key(const void *problem, const void *state, uint64_t *value)
{
    const bioopt_builder *self = problem;
    *value = 0;
    return called(self, "key", self->key(((const custom_state *)state)->own, value, self->user));
}

static bioopt_status outcome(const void *problem, const void *bytes, env_outcome *result)
{
    const bioopt_builder *self = problem;
    const custom_state *state = bytes;
    double objective = self->declared.minimise ? 0 - state->total_reward : state->total_reward;
    int32_t complete = state->done;
    if (self->objective) {
        TRY(called(self, "objective",
                   self->objective(state->own, &objective, &complete, self->user)));
    }
    TRY(check_finite(self, "objective", objective));
    *result = (env_outcome){objective, state->over && complete};
    return BIOOPT_OK;
}

static bioopt_status observe(const void *problem, const void *state, float *observation)
{
    const bioopt_builder *self = problem;
    return called(self, "observe",
                  self->observe(((const custom_state *)state)->own, observation, self->user));
}

static bioopt_status render(const void *problem, const void *state, bioopt_buffer *text)
{
    const bioopt_builder *self = problem;
    char *room = self->render ? buffer_reserve(text, RENDER_SIZE) : NULL;
    if (room) {
        room[0] = '\0';
        TRY(called(
            self, "render",
            self->render(((const custom_state *)state)->own, room, RENDER_SIZE, self->user)));
        buffer_commit(text, strnlen(room, RENDER_SIZE));
    }
    return BIOOPT_OK;
}

static void destroy(void *problem)
{
    bioopt_builder_destroy(problem);
}

static const env_kind custom_kind = {
    .destroy = destroy,
    .reset = reset,
    .step = step,
    .legal = legal,
    .describe = describe,
    .key = key,
    .outcome = outcome,
    .observe = observe,
    .render = render,
};

static const learner_suggestion for_callbacks[] = {
    {NULL, {"learner", "qlearning", NULL}}, {NULL, {"steps", "2e6", NULL}}, {0}};

/* Keys let an episode return to a state, and then only a discount makes it move on. */
static const learner_suggestion for_keys[] = {{NULL, {"gamma", "0.99", NULL}}, {0}};

/* Chance needs averaging, and so a small step size. */
static const learner_suggestion for_chance[] = {{NULL, {"alpha", "0.1", NULL}}, {0}};

static env_spec spec_of(const bioopt_builder *self)
{
    const declaration *declared = &self->declared;
    env_spec spec = {
        .name = self->name,
        .objective = "objective",
        .traits = (declared->deterministic ? BIOOPT_ENV_DETERMINISTIC : 0U) |
                  (declared->cloneable ? BIOOPT_ENV_CLONEABLE : 0U) |
                  (declared->permutation ? BIOOPT_ENV_PERMUTATION : 0U) |
                  (declared->minimise ? BIOOPT_ENV_MINIMISE : 0U) |
                  (self->key ? BIOOPT_ENV_KEYED : 0U) | (self->describe ? BIOOPT_ENV_HINTED : 0U),
        .keys_merge = self->key != NULL,
        .calls_user = true,
        .state_size = sizeof(custom_state) + (size_t)(declared->state_size + 2 * declared->actions),
        .action_count = (size_t)declared->actions,
        .code_count = self->code_count,
        .max_steps = (size_t)declared->max_steps,
        .observation_rank = self->rank,
        .observation_low = -INFINITY,
        .observation_high = INFINITY,
        .bound = declared->bound,
        .fingerprint = rng_split(name_hash(self->name), (uint64_t)declared->actions),
        .suggestions = {for_callbacks, self->key ? for_keys : NULL,
                        declared->deterministic ? NULL : for_chance},
    };
    memcpy(spec.observation_shape, self->shape, sizeof self->shape);
    spec.rules_fingerprint = spec.fingerprint;
    return spec;
}

bioopt_status custom_env_create(bioopt_builder *builder, bioopt_env **env)
{
    owners_add(&builder->holders);
    const env_spec spec = spec_of(builder);
    return env_create(&custom_kind, builder, BIOOPT_OK, &spec, NULL, env);
}
