#include "env/env.h"

#include <math.h>

bioopt_status env_create(const env_kind *kind, void *problem, bioopt_status status,
                         const env_spec *spec, const bioopt_options *options, bioopt_env **env)
{
    bioopt_options *copy = NULL;
    if (status == BIOOPT_OK && options) {
        status = options_clone(options, &copy);
    }
    if (status == BIOOPT_OK) {
        status = ALLOC(*env, 1);
    }
    if (status != BIOOPT_OK) {
        bioopt_options_destroy(copy);
        kind->destroy(problem);
        return status;
    }
    **env = (bioopt_env){
        .spec = *spec, .kind = kind, .problem = problem, .options = copy, .best_known = NAN};
    return BIOOPT_OK;
}

bioopt_status env_create_generator(const generator_kind *kind, void *recipe, bioopt_status status,
                                   bioopt_env **env)
{
    bioopt_env *instance = NULL;
    if (status == BIOOPT_OK) {
        status = kind->draw(recipe, 0, &instance);
    }
    if (status == BIOOPT_OK) {
        status = ALLOC(*env, 1);
    }
    if (status != BIOOPT_OK) {
        bioopt_env_destroy(instance);
        kind->destroy(recipe);
        return status;
    }
    **env = (bioopt_env){.spec = instance->spec,
                         .best_known = NAN,
                         .generator = kind,
                         .recipe = recipe,
                         .sample_instance = instance};
    (*env)->spec.traits |= BIOOPT_ENV_GENERATOR;
    (*env)->spec.bound = NAN;
    return BIOOPT_OK;
}

bioopt_env *env_retain(const bioopt_env *env)
{
    bioopt_env *shared = (bioopt_env *)env;
    owners_add(&shared->holders);
    return shared;
}

void bioopt_env_destroy(bioopt_env *env)
{
    while (env && owners_drop(&env->holders)) {
        bioopt_env *instance = env->sample_instance;
        if (env->generator) {
            env->generator->destroy(env->recipe);
        } else {
            env->kind->destroy(env->problem);
        }
        bioopt_options_destroy(env->options);
        memory_free(env);
        env = instance;
    }
}

bioopt_status env_problem(const bioopt_env *env, const env_kind *kind, const char *name,
                          const void **problem)
{
    if (!env || env->kind != kind) {
        return FAIL(BIOOPT_ERROR_ARGUMENT, "this is not an instance of the %s environment", name);
    }
    *problem = env->problem;
    return BIOOPT_OK;
}

size_t env_observation_size(const bioopt_env *env)
{
    size_t size = env->spec.observation_rank > 0;
    for (size_t i = 0; i < env->spec.observation_rank; i++) {
        size *= env->spec.observation_shape[i];
    }
    return size;
}

static bool fits_generator(const bioopt_env *generator, const bioopt_env *instance)
{
    return instance->spec.state_size <= generator->spec.state_size &&
           instance->spec.max_steps <= generator->spec.max_steps &&
           instance->spec.action_count == generator->spec.action_count &&
           env_observation_size(instance) == env_observation_size(generator);
}

bioopt_status bioopt_env_draw(const bioopt_env *env, uint64_t seed, bioopt_env **instance)
{
    REQUIRE_OUT(instance);
    REQUIRE(env);
    if (!env->generator) {
        *instance = env_retain(env);
        return BIOOPT_OK;
    }
    TRY(env->generator->draw(env->recipe, seed, instance));
    if (!fits_generator(env, *instance)) {
        bioopt_env_destroy(*instance);
        *instance = NULL;
        return FAIL(BIOOPT_ERROR_INTERNAL, "the %s generator's instances differ in size",
                    env->spec.name);
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_env_spec(const bioopt_env *env, const char **name, size_t *actions,
                              size_t *max_steps, uint32_t *traits)
{
    REQUIRE(env);
    GIVE(name, env->spec.name);
    GIVE(actions, env->spec.action_count);
    GIVE(max_steps, env->spec.max_steps);
    GIVE(traits, env->spec.traits);
    return BIOOPT_OK;
}

bioopt_status bioopt_env_observation(const bioopt_env *env, size_t *size, size_t *rank,
                                     size_t *shape, double *low, double *high)
{
    REQUIRE(env);
    GIVE(size, env_observation_size(env));
    GIVE(rank, env->spec.observation_rank);
    for (size_t i = 0; shape && i < env->spec.observation_rank; i++) {
        shape[i] = env->spec.observation_shape[i];
    }
    GIVE(low, env->spec.observation_low);
    GIVE(high, env->spec.observation_high);
    return BIOOPT_OK;
}

bioopt_status bioopt_env_objective(const bioopt_env *env, const char **objective, double *bound,
                                   double *best_known, int32_t *proven)
{
    REQUIRE(env);
    GIVE(objective, env->spec.objective);
    GIVE(bound, env->spec.bound);
    GIVE(best_known, env->best_known);
    GIVE(proven, env->proven);
    return BIOOPT_OK;
}
