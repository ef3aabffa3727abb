#include "support/problems.h"
#include "support/toys.h"

#include <stdio.h>

static void it_finds_enumerated_optima_and_its_policy_repeats_them(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 30; seed++) {
        bioopt_env *env = family_instance(&families[seed % FAMILY_COUNT], SIZE_TINY, "", seed);
        const lesson_facts facts = learn_with(env, "learner=nrpa iterations=10 episodes=5000");
        assert_near(facts.best, enumerated_optimum(env), 1e-9);
        assert_near(facts.greedy, facts.best, 1e-9);
        bioopt_env_destroy(env);
    }
}

static void it_needs_no_hints(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        tree user = {.seed = seed};
        uint64_t episodes = 0;
        bioopt_env *env = tree_env(&user);
        const lesson_facts facts = learn_with(env, "learner=nrpa iterations=5 episodes=5000");
        assert_true(facts.best == tree_optimum(&user, &episodes));
        assert_true(facts.greedy == facts.best);
        bioopt_env_destroy(env);
    }
}

static double total_energy(const char *settings)
{
    double total = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        char all[128];
        snprintf(all, sizeof all, "learner=nrpa %s", settings);
        bioopt_env *env = family_instance(&families[1], SIZE_MEDIUM, "lattice=cubic", seed);
        total += learn_with(env, all).best;
        bioopt_env_destroy(env);
    }
    return total;
}

static void adapting_and_hints_each_help(void **state)
{
    (void)state;
    const double blind = total_energy("episodes=2500 hint_weight=0 adaptation=0");
    assert_true(total_energy("episodes=2500 hint_weight=0 adaptation=1 levels=2") < blind - 8);
    assert_true(total_energy("episodes=2500 adaptation=0") < blind - 8);
}

static void it_keeps_within_memory(void **state)
{
    (void)state;
    bioopt_env *env = NULL;
    bioopt_run *run = NULL;
    assert_ok(bioopt_hp_standard("3D48.1", NULL, &env));
    assert_fails(try_start_learning(env, NULL, "learner=nrpa memory=2K", &run), BIOOPT_ERROR_LIMIT,
                 "memory");
    const lesson_facts facts = learn_with(env, "learner=nrpa memory=8K");
    assert_int_equal(facts.stop, BIOOPT_STOP_TABLE_FULL);
    assert_int_equal(facts.episodes, 1);
    bioopt_env_destroy(env);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_enumerated_optima_and_its_policy_repeats_them),
        cmocka_unit_test(it_needs_no_hints),
        cmocka_unit_test(adapting_and_hints_each_help),
        cmocka_unit_test(it_keeps_within_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
