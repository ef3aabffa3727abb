/* The checks beside an estimate: the baseline, stability, batches, confounders and permutations. */
#include "trainings.h"

#include "gecko/study/holdouts.h"
#include "gecko/study/shuffle.h"

static void set_column(study_table *table, size_t sample, const char *column, size_t number)
{
    char text[32];
    (void)snprintf(text, sizeof text, "%s%zu", column, number);
    assert_ok(bioopt_sheet_set(table->labels, sample_name(sample), column, text));
}

static void end_study(study_table *table, bioopt_selection *selection)
{
    bioopt_selection_destroy(selection);
    study_table_clear(table);
}

/* Destroys the prediction. */
static double take_accuracy(bioopt_prediction *prediction)
{
    const double accuracy = balanced_accuracy(prediction);
    bioopt_prediction_destroy(prediction);
    return accuracy;
}

static void the_baseline_takes_the_best_ranked_features(void **state)
{
    (void)state;
    study_table table = table_of_noise(200, 80, 2, 1);
    table_plant(&table, 40, 1, 5);
    table_plant(&table, 90, 0, 3);
    bioopt_selection *selection = select_in_table(&table, "size=2 generations=10");
    const char *features[2] = {0};
    bioopt_prediction *calls = NULL;
    assert_ok(bioopt_selection_baseline(selection, features, &calls));
    assert_string_equal(features[0], "f41");
    assert_string_equal(features[1], "f91");
    assert_near(take_accuracy(calls), 1, 0);
    assert_true(report_says(selection, "The search adds nothing"));
    end_study(&table, selection);
}

static void a_pair_that_matters_only_jointly_beats_the_baseline(void **state)
{
    (void)state;
    study_table table = table_of_noise(100, 200, 2, 1);
    for (size_t i = 0; i < table.samples; i++) {
        table_row(&table, 1)[i] = table_row(&table, 0)[i] + 0.1 * table_row(&table, 1)[i];
    }
    table_plant(&table, 1, 1, 0.6);
    bioopt_selection *selection = select_in_table(&table, "size=2 generations=30 cost=1");
    bioopt_prediction *calls = NULL;
    assert_ok(bioopt_selection_baseline(selection, NULL, &calls));
    assert_between(take_accuracy(calls), 0.4, 0.75);
    assert_between(held_out_accuracy(selection), 0.9, 1);
    assert_false(report_says(selection, "The search adds nothing"));
    end_study(&table, selection);
}

static void stability_counts_every_choice_of_every_fold(void **state)
{
    (void)state;
    study_table table = table_of_noise(2000, 60, 2, 1);
    table_plant(&table, 7, 1, 3);
    bioopt_selection *selection = select_in_table(&table, "size=4 generations=10 folds=6");
    const char *feature = NULL;
    size_t total = 0;
    for (size_t i = 0, folds = 0, before = SIZE_MAX;; i++, total += folds) {
        assert_ok(bioopt_selection_stability(selection, i, &feature, &folds, NULL));
        if (!feature) {
            break;
        }
        assert_int_equal(signature_has(selection, feature), i < 4);
        assert_int_equal(folds == 6, strcmp(feature, "f8") == 0);
        assert_true(i <= 4 || folds <= before);
        before = folds;
    }
    assert_int_equal(total, 4 * 6);
    end_study(&table, selection);
}

static void folds_agree_on_a_contig_more_than_on_a_kmer(void **state)
{
    (void)state;
    const sequencing plan = {.samples = 20, .reads = 400, .genome = 1500, .copies = 1};
    bioopt_matrix *matrix = count_simulated(plan, "k=21");
    bioopt_selection *selection = finish_gecko(start_gecko(NULL, matrix, "size=1 generations=5"));
    const char *feature = NULL;
    size_t exactly = 0;
    size_t in_contig = 0;
    assert_ok(bioopt_selection_stability(selection, 0, &feature, NULL, &in_contig));
    for (size_t i = 0, folds = 0; feature; i++) {
        assert_ok(bioopt_selection_stability(selection, i, &feature, &folds, NULL));
        exactly += feature && lies_in(feature, contig_at(selection, 0)) ? folds : 0;
    }
    assert_int_equal(in_contig, exactly);
    assert_in_range(in_contig, 3, 5);
    bioopt_selection_destroy(selection);
    bioopt_matrix_destroy(matrix);
}

static double confounder_accuracy(const bioopt_selection *selection, const char *wanted,
                                  bool expected_to_predict)
{
    const char *name = "";
    double accuracy = NAN;
    int32_t predicts = 0;
    for (size_t i = 0; strcmp(name, wanted) != 0; i++) {
        assert_ok(bioopt_selection_confounder(selection, i, &name, &accuracy, &predicts));
        assert_non_null(name);
    }
    assert_int_equal(predicts, expected_to_predict);
    return accuracy;
}

/* Noise in batches, each of which raises features of its own. A batch has only one class, or both.
 */
static study_table batched_noise(size_t batches, bool confounded, uint64_t seed)
{
    study_table table = table_of_noise(300, 120, 2, seed);
    for (size_t i = 0; i < table.samples; i++) {
        const size_t batch = (confounded ? i : i / 2) % batches;
        set_column(&table, i, "batch", batch);
        table_row(&table, batch)[i] += 8;
    }
    return table;
}

static void held_out_batches_expose_a_signature_of_batches(void **state)
{
    (void)state;
    enum { STUDIES = 5 };
    double on_new_batches = 0;
    for (uint64_t seed = 0; seed < STUDIES; seed++) {
        study_table table = batched_noise(6, true, seed);
        bioopt_selection *selection = select_in_table(&table, "size=5 generations=15");
        bioopt_prediction *calls = NULL;
        assert_ok(bioopt_selection_held_out_batches(selection, &calls));
        on_new_batches += take_accuracy(calls) / STUDIES;
        assert_between(held_out_accuracy(selection), 0.9, 1);
        assert_near(confounder_accuracy(selection, "batch", true), 1, 0);
        assert_true(report_says(selection, "The batch alone predicts"));
        assert_true(report_says(selection, "Accuracy falls"));
        end_study(&table, selection);
    }
    assert_between(on_new_batches, 0, 0.6);
}

static void a_true_marker_holds_on_new_batches_and_they_change_no_model(void **state)
{
    (void)state;
    study_table table = batched_noise(12, false, 2);
    table_plant(&table, 100, 1, 4);
    bioopt_selection *selection = select_in_table(&table, "size=2 generations=10");
    bioopt_prediction *calls = NULL;
    size_t samples = 0;
    assert_ok(bioopt_selection_held_out_batches(selection, &calls));
    assert_ok(bioopt_prediction_shape(calls, &samples, NULL, NULL));
    assert_int_equal(samples, table.samples);
    assert_between(take_accuracy(calls), 0.9, 1);
    assert_near(confounder_accuracy(selection, "batch", false), 0.5, 0);
    assert_false(report_says(selection, "Warning"));
    for (size_t i = 0; i < table.samples; i++) {
        set_column(&table, i, "batch", 0);
    }
    bioopt_selection *unbatched = select_in_table(&table, "size=2 generations=10");
    assert_true(same_model(selection, unbatched));
    assert_true(isnan(confounder_accuracy(unbatched, "batch", false)));
    bioopt_selection_destroy(unbatched);
    end_study(&table, selection);
}

static void batches_that_are_the_classes_cannot_be_held_out(void **state)
{
    (void)state;
    study_table table = batched_noise(2, true, 1);
    bioopt_selection *selection = select_in_table(&table, "size=2 generations=3 permutations=9");
    bioopt_prediction *calls = NULL;
    assert_ok(bioopt_selection_held_out_batches(selection, &calls));
    assert_null(calls);
    assert_true(report_says(selection, "120 of the 120 samples could not be held out"));
    double p_value = 0;
    assert_ok(bioopt_selection_permutations(selection, NULL, &p_value, NULL));
    assert_true(isnan(p_value) && report_says(selection, "nothing to shuffle"));
    end_study(&table, selection);
}

static void depth_alone_is_reported_when_it_predicts(void **state)
{
    (void)state;
    for (size_t confounded = 0; confounded < 2; confounded++) {
        study_table table = table_of_noise(50, 40, 2, 1);
        for (size_t i = 0; i < table.samples; i++) {
            const size_t depth = 1000000 + 1000 * i + 200000 * ((confounded ? i : i / 2) % 2);
            char text[32];
            (void)snprintf(text, sizeof text, "%zu", depth);
            assert_ok(bioopt_sheet_set(table.labels, sample_name(i), "library_size", text));
        }
        bioopt_selection *selection = select_in_table(&table, "size=2 generations=2 values=log");
        assert_near(confounder_accuracy(selection, "depth", confounded), confounded ? 1 : 0.5, 0);
        assert_int_equal(report_says(selection, "depth alone predicts"), confounded);
        assert_true(isnan(confounder_accuracy(selection, "read_length", false)));
        end_study(&table, selection);
    }
}

static void p_values_are_uniform_on_noise_and_least_on_a_marker(void **state)
{
    (void)state;
    enum { STUDIES = 60, SHUFFLES = 9 };
    static const char settings[] =
        "size=2 generations=2 population=16 final_splits=0 folds=3 permutations=9";
    double mean = 0;
    double lowest = 0;
    for (uint64_t seed = 0; seed <= STUDIES; seed++) {
        study_table table = table_of_noise(30, 50, 2, seed);
        table_plant(&table, 3, 1, seed == STUDIES ? 4 : 0);
        bioopt_selection *selection = select_in_table(&table, settings);
        double accuracies[SHUFFLES];
        double p_value = 0;
        size_t count = 0;
        assert_ok(bioopt_selection_permutations(selection, &count, &p_value, accuracies));
        assert_int_equal(count, SHUFFLES);
        double as_good = 1;
        for (size_t i = 0; i < SHUFFLES; i++) {
            as_good += accuracies[i] > held_out_accuracy(selection) - 1e-4;
        }
        assert_near(p_value, seed == STUDIES ? 0.1 : as_good / (SHUFFLES + 1), 1e-12);
        mean += seed < STUDIES ? p_value / STUDIES : 0;
        lowest += seed < STUDIES && p_value <= 0.1;
        end_study(&table, selection);
    }
    assert_between(mean, 0.45, 0.7);
    assert_between(lowest, 0, 12);
}

/* Samples 0 to 23 are pairs of both classes; the rest are threes of one class. */
static study_table mixed_design(void)
{
    study_table table = table_of_noise(10, 60, 2, 1);
    for (size_t i = 0; i < table.samples; i++) {
        set_column(&table, i, "group", i < 24 ? i / 2 : 100 + i / 6 * 2 + i % 2);
        set_column(&table, i, "batch", i < 24 ? i % 3 : i / 18);
    }
    return table;
}

static void check_shuffle(const roster *study, const roster *shuffled, size_t *moved)
{
    const labelling *before = &study->set;
    int change_in_batch[4] = {0};
    for (size_t i = 0; i < before->samples; i++) {
        change_in_batch[study->batches[i]] += (int)shuffled->set.labels[i] - (int)before->labels[i];
        *moved += shuffled->set.labels[i] != before->labels[i];
    }
    assert_memory_equal(change_in_batch, (int[4]){0}, sizeof change_in_batch);
    for (size_t group = 0; group < before->group_count; group++) {
        const uint32_t *was = before->group_sizes + 2 * group;
        const uint32_t *is = shuffled->set.group_sizes + 2 * group;
        assert_int_equal(is[0] * is[1], was[0] * was[1]);
    }
}

static void shuffles_respect_groups_and_batches(void **state)
{
    (void)state;
    study_table table = mixed_design();
    prepared_study setup = {0};
    prepare(&setup, table_matrix(&table), table.labels, "size=2");
    size_t moved = 0;
    for (size_t index = 0; index < 50; index++) {
        roster shuffled = {0};
        assert_ok(shuffle_roster(&setup.study, &setup.config, index, &shuffled));
        check_shuffle(&setup.study, &shuffled, &moved);
        roster_clear(&shuffled);
    }
    assert_between((double)moved / 50, 10, 30);
    prepared_clear(&setup);
    study_table_clear(&table);
}

/* Each patient has a sample in a common batch, and one in a batch that most of its class is in. */
static void patients_exchange_classes_only_if_their_batches_are_the_same(void **state)
{
    (void)state;
    study_table table = table_of_noise(10, 24, 2, 1);
    for (size_t i = 0; i < table.samples; i++) {
        set_column(&table, i, "group", i % 12);
        set_column(&table, i, "batch", i < 12 ? 2 : i == 12 ? 1 : i % 2);
    }
    prepared_study setup = {0};
    prepare(&setup, table_matrix(&table), table.labels, "size=2");
    double outcomes = 0;
    assert_ok(shuffle_count_outcomes(&setup.study, &outcomes));
    assert_near(outcomes, 7, 1e-9);
    prepared_clear(&setup);
    bioopt_selection *selection = select_in_table(&table, "size=2 generations=1 permutations=9");
    assert_true(report_says(selection, "in only 7 ways"));
    end_study(&table, selection);
}

static void no_selection_trains_on_a_group_that_it_tests(void **state)
{
    (void)state;
    study_table table = mixed_design();
    prepared_study setup = {0};
    prepare(&setup, table_matrix(&table), table.labels, "size=2");
    const roster *study = &setup.study;
    assert_int_equal(study->selections, 1 + 5 + 4);
    for (size_t selection = 1; selection < study->selections; selection++) {
        const holdout left_out = holdout_of_selection(study, selection);
        uint32_t members[60];
        labelling set = {0};
        assert_ok(holdout_training_set(study, left_out, members, &set));
        for (size_t i = 0; i < table.samples; i++) {
            for (size_t m = 0; holdout_tests(left_out, i) && m < set.samples; m++) {
                assert_int_not_equal(study->set.groups[members[m]], study->set.groups[i]);
                assert_true(selection <= 5 || study->batches[members[m]] != study->batches[i]);
            }
        }
        labelling_clear(&set);
    }
    prepared_clear(&setup);
    study_table_clear(&table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_baseline_takes_the_best_ranked_features),
        cmocka_unit_test(a_pair_that_matters_only_jointly_beats_the_baseline),
        cmocka_unit_test(stability_counts_every_choice_of_every_fold),
        cmocka_unit_test(folds_agree_on_a_contig_more_than_on_a_kmer),
        cmocka_unit_test(held_out_batches_expose_a_signature_of_batches),
        cmocka_unit_test(a_true_marker_holds_on_new_batches_and_they_change_no_model),
        cmocka_unit_test(batches_that_are_the_classes_cannot_be_held_out),
        cmocka_unit_test(depth_alone_is_reported_when_it_predicts),
        cmocka_unit_test(p_values_are_uniform_on_noise_and_least_on_a_marker),
        cmocka_unit_test(shuffles_respect_groups_and_batches),
        cmocka_unit_test(patients_exchange_classes_only_if_their_batches_are_the_same),
        cmocka_unit_test(no_selection_trains_on_a_group_that_it_tests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
