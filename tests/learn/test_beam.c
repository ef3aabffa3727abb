#include "env/episode.h"
#include "support/problems.h"
#include "support/toys.h"

#include <pthread.h>

static void it_proves_enumerated_optima(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 60; seed++) {
        bioopt_env *env = family_instance(&families[seed % FAMILY_COUNT], SIZE_TINY, "", seed);
        const lesson_facts facts = learn_with(env, "learner=beam");
        assert_near(facts.best, enumerated_optimum(env), 1e-9);
        assert_true(facts.proven);
        bioopt_env_destroy(env);
    }
}

static void without_hints_it_claims_a_proof_only_when_nothing_was_cut(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        tree user = {.seed = seed};
        uint64_t episodes = 0;
        bioopt_env *env = tree_env(&user);
        const lesson_facts facts = learn_with(env, "learner=beam");
        assert_true(facts.best == tree_optimum(&user, &episodes));
        assert_int_equal(facts.stop, BIOOPT_STOP_COMPLETE);
        if (episodes > 20) {
            assert_false(learn_with(env, "learner=beam width=2 steps=5000").proven);
            assert_false(learn_with(env, "learner=beam memory=1K steps=5000").proven);
        }
        bioopt_env_destroy(env);
    }
}

/* 40 steps of 0, 1 or 2, in which only the running total matters. */
typedef struct {
    int32_t steps;
    int32_t total;
} walk;

enum { WALK_STEPS = 40 };

static double walk_reward(walk at)
{
    return (at.total * 37 + at.steps * 101) % 53;
}

static int32_t walk_reset(void *state, uint64_t seed, void *user)
{
    (void)state;
    (void)seed;
    (void)user;
    return 0;
}

static int32_t walk_step(void *state, int32_t action, double *reward, int32_t *done, void *caller)
{
    walk *at = state;
    *at = (walk){at->steps + 1, at->total + action};
    *reward = walk_reward(*at);
    *done = at->steps == WALK_STEPS;
    return !pthread_equal(pthread_self(), *(pthread_t *)caller);
}

static int32_t walk_key(const void *state, uint64_t *key, void *user)
{
    (void)user;
    const walk *at = state;
    *key = (uint64_t)at->total * 64 + (uint64_t)at->steps;
    return 0;
}

static double walk_optimum(void)
{
    double ahead[2 * WALK_STEPS + 1] = {0}; /* by total */
    for (int32_t steps = WALK_STEPS; steps-- > 0;) {
        for (int32_t total = 0; total <= 2 * steps; total++) {
            double best = 0;
            for (int32_t next = total; next < total + 3; next++) {
                best = MAX(best, walk_reward((walk){steps + 1, next}) + ahead[next]);
            }
            ahead[total] = best;
        }
    }
    return ahead[0];
}

static void merging_solves_what_width_cannot_and_callbacks_stay_on_one_thread(void **state)
{
    (void)state;
    pthread_t caller = pthread_self();
    bioopt_options *options = NULL;
    bioopt_builder *builder = NULL;
    bioopt_env *env = NULL;
    assert_ok(bioopt_builder_options_create(&options));
    set_options(options, "actions=3 max_steps=40 state_size=8 deterministic=true cloneable=true");
    assert_ok(bioopt_builder_create("walk", options, &caller, NULL, &builder));
    assert_ok(bioopt_builder_set_reset(builder, walk_reset));
    assert_ok(bioopt_builder_set_step(builder, walk_step));
    assert_ok(bioopt_builder_set_key(builder, walk_key));
    assert_ok(bioopt_builder_finish(builder, &env));
    const lesson_facts facts = learn_with(env, "learner=beam threads=4 steps=1.5e6");
    assert_near(facts.best, walk_optimum(), 0);
    assert_false(facts.proven);
    bioopt_env_destroy(env);
    bioopt_builder_destroy(builder);
    bioopt_options_destroy(options);
}

static bioopt_episode *best_with(const bioopt_env *env, const char *settings, uint64_t *steps)
{
    bioopt_run *run = NULL;
    bioopt_lesson *lesson = NULL;
    bioopt_episode *best = NULL;
    assert_ok(try_start_learning(env, NULL, settings, &run));
    assert_ok(bioopt_run_finish(run));
    assert_ok(bioopt_learn_result(run, &lesson));
    assert_ok(bioopt_lesson_counts(lesson, NULL, steps, NULL, NULL));
    assert_ok(bioopt_lesson_best(lesson, &best));
    bioopt_lesson_destroy(lesson);
    bioopt_run_destroy(run);
    return best;
}

static void threads_do_not_change_a_wide_search(void **state)
{
    (void)state;
    bioopt_env *env = NULL;
    uint64_t steps[2];
    assert_ok(bioopt_hp_standard("3D48.7", NULL, &env));
    bioopt_episode *one = best_with(env, "learner=beam episodes=15000 threads=1", &steps[0]);
    bioopt_episode *many = best_with(env, "learner=beam episodes=15000 threads=3", &steps[1]);
    assert_int_equal(steps[0], steps[1]);
    assert_memory_equal(one->actions, many->actions, one->steps * sizeof *one->actions);
    bioopt_episode_destroy(one);
    bioopt_episode_destroy(many);
    bioopt_env_destroy(env);
}

static void it_refuses_what_it_cannot_search(void **state)
{
    (void)state;
    bioopt_run *run = NULL;
    bioopt_env *env = corridor_env(true);
    assert_fails(try_start_learning(env, NULL, "learner=beam", &run), BIOOPT_ERROR_OPTION,
                 "deterministic");
    bioopt_env_destroy(env);
    assert_ok(bioopt_hp_create("H2000", NULL, &env));
    assert_fails(try_start_learning(env, NULL, "learner=beam memory=8K", &run), BIOOPT_ERROR_LIMIT,
                 "memory");
    bioopt_env_destroy(env);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_proves_enumerated_optima),
        cmocka_unit_test(without_hints_it_claims_a_proof_only_when_nothing_was_cut),
        cmocka_unit_test(merging_solves_what_width_cannot_and_callbacks_stay_on_one_thread),
        cmocka_unit_test(threads_do_not_change_a_wide_search),
        cmocka_unit_test(it_refuses_what_it_cannot_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
