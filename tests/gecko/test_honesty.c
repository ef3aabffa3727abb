/* The estimate must not flatter: no test sample has a say, and depth is no signal. */
#include "studies.h"

static void pure_noise_gives_chance_accuracy(void **state)
{
    (void)state;
    enum { STUDIES = 8 };
    double held_out = 0;
    double inner = 0;
    size_t warned = 0;
    for (uint64_t seed = 0; seed < STUDIES; seed++) {
        study_table table = table_of_noise(4000, 40, 2, seed);
        bioopt_selection *selection = select_in_table(&table, "size=5 generations=30");
        double accuracy = 0;
        assert_ok(bioopt_selection_signature(selection, 0, NULL, NULL, &accuracy));
        inner += accuracy / STUDIES;
        held_out += held_out_accuracy(selection) / STUDIES;
        warned += report_says(selection, "reaches down to chance");
        bioopt_selection_destroy(selection);
        study_table_clear(&table);
    }
    assert_between(inner, 0.85, 1); /* what a leak would report */
    assert_between(held_out, 0.4, 0.6);
    assert_in_range(warned, STUDIES - 1, STUDIES);
}

/* Counts of features whose shares span four orders of magnitude. Class 1 is ten times as deep. */
static study_table counts_differing_in_depth(uint64_t seed)
{
    study_table table = table_of_noise(3000, 40, 2, seed);
    for (size_t i = 0; i < table.samples; i++) {
        const double depth = (i % 2 ? 1e6 : 1e5) * exp(0.2 * rng_normal(&table.random));
        for (size_t f = 0; f < table.features; f++) {
            const double share = 3e-3 * pow(1e-4, (double)f / (double)table.features);
            table_row(&table, f)[i] = (double)rng_binomial(&table.random, (uint64_t)depth, share);
        }
    }
    return table;
}

static double mean_accuracy_on_depth(const char *settings, size_t studies)
{
    double sum = 0;
    for (uint64_t seed = 0; seed < studies; seed++) {
        study_table table = counts_differing_in_depth(seed);
        bioopt_selection *selection = select_in_table(&table, settings);
        assert_true(report_says(selection, "times as deeply"));
        sum += held_out_accuracy(selection);
        bioopt_selection_destroy(selection);
        study_table_clear(&table);
    }
    print_message("%s: %.3f\n", settings, sum / (double)studies);
    return sum / (double)studies;
}

static void classes_that_differ_only_in_depth_give_chance_accuracy(void **state)
{
    (void)state;
    assert_between(mean_accuracy_on_depth("size=5 generations=30", 8), 0.4, 0.6);
    /* The trap is real: dividing by the library size alone falls into it. */
    assert_between(mean_accuracy_on_depth("size=5 generations=30 match_depth=no pseudo_count=1", 8),
                   0.65, 1);
}

static void labels_of_a_named_test_set_cannot_change_the_model(void **state)
{
    (void)state;
    study_table table = counts_differing_in_depth(1);
    table_plant(&table, 1500, 1, 400);
    for (size_t i = 0; i < 12; i++) {
        assert_ok(bioopt_sheet_set(table.labels, sample_name(i), "split", "test"));
    }
    bioopt_selection *honest = select_in_table(&table, "size=3 generations=20");
    for (size_t i = 0; i < 12; i++) {
        assert_ok(bioopt_sheet_set(table.labels, sample_name(i), "class", i % 2 ? "c0" : "c1"));
    }
    bioopt_selection *swapped = select_in_table(&table, "size=3 generations=20");
    for (size_t i = 0; i < 12; i++) {
        assert_ok(bioopt_sheet_set(table.labels, sample_name(i), "class", "c1"));
    }
    bioopt_selection *lopsided = select_in_table(&table, "size=3 generations=20");
    assert_true(same_model(honest, swapped));
    assert_true(same_model(honest, lopsided));
    assert_between(held_out_accuracy(honest), 0.9, 1);
    assert_near(held_out_accuracy(swapped), 1 - held_out_accuracy(honest), 1e-12);
    bioopt_selection_destroy(honest);
    bioopt_selection_destroy(swapped);
    bioopt_selection_destroy(lopsided);
    study_table_clear(&table);
}

static void the_estimate_matches_new_samples(void **state)
{
    (void)state;
    study_table table = table_of_noise(500, 150, 3, 1);
    study_table fresh = table_of_noise(500, 1500, 3, 2);
    for (size_t f = 0; f < 3; f++) {
        table_plant(&table, f, f, 1.5);
        table_plant(&fresh, f, f, 1.5);
    }
    bioopt_selection *selection = select_in_table(&table, "size=3 generations=20");
    bioopt_model *model = model_of(selection);
    bioopt_prediction *held_out = NULL;
    bioopt_prediction *truth = NULL;
    double low = 0;
    double high = 0;
    assert_ok(bioopt_selection_held_out(selection, &held_out));
    assert_ok(bioopt_prediction_accuracy(held_out, NULL, NULL, &low, &high, NULL));
    assert_ok(try_predict(model, fresh.labels, table_matrix(&fresh), "", &truth));
    assert_between(balanced_accuracy(truth), low, high);
    assert_between(high - low, 0.05, 0.2);
    bioopt_prediction_destroy(held_out);
    bioopt_prediction_destroy(truth);
    bioopt_model_destroy(model);
    bioopt_selection_destroy(selection);
    study_table_clear(&table);
    study_table_clear(&fresh);
}

/* The interval should miss chance in 5% of studies. */
static void the_interval_of_cross_validation_covers_chance(void **state)
{
    (void)state;
    enum { STUDIES = 300 };
    double missed = 0;
    for (uint64_t seed = 0; seed < STUDIES; seed++) {
        study_table table = table_of_noise(400, 40, 2, seed);
        for (size_t i = 13; seed % 2 && i < table.samples; i += 2) {
            assert_ok(bioopt_sheet_set(table.labels, sample_name(i), "class", "c0"));
        }
        bioopt_selection *selection =
            select_in_table(&table, "size=3 generations=8 final_splits=10");
        bioopt_prediction *held_out = NULL;
        double low = 0;
        double high = 0;
        assert_ok(bioopt_selection_held_out(selection, &held_out));
        assert_ok(bioopt_prediction_accuracy(held_out, NULL, NULL, &low, &high, NULL));
        missed += low > 0.5 || high < 0.5;
        bioopt_prediction_destroy(held_out);
        bioopt_selection_destroy(selection);
        study_table_clear(&table);
    }
    print_message("missed %.3f\n", missed / STUDIES);
    assert_between(missed / STUDIES, 0.01, 0.08);
}

static void depth_that_cannot_be_corrected_is_named(void **state)
{
    (void)state;
    study_table table = counts_differing_in_depth(1);
    for (size_t cell = 0; cell < table.features * table.samples; cell++) {
        table.values[cell] = log2(1 + table.values[cell] / (cell % 2 ? 1 : 0.1));
    }
    bioopt_selection *selection = select_in_table(&table, "generations=1");
    assert_true(report_says(selection, "far more zeros"));
    bioopt_selection_destroy(selection);
    study_table_clear(&table);
}

/* Twenty patients of pure noise, each measured three times. */
static study_table replicated_noise(uint64_t seed, bool grouped)
{
    study_table table = table_of_noise(500, 60, 2, seed);
    for (size_t i = 0; i < table.samples; i++) {
        const char patient[] = {(char)('a' + i % 20), '\0'};
        assert_ok(
            bioopt_sheet_set(table.labels, sample_name(i), "group", grouped ? patient : NULL));
        for (size_t f = 0; i >= 20 && f < table.features; f++) {
            table_row(&table, f)[i] = table_row(&table, f)[i % 20] + 0.1 * table_row(&table, f)[i];
        }
    }
    return table;
}

static double mean_accuracy_on_replicates(bool grouped, const char *settings)
{
    enum { STUDIES = 12 };
    double accuracy = 0;
    for (uint64_t seed = 0; seed < STUDIES; seed++) {
        study_table table = replicated_noise(seed, grouped);
        bioopt_selection *selection = select_in_table(&table, settings);
        assert_int_equal(report_says(selection, "Each of the 20 groups"), grouped);
        accuracy += held_out_accuracy(selection) / STUDIES;
        bioopt_selection_destroy(selection);
        study_table_clear(&table);
    }
    return accuracy;
}

static void groups_keep_replicates_from_flattering(void **state)
{
    (void)state;
    assert_between(mean_accuracy_on_replicates(false, "size=5 generations=5"), 0.9, 1);
    assert_between(mean_accuracy_on_replicates(true, "size=5 generations=5"), 0.38, 0.62);
    assert_between(mean_accuracy_on_replicates(true, "size=5 generations=5 test_fraction=0.4"),
                   0.35, 0.65);
}

static void groups_that_cannot_work_are_refused(void **state)
{
    (void)state;
    study_table table = replicated_noise(1, true);
    bioopt_run *run = NULL;
    assert_ok(bioopt_sheet_set(table.labels, "s1", "split", "test"));
    assert_fails(bioopt_gecko_start(table.labels, table_matrix(&table), NULL, &run),
                 BIOOPT_ERROR_INPUT, "'s1' and 's21' are of one group");
    assert_ok(bioopt_sheet_set(table.labels, "s1", "split", NULL));
    for (size_t i = 0; i < table.samples; i++) {
        assert_ok(bioopt_sheet_set(table.labels, sample_name(i), "group", i % 2 ? "sick" : "well"));
    }
    assert_fails(bioopt_gecko_start(table.labels, table.matrix, NULL, &run), BIOOPT_ERROR_INPUT,
                 "only one group");
    study_table_clear(&table);
}

static size_t held_out_count(size_t samples, const char *settings, const char *words)
{
    study_table table = table_of_noise(20, samples, 2, 1);
    bioopt_selection *selection = select_in_table(&table, settings);
    bioopt_prediction *held_out = NULL;
    size_t count = 0;
    assert_true(report_says(selection, words));
    assert_ok(bioopt_selection_held_out(selection, &held_out));
    if (held_out) {
        assert_ok(bioopt_prediction_shape(held_out, &count, NULL, NULL));
    }
    bioopt_prediction_destroy(held_out);
    bioopt_selection_destroy(selection);
    study_table_clear(&table);
    return count;
}

static void each_method_holds_out_what_it_says(void **state)
{
    (void)state;
    assert_int_equal(held_out_count(48, "size=2 generations=2", "5-fold"), 48);
    assert_int_equal(held_out_count(48, "size=2 generations=2 test_fraction=0.25", "on 36 samples"),
                     12);
    assert_int_equal(held_out_count(48, "size=2 generations=2 preset=paper", "on 40 samples"), 8);
    assert_int_equal(held_out_count(48, "size=2 generations=2 test_fraction=0", "not estimated"),
                     0);
}

static void too_few_samples_are_said_to_be_so(void **state)
{
    (void)state;
    assert_int_equal(held_out_count(4, "size=2 generations=2", "too few samples to estimate"), 0);
    assert_int_equal(held_out_count(6, "size=2 generations=2", "too few samples to tell"), 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pure_noise_gives_chance_accuracy),
        cmocka_unit_test(classes_that_differ_only_in_depth_give_chance_accuracy),
        cmocka_unit_test(labels_of_a_named_test_set_cannot_change_the_model),
        cmocka_unit_test(the_estimate_matches_new_samples),
        cmocka_unit_test(the_interval_of_cross_validation_covers_chance),
        cmocka_unit_test(depth_that_cannot_be_corrected_is_named),
        cmocka_unit_test(groups_keep_replicates_from_flattering),
        cmocka_unit_test(groups_that_cannot_work_are_refused),
        cmocka_unit_test(each_method_holds_out_what_it_says),
        cmocka_unit_test(too_few_samples_are_said_to_be_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
