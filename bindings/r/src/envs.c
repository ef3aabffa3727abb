/* What all environments share, and their episodes and batches. */
#include "glue.h"

size_t action_count(const bioopt_env *env)
{
    size_t actions = 0;
    check(bioopt_env_spec(env, NULL, &actions, NULL, NULL));
    return actions;
}

static size_t observation_size(const bioopt_env *env)
{
    size_t size = 0;
    check(bioopt_env_observation(env, &size, NULL, NULL, NULL, NULL));
    return size;
}

/* The library's last index varies fastest, and R's first. For each place of an observation in R,
 * this gives the place in the library's. */
static const size_t *observation_places(const bioopt_env *env)
{
    size_t size = 0;
    size_t rank = 0;
    size_t shape[BIOOPT_MAX_RANK];
    check(bioopt_env_observation(env, &size, &rank, shape, NULL, NULL));
    size_t *places = SCRATCH(size_t, size);
    for (size_t i = 0; i < size; i++) {
        places[i] = 0;
        for (size_t axis = 0, rest = i; axis < rank; rest /= shape[axis++]) {
            places[i] = places[i] * shape[axis] + rest % shape[axis];
        }
    }
    return places;
}

/* The first index is the episode. */
static void put_observations(SEXP record, const bioopt_env *env, const float *floats, size_t count)
{
    const size_t size = observation_size(env);
    const size_t *places = observation_places(env);
    double *values = REAL(put_vector(record, "observation", REALSXP, count * size));
    for (size_t i = 0; i < size; i++) {
        for (size_t episode = 0; episode < count; episode++) {
            *values++ = floats[episode * size + places[i]];
        }
    }
}

static void put_masks(SEXP record, const uint8_t *masks, size_t count, size_t actions)
{
    int *values = LOGICAL(put(record, "legal", Rf_allocMatrix(LGLSXP, (int)count, (int)actions)));
    for (size_t action = 0; action < actions; action++) {
        for (size_t episode = 0; episode < count; episode++) {
            *values++ = masks[episode * actions + action];
        }
    }
}

static void put_bits(SEXP record, const char *name, const uint8_t *flags, size_t count, uint8_t bit)
{
    int *values = LOGICAL(put_vector(record, name, LGLSXP, count));
    for (size_t i = 0; i < count; i++) {
        values[i] = (flags[i] & bit) != 0;
    }
}

static void put_endings(SEXP record, const uint8_t *flags, size_t count)
{
    put_bits(record, "done", flags, count, BIOOPT_STEP_DONE);
    put_bits(record, "complete", flags, count, BIOOPT_STEP_COMPLETE);
    put_bits(record, "truncated", flags, count, BIOOPT_STEP_TRUNCATED);
}

/* Whatever is not the number of an action becomes one that the library refuses. */
static int32_t as_action(double number)
{
    return number >= 1 && number <= INT32_MAX && number == (int32_t)number ? (int32_t)number - 1
                                                                           : -1;
}

static void put_objective(SEXP record, const bioopt_env *env)
{
    const char *name = NULL;
    double bound = 0;
    double best_known = 0;
    int32_t proven = 0;
    check(bioopt_env_objective(env, &name, &bound, &best_known, &proven));
    put_text(record, "objective", name);
    put_number(record, "bound", bound);
    put_number(record, "best_known", best_known);
    put_flag(record, "proven", proven);
}

static SEXP env_describe(SEXP env)
{
    const char *name = NULL;
    size_t actions = 0;
    size_t max_steps = 0;
    uint32_t traits = 0;
    size_t rank = 0;
    size_t shape[BIOOPT_MAX_RANK];
    check(bioopt_env_spec(GET(env, env), &name, &actions, &max_steps, &traits));
    check(bioopt_env_observation(GET(env, env), NULL, &rank, shape, NULL, NULL));
    SEXP record = record_start();
    put_text(record, "name", name);
    put_number(record, "actions", (double)actions);
    put_number(record, "max_steps", (double)max_steps);
    put_flag(record, "deterministic", traits & BIOOPT_ENV_DETERMINISTIC);
    put_flag(record, "minimise", traits & BIOOPT_ENV_MINIMISE);
    put_flag(record, "generator", traits & BIOOPT_ENV_GENERATOR);
    put_objective(record, GET(env, env));
    double *sizes = REAL(put_vector(record, "observation_shape", REALSXP, rank));
    for (size_t i = 0; i < rank; i++) {
        sizes[i] = (double)shape[i];
    }
    return record_end(record);
}

static SEXP env_draw(SEXP env, SEXP seed)
{
    RETURN_NEW(env, bioopt_env_draw(GET(env, env), WHOLE(seed), out));
}

static SEXP episode_create(SEXP env, SEXP seed)
{
    RETURN_NEW(episode, bioopt_episode_create(GET(env, env), WHOLE(seed), out));
}

static SEXP episode_clone(SEXP episode)
{
    RETURN_NEW(episode, bioopt_episode_clone(GET(episode, episode), out));
}

static SEXP episode_env(SEXP episode)
{
    RETURN_NEW(env, bioopt_episode_env(GET(episode, episode), out));
}

static SEXP episode_format(SEXP episode)
{
    RETURN_TEXT(bioopt_episode_format(GET(episode, episode), BIOOPT_FORMAT_TEXT, out));
}

/* The library's message about an illegal action counts from 0, so R words its own. */
static bool was_legal(bioopt_status status)
{
    check(status == BIOOPT_ERROR_ACTION ? BIOOPT_OK : status);
    return status == BIOOPT_OK;
}

static SEXP episode_step(SEXP episode, SEXP action)
{
    return Rf_ScalarLogical(was_legal(
        bioopt_episode_step(GET(episode, episode), as_action(NUMBER(action)), NULL, NULL)));
}

static SEXP episode_describe(SEXP handle, SEXP env)
{
    const bioopt_episode *episode = GET(episode, handle);
    double objective = 0;
    double total_reward = 0;
    uint32_t flags = 0;
    size_t count = 0;
    check(bioopt_episode_state(episode, &objective, &total_reward, &flags));
    SEXP record = record_start();
    put_number(record, "objective", objective);
    put_number(record, "total_reward", total_reward);
    put_endings(record, &(uint8_t){(uint8_t)flags}, 1);

    check(bioopt_episode_history(episode, &count, NULL, NULL));
    int32_t *actions = SCRATCH(int32_t, count);
    double *rewards = REAL(put_vector(record, "rewards", REALSXP, count));
    check(bioopt_episode_history(episode, NULL, actions, rewards));
    put_indices(record, "actions", actions, count);

    int32_t *legal = SCRATCH(int32_t, action_count(GET(env, env)));
    check(bioopt_episode_legal(episode, &count, legal, NULL));
    put_indices(record, "legal", legal, count);
    return record_end(record);
}

static SEXP episode_observe(SEXP episode, SEXP env)
{
    const size_t size = observation_size(GET(env, env));
    float *observation = SCRATCH(float, size);
    check(bioopt_episode_observe(GET(episode, episode), observation));
    SEXP record = record_start();
    put_observations(record, GET(env, env), observation, 1);
    return record_end(record);
}

/* A batch cannot tell its size, so its handle's tag keeps that, with the environment. */
static SEXP batch_create(SEXP env, SEXP size, SEXP options)
{
    SEXP batch = PROTECT(new_handle(KIND_batch));
    R_SetExternalPtrTag(batch, Rf_cons(size, env));
    check(
        bioopt_batch_create(GET(env, env), WHOLE(size), GET(options, options), &GET(batch, batch)));
    UNPROTECT(1);
    return batch;
}

static size_t batch_size(SEXP batch)
{
    slot_of(batch, KIND_batch);
    return (size_t)Rf_asReal(CAR(R_ExternalPtrTag(batch)));
}

static SEXP batch_reset(SEXP batch, SEXP which, SEXP seed)
{
    const size_t size = batch_size(batch);
    if (COUNT(which) != size) {
        fail(BIOOPT_ERROR_ARGUMENT, "`which` reaches past the batch's %zu episodes", size);
    }
    if (!Rf_isNull(seed)) {
        check(bioopt_batch_seed(GET(batch, batch), WHOLE(seed)));
    }
    check(bioopt_batch_reset(GET(batch, batch), RAW(which)));
    return R_NilValue;
}

static SEXP batch_step(SEXP batch, SEXP actions)
{
    const size_t size = batch_size(batch);
    if (COUNT(actions) != size) {
        fail(BIOOPT_ERROR_ARGUMENT, "the batch needs %zu actions, not %zu", size, COUNT(actions));
    }
    const double *numbers = REAL(actions);
    int32_t *chosen = SCRATCH(int32_t, size);
    uint8_t *flags = SCRATCH(uint8_t, size);
    for (size_t i = 0; i < size; i++) {
        chosen[i] = as_action(numbers[i]);
    }
    SEXP record = record_start();
    double *rewards = REAL(put_vector(record, "reward", REALSXP, size));
    const bool legal = was_legal(bioopt_batch_step(GET(batch, batch), chosen, rewards, flags));
    put_endings(record, flags, size);
    put_bits(record, "illegal", flags, size, BIOOPT_STEP_ILLEGAL);
    put_bits(record, "reset", flags, size, BIOOPT_STEP_RESET);
    put_flag(record, "refused", !legal);
    return record_end(record);
}

static SEXP batch_sample(SEXP batch)
{
    const size_t size = batch_size(batch);
    int32_t *actions = SCRATCH(int32_t, size);
    check(bioopt_batch_sample(GET(batch, batch), actions));
    SEXP record = record_start();
    put_indices(record, "actions", actions, size);
    return record_end(record);
}

static SEXP batch_observe(SEXP batch)
{
    const size_t size = batch_size(batch);
    const bioopt_env *env = GET(env, CDR(R_ExternalPtrTag(batch)));
    float *observations = SCRATCH(float, size *observation_size(env));
    uint8_t *masks = SCRATCH(uint8_t, size * action_count(env));
    SEXP record = record_start();
    double *objectives = REAL(put_vector(record, "objective", REALSXP, size));
    check(bioopt_batch_observe(GET(batch, batch), observations, masks, objectives));
    put_observations(record, env, observations, size);
    put_masks(record, masks, size, action_count(env));
    return record_end(record);
}

static SEXP batch_episode(SEXP batch, SEXP index)
{
    if (WHOLE(index) - 1 >= batch_size(batch)) {
        fail(BIOOPT_ERROR_ARGUMENT, "`index` must be from 1 to %zu", batch_size(batch));
    }
    RETURN_NEW(episode, bioopt_batch_episode(GET(batch, batch), WHOLE(index) - 1, out));
}

const R_CallMethodDef env_routines[] = {
    {ROUTINE(env_describe, 1)},    {ROUTINE(env_draw, 2)},
    {ROUTINE(episode_create, 2)},  {ROUTINE(episode_clone, 1)},
    {ROUTINE(episode_env, 1)},     {ROUTINE(episode_format, 1)},
    {ROUTINE(episode_step, 2)},    {ROUTINE(episode_describe, 2)},
    {ROUTINE(episode_observe, 2)}, {ROUTINE(batch_create, 3)},
    {ROUTINE(batch_reset, 3)},     {ROUTINE(batch_step, 2)},
    {ROUTINE(batch_sample, 1)},    {ROUTINE(batch_observe, 1)},
    {ROUTINE(batch_episode, 2)},   {0},
};
