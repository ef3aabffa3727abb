/* Q-learning and pruning, against enumeration and against values worked by hand. */
#include "support/toys.h"

#include "learn/choice.h"
#include "learn/exploration.h"
#include "learn/policy.h"

static void pruning_plays_each_episode_once_and_keeps_the_optimum(void **state)
{
    (void)state;
    static const char *const settings[] = {"learner=pruning", "learner=pruning epsilon=0",
                                           "learner=pruning preset=paper alpha=0.01"};
    for (uint64_t seed = 0; seed < 300; seed++) {
        tree user = {.seed = seed};
        uint64_t episodes = 0;
        const double optimum = tree_optimum(&user, &episodes);
        bioopt_env *env = tree_env(&user);
        const lesson_facts facts = learn_with(env, settings[seed % LENGTH(settings)]);
        assert_int_equal(facts.stop, BIOOPT_STOP_COMPLETE);
        assert_int_equal(facts.episodes, episodes);
        assert_true(facts.best == optimum);
        assert_int_equal(facts.proven, isfinite(optimum));
        bioopt_env_destroy(env);
    }
}

static void the_greedy_policy_becomes_optimal(void **state)
{
    (void)state;
    static const char *const settings[] = {
        "episodes=20000 epsilon=0.8",
        "episodes=20000 epsilon=0.8 updates=online alpha=0.5 initial_value=0",
        "episodes=2000 epsilon=0 initial_value=1000",
        "episodes=20000 epsilon=1 schedule=linear decay_episodes=20000",
        "learner=pruning",
    };
    for (uint64_t seed = 1, tried = 0; tried < 5; seed++) {
        tree user = {.seed = seed};
        uint64_t episodes = 0;
        const double optimum = tree_optimum(&user, &episodes);
        const bool beats_any_dead_end = optimum > 5 * 149;
        tried += beats_any_dead_end;
        bioopt_env *env = tree_env(&user);
        for (size_t i = 0; i < LENGTH(settings) && beats_any_dead_end; i++) {
            assert_true(learn_with(env, settings[i]).greedy == optimum);
        }
        bioopt_env_destroy(env);
    }
}

/* A step right from cell c is worth gamma^(6 - c). */
static void values_converge_to_the_discounted_return(void **state)
{
    (void)state;
    bioopt_env *env = corridor_env(false);
    bioopt_run *run = NULL;
    bioopt_policy *policy = NULL;
    assert_ok(
        try_start_learning(env, NULL, "episodes=3000 preset=paper alpha=0.5 epsilon=0.7", &run));
    assert_ok(bioopt_run_finish(run));
    assert_ok(bioopt_learn_policy(run, &policy));
    assert_int_equal(policy->table.states, 7);
    for (uint64_t cell = 0; cell < 7; cell++) {
        const q_edge *edges = q_edges(&policy->table, q_table_find(&policy->table, cell));
        assert_near(edges[1].value, pow(0.9, 6 - (double)cell), 1e-5);
        assert_near(edges[0].value, pow(0.9, 8 - fmax((double)cell, 1)), 1e-5);
    }
    bioopt_policy_destroy(policy);
    bioopt_run_destroy(run);
    bioopt_env_destroy(env);
}

static void defaults_find_the_way_through_a_corridor(void **state)
{
    (void)state;
    bioopt_env *dry = corridor_env(false);
    bioopt_env *slippery = corridor_env(true);
    assert_int_equal(learn_with(dry, "episodes=2000").greedy_steps, 7);
    const lesson_facts facts = learn_with(slippery, "episodes=5000");
    assert_near(facts.greedy, 1, 0);
    assert_false(facts.proven);
    bioopt_env_destroy(dry);
    bioopt_env_destroy(slippery);
}

static void a_full_table_stops_the_run_and_keeps_its_result(void **state)
{
    (void)state;
    tree user = {.seed = 2};
    bioopt_env *env = tree_env(&user);
    static const char *const settings[] = {"memory=1K", "memory=1 learner=pruning"};
    for (size_t i = 0; i < LENGTH(settings); i++) {
        bioopt_run *run = NULL;
        bioopt_policy *policy = NULL;
        assert_ok(try_start_learning(env, NULL, settings[i], &run));
        assert_ok(bioopt_run_finish(run));
        const lesson_facts facts = facts_of(run);
        assert_string_equal(bioopt_stop_name(facts.stop), "table_full");
        assert_false(facts.proven);
        assert_ok(bioopt_learn_policy(run, &policy));
        assert_true(policy->table.count * sizeof(q_cell) <= 1024);
        bioopt_run_destroy(run);

        assert_ok(try_start_learning(env, policy, "learner=pruning", &run));
        assert_ok(bioopt_run_finish(run));
        assert_true(facts_of(run).proven);
        bioopt_run_destroy(run);
        bioopt_policy_destroy(policy);
    }
    bioopt_env_destroy(env);
}

static void what_does_not_fit_is_refused_by_name(void **state)
{
    (void)state;
    bioopt_env *env = corridor_env(true);
    bioopt_run *run = NULL;
    assert_fails(try_start_learning(env, NULL, "learner=pruning", &run), BIOOPT_ERROR_OPTION,
                 "pruning needs an environment that is deterministic, and corridor is not");
    assert_fails(try_start_learning(env, NULL, "learner=random alpha=0.5", &run),
                 BIOOPT_ERROR_OPTION, "alpha does not apply to the learner random");
    assert_fails(try_start_learning(env, NULL, "states=compact memory=16", &run),
                 BIOOPT_ERROR_LIMIT, "option memory");
    bioopt_env_destroy(env);
}

static void schedules_move_epsilon(void **state)
{
    (void)state;
    exploration plan = {0.9, SCHEDULE_CONSTANT, 0.1, 1000};
    assert_near(exploration_rate(&plan, 500), 0.9, 0);
    plan.schedule = SCHEDULE_LINEAR;
    assert_near(exploration_rate(&plan, 500), 0.5, 1e-12);
    assert_near(exploration_rate(&plan, 5000), 0.1, 1e-12);
    plan.schedule = SCHEDULE_EXPONENTIAL;
    assert_near(exploration_rate(&plan, 500), 0.1 + 0.8 * 0.1, 1e-12);
}

static void choices_follow_their_weights(void **state)
{
    (void)state;
    enum { DRAWS = 100000 };
    for (int tenths = 0; tenths < 700; tenths++) {
        assert_near(fast_exp(-0.1F * (float)tenths) / exp(-0.1 * tenths), 1, 2e-4);
    }
    rng random = rng_stream(1, 0);
    const float weights[] = {0, 1, 0, 3, 3, 0};
    double by_weight[6] = {0};
    double highest[6] = {0};
    for (int draw = 0; draw < DRAWS; draw++) {
        by_weight[choose_by_weight(&random, weights, 6)] += 1.0 / DRAWS;
        highest[choose_highest(&random, weights, 6)] += 1.0 / DRAWS;
    }
    for (size_t i = 0; i < 6; i++) {
        assert_near(by_weight[i], weights[i] / 7, weights[i] > 0 ? 0.01 : 0);
        assert_near(highest[i], weights[i] == 3 ? 0.5 : 0, weights[i] == 3 ? 0.01 : 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pruning_plays_each_episode_once_and_keeps_the_optimum),
        cmocka_unit_test(the_greedy_policy_becomes_optimal),
        cmocka_unit_test(values_converge_to_the_discounted_return),
        cmocka_unit_test(defaults_find_the_way_through_a_corridor),
        cmocka_unit_test(a_full_table_stops_the_run_and_keeps_its_result),
        cmocka_unit_test(what_does_not_fit_is_refused_by_name),
        cmocka_unit_test(schedules_move_epsilon),
        cmocka_unit_test(choices_follow_their_weights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
