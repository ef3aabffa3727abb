/* What comes before and after the main search: choosing a size, voting, and the stopping rule. */
#include "trainings.h"

#include "gecko/result/selection.h"

static size_t size_of(const bioopt_selection *selection)
{
    size_t size = 0;
    assert_ok(bioopt_selection_shape(selection, &size, NULL, NULL, NULL));
    return size;
}

/* Each class but the last has one marker, so that many features are needed, and no more. */
static study_table table_needing(size_t markers, uint64_t seed)
{
    study_table table = table_of_noise(200, 24 * (markers + 1), markers + 1, seed);
    for (size_t f = 0; f < markers; f++) {
        table_plant(&table, 10 * f, f, 8);
    }
    return table;
}

static void auto_finds_the_number_of_markers(void **state)
{
    (void)state;
    for (size_t markers = 1; markers <= 4; markers += 3) {
        study_table table = table_needing(markers, 1);
        bioopt_selection *selection =
            select_in_table(&table, "sizes=1,2,3,4,5,8 generations=8 final_splits=5");
        assert_int_equal(size_of(selection), markers);
        assert_between(held_out_accuracy(selection), 0.97, 1);
        size_t size = 0;
        double accuracy = 0;
        for (size_t i = 0; i < markers; i++) {
            assert_ok(bioopt_selection_size_curve(selection, i, &size, &accuracy, NULL, NULL));
            assert_int_equal(size, i + 1);
            assert_near(accuracy, (double)(size + 1) / (double)(markers + 1), 0.1);
        }
        assert_ok(bioopt_selection_size_curve(selection, 6, &size, NULL, NULL, NULL));
        assert_int_equal(size, 0);
        bioopt_selection_destroy(selection);
        study_table_clear(&table);
    }
}

/* The best point of the curve is what a careless estimate would report. */
static void choosing_a_size_does_not_flatter_the_estimate(void **state)
{
    (void)state;
    enum { STUDIES = 40 };
    double estimate = 0;
    double peak = 0;
    for (uint64_t seed = 0; seed < STUDIES; seed++) {
        study_table table = table_of_noise(100, 30, 2, seed);
        bioopt_selection *selection =
            select_in_table(&table, "sizes=1,2,3,5,8 generations=1 population=16 final_splits=0");
        double best = 0;
        for (size_t i = 0; i < selection->checks.sizes.count; i++) {
            best = fmax(best, selection->checks.size_curve[i].balanced_accuracy);
        }
        peak += best / STUDIES;
        estimate += held_out_accuracy(selection) / STUDIES;
        bioopt_selection_destroy(selection);
        study_table_clear(&table);
    }
    assert_between(peak, 0.55, 1);
    assert_between(estimate, 0.45, 0.54);
}

static void a_test_set_has_no_say_in_the_size_or_the_votes(void **state)
{
    (void)state;
    static const char settings[] = "sizes=1,2,4 votes=2 generations=4 population=24";
    study_table table = table_of_noise(300, 48, 2, 3);
    for (size_t i = 0; i < 12; i++) {
        assert_ok(bioopt_sheet_set(table.labels, sample_name(i), "split", "test"));
    }
    bioopt_selection *honest = select_in_table(&table, settings);
    for (size_t i = 0; i < 12; i++) {
        assert_ok(bioopt_sheet_set(table.labels, sample_name(i), "class", "c1"));
        table_row(&table, i)[i] = 50;
    }
    bioopt_selection *changed = select_in_table(&table, settings);
    assert_true(same_model(honest, changed));
    for (size_t i = 0; i < 3; i++) {
        assert_near(honest->checks.size_curve[i].balanced_accuracy,
                    changed->checks.size_curve[i].balanced_accuracy, 0);
    }
    bioopt_selection_destroy(honest);
    bioopt_selection_destroy(changed);
    study_table_clear(&table);
}

static void sizes_beyond_the_features_are_left_out(void **state)
{
    (void)state;
    study_table table = table_of_noise(6, 20, 2, 1);
    bioopt_selection *selection =
        select_in_table(&table, "size=auto generations=2 test_fraction=0");
    assert_int_equal(selection->checks.sizes.count, 5);
    bioopt_selection_destroy(selection);
    study_table_clear(&table);
}

static void voting_finds_the_markers_among_few_features(void **state)
{
    (void)state;
    study_table table = table_needing(3, 2);
    bioopt_selection *selection = select_in_table(&table, "size=3 votes=4 generations=10");
    for (size_t j = 0; j < 3; j++) {
        assert_true(signature_has(selection, (const char *[]){"f1", "f11", "f21"}[j]));
        assert_int_equal(selection->checks.votes[j], 4);
    }
    assert_in_range(selection->checks.elected, 3, table.features / 2);
    assert_int_equal(selection->evaluations, (4 + 1) * (1 + 5) * 10 * 96);
    assert_between(held_out_accuracy(selection), 0.97, 1);
    bioopt_selection_destroy(selection);
    study_table_clear(&table);
}

static void voting_on_noise_gives_chance_accuracy(void **state)
{
    (void)state;
    enum { STUDIES = 12 };
    double accuracy = 0;
    for (uint64_t seed = 0; seed < STUDIES; seed++) {
        study_table table = table_of_noise(1000, 40, 2, seed);
        bioopt_selection *selection =
            select_in_table(&table, "size=3 votes=3 generations=4 final_splits=5");
        accuracy += held_out_accuracy(selection) / STUDIES;
        bioopt_selection_destroy(selection);
        study_table_clear(&table);
    }
    assert_between(accuracy, 0.4, 0.6);
}

/* One individual holds 20 neighbouring features, and moves on by `step` in every bin. */
static size_t generations_to_settle(uint32_t step, size_t moving_bins)
{
    enum { SIZE = 20, BINS = 30 };
    uint32_t members[SIZE];
    const population herd = {.count = 1, .size = SIZE, .members = members};
    settling rule = {0};
    assert_ok(settling_init(&rule, SIZE + BINS * step));
    size_t generation = 0;
    for (; !rule.settled && generation < (size_t)BINS * SETTLING_BIN; generation++) {
        for (uint32_t j = 0; j < SIZE; j++) {
            members[j] = j + step * (uint32_t)MIN(generation / SETTLING_BIN, moving_bins);
        }
        assert_ok(settling_observe(&rule, &herd, generation + 1, 0.01));
    }
    settling_clear(&rule);
    return generation;
}

static void the_stopping_rule_waits_for_the_drift_to_end(void **state)
{
    (void)state;
    assert_int_equal(generations_to_settle(0, 0), 5000);
    assert_int_equal(generations_to_settle(1, 30), 15000);
    /* Heads move by 5% a bin until bin 12. With the oldest two of nine at 5% and 10%, the slope is
     * (3 * 0.05 + 4 * 0.10) / 60, the first below 0.01. That is in bin 19, counting from 0. */
    assert_int_equal(generations_to_settle(1, 12), 20 * 500);
}

static void a_search_that_settles_stops_early(void **state)
{
    (void)state;
    study_table table = table_of_noise(40, 16, 2, 1);
    table_plant(&table, 0, 1, 5);
    bioopt_selection *selection = select_in_table(
        &table, "size=2 population=8 generations=50000 stop_slope=0.01 test_fraction=0");
    assert_int_equal(selection->stop, BIOOPT_STOP_CONVERGED);
    assert_in_range(selection->history.count, 5000, 10000);
    assert_int_equal(selection->history.count % 500, 0);
    bioopt_selection_destroy(selection);
    study_table_clear(&table);
}

static void options_that_cannot_work_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"size=3 sizes=1,2", "only to size=auto"},
        {"sizes=3,2", "rising numbers"},
        {"sizes=1,x", "rising numbers"},
        {"sizes=1,1001", "rising numbers"},
        {"size=auto folds=2", "from 3 to 10"},
        {"votes=2 time_limit=1", "set option generations"},
        {"votes=2 only_vote=3", "at most option votes"},
        {"votes=2 only_vote=1", "needs option work_dir"},
        {"permutations=5 test_fraction=0", "needs an estimate"},
    };
    study_table table = table_of_noise(30, 6, 2, 1);
    bioopt_run *run = NULL;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        bioopt_options *options = gecko_options(cases[i][0]);
        assert_fails(bioopt_gecko_start(table.labels, table_matrix(&table), options, &run),
                     BIOOPT_ERROR_OPTION, cases[i][1]);
        bioopt_options_destroy(options);
    }
    bioopt_options *options = gecko_options("size=auto");
    assert_fails(bioopt_gecko_start(table.labels, table.matrix, options, &run), BIOOPT_ERROR_INPUT,
                 "too few samples to choose a size");
    bioopt_options_destroy(options);
    study_table_clear(&table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_finds_the_number_of_markers),
        cmocka_unit_test(choosing_a_size_does_not_flatter_the_estimate),
        cmocka_unit_test(a_test_set_has_no_say_in_the_size_or_the_votes),
        cmocka_unit_test(sizes_beyond_the_features_are_left_out),
        cmocka_unit_test(voting_finds_the_markers_among_few_features),
        cmocka_unit_test(voting_on_noise_gives_chance_accuracy),
        cmocka_unit_test(the_stopping_rule_waits_for_the_drift_to_end),
        cmocka_unit_test(a_search_that_settles_stops_early),
        cmocka_unit_test(options_that_cannot_work_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
