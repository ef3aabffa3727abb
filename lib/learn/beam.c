/* Beam search, in passes. A pass goes from the reset to the end, and keeps at each depth the states
 * whose hints sum highest, give or take some noise. Each pass is an eighth wider than the last, up
 * to a limit, and has other noise and, if the environment can vary them, other hints: many
 * different passes find more than a few very wide ones. Every state that ends counts as an episode.
 */
#include "learn/beam_layer.h"
#include "learn/learning.h"

typedef struct {
    int64_t widest;
    double noise;
} beam_config;

static const option_spec beam_specs[] = {
    {"width", OPTION_INT, offsetof(beam_config, widest), "65536", "1..1e9",
     .help = "The most states that the beam widens to, if memory allows."},
    {"noise", OPTION_REAL, offsetof(beam_config, noise), "0.15", "0..1e6",
     .help = "How much chance adds to a state's rank in the beam, on average, in the objective's "
             "units."},
};
const option_group beam_options = {beam_specs, LENGTH(beam_specs)};

typedef struct {
    beam_config config;
    beam_layer layer;
    size_t width;
    bool in_pass;
    size_t reviewed; /* members of the layer that have been recorded, if they are over */
    int32_t *path;
} beam;

static bioopt_status init(void *context, learning *study)
{
    beam *self = context;
    const bioopt_env *env = study->env;
    TRY(options_read(study->options, &beam_options, &self->config));
    const int64_t room = study->memory / (int64_t)layer_member_size(env);
    if (room == 0) {
        return FAIL(BIOOPT_ERROR_LIMIT, "a beam for %s needs more than option memory allows",
                    env->spec.name);
    }
    self->config.widest = MIN(self->config.widest, room);
    self->width = 1;
    self->layer.merging = env_has(env, BIOOPT_ENV_KEYED) && env->spec.keys_merge;
    TRY(ALLOC(self->path, env->spec.max_steps));
    return layer_init(&self->layer, env, env->spec.calls_user ? 1 : study->threads,
                      learning_has_hints(study));
}

static void clear(void *context)
{
    beam *self = context;
    layer_clear(&self->layer);
    memory_free(self->path);
}

static bioopt_status begin_pass(beam *self, learning *study)
{
    TRY(learning_begin(study));
    if (episode_is_over(&study->episode)) {
        learning_record(study, &study->episode);
        study->exhausted = true;
        return BIOOPT_OK;
    }
    if (study->env->kind->vary_hints) {
        study->env->kind->vary_hints(study->env->problem, study->episode.state,
                                     rng_next(&study->random));
    }
    TRY(layer_plant(&self->layer, self->width, study->episode.state));
    self->reviewed = 0;
    self->in_pass = true;
    return BIOOPT_OK;
}

/* Merging goes by the return, which need not order episodes as the objective does. Unless it does,
 * only a pass that has left nothing out is a proof, and once the width is no obstacle, merging
 * stops. */
static void end_pass(beam *self, learning *study)
{
    beam_layer *layer = &self->layer;
    study->exhausted = !layer->cut && (!layer->merged || study->env->spec.return_decides);
    layer->merging &= layer->cut;
    self->width = MIN(self->width + self->width / 8 + 1, (size_t)self->config.widest);
    self->in_pass = false;
}

/* Only a new best needs its history, and is played again to get it. */
static bioopt_status record_member(const beam *self, learning *study, size_t place)
{
    const beam_member *member = &self->layer.members[place];
    if (study->best_episode > 0 &&
        !env_is_better(study->env, member->outcome, study->best.outcome)) {
        learning_record(study, &(bioopt_episode){.total_reward = member->total_reward,
                                                 .outcome = member->outcome});
        return BIOOPT_OK;
    }
    bioopt_episode *episode = &study->episode;
    layer_path(&self->layer, place, self->path);
    TRY(learning_begin(study));
    while (episode->steps < self->layer.depth && !episode_is_over(episode)) {
        TRY(episode_step(episode, self->path[episode->steps]));
    }
    if (episode->steps < self->layer.depth || !episode_is_over(episode)) {
        return FAIL(BIOOPT_ERROR_CALLBACK,
                    "%s is said to be deterministic and cloneable, but the same actions gave "
                    "another episode",
                    study->env->spec.name);
    }
    learning_record(study, episode);
    return BIOOPT_OK;
}

/* Does a thousandth as much as has been done, so that it overruns a budget by no more than that. */
static bioopt_status descend(beam *self, learning *study)
{
    self->in_pass = false; /* a failure leaves the layer in pieces, so the pass must start again */
    TRY(layer_descend(&self->layer, 1 + study->steps / 1000, &study->steps));
    self->in_pass = true;
    self->reviewed = 0;
    return BIOOPT_OK;
}

static bioopt_status advance(void *context, learning *study)
{
    beam *self = context;
    beam_layer *layer = &self->layer;
    if (!self->in_pass) {
        return begin_pass(self, study);
    }
    if (layer->child_count > 0) {
        return descend(self, study);
    }
    while (self->reviewed < layer->count && !layer->members[self->reviewed].over) {
        self->reviewed++;
    }
    if (self->reviewed < layer->count) {
        TRY(record_member(self, study, self->reviewed));
        self->reviewed++;
        return BIOOPT_OK;
    }
    layer_choose(layer, (float)self->config.noise, rng_next(&study->random));
    if (layer->child_count == 0) {
        end_pass(self, study);
    }
    return BIOOPT_OK;
}

const learner_kind beam_learner = {
    .name = "beam",
    .needs = BIOOPT_ENV_DETERMINISTIC | BIOOPT_ENV_CLONEABLE,
    .groups = (const option_group *const[]){&beam_options, &hint_options, NULL},
    .size = sizeof(beam),
    .init = init,
    .advance = advance,
    .clear = clear,
};
