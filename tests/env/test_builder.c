/* Environments made of a user's callbacks. */
#include "support/toys.h"

#include <math.h>
#include <stdio.h>

/* Its state is outside the library: a running sum of the actions, paid as the reward. */
typedef struct {
    int32_t sum;
    double reward_factor;
    uint32_t code;
} outside;

static int32_t reset(void *state, uint64_t seed, void *user)
{
    (void)state;
    ((outside *)user)->sum = (int32_t)seed;
    return 0;
}

static int32_t step(void *state, int32_t action, double *reward, int32_t *done, void *user)
{
    (void)state;
    outside *self = user;
    self->sum += action;
    *reward = self->reward_factor * self->sum;
    *done = self->sum > 1000;
    return 0;
}

static int32_t describe(const void *state, int32_t action, uint32_t *code, double *hint, void *user)
{
    (void)state;
    *code = ((outside *)user)->code + (uint32_t)action;
    *hint = action;
    return 0;
}

static int32_t render(const void *state, char *text, size_t size, void *user)
{
    (void)state;
    return snprintf(text, size, "sum %d\n", ((outside *)user)->sum) < 0;
}

static bioopt_env *outside_env(outside *user, const char *settings)
{
    bioopt_options *options = NULL;
    bioopt_builder *builder = NULL;
    bioopt_env *env = NULL;
    assert_ok(bioopt_builder_options_create(&options));
    set_options(options, settings);
    assert_ok(bioopt_builder_create("sums", options, user, NULL, &builder));
    assert_ok(bioopt_builder_set_reset(builder, reset));
    assert_fails(bioopt_builder_finish(builder, &env), BIOOPT_ERROR_STATE, "needs a step callback");
    assert_ok(bioopt_builder_set_step(builder, step));
    assert_ok(bioopt_builder_set_describe(builder, describe));
    assert_ok(bioopt_builder_set_render(builder, render));
    assert_ok(bioopt_builder_finish(builder, &env));
    assert_fails(bioopt_builder_set_step(builder, step), BIOOPT_ERROR_ARGUMENT, "finished");
    bioopt_builder_destroy(builder);
    bioopt_options_destroy(options);
    return env;
}

static uint32_t take(bioopt_episode *episode, int32_t action)
{
    uint32_t flags = 0;
    assert_ok(bioopt_episode_step(episode, action, NULL, &flags));
    return flags;
}

static void a_permutation_takes_each_action_once(void **state)
{
    (void)state;
    outside user = {.reward_factor = -1};
    bioopt_env *env = outside_env(&user, "actions=3 permutation=1 minimise=1");
    bioopt_episode *episode = NULL;
    bioopt_buffer *text = NULL;
    const char *picture = NULL;
    int32_t legal[3];
    size_t count = 0;
    double objective = 0;
    assert_ok(bioopt_episode_create(env, 10, &episode));
    assert_int_equal(take(episode, 1), 0);
    assert_fails(bioopt_episode_step(episode, 1, NULL, NULL), BIOOPT_ERROR_ACTION,
                 "at step 2 of sums");
    assert_fails(bioopt_episode_step(episode, 3, NULL, NULL), BIOOPT_ERROR_ACTION, "action 3");
    assert_ok(bioopt_episode_legal(episode, &count, legal, NULL));
    assert_true(count == 2 && legal[0] == 0 && legal[1] == 2);
    assert_ok(bioopt_episode_format(episode, BIOOPT_FORMAT_TEXT, &text));
    assert_ok(bioopt_buffer_view(text, &picture, NULL));
    assert_string_equal(picture, "sum 11\n");
    assert_int_equal(take(episode, 2), 0);
    assert_int_equal(take(episode, 0), BIOOPT_STEP_DONE | BIOOPT_STEP_COMPLETE);
    assert_fails(bioopt_episode_step(episode, 0, NULL, NULL), BIOOPT_ERROR_ACTION, "is over");
    assert_ok(bioopt_episode_state(episode, &objective, NULL, NULL));
    assert_near(objective, 11 + 13 + 13, 0);
    bioopt_buffer_destroy(text);
    bioopt_episode_destroy(episode);
    bioopt_env_destroy(env);
}

static void an_endless_episode_is_cut_off(void **state)
{
    (void)state;
    outside user = {0};
    bioopt_env *env = outside_env(&user, "max_steps=2");
    bioopt_episode *episode = NULL;
    assert_ok(bioopt_episode_create(env, 0, &episode));
    assert_int_equal(take(episode, 0), 0);
    assert_int_equal(take(episode, 0), BIOOPT_STEP_DONE | BIOOPT_STEP_TRUNCATED);
    bioopt_episode_destroy(episode);
    bioopt_env_destroy(env);
}

static void what_was_not_declared_is_refused(void **state)
{
    (void)state;
    outside user = {0};
    bioopt_env *env = outside_env(&user, "codes=2");
    bioopt_episode *episode = NULL;
    bioopt_episode *clone = NULL;
    bioopt_batch *batch = NULL;
    bioopt_run *run = NULL;
    float observation = 0;
    assert_ok(bioopt_episode_create(env, 0, &episode));
    assert_fails(bioopt_episode_clone(episode, &clone), BIOOPT_ERROR_ARGUMENT, "not cloneable");
    assert_fails(bioopt_episode_observe(episode, &observation), BIOOPT_ERROR_ARGUMENT,
                 "no observation");
    assert_fails(bioopt_batch_create(env, 2, NULL, &batch), BIOOPT_ERROR_ARGUMENT, "one slot");
    assert_fails(try_start_learning(env, NULL, "", &run), BIOOPT_ERROR_OPTION,
                 "deterministic or keyed");
    user.reward_factor = INFINITY;
    assert_fails(bioopt_episode_step(episode, 1, NULL, NULL), BIOOPT_ERROR_CALLBACK,
                 "must be finite");
    user = (outside){.code = 1};
    assert_ok(try_start_learning(env, NULL, "states=compact", &run));
    assert_fails(bioopt_run_finish(run), BIOOPT_ERROR_CALLBACK, "code 2, but declared 2 codes");
    bioopt_run_destroy(run);
    bioopt_episode_destroy(episode);
    bioopt_env_destroy(env);
}

static void a_failing_callback_leaves_episodes_and_runs_usable(void **state)
{
    (void)state;
    tree user = {.seed = 2, .fail_in = 1};
    uint64_t episodes = 0;
    bioopt_env *env = tree_env(&user);
    bioopt_episode *episode = NULL;
    int32_t legal[3];
    assert_ok(bioopt_episode_create(env, 0, &episode));
    assert_ok(bioopt_episode_legal(episode, NULL, legal, NULL));
    assert_fails(bioopt_episode_step(episode, legal[0], NULL, NULL), BIOOPT_ERROR_CALLBACK,
                 "the step callback of tree failed, with code 7");
    assert_ok(bioopt_episode_reset(episode, 0));
    take(episode, legal[0]);

    bioopt_run *run = NULL;
    user.fail_in = 40;
    assert_ok(try_start_learning(env, NULL, "learner=pruning", &run));
    assert_fails(bioopt_run_finish(run), BIOOPT_ERROR_CALLBACK, "code 7");
    assert_in_range(facts_of(run).steps, 34, 39);
    assert_ok(bioopt_run_finish(run));
    assert_near(facts_of(run).best, tree_optimum(&user, &episodes), 0);

    bioopt_env_destroy(env);
    bioopt_run_destroy(run);
    assert_int_equal(user.releases, 0);
    bioopt_episode_destroy(episode);
    assert_int_equal(user.releases, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_permutation_takes_each_action_once),
        cmocka_unit_test(an_endless_episode_is_cut_off),
        cmocka_unit_test(what_was_not_declared_is_refused),
        cmocka_unit_test(a_failing_callback_leaves_episodes_and_runs_usable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
