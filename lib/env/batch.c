#include "core/random.h"
#include "env/episode.h"

#include <bioopt/batch.h>

typedef enum { ILLEGAL_REFUSE, ILLEGAL_END } illegal_rule;

typedef struct {
    int64_t seed;
    bool autoreset;
    illegal_rule illegal;
    double illegal_penalty;
} batch_config;

static const option_spec batch_specs[] = {
    {"seed", OPTION_INT, offsetof(batch_config, seed), "1", "0..",
     .help = "Seed of the slots' resets and of their random actions."},
    {"autoreset", OPTION_FLAG, offsetof(batch_config, autoreset), "true",
     .help = "Begin a new episode at the step after one has ended."},
    {"illegal", OPTION_CHOICE, offsetof(batch_config, illegal), "refuse", "refuse|end",
     .help = "Whether an illegal action is an error, or ends its episode as incomplete."},
    {"illegal_penalty", OPTION_REAL, offsetof(batch_config, illegal_penalty), "1", "0..",
     .help =
         "An episode that an illegal action ends loses this, and any reward that it had gained."},
};
static const option_group batch_options = {batch_specs, LENGTH(batch_specs)};
static const option_group *const groups[] = {&batch_options, NULL};

enum { MOST_SLOTS = 1 << 24 };

typedef struct {
    bioopt_episode episode;
    rng seeds;
} batch_slot;

struct bioopt_batch {
    batch_config config;
    size_t count;
    batch_slot *slots;
    size_t action_count;
    int32_t *scratch;
    rng random;
};

bioopt_status bioopt_batch_options_create(bioopt_options **options)
{
    return options_create(groups, options);
}

static bioopt_status batch_init(bioopt_batch *batch, const bioopt_env *env, size_t slots,
                                const bioopt_options *options)
{
    TRY(options_read(options, &batch_options, &batch->config));
    if (slots > 1 && !env_has(env, BIOOPT_ENV_CLONEABLE)) {
        return FAIL(BIOOPT_ERROR_ARGUMENT,
                    "the environment %s is not cloneable, so a batch of it has one slot",
                    env->spec.name);
    }
    batch->action_count = env->spec.action_count;
    TRY(ALLOC(batch->scratch, batch->action_count));
    TRY(ALLOC(batch->slots, slots));
    batch->count = slots;
    for (size_t i = 0; i < slots; i++) {
        TRY(episode_init(&batch->slots[i].episode, env));
    }
    TRY(bioopt_batch_seed(batch, (uint64_t)batch->config.seed));
    return bioopt_batch_reset(batch, NULL);
}

bioopt_status bioopt_batch_create(const bioopt_env *env, size_t slots,
                                  const bioopt_options *options, bioopt_batch **batch)
{
    REQUIRE_OUT(batch);
    REQUIRE(env);
    if (slots == 0 || slots > MOST_SLOTS) {
        return FAIL(BIOOPT_ERROR_ARGUMENT, "a batch has 1 to %d slots, not %zu", MOST_SLOTS, slots);
    }
    TRY(ALLOC(*batch, 1));
    const bioopt_status status = batch_init(*batch, env, slots, options);
    if (status != BIOOPT_OK) {
        bioopt_batch_destroy(*batch);
        *batch = NULL;
    }
    return status;
}

void bioopt_batch_destroy(bioopt_batch *batch)
{
    if (!batch) {
        return;
    }
    for (size_t i = 0; i < batch->count; i++) {
        episode_clear(&batch->slots[i].episode);
    }
    memory_free(batch->slots);
    memory_free(batch->scratch);
    memory_free(batch);
}

bioopt_status bioopt_batch_seed(bioopt_batch *batch, uint64_t seed)
{
    REQUIRE(batch);
    batch->random = rng_stream(seed, UINT64_MAX);
    for (size_t i = 0; i < batch->count; i++) {
        batch->slots[i].seeds = rng_stream(seed, i);
    }
    return BIOOPT_OK;
}

static bioopt_status reset_slot(batch_slot *slot)
{
    return bioopt_episode_reset(&slot->episode, rng_next(&slot->seeds));
}

bioopt_status bioopt_batch_reset(bioopt_batch *batch, const uint8_t *which)
{
    REQUIRE(batch);
    for (size_t i = 0; i < batch->count; i++) {
        if (!which || which[i]) {
            TRY(reset_slot(&batch->slots[i]));
        }
    }
    return BIOOPT_OK;
}

/* Giving up must never pay, so the episode hands back what it has gained. */
static bioopt_status end_illegally(const bioopt_batch *batch, bioopt_episode *episode,
                                   double *reward)
{
    TRY(episode_settle(episode, STEP_DONE, 0));
    episode->outcome.complete = false;
    episode->flags = BIOOPT_STEP_DONE;
    *reward = -MAX(episode->total_reward, 0) - batch->config.illegal_penalty;
    episode->total_reward += *reward;
    return BIOOPT_OK;
}

static bioopt_status step_slot(const bioopt_batch *batch, batch_slot *slot, int32_t action,
                               double *reward, uint8_t *flags)
{
    bioopt_episode *episode = &slot->episode;
    bioopt_status status = BIOOPT_OK;
    uint32_t event = 0;
    *reward = 0;
    if (episode_is_over(episode)) {
        event = batch->config.autoreset ? BIOOPT_STEP_RESET : 0;
        status = event ? reset_slot(slot) : BIOOPT_OK;
    } else {
        status = (uint32_t)action < batch->action_count ? episode_step(episode, action)
                                                        : BIOOPT_ERROR_ACTION;
        if (status == BIOOPT_OK) {
            *reward = episode->rewards[episode->steps - 1];
        } else if (status == BIOOPT_ERROR_ACTION) {
            event = BIOOPT_STEP_ILLEGAL;
            status = batch->config.illegal == ILLEGAL_END ? end_illegally(batch, episode, reward)
                                                          : status;
        }
    }
    *flags = (uint8_t)(episode->flags | event);
    return status;
}

bioopt_status bioopt_batch_step(bioopt_batch *batch, const int32_t *actions, double *rewards,
                                uint8_t *flags)
{
    REQUIRE(batch && actions && rewards && flags);
    size_t illegal = SIZE_MAX;
    for (size_t i = 0; i < batch->count; i++) {
        const bioopt_status status =
            step_slot(batch, &batch->slots[i], actions[i], &rewards[i], &flags[i]);
        if (status == BIOOPT_ERROR_ACTION) {
            illegal = MIN(illegal, i);
        } else {
            TRY(status);
        }
    }
    return illegal == SIZE_MAX ? BIOOPT_OK
                               : FAIL(BIOOPT_ERROR_ACTION, "action %d is illegal in slot %zu",
                                      actions[illegal], illegal);
}

bioopt_status bioopt_batch_sample(bioopt_batch *batch, int32_t *actions)
{
    REQUIRE(batch && actions);
    for (size_t i = 0; i < batch->count; i++) {
        const bioopt_episode *episode = &batch->slots[i].episode;
        const uint64_t random = rng_next(&batch->random);
        actions[i] = episode_is_over(episode) ? 0 : episode_sample(episode, random, batch->scratch);
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_batch_observe(bioopt_batch *batch, float *observations, uint8_t *masks,
                                   double *objectives)
{
    REQUIRE(batch);
    const size_t size = env_observation_size(batch->slots[0].episode.source);
    for (size_t i = 0; i < batch->count; i++) {
        const bioopt_episode *episode = &batch->slots[i].episode;
        if (observations) {
            TRY(bioopt_episode_observe(episode, observations + i * size));
        }
        if (masks) {
            episode_mask(episode, batch->scratch, masks + i * batch->action_count);
        }
        if (objectives) {
            TRY(bioopt_episode_state(episode, &objectives[i], NULL, NULL));
        }
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_batch_episode(const bioopt_batch *batch, size_t slot, bioopt_episode **episode)
{
    REQUIRE_OUT(episode);
    REQUIRE(batch && slot < batch->count);
    return bioopt_episode_clone(&batch->slots[slot].episode, episode);
}
