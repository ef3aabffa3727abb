/* What a learning run hands out: its curve and its policy. */
#include "support/toys.h"

#include "io/source.h"

#include <math.h>
#include <string.h>

static void the_curve_covers_every_episode_in_equal_stretches(void **state)
{
    (void)state;
    bioopt_env *env = corridor_env(false);
    bioopt_run *run = NULL;
    bioopt_lesson *lesson = NULL;
    assert_ok(try_start_learning(
        env, NULL, "episodes=1001 epsilon=1 schedule=linear decay_episodes=500", &run));
    assert_ok(bioopt_run_finish(run));
    assert_ok(bioopt_learn_result(run, &lesson));
    size_t points = 0;
    uint64_t episodes[BIOOPT_CURVE_POINTS];
    uint64_t steps[BIOOPT_CURVE_POINTS];
    double returns[BIOOPT_CURVE_POINTS];
    double best[BIOOPT_CURVE_POINTS];
    assert_ok(bioopt_lesson_curve(lesson, &points, episodes, steps, returns, best));
    assert_int_equal(points, 251);
    double early = 0;
    for (size_t i = 0; i < 250; i++) {
        assert_int_equal(episodes[i], 4 * (i + 1));
        assert_true(i < 150 || returns[i] == 1);
        early += i < 10 ? returns[i] / 10 : 0;
    }
    assert_between(early, 0.2, 0.9);
    assert_int_equal(episodes[250], 1001);
    assert_int_equal(steps[250], facts_of(run).steps);
    assert_near(best[250], 1, 0);
    bioopt_lesson_destroy(lesson);
    bioopt_run_destroy(run);
    bioopt_env_destroy(env);
}

static bioopt_buffer *learnt_bytes(const bioopt_env *env, const char *settings)
{
    bioopt_run *run = NULL;
    bioopt_policy *policy = NULL;
    bioopt_buffer *bytes = NULL;
    assert_ok(try_start_learning(env, NULL, settings, &run));
    assert_ok(bioopt_run_finish(run));
    assert_ok(bioopt_learn_policy(run, &policy));
    assert_ok(bioopt_policy_encode(policy, &bytes));
    bioopt_policy_destroy(policy);
    bioopt_run_destroy(run);
    return bytes;
}

static void a_policy_fits_only_its_own_environment_and_learner(void **state)
{
    (void)state;
    tree user = {.seed = 2};
    bioopt_env *env = corridor_env(false);
    bioopt_env *other = tree_env(&user);
    bioopt_buffer *bytes = learnt_bytes(env, "episodes=500");
    bioopt_policy *policy = NULL;
    bioopt_run *run = NULL;
    assert_ok(bioopt_policy_parse(bytes->bytes, bytes->size, &policy));
    assert_fails(try_start_learning(other, policy, "", &run), BIOOPT_ERROR_INPUT,
                 "another instance");
    assert_fails(try_start_learning(env, policy, "states=compact", &run), BIOOPT_ERROR_INPUT,
                 "holds Q-values of exact states");
    assert_fails(try_start_learning(env, policy, "learner=random", &run), BIOOPT_ERROR_OPTION,
                 "keeps no policy");
    assert_ok(try_start_learning(env, policy, "episodes=1", &run));
    assert_ok(bioopt_run_finish(run));
    assert_int_equal(facts_of(run).steps, 7);
    bioopt_run_destroy(run);
    bioopt_policy_destroy(policy);
    bioopt_buffer_destroy(bytes);
    bioopt_env_destroy(env);
    bioopt_env_destroy(other);
}

/* Even with a right checksum, a changed policy is refused or is safe to learn from. */
static void try_each_changed_byte(const bioopt_env *env, const char *settings)
{
    bioopt_buffer *file = learnt_bytes(env, settings);
    const size_t size = file->size - sizeof(uint32_t);
    for (size_t at = 0; at < size; at++) {
        bioopt_policy *policy = NULL;
        bioopt_run *run = NULL;
        assert_fails(bioopt_policy_parse(file->bytes, at, &policy), BIOOPT_ERROR_INPUT, "");
        for (int pass = 0; pass < 2; pass++) {
            file->bytes[at] = (char)(file->bytes[at] ^ (at % 2 ? 0x40 : 0x01));
            assert_fails(bioopt_policy_parse(file->bytes, file->size, &policy), BIOOPT_ERROR_INPUT,
                         "");
            const uint32_t checksum = checksum_update(0, file->bytes, size);
            memcpy(file->bytes + size, &checksum, sizeof checksum);
            if (bioopt_policy_parse(file->bytes, file->size, &policy) == BIOOPT_OK &&
                try_start_learning(env, policy, settings, &run) == BIOOPT_OK) {
                const bioopt_status status = bioopt_run_finish(run);
                assert_true(status == BIOOPT_OK || status == BIOOPT_ERROR_ACTION);
                bioopt_run_destroy(run);
            }
            bioopt_policy_destroy(policy);
        }
    }
    bioopt_buffer_destroy(file);
}

static void a_damaged_policy_is_refused(void **state)
{
    (void)state;
    tree user = {.seed = 2};
    bioopt_env *envs[] = {tree_env(&user), corridor_env(true)};
    try_each_changed_byte(envs[0], "episodes=5 learner=pruning");
    try_each_changed_byte(envs[0], "episodes=5 states=compact");
    try_each_changed_byte(envs[1], "episodes=5");
    bioopt_env_destroy(envs[0]);
    bioopt_env_destroy(envs[1]);
}

static void without_hints_nothing_is_known_before_it_is_learnt(void **state)
{
    (void)state;
    static const char *const settings[] = {
        "learner=qlearning episodes=1 preset=paper", "learner=qlearning episodes=1 hint_weight=0",
        "learner=nrpa episodes=1 hint_weight=0", "learner=hybrid episodes=300 hint_weight=0"};
    bioopt_env *env = NULL;
    assert_ok(bioopt_assembly_standard("random_4224_230_75", NULL, &env));
    const double hinted = learn_with(env, "learner=qlearning episodes=1").greedy;
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        const lesson_facts facts = learn_with(env, settings[i]);
        assert_between(facts.best, 0, hinted / 3);
        assert_between(facts.greedy, 0, hinted / 3);
    }
    bioopt_env_destroy(env);
}

static void the_hybrids_policy_does_not_go_round_in_circles(void **state)
{
    (void)state;
    bioopt_env *env = corridor_env(false);
    assert_near(learn_with(env, "learner=hybrid episodes=3000").greedy, 1, 0);
    bioopt_env_destroy(env);
}

static void a_stopped_run_can_be_extended(void **state)
{
    (void)state;
    bioopt_env *env = corridor_env(true);
    bioopt_run *run = NULL;
    assert_ok(try_start_learning(env, NULL, "episodes=100 target=1", &run));
    assert_ok(bioopt_run_finish(run));
    const lesson_facts first = facts_of(run);
    assert_int_equal(first.stop, BIOOPT_STOP_TARGET);
    bioopt_run_cancel(run);
    assert_fails(bioopt_run_extend(run, "generations", 5), BIOOPT_ERROR_OPTION,
                 "episodes, steps and time_limit");
    assert_ok(bioopt_run_extend(run, "episodes", (double)(300 - first.episodes)));
    assert_ok(bioopt_run_finish(run));
    assert_int_equal(facts_of(run).stop, BIOOPT_STOP_BUDGET);
    assert_int_equal(facts_of(run).steps, learn_with(env, "episodes=300").steps);
    assert_ok(bioopt_run_extend(run, "time_limit", 0.01));
    assert_ok(bioopt_run_finish(run));
    assert_int_equal(facts_of(run).stop, BIOOPT_STOP_TIME_LIMIT);
    bioopt_run_destroy(run);
    bioopt_env_destroy(env);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_curve_covers_every_episode_in_equal_stretches),
        cmocka_unit_test(a_policy_fits_only_its_own_environment_and_learner),
        cmocka_unit_test(a_damaged_policy_is_refused),
        cmocka_unit_test(without_hints_nothing_is_known_before_it_is_learnt),
        cmocka_unit_test(the_hybrids_policy_does_not_go_round_in_circles),
        cmocka_unit_test(a_stopped_run_can_be_extended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
