#include "env/episode.h"

#include "io/json.h"

#include <math.h>
#include <string.h>

bioopt_status episode_init(bioopt_episode *episode, const bioopt_env *env)
{
    episode->source = env_retain(env);
    episode->env = env_retain(env->generator ? env->sample_instance : env);
    episode->flags = BIOOPT_STEP_DONE;
    TRY(memory_status(episode->state = memory_aligned(env->spec.state_size, 1)));
    TRY(ALLOC(episode->actions, env->spec.max_steps));
    return ALLOC(episode->rewards, env->spec.max_steps);
}

void episode_clear(bioopt_episode *episode)
{
    memory_free(episode->state);
    memory_free(episode->actions);
    memory_free(episode->rewards);
    bioopt_env_destroy(episode->env);
    bioopt_env_destroy(episode->source);
    *episode = (bioopt_episode){0};
}

void episode_copy(bioopt_episode *to, const bioopt_episode *from)
{
    if (to->env != from->env) {
        bioopt_env_destroy(to->env);
        to->env = env_retain(from->env);
    }
    memcpy(to->state, from->state, from->env->spec.state_size);
    memcpy(to->actions, from->actions, from->steps * sizeof *from->actions);
    memcpy(to->rewards, from->rewards, from->steps * sizeof *from->rewards);
    to->steps = from->steps;
    to->total_reward = from->total_reward;
    to->flags = from->flags;
    to->outcome = from->outcome;
}

void bioopt_episode_destroy(bioopt_episode *episode)
{
    if (episode) {
        episode_clear(episode);
        memory_free(episode);
    }
}

static bioopt_status keep_if_ok(bioopt_episode **episode, bioopt_status status)
{
    if (status != BIOOPT_OK) {
        bioopt_episode_destroy(*episode);
        *episode = NULL;
    }
    return status;
}

bioopt_status episode_snapshot(const bioopt_episode *episode, bioopt_episode **copy)
{
    TRY(ALLOC(*copy, 1));
    TRY(keep_if_ok(copy, episode_init(*copy, episode->source)));
    episode_copy(*copy, episode);
    return BIOOPT_OK;
}

bioopt_status bioopt_episode_create(const bioopt_env *env, uint64_t seed, bioopt_episode **episode)
{
    REQUIRE_OUT(episode);
    REQUIRE(env);
    TRY(ALLOC(*episode, 1));
    TRY(keep_if_ok(episode, episode_init(*episode, env)));
    return keep_if_ok(episode, bioopt_episode_reset(*episode, seed));
}

bioopt_status bioopt_episode_clone(const bioopt_episode *episode, bioopt_episode **clone)
{
    REQUIRE_OUT(clone);
    REQUIRE(episode);
    if (!env_has(episode->env, BIOOPT_ENV_CLONEABLE)) {
        return FAIL(BIOOPT_ERROR_ARGUMENT, "the environment %s is not cloneable",
                    episode->env->spec.name);
    }
    return episode_snapshot(episode, clone);
}

static bioopt_status refuse_action(const bioopt_episode *episode, int32_t action)
{
    if (episode_is_over(episode)) {
        return FAIL(BIOOPT_ERROR_ACTION, "action %d is illegal: the episode is over", action);
    }
    return FAIL(BIOOPT_ERROR_ACTION, "action %d is illegal at step %zu of %s", action,
                episode->steps + 1, episode->env->spec.name);
}

bioopt_status episode_settle(bioopt_episode *episode, step_result result, int32_t action)
{
    if (result == STEP_ILLEGAL) {
        return refuse_action(episode, action);
    }
    episode->flags = BIOOPT_STEP_DONE | (result == STEP_TRUNCATED ? BIOOPT_STEP_TRUNCATED : 0U);
    episode->outcome = (env_outcome){NAN, false};
    if (result == STEP_FAILED) {
        return BIOOPT_ERROR_CALLBACK;
    }
    TRY(episode->env->kind->outcome(episode->env->problem, episode->state, &episode->outcome));
    episode->flags |= episode->outcome.complete ? BIOOPT_STEP_COMPLETE : 0U;
    return BIOOPT_OK;
}

bioopt_status bioopt_episode_reset(bioopt_episode *episode, uint64_t seed)
{
    REQUIRE(episode);
    if (episode->source->generator) {
        bioopt_env *instance = NULL;
        TRY(bioopt_env_draw(episode->source, seed, &instance));
        bioopt_env_destroy(episode->env);
        episode->env = instance;
        memset(episode->state, 0, instance->spec.state_size);
    }
    episode->steps = 0;
    episode->total_reward = 0;
    episode->flags = 0;
    const step_result result =
        episode->env->kind->reset(episode->env->problem, episode->state, seed);
    return result == STEP_ON ? BIOOPT_OK : episode_settle(episode, result, 0);
}

bioopt_status bioopt_episode_step(bioopt_episode *episode, int32_t action, double *reward,
                                  uint32_t *flags)
{
    REQUIRE(episode);
    if (episode_is_over(episode) || action < 0 ||
        (size_t)action >= episode->env->spec.action_count) {
        return refuse_action(episode, action);
    }
    TRY(episode_step(episode, action));
    GIVE(reward, episode->rewards[episode->steps - 1]);
    GIVE(flags, episode->flags);
    return BIOOPT_OK;
}

bioopt_status moves_init(move_list *moves, const bioopt_env *env)
{
    TRY(ALLOC(moves->actions, env->spec.action_count));
    TRY(ALLOC(moves->codes, env->spec.action_count));
    return ALLOC(moves->hints, env->spec.action_count);
}

void moves_clear(move_list *moves)
{
    memory_free(moves->actions);
    memory_free(moves->codes);
    memory_free(moves->hints);
    *moves = (move_list){0};
}

bioopt_status moves_try(move_list *moves, const bioopt_env *env, const void *state, void *trial)
{
    moves_list(moves, env, state);
    for (size_t i = 0; i < moves->count; i++) {
        double reward = 0;
        memcpy(trial, state, env->spec.state_size);
        if (env->kind->step(env->problem, trial, moves->actions[i], &reward) == STEP_FAILED) {
            return BIOOPT_ERROR_CALLBACK;
        }
        moves->hints[i] = (float)reward;
    }
    return BIOOPT_OK;
}

void episode_mask(const bioopt_episode *episode, int32_t *scratch, uint8_t *mask)
{
    const bioopt_env *env = episode->env;
    memset(mask, 0, env->spec.action_count);
    const size_t count =
        episode_is_over(episode) ? 0 : env->kind->legal(env->problem, episode->state, scratch);
    for (size_t i = 0; i < count; i++) {
        mask[scratch[i]] = 1;
    }
}

bioopt_status bioopt_episode_legal(const bioopt_episode *episode, size_t *count, int32_t *actions,
                                   uint8_t *mask)
{
    REQUIRE(episode);
    const size_t action_count = episode->env->spec.action_count;
    int32_t *scratch = NULL;
    TRY(ALLOC(scratch, 2 * action_count));
    int32_t *listed = actions ? actions : scratch;
    uint8_t *marks = mask ? mask : (uint8_t *)(scratch + action_count);
    episode_mask(episode, scratch, marks);
    size_t found = 0;
    for (size_t action = 0; action < action_count; action++) {
        if (marks[action]) {
            listed[found++] = (int32_t)action;
        }
    }
    GIVE(count, found);
    memory_free(scratch);
    return BIOOPT_OK;
}

bioopt_status episode_outcome(const bioopt_episode *episode, env_outcome *outcome)
{
    *outcome = episode->outcome;
    return episode_is_over(episode)
               ? BIOOPT_OK
               : episode->env->kind->outcome(episode->env->problem, episode->state, outcome);
}

bioopt_status bioopt_episode_state(const bioopt_episode *episode, double *objective,
                                   double *total_reward, uint32_t *flags)
{
    REQUIRE(episode);
    env_outcome outcome;
    TRY(episode_outcome(episode, &outcome));
    GIVE(objective, outcome.objective);
    GIVE(total_reward, episode->total_reward);
    GIVE(flags, episode->flags);
    return BIOOPT_OK;
}

bioopt_status bioopt_episode_history(const bioopt_episode *episode, size_t *steps, int32_t *actions,
                                     double *rewards)
{
    REQUIRE(episode);
    GIVE(steps, episode->steps);
    if (actions) {
        memcpy(actions, episode->actions, episode->steps * sizeof *actions);
    }
    if (rewards) {
        memcpy(rewards, episode->rewards, episode->steps * sizeof *rewards);
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_episode_observe(const bioopt_episode *episode, float *observation)
{
    REQUIRE(episode && observation);
    const bioopt_env *env = episode->env;
    if (env->spec.observation_rank == 0) {
        return FAIL(BIOOPT_ERROR_ARGUMENT, "the environment %s has no observation", env->spec.name);
    }
    return env->kind->observe(env->problem, episode->state, observation);
}

bioopt_status bioopt_episode_env(const bioopt_episode *episode, bioopt_env **env)
{
    REQUIRE_OUT(env);
    REQUIRE(episode);
    *env = env_retain(episode->env);
    return BIOOPT_OK;
}

bioopt_status episode_report(const bioopt_episode *episode, json_writer *json)
{
    const bioopt_env *env = episode->env;
    env_outcome outcome;
    TRY(episode_outcome(episode, &outcome));
    if (outcome.objective == floor(outcome.objective) && fabs(outcome.objective) < 0x1p53) {
        json_put_int(json, env->spec.objective, (int64_t)outcome.objective);
    } else {
        json_put_real(json, env->spec.objective, outcome.objective);
    }
    json_put_flag(json, "complete", outcome.complete);
    json_put_real(json, "return", episode->total_reward);
    if (env->kind->report) {
        TRY(env->kind->report(env->problem, episode->state, json));
    }
    json_open_array(json, "actions");
    for (size_t i = 0; i < episode->steps; i++) {
        json_put_int(json, NULL, episode->actions[i]);
    }
    json_close(json);
    return BIOOPT_OK;
}

bioopt_status episode_render(const bioopt_episode *episode, bioopt_buffer *text)
{
    const bioopt_env *env = episode->env;
    const size_t before = text->size;
    /* The state of an environment that is not cloneable may have moved on since a record of it. */
    if (env_has(env, BIOOPT_ENV_CLONEABLE) || !episode_is_over(episode)) {
        TRY(env->kind->render(env->problem, episode->state, text));
    }
    if (text->size == before) {
        buffer_puts(text, "Actions:");
        for (size_t i = 0; i < episode->steps; i++) {
            buffer_printf(text, " %d", episode->actions[i]);
        }
        buffer_puts(text, "\n");
    }
    return BIOOPT_OK;
}

static bioopt_status print_json(const bioopt_episode *episode, bioopt_buffer *text)
{
    json_writer json = json_begin_writing();
    json_fail(&json, episode_report(episode, &json));
    return json_end_writing(&json, JSON_READABLE, text);
}

bioopt_status bioopt_episode_format(const bioopt_episode *episode, bioopt_format format,
                                    bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    REQUIRE(episode && (format == BIOOPT_FORMAT_TEXT || format == BIOOPT_FORMAT_JSON));
    bioopt_buffer draft = {0};
    const bioopt_status status = format == BIOOPT_FORMAT_JSON ? print_json(episode, &draft)
                                                              : episode_render(episode, &draft);
    return buffer_hand_over(&draft, status, text);
}
