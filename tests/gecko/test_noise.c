/* The estimated noise threshold, against its definition and against known errors. */
#include "trainings.h"

#include "gecko/model/model.h"

enum { SAMPLES = 12, HIGHEST = 110 };

static const sequencing usual = {SAMPLES, 200, 500, 0.005, 1};

static double floor_by_definition(const training *train)
{
    double frequencies[HIGHEST] = {0};
    for (size_t row = 0; row < train->data->rows; row++) {
        double counts[SAMPLES];
        assert_ok(bioopt_matrix_rows(train->data->matrix, row, 1, counts, NULL));
        for (size_t i = 0; i < train->set.samples; i++) {
            double others = 0;
            for (size_t j = 0; j < train->set.samples; j++) {
                others += j != i && train->set.labels[j] == train->set.labels[i]
                              ? counts[train->columns[j]]
                              : 0;
            }
            const size_t count = (size_t)counts[train->columns[i]];
            frequencies[count < HIGHEST ? count : 0] += count > 0 && others == 0;
        }
    }
    size_t peak = 1;
    for (size_t count = 1; count < HIGHEST; count++) {
        peak = frequencies[count] > frequencies[peak] ? count : peak;
    }
    size_t bend = 0;
    double sharpest = 0;
    for (size_t count = peak + 1; count + 1 < HIGHEST; count++) {
        const double change = (frequencies[count + 1] - frequencies[count]) -
                              (frequencies[count] - frequencies[count - 1]);
        bend = change > sharpest ? count : bend;
        sharpest = MAX(sharpest, change);
    }
    return (double)bend - 1;
}

/* Of the counts in the first sample, it removes most that are errors, and few others. */
static void assert_separates(sequencing plan, const bioopt_matrix *matrix, size_t rows,
                             double floor)
{
    double all[2] = {0};
    double removed[2] = {0};
    for (size_t row = 0; row < rows; row++) {
        double counts[SAMPLES];
        bioopt_buffer name = {0};
        assert_ok(bioopt_matrix_rows(matrix, row, 1, counts, NULL));
        assert_ok(matrix_feature_name(matrix, row, &name));
        if (counts[0] > 0) {
            const bool real = in_genome(plan, name.bytes);
            all[real]++;
            removed[real] += counts[0] <= floor;
        }
        buffer_clear(&name);
    }
    assert_between(removed[false] / all[false], 0.9, 1);
    assert_between(removed[true] / all[true], 0, 0.05);
}

static void the_threshold_follows_its_definition_and_removes_errors(void **state)
{
    (void)state;
    for (sequencing plan = usual; plan.copies <= 7; plan.copies += 3) {
        bioopt_matrix *matrix = count_simulated(plan, "");
        prepared_study study;
        prepare(&study, matrix, NULL, "noise_floor=auto");
        for (size_t t = 0; t < TRAININGS; t++) {
            assert_near(study.trainings[t].scale.noise_floor, (double)plan.copies, 0);
            assert_near(floor_by_definition(&study.trainings[t]), (double)plan.copies, 0);
        }
        assert_separates(plan, matrix, study.data.rows, study.trainings[0].scale.noise_floor);
        prepared_clear(&study);
        bioopt_matrix_destroy(matrix);
    }
}

static void only_training_samples_have_a_say(void **state)
{
    (void)state;
    study_table table = table_of_noise(300, SAMPLES, 2, 1);
    for (size_t f = 0; f < table.features; f++) {
        for (size_t i = 0; i < SAMPLES; i++) {
            table_row(&table, f)[i] = f < 20 ? 100 : 0;
        }
        /* s1 comes first in the roster, so only training 0 has it. */
        table_row(&table, f)[f < 100 ? 4 : 0] += f < 100 ? 2 : 9;
    }
    prepared_study study;
    prepare(&study, table_matrix(&table), table.labels, "noise_floor=auto values=counts");
    assert_near(study.trainings[0].scale.noise_floor, 9, 0);
    assert_near(study.trainings[1].scale.noise_floor, 2, 0);
    prepared_clear(&study);
    study_table_clear(&table);
}

static void the_model_keeps_its_threshold(void **state)
{
    (void)state;
    sequencing plan = usual;
    plan.copies = 3;
    bioopt_matrix *matrix = count_simulated(plan, "");
    bioopt_selection *selection =
        finish_gecko(start_gecko(NULL, matrix, "preset=paper size=2 generations=2 population=20"));
    bioopt_model *model = model_of(selection);
    assert_near(model->scale.noise_floor, 3, 0);
    bioopt_model_destroy(model);
    bioopt_selection_destroy(selection);
    bioopt_matrix_destroy(matrix);
}

static void a_filtered_matrix_is_refused(void **state)
{
    (void)state;
    bioopt_matrix *matrix = count_simulated(usual, "min_count=2");
    bioopt_options *options = gecko_options("noise_floor=auto");
    prepared_study study;
    assert_fails(prepare_trainings(&study, matrix, NULL, options), BIOOPT_ERROR_OPTION,
                 "lacks the rare k-mers");
    prepared_clear(&study);
    bioopt_options_destroy(options);
    bioopt_matrix_destroy(matrix);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_threshold_follows_its_definition_and_removes_errors),
        cmocka_unit_test(only_training_samples_have_a_say),
        cmocka_unit_test(the_model_keeps_its_threshold),
        cmocka_unit_test(a_filtered_matrix_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
