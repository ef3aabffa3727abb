#include "learn/q_network.h"

#include "core/text.h"

#include <string.h>

/* A prior approaches this as its hint gets worse, so that none can swamp what is learnt. */
static const float lowest_prior = -4;

/* The layers are named as in a Sequential of PyTorch, where each ReLU takes a number too. */
bioopt_status q_network_build(q_network *self, uint64_t seed)
{
    TRY(network_create(self->inputs, &self->net));
    network_node node = NETWORK_INPUT;
    for (size_t layer = 0; layer <= self->layers; layer++) {
        const bool is_last = layer == self->layers;
        char name[24];
        text_format(name, sizeof name, "%zu", 2 * layer);
        node = network_dense(self->net, name, node, is_last ? q_output_size(self) : self->hidden);
        node = is_last ? node : network_relu(self->net, node);
    }
    return network_finish(self->net, seed);
}

void q_network_clear(q_network *self)
{
    network_destroy(self->net);
    *self = (q_network){0};
}

size_t q_network_weights(const q_network *self)
{
    return (self->hidden + 1) *
           (self->inputs + (self->layers - 1) * self->hidden + q_output_size(self) + 1);
}

bioopt_status q_network_check_fits(const q_network *self, const bioopt_env *env)
{
    if (self->inputs != env_perception_size(env) || self->actions != env->spec.action_count) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "the policy's network has %zu inputs and %zu actions, but this %s has %zu and "
                    "%zu",
                    self->inputs, self->actions, env->spec.name, env_perception_size(env),
                    env->spec.action_count);
    }
    if (self->rules != env->spec.rules_fingerprint ||
        (self->hint_weight > 0 && !env_has(env, BIOOPT_ENV_HINTED))) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "the policy's network was trained on another problem, or under other rules, "
                    "than this %s",
                    env->spec.name);
    }
    return BIOOPT_OK;
}

static void set_priors(const q_network *self, const move_list *moves, float *priors)
{
    float best = -INFINITY;
    for (size_t i = 0; i < moves->count; i++) {
        best = MAX(best, moves->hints[i]);
    }
    for (size_t i = 0; i < moves->count; i++) {
        const double behind = self->hint_weight * ((double)moves->hints[i] - best);
        priors[moves->actions[i]] = (float)(behind / (1 + behind / lowest_prior));
    }
}

static bioopt_status check_finite(const float *inputs, size_t count, const bioopt_episode *episode)
{
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(inputs[i])) {
            return FAIL(BIOOPT_ERROR_CALLBACK,
                        "number %zu of the observation of %s is not finite after %zu steps", i + 1,
                        episode->env->spec.name, episode->steps);
        }
    }
    return BIOOPT_OK;
}

bioopt_status q_network_look(const q_network *self, const bioopt_episode *episode, move_list *moves,
                             float *sight)
{
    const bioopt_env *env = episode->env;
    TRY(env_perceive(env, episode->state, sight));
    if (env->spec.calls_user) {
        TRY(check_finite(sight, self->inputs, episode));
    }
    if (self->hint_weight > 0) {
        TRY(moves_describe(moves, env, episode->state));
    } else {
        moves_list(moves, env, episode->state);
        memset(moves->hints, 0, moves->count * sizeof *moves->hints);
    }
    float *priors = sight + self->inputs;
    for (size_t action = 0; action < self->actions; action++) {
        priors[action] = -INFINITY;
    }
    set_priors(self, moves, priors);
    return BIOOPT_OK;
}

size_t q_network_best(const q_network *self, const float *outputs, const float *sight)
{
    size_t best = SIZE_MAX;
    float best_value = 0;
    for (size_t action = 0; action < self->actions; action++) {
        const float value = q_network_value(self, outputs, sight, action);
        if (sight[self->inputs + action] != -INFINITY && (best == SIZE_MAX || value > best_value)) {
            best = action;
            best_value = value;
        }
    }
    return best;
}

static bioopt_status act(const q_network *self, const bioopt_episode *episode, move_list *moves,
                         network_pass *pass, float **sight, int32_t *action)
{
    TRY(ALLOC(*sight, q_sight_size(self)));
    TRY(network_pass_fit(pass, self->net, (network_shape){1, 1, 1}, false));
    TRY(q_network_look(self, episode, moves, *sight));
    const float *outputs = network_forward(pass, self->net, *sight, NULL);
    *action = (int32_t)q_network_best(self, outputs, *sight);
    return BIOOPT_OK;
}

bioopt_status q_network_act(const q_network *self, const bioopt_episode *episode, move_list *moves,
                            int32_t *action)
{
    network_pass pass = {0};
    float *sight = NULL;
    const bioopt_status status = act(self, episode, moves, &pass, &sight, action);
    network_pass_clear(&pass);
    memory_free(sight);
    return status;
}

/* The file's metadata is its format, and these numbers. The fingerprint is in two halves, so that
 * a double holds each. */
static const char format_name[] = "bioopt dqn 1";
enum { INPUTS, ACTIONS, HIDDEN, LAYERS, RULES_HIGH, RULES_LOW, HINT_WEIGHT, REWARD_UNIT, FIELDS };

static const struct {
    const char *key;
    double least, most;
} fields[FIELDS] = {
    {"inputs", 1, INT32_MAX},   {"actions", 1, INT32_MAX},     {"hidden", 1, MOST_HIDDEN},
    {"layers", 1, MOST_LAYERS}, {"rules_high", 0, UINT32_MAX}, {"rules_low", 0, UINT32_MAX},
    {"hint_weight", 0, 1e6},    {"reward_unit", 0, INFINITY},
};

bioopt_status q_network_encode(const q_network *self, bioopt_buffer *bytes)
{
    const double numbers[FIELDS] = {(double)self->inputs,
                                    (double)self->actions,
                                    (double)self->hidden,
                                    (double)self->layers,
                                    (uint32_t)(self->rules >> 32),
                                    (uint32_t)self->rules,
                                    self->hint_weight,
                                    self->reward_unit};
    char texts[FIELDS][32];
    metadata_entry metadata[1 + FIELDS] = {{"format", format_name}};
    for (size_t i = 0; i < FIELDS; i++) {
        text_format(texts[i], sizeof texts[i], "%.17g", numbers[i]);
        metadata[1 + i] = (metadata_entry){fields[i].key, texts[i]};
    }
    return safetensors_write(self->net, metadata, LENGTH(metadata), bytes);
}

static bioopt_status read_metadata(q_network *self, const safetensors *file, const char *name)
{
    TRY(safetensors_expect(file, format_name));
    double numbers[FIELDS];
    for (size_t i = 0; i < FIELDS; i++) {
        const char *text = safetensors_metadata(file, fields[i].key);
        if (!text || !text_to_real(text, &numbers[i]) || numbers[i] < fields[i].least ||
            numbers[i] > fields[i].most) {
            return FAIL(BIOOPT_ERROR_INPUT, "%s: the policy's %s is missing or out of range", name,
                        fields[i].key);
        }
    }
    *self = (q_network){
        .inputs = (size_t)numbers[INPUTS],
        .actions = (size_t)numbers[ACTIONS],
        .hidden = (size_t)numbers[HIDDEN],
        .layers = (size_t)numbers[LAYERS],
        .rules = (uint64_t)numbers[RULES_HIGH] << 32 | (uint64_t)numbers[RULES_LOW],
        .hint_weight = numbers[HINT_WEIGHT],
        .reward_unit = numbers[REWARD_UNIT],
    };
    return BIOOPT_OK;
}

static bioopt_status decode(q_network *self, safetensors *file, source from)
{
    TRY(safetensors_open(file, from));
    TRY(read_metadata(self, file, from.name));
    /* A weight takes 4 bytes, so this refuses no sound file, and builds nothing much larger. */
    if (q_network_weights(self) > file->bytes.size) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: the policy has too few weights for its sizes",
                    from.name);
    }
    TRY(q_network_build(self, 0));
    return safetensors_load(file, self->net);
}

bioopt_status q_network_decode(q_network *self, source from)
{
    safetensors file = {0};
    const bioopt_status status = decode(self, &file, from);
    safetensors_close(&file);
    return status;
}
