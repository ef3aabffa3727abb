/* A host whose own functions share their names with liblinear's and with our internal ones. None of
 * them may clash at link time or capture a call, so each ends the process. */
#include <bioopt/bioopt.h>

#include <stdio.h>
#include <stdlib.h>

#define HOST_FUNCTION(name)                                                                        \
    void name(void);                                                                               \
    void name(void)                                                                                \
    {                                                                                              \
        fputs("the host's " #name "() was called\n", stderr);                                      \
        exit(EXIT_FAILURE);                                                                        \
    }

HOST_FUNCTION(train)
HOST_FUNCTION(predict)
HOST_FUNCTION(parallel_for)
HOST_FUNCTION(error_set)

enum { FEATURES = 3, SAMPLES = 24 };

static void check(bioopt_status status)
{
    if (status != BIOOPT_OK) {
        fprintf(stderr, "%s\n", bioopt_last_error());
        exit(EXIT_FAILURE);
    }
}

/* Odd samples are of class "b", and only the feature "signal" shows it. */
static void make_cohort(bioopt_matrix **matrix, bioopt_sheet **sheet)
{
    const char *const features[FEATURES] = {"noise1", "signal", "noise2"};
    double values[SAMPLES][FEATURES];
    check(bioopt_sheet_create(sheet));
    for (int s = 0; s < SAMPLES; s++) {
        char name[16];
        snprintf(name, sizeof name, "s%d", s + 1);
        check(bioopt_sheet_add_sample(*sheet, name, s % 2 ? "b" : "a"));
        values[s][0] = s % 5 - 2.5;
        values[s][1] = (s % 2 ? 3 : -3) + 0.1 * (s % 3);
        values[s][2] = s % 7 - 3.5;
    }
    check(bioopt_matrix_create(&values[0][0], FEATURES, SAMPLES, 1, FEATURES, features, NULL,
                               matrix));
}

static bioopt_model *select_model(const bioopt_sheet *sheet, const bioopt_matrix *matrix)
{
    bioopt_options *options = NULL;
    bioopt_run *run = NULL;
    bioopt_selection *selection = NULL;
    bioopt_model *model = NULL;
    check(bioopt_gecko_options_create(&options));
    check(bioopt_options_set_int(options, "size", 1));
    check(bioopt_gecko_start(sheet, matrix, options, &run));
    check(bioopt_run_finish(run));
    check(bioopt_gecko_result(run, &selection));
    check(bioopt_selection_model(selection, &model));
    bioopt_options_destroy(options);
    bioopt_run_destroy(run);
    bioopt_selection_destroy(selection);
    return model;
}

static int count_right(const bioopt_model *model, const bioopt_matrix *matrix)
{
    bioopt_run *run = NULL;
    bioopt_prediction *prediction = NULL;
    check(bioopt_predict_start(model, NULL, matrix, NULL, &run));
    check(bioopt_run_finish(run));
    check(bioopt_predict_result(run, &prediction));
    int right = 0;
    for (size_t s = 0; s < SAMPLES; s++) {
        int32_t class_index = 0;
        check(bioopt_prediction_sample(prediction, s, NULL, &class_index, NULL, NULL, NULL));
        right += (size_t)class_index == s % 2;
    }
    bioopt_run_destroy(run);
    bioopt_prediction_destroy(prediction);
    return right;
}

int main(void)
{
    bioopt_matrix *matrix = NULL;
    bioopt_sheet *sheet = NULL;
    const char *feature = NULL;
    make_cohort(&matrix, &sheet);
    bioopt_model *model = select_model(sheet, matrix);
    check(bioopt_model_feature(model, 0, &feature));
    printf("%s: %d of %d right\n", feature, count_right(model, matrix), SAMPLES);
    bioopt_model_destroy(model);
    bioopt_sheet_destroy(sheet);
    bioopt_matrix_destroy(matrix);
    return 0;
}
