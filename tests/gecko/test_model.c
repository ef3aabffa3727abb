/* Models of tables: what they store, and what they refuse. */
#include "studies.h"

#include "core/buffer.h"

enum { FEATURES = 150, SAMPLES = 30 };

/* Estimated counts at uneven depth. Feature f1 is four times as abundant in class 1. */
static study_table fractional_counts(uint64_t seed)
{
    study_table table = table_of_noise(FEATURES, SAMPLES, 2, seed);
    table_plant(&table, 0, 1, log(4) / 0.2);
    for (size_t i = 0; i < SAMPLES; i++) {
        const double depth = exp(rng_normal(&table.random));
        for (size_t f = 0; f < FEATURES; f++) {
            table_row(&table, f)[i] =
                depth * (double)(200 + f) * exp(0.2 * table_row(&table, f)[i]);
        }
    }
    return table;
}

static bioopt_model *train_on(study_table *table, const char *settings)
{
    bioopt_selection *selection = select_in_table(table, settings);
    bioopt_model *model = model_of(selection);
    bioopt_selection_destroy(selection);
    return model;
}

static void assert_read_as(study_table *table, const char *words)
{
    bioopt_selection *selection = select_in_table(table, "size=1 generations=3");
    assert_true(report_says(selection, words));
    assert_true(signature_has(selection, "f1"));
    assert_between(held_out_accuracy(selection), 0.95, 1);
    bioopt_selection_destroy(selection);
}

static void the_kind_of_values_is_recognised(void **state)
{
    (void)state;
    study_table table = fractional_counts(1);
    assert_read_as(&table, "Values: counts");
    for (size_t i = 0; i < SAMPLES; i++) {
        double total = 0;
        for (size_t f = 0; f < FEATURES; f++) {
            total += table_row(&table, f)[i];
        }
        for (size_t f = 0; f < FEATURES; f++) {
            table_row(&table, f)[i] *= 1e6 / total;
        }
    }
    assert_read_as(&table, "Values: normalised");
    for (size_t cell = 0; cell < FEATURES * SAMPLES; cell++) {
        table.values[cell] = log2(table.values[cell]);
    }
    assert_read_as(&table, "Values: log");
    study_table_clear(&table);
}

static void a_few_measurements_are_not_taken_for_counts(void **state)
{
    (void)state;
    study_table table = table_of_noise(12, SAMPLES, 2, 1);
    table_plant(&table, 0, 1, 6);
    for (size_t cell = 0; cell < table.features * SAMPLES; cell++) {
        table.values[cell] =
            cell < SAMPLES ? 100 + table.values[cell] : 100 * exp(table.values[cell]);
    }
    assert_read_as(&table, "taken as measurements");
    study_table_clear(&table);
}

static void a_table_on_another_scale_is_refused_or_flagged(void **state)
{
    (void)state;
    study_table counts = fractional_counts(1);
    study_table logs = table_of_noise(FEATURES, SAMPLES, 2, 1);
    for (size_t cell = 0; cell < FEATURES * SAMPLES; cell++) {
        counts.values[cell] = round(counts.values[cell]);
        logs.values[cell] = 10 + 0.5 * logs.values[cell];
    }
    bioopt_model *model = train_on(&logs, "size=2 generations=1");
    bioopt_prediction *prediction = NULL;
    assert_fails(try_predict(model, NULL, table_matrix(&counts), "", &prediction),
                 BIOOPT_ERROR_INPUT, "look like values=counts");
    for (size_t cell = 0; cell < FEATURES * SAMPLES; cell += SAMPLES) {
        logs.values[cell] *= log(2);
    }
    assert_ok(try_predict(model, NULL, table_matrix(&logs), "", &prediction));
    for (size_t i = 0; i < SAMPLES; i++) {
        uint32_t unusual = 0;
        assert_ok(bioopt_prediction_sample(prediction, i, NULL, NULL, NULL, &unusual, NULL));
        assert_int_equal(unusual & BIOOPT_UNUSUAL_CONTENT, i == 0 ? BIOOPT_UNUSUAL_CONTENT : 0);
    }
    bioopt_prediction_destroy(prediction);
    bioopt_model_destroy(model);
    study_table_clear(&counts);
    study_table_clear(&logs);
}

static void samples_without_a_class_can_be_left_out(void **state)
{
    (void)state;
    study_table table = fractional_counts(1);
    for (size_t i = 0; i < 10; i++) {
        assert_ok(bioopt_sheet_set(table.labels, sample_name(i), "class", NULL));
        table_row(&table, 0)[i] = 0;
    }
    bioopt_selection *selection = select_in_table(&table, "size=1 generations=3 labelled_only=yes");
    assert_true(report_says(selection, "selected on 20 samples"));
    assert_near(held_out_accuracy(selection), 1, 0);
    bioopt_selection_destroy(selection);
    study_table_clear(&table);
}

static void a_saved_model_scores_a_lone_sample_as_in_a_cohort(void **state)
{
    (void)state;
    static const char *const methods[] = {
        "size=3 generations=5", "size=3 generations=5 preset=paper",
        "size=3 generations=1 population=4 final_splits=0 classifier=network"};
    study_table table = fractional_counts(1);
    study_table fresh = fractional_counts(2);
    for (size_t m = 0; m < LENGTH(methods); m++) {
        bioopt_model *model = train_on(&table, methods[m]);
        bioopt_model *loaded = NULL;
        bioopt_matrix *lone = NULL;
        bioopt_prediction *together = NULL;
        bioopt_prediction *alone = NULL;
        assert_ok(bioopt_model_save(model, scratch_path("model.json")));
        assert_ok(bioopt_model_read(scratch_path("model.json"), &loaded));
        assert_ok(
            bioopt_matrix_create(fresh.values + 7, FEATURES, 1, SAMPLES, 1, NULL, NULL, &lone));
        assert_ok(try_predict(model, fresh.labels, table_matrix(&fresh), "", &together));
        assert_ok(try_predict(loaded, NULL, lone, "", &alone));
        assert_same_sample(together, 7, alone, 0);
        assert_between(balanced_accuracy(together), 0.9, 1);
        bioopt_prediction_destroy(together);
        bioopt_prediction_destroy(alone);
        bioopt_matrix_destroy(lone);
        bioopt_model_destroy(loaded);
        bioopt_model_destroy(model);
    }
    study_table_clear(&table);
    study_table_clear(&fresh);
}

static void a_table_of_some_features_needs_library_sizes(void **state)
{
    (void)state;
    study_table table = fractional_counts(1);
    bioopt_model *model = train_on(&table, "size=1 generations=3");
    bioopt_prediction *whole = NULL;
    bioopt_prediction *part = NULL;
    bioopt_matrix *some = NULL;
    assert_ok(try_predict(model, table.labels, table.matrix, "", &whole));
    assert_ok(bioopt_matrix_create(table.values, 2, SAMPLES, SAMPLES, 1, NULL, NULL, &some));
    assert_fails(try_predict(model, table.labels, some, "", &part), BIOOPT_ERROR_INPUT,
                 "2 unnamed features");
    bioopt_matrix_destroy(some);
    assert_ok(bioopt_matrix_create(table.values, 2, SAMPLES, SAMPLES, 1,
                                   (const char *[]){"f1", "f2"}, NULL, &some));
    assert_fails(try_predict(model, table.labels, some, "", &part), BIOOPT_ERROR_INPUT,
                 "library sizes are needed");
    for (size_t i = 0; i < SAMPLES; i++) {
        double total = 0;
        char text[32];
        for (size_t f = 0; f < FEATURES; f++) {
            total += (float)table_row(&table, f)[i];
        }
        (void)snprintf(text, sizeof text, "%.17g", total);
        assert_ok(bioopt_sheet_set(table.labels, sample_name(i), "library_size", text));
        if (i == 0) {
            assert_fails(try_predict(model, table.labels, some, "", &part), BIOOPT_ERROR_INPUT,
                         "'s2' has no library_size");
        }
    }
    assert_ok(try_predict(model, table.labels, some, "", &part));
    assert_same_sample(whole, 3, part, 3);
    bioopt_prediction_destroy(whole);
    bioopt_prediction_destroy(part);
    bioopt_matrix_destroy(some);
    bioopt_model_destroy(model);
    study_table_clear(&table);
}

static void features_are_matched_by_name(void **state)
{
    (void)state;
    study_table table = table_of_noise(3, SAMPLES, 2, 1);
    table_plant(&table, 0, 1, 10);
    bioopt_model *model = train_on(&table, "size=1");
    static const char *const orders[][2] = {{"other", "f1"}, {"f1", "other"}, {"F1", "other"}};
    for (size_t i = 0; i < LENGTH(orders); i++) {
        bioopt_matrix *matrix = NULL;
        bioopt_prediction *prediction = NULL;
        int32_t called = 0;
        assert_ok(
            bioopt_matrix_create((const double[]){0, 10}, 2, 1, 1, 1, orders[i], NULL, &matrix));
        if (i < 2) {
            assert_ok(try_predict(model, NULL, matrix, "", &prediction));
            assert_ok(bioopt_prediction_sample(prediction, 0, NULL, &called, NULL, NULL, NULL));
            assert_int_equal(called, 1 - i);
        } else {
            assert_fails(try_predict(model, NULL, matrix, "", &prediction), BIOOPT_ERROR_INPUT,
                         "f1");
        }
        bioopt_prediction_destroy(prediction);
        bioopt_matrix_destroy(matrix);
    }
    bioopt_model_destroy(model);
    study_table_clear(&table);
}

static void only_an_odd_sample_is_flagged(void **state)
{
    (void)state;
    study_table table = fractional_counts(1);
    study_table fresh = fractional_counts(2);
    table_row(&fresh, 0)[0] *= 100;
    for (size_t f = 0; f < FEATURES; f++) {
        table_row(&fresh, f)[1] *= 1e-3;
    }
    bioopt_model *model = train_on(&table, "size=1 generations=3");
    bioopt_prediction *prediction = NULL;
    assert_ok(try_predict(model, NULL, table_matrix(&fresh), "", &prediction));
    const uint32_t expected[SAMPLES] = {BIOOPT_UNUSUAL_VALUES, BIOOPT_UNUSUAL_DEPTH};
    for (size_t i = 0; i < SAMPLES; i++) {
        uint32_t unusual = 0;
        assert_ok(bioopt_prediction_sample(prediction, i, NULL, NULL, NULL, &unusual, NULL));
        assert_int_equal(unusual, expected[i]);
    }
    bioopt_prediction_destroy(prediction);
    assert_ok(bioopt_sheet_set(fresh.labels, "s1", "class", "c7"));
    assert_fails(try_predict(model, fresh.labels, fresh.matrix, "", &prediction),
                 BIOOPT_ERROR_INPUT, "no class 'c7'");
    bioopt_model_destroy(model);
    study_table_clear(&table);
    study_table_clear(&fresh);
}

static void the_largest_values_get_finite_scores(void **state)
{
    (void)state;
    static const char *const methods[] = {
        "size=3 generations=1 values=log",
        "size=3 generations=1 values=log population=4 final_splits=0 classifier=network"};
    study_table table = table_of_noise(6, SAMPLES, 2, 1);
    study_table fresh = table_of_noise(6, SAMPLES, 2, 2);
    for (size_t f = 0; f < 6; f++) {
        for (size_t i = 0; i < SAMPLES; i++) {
            table_row(&table, f)[i] /= 10;
            table_row(&fresh, f)[i] /= 10;
        }
        table_row(&fresh, f)[0] = f % 2 ? 3e38 : -3e38;
    }
    const bioopt_matrix *samples = table_matrix(&fresh);
    for (size_t m = 0; m < LENGTH(methods); m++) {
        bioopt_model *model = train_on(&table, methods[m]);
        bioopt_prediction *prediction = NULL;
        double scores[2];
        uint32_t unusual = 0;
        assert_ok(try_predict(model, NULL, samples, "", &prediction));
        assert_ok(bioopt_prediction_sample(prediction, 0, NULL, NULL, NULL, &unusual, scores));
        assert_true(isfinite(scores[0]) && isfinite(scores[1]));
        assert_true(unusual & BIOOPT_UNUSUAL_VALUES);
        bioopt_prediction_destroy(prediction);
        bioopt_model_destroy(model);
    }
    study_table_clear(&table);
    study_table_clear(&fresh);
}

static void assert_edit_refused(const char *text, const char *from, const char *to,
                                const char *words)
{
    const char *at = strstr(text, from);
    assert_non_null(at);
    bioopt_buffer edited = {0};
    bioopt_model *model = NULL;
    buffer_printf(&edited, "%.*s%s%s", (int)(at - text), text, to, at + strlen(from));
    assert_fails(bioopt_model_parse(edited.bytes, edited.size, &model), BIOOPT_ERROR_INPUT, words);
    assert_null(model);
    buffer_clear(&edited);
}

static void a_damaged_model_is_refused(void **state)
{
    (void)state;
    study_table table = fractional_counts(1);
    bioopt_model *model = train_on(&table, "size=2 generations=1");
    bioopt_buffer *json = NULL;
    assert_ok(bioopt_model_encode(model, &json));
    bioopt_model_destroy(model);
    assert_edit_refused(json->bytes, "bioopt-model", "other", "not a model");
    assert_edit_refused(json->bytes, "\"format_version\": 1", "\"format_version\": 2",
                        "newer bioopt");
    assert_edit_refused(json->bytes, "\"deviation\": ", "\"deviation\": -",
                        "'deviation' must be above 0");
    assert_edit_refused(json->bytes, "\"weights\": [", "\"weights\": [1,", "'weights' must be");
    assert_edit_refused(json->bytes, "\"mean\"", "\"average\"", "'mean' must be a number");
    assert_edit_refused(json->bytes, "\"c1\"", "\"c0\"", "distinct names");
    assert_fails(bioopt_model_parse(json->bytes, json->size / 2, &model), BIOOPT_ERROR_INPUT,
                 "not valid JSON");
    bioopt_buffer_destroy(json);
    study_table_clear(&table);
}

static void only_a_whole_encoded_selection_is_saved(void **state)
{
    (void)state;
    study_table table = table_of_noise(6, 12, 2, 1);
    bioopt_selection *selection = select_in_table(&table, "size=2 generations=2 folds=2");
    bioopt_buffer *encoded = NULL;
    const char *bytes = NULL;
    size_t size = 0;
    assert_ok(bioopt_selection_encode(selection, &encoded));
    assert_ok(bioopt_buffer_view(encoded, &bytes, &size));
    const char *folder = scratch_path("encoded");
    for (size_t wrong = 0; wrong <= size + 1; wrong += wrong + 1 == size ? 2 : 1) {
        assert_fails(bioopt_selection_save_encoded(bytes, wrong, folder, 0), BIOOPT_ERROR_INPUT,
                     "not an encoded selection");
    }
    assert_ok(bioopt_selection_save_encoded(bytes, size, folder, 0));

    bioopt_model *model = NULL;
    const char *feature = NULL;
    assert_ok(bioopt_model_read(scratch_path("encoded/model.json"), &model));
    assert_ok(bioopt_model_feature(model, 1, &feature));
    assert_true(signature_has(selection, feature));
    bioopt_model_destroy(model);
    bioopt_buffer_destroy(encoded);
    bioopt_selection_destroy(selection);
    study_table_clear(&table);
}

typedef struct {
    study_table table;
    bioopt_options *options;
    const char *folder;
    const char *model_path;
} whole_job;

static bioopt_status select_save_and_predict(void *context)
{
    const whole_job *job = context;
    bioopt_run *run = NULL;
    bioopt_selection *selection = NULL;
    bioopt_model *model = NULL;
    bioopt_prediction *prediction = NULL;
    bioopt_status status =
        bioopt_gecko_start(job->table.labels, job->table.matrix, job->options, &run);
    status = status ? status : bioopt_run_finish(run);
    status = status ? status : bioopt_gecko_result(run, &selection);
    status = status ? status : bioopt_selection_save(selection, job->folder, 1);
    status = status ? status : bioopt_model_read(job->model_path, &model);
    status =
        status ? status : try_predict(model, job->table.labels, job->table.matrix, "", &prediction);
    bioopt_run_destroy(run);
    bioopt_selection_destroy(selection);
    bioopt_model_destroy(model);
    bioopt_prediction_destroy(prediction);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    whole_job job = {table_of_noise(6, 8, 2, 1), NULL, scratch_path("out"),
                     scratch_path("out/model.json")};
    for (size_t cell = 0; cell < 6 * 8; cell++) {
        job.table.values[cell] = round(50 * exp(job.table.values[cell]));
    }
    /* Overlapping k-mers, so that contigs are made too. */
    const char *const names[] = {"ACGGTCATTGCAAGC", "CGGTCATTGCAAGCT", "GGTCATTGCAAGCTT",
                                 "GTCATTGCAAGCTTA", "TCATTGCAAGCTTAG", "CATTGCAAGCTTAGG"};
    assert_ok(bioopt_matrix_create(job.table.values, 6, 8, 8, 1, names, NULL, &job.table.matrix));
    assert_ok(bioopt_gecko_options_create(&job.options));
    set_options(job.options, "size=2 generations=2 population=4 folds=2 values=counts "
                             "absorb_correlation=0");
    fail_each_allocation(select_save_and_predict, &job);
    set_options(job.options, "classifier=forest trees=1 model_trees=1 tree_depth=1 noise=1");
    fail_each_allocation(select_save_and_predict, &job);
    set_options(job.options,
                "classifier=network network_steps=1 model_steps=1 final_splits=1 inner_splits=1");
    fail_each_allocation(select_save_and_predict, &job);
    bioopt_options_destroy(job.options);
    study_table_clear(&job.table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_kind_of_values_is_recognised),
        cmocka_unit_test(a_few_measurements_are_not_taken_for_counts),
        cmocka_unit_test(a_table_on_another_scale_is_refused_or_flagged),
        cmocka_unit_test(samples_without_a_class_can_be_left_out),
        cmocka_unit_test(a_saved_model_scores_a_lone_sample_as_in_a_cohort),
        cmocka_unit_test(a_table_of_some_features_needs_library_sizes),
        cmocka_unit_test(features_are_matched_by_name),
        cmocka_unit_test(only_an_odd_sample_is_flagged),
        cmocka_unit_test(the_largest_values_get_finite_scores),
        cmocka_unit_test(a_damaged_model_is_refused),
        cmocka_unit_test(only_a_whole_encoded_selection_is_saved),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
