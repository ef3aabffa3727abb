/* Rewards, observations and measures, by hand and against the paper. */
#include "core/memory.h"
#include "orders.h"

static const char genome[] = "ACGTTGCATC";
static const char *const reads[] = {"GTTGC", "GCATC", "ACGTT"};
static const int32_t right_order[] = {2, 0, 1}; /* with overlaps of 3 and 2, out of 3 * 5 */

static bioopt_episode *play_small(const char *settings, const int32_t *order, size_t steps)
{
    bioopt_env *env = reads_env(reads, LENGTH(reads), genome, settings);
    bioopt_episode *episode = play_order(env, order, steps);
    bioopt_env_destroy(env);
    return episode;
}

/* Destroys the episode. */
static void expect_rewards(bioopt_episode *episode, const double *expected, size_t count,
                           double overlap)
{
    double rewards[10];
    double objective = 0;
    size_t steps = 0;
    assert_ok(bioopt_episode_history(episode, &steps, NULL, rewards));
    assert_int_equal(steps, count);
    for (size_t i = 0; i < count; i++) {
        assert_near(rewards[i], expected[i], 1e-12);
    }
    assert_ok(bioopt_episode_state(episode, &objective, NULL, NULL));
    assert_near(objective, overlap, 0);
    bioopt_episode_destroy(episode);
}

static void each_reward_system_pays_by_its_equation(void **state)
{
    (void)state;
    static const struct {
        const char *settings;
        double rewards[3];
    } cases[] = {
        {"", {0, 3, 2}},
        {"reward=seminal", {0.1, 0.1, 5}},
        {"reward=1.1", {0.1, 0.1, 1 + 5 / 15.0}},
        {"reward=1.2", {0, 3 / 15.0, 5 / 15.0}},
        {"reward=1.3", {0, 3 / 15.0, 1 + 5 / 15.0}},
        {"reward=1.4", {0, 3 / 15.0, 1 + 2 / 15.0}},
        {"preset=paper", {0, 3 / 15.0, 1 + 2 / 15.0}},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        expect_rewards(play_small(cases[i].settings, right_order, 3), cases[i].rewards, 3, 5);
    }
}

static void a_repeat_is_masked_or_leaves_the_episode_incomplete(void **state)
{
    (void)state;
    bioopt_episode *episode = play_small("", right_order, 1);
    assert_fails(bioopt_episode_step(episode, 2, NULL, NULL), BIOOPT_ERROR_ACTION, "illegal");
    bioopt_episode_destroy(episode);

    const int32_t repeating[] = {2, 2, 0};
    uint32_t flags = 0;
    episode = play_small("repeats=true", repeating, 3);
    assert_ok(bioopt_episode_state(episode, NULL, NULL, &flags));
    assert_int_equal(flags, BIOOPT_STEP_DONE);
    assert_measures(episode, 0, 0);
    expect_rewards(episode, (double[]){0, -15, 3}, 3, 8);
    expect_rewards(play_small("repeats=true reward=1.1", repeating, 3), (double[]){0.1, 0.1, 0.1},
                   3, 8);
}

static void observations_show_the_order(void **state)
{
    (void)state;
    static const struct {
        const char *settings;
        float values[9];
    } cases[] = {
        {"", {2 / 3.0F, 0, 1 / 3.0F, 1, 0, 0, 1, 0.4F, 0}},
        {"observation=order", {2, 0, -1}},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        float values[9] = {0};
        bioopt_episode *episode = play_small(cases[i].settings, right_order, 2);
        assert_ok(bioopt_episode_observe(episode, values));
        assert_memory_equal(values, cases[i].values, sizeof values);
        bioopt_episode_destroy(episode);
    }
}

static void expect_text(const bioopt_episode *episode, bioopt_format format, const char *words)
{
    bioopt_buffer *text = NULL;
    const char *bytes = NULL;
    assert_ok(bioopt_episode_format(episode, format, &text));
    assert_ok(bioopt_buffer_view(text, &bytes, NULL));
    assert_contains(bytes, words);
    bioopt_buffer_destroy(text);
}

static void only_the_right_order_spells_the_genome(void **state)
{
    (void)state;
    bioopt_episode *episode = play_small("", right_order, 3);
    assert_consensus(episode, genome);
    assert_measures(episode, 1, 1);
    expect_text(episode, BIOOPT_FORMAT_TEXT, "ACGTTGCATC\nACGTT  read 2\n  GTTGC  read 0\n");
    expect_text(episode, BIOOPT_FORMAT_JSON, "\"dm\": true");
    bioopt_episode_destroy(episode);

    episode = play_small("", (int32_t[]){0, 1, 2}, 3);
    assert_consensus(episode, "GTTGCATCACGTT");
    assert_measures(episode, 0, 0);
    bioopt_episode_destroy(episode);

    episode = play_small("", NULL, 0);
    assert_consensus(episode, "");
    bioopt_episode_destroy(episode);
}

static void figure_3_holds(void **state)
{
    (void)state;
    static const struct {
        int32_t order[10];
        double pm;
        double overlap;
        int32_t succeeds;
    } cases[] = {
        {{8, 7, 5, 6, 2, 9, 4, 0, 1, 3}, 40.34, 30, 1},
        {{0, 4, 9, 2, 5, 7, 6, 8, 3, 1}, 43.02, 5, 0},
    };
    bioopt_env *env = paper_env("50_10_8", "");
    int32_t reference[10];
    assert_ok(bioopt_assembly_reference(env, NULL, reference, NULL));
    assert_memory_equal(reference, cases[0].order, sizeof reference);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        double pm = 0;
        double pm_norm = 0;
        bioopt_episode *episode = play_order(env, cases[i].order, 10);
        assert_ok(bioopt_assembly_pm(episode, &pm, &pm_norm));
        assert_near(pm, cases[i].pm, 1e-12);
        assert_near(pm_norm, cases[i].overlap / 80, 1e-12);
        assert_measures(episode, cases[i].succeeds, cases[i].succeeds);
        bioopt_episode_destroy(episode);
    }
    bioopt_env_destroy(env);
}

/* The authors' v1 is the seminal reward. Their v2 is 1.2 plus 0.1 a step, and a final bonus. */
static void the_authors_environments_agree(void **state)
{
    (void)state;
    const int32_t order[] = {9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
    double v2[] = {0.1, 0.1875, 0.275, 0.35, 0.4125, 0.5, 0.575, 0.6375, 0.725, 1.7875};
    const double v1[] = {0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 55};
    for (size_t i = 0; i < 10; i++) {
        v2[i] -= i < 9 ? 0.1 : 1.1;
    }
    bioopt_env *seminal = paper_env("25_10_8", "reward=seminal");
    bioopt_env *running = paper_env("25_10_8", "reward=1.2");
    expect_rewards(play_order(seminal, order, 10), v1, 10, 55);
    expect_rewards(play_order(running, order, 10), v2, 10, 55);
    bioopt_env_destroy(seminal);
    bioopt_env_destroy(running);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_reward_system_pays_by_its_equation),
        cmocka_unit_test(a_repeat_is_masked_or_leaves_the_episode_incomplete),
        cmocka_unit_test(observations_show_the_order),
        cmocka_unit_test(only_the_right_order_spells_the_genome),
        cmocka_unit_test(figure_3_holds),
        cmocka_unit_test(the_authors_environments_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
