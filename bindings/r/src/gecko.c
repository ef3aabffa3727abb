/* Selections, models and predictions. An array that has a row for each item comes out flat. */
#include "glue.h"

#include <string.h>

static SEXP matrix_sheet(SEXP matrix)
{
    RETURN_NEW(sheet, bioopt_matrix_sheet(GET(matrix, matrix), out));
}

static SEXP sheet_set(SEXP sheet, SEXP sample, SEXP column, SEXP value)
{
    check(bioopt_sheet_set(GET(sheet, sheet), TEXT(sample), TEXT(column), TEXT(value)));
    return R_NilValue;
}

static SEXP gecko_start(SEXP sheet, SEXP matrix, SEXP options)
{
    RETURN_NEW(run, bioopt_gecko_start(OPTIONAL(sheet, sheet), OPTIONAL(matrix, matrix),
                                       GET(options, options), out));
}

static SEXP gecko_result(SEXP run)
{
    RETURN_NEW(selection, bioopt_gecko_result(GET(run, run), out));
}

static SEXP selection_model(SEXP selection)
{
    RETURN_NEW(model, bioopt_selection_model(GET(selection, selection), out));
}

static SEXP selection_held_out(SEXP selection)
{
    RETURN_NEW(prediction, bioopt_selection_held_out(GET(selection, selection), out));
}

static SEXP selection_held_out_batches(SEXP selection)
{
    RETURN_NEW(prediction, bioopt_selection_held_out_batches(GET(selection, selection), out));
}

static SEXP selection_baseline(SEXP selection)
{
    RETURN_NEW(prediction, bioopt_selection_baseline(GET(selection, selection), NULL, out));
}

static SEXP selection_samples(SEXP selection)
{
    RETURN_NEW(sheet, bioopt_selection_samples(GET(selection, selection), out));
}

static SEXP selection_format(SEXP selection)
{
    RETURN_TEXT(bioopt_selection_format(GET(selection, selection), BIOOPT_FORMAT_TEXT, out));
}

static SEXP selection_encode(SEXP selection)
{
    RETURN_BYTES(bioopt_selection_encode(GET(selection, selection), out));
}

static SEXP selection_save(SEXP bytes, SEXP folder, SEXP replace)
{
    check(bioopt_selection_save_encoded(BYTES(bytes), PATH(folder), WHOLE(replace) != 0));
    return R_NilValue;
}

/* The winners of the generations, or else the good signatures. */
static SEXP signature_list(const bioopt_selection *selection, bool winners, size_t count,
                           size_t size)
{
    SEXP record = record_start();
    SEXP features = put_vector(record, "features", STRSXP, count * size);
    double *fitness = REAL(put_vector(record, "fitness", REALSXP, count));
    double *accuracy = REAL(put_vector(record, "inner_accuracy", REALSXP, count));
    double *mean = winners ? REAL(put_vector(record, "mean_fitness", REALSXP, count)) : NULL;
    const char **names = SCRATCH(const char *, size);
    for (size_t i = 0; i < count; i++) {
        check(winners ? bioopt_selection_generation(selection, i, names, &fitness[i], &accuracy[i],
                                                    &mean[i])
                      : bioopt_selection_signature(selection, i, names, &fitness[i], &accuracy[i]));
        for (size_t j = 0; j < size; j++) {
            set_text(features, i * size + j, names[j]);
        }
    }
    return record_end(record);
}

static SEXP selection_describe(SEXP handle, SEXP sheet)
{
    const bioopt_selection *selection = GET(selection, handle);
    size_t size = 0;
    size_t signatures = 0;
    size_t generations = 0;
    size_t samples = 0;
    uint64_t evaluations = 0;
    check(bioopt_selection_shape(selection, &size, &signatures, &generations, &evaluations));
    check(bioopt_sheet_count(GET(sheet, sheet), &samples));
    SEXP record = record_start();
    put_number(record, "evaluations", (double)evaluations);
    put(record, "alternatives", signature_list(selection, false, signatures, size));
    put(record, "history", signature_list(selection, true, generations, size));
    SEXP abundances = put_vector(record, "abundances", REALSXP, samples * size);
    check(bioopt_selection_abundances(selection, REAL(abundances)));
    return record_end(record);
}

static SEXP model_read(SEXP path)
{
    RETURN_NEW(model, bioopt_model_read(PATH(path), out));
}

static SEXP model_parse(SEXP bytes)
{
    RETURN_NEW(model, bioopt_model_parse(BYTES(bytes), out));
}

static SEXP model_encode(SEXP model)
{
    RETURN_BYTES(bioopt_model_encode(GET(model, model), out));
}

static SEXP model_save(SEXP model, SEXP path)
{
    check(bioopt_model_save(GET(model, model), PATH(path)));
    return R_NilValue;
}

static SEXP model_describe(SEXP handle)
{
    const bioopt_model *model = GET(model, handle);
    size_t features = 0;
    size_t classes = 0;
    const char *text = NULL;
    check(bioopt_model_shape(model, &features, &classes));
    check(bioopt_model_input(model, &text, NULL, NULL));
    SEXP record = record_start();
    put_text(record, "values", text);
    SEXP names = put_vector(record, "features", STRSXP, features);
    for (size_t i = 0; i < features; i++) {
        check(bioopt_model_feature(model, i, &text));
        set_text(names, i, text);
    }
    names = put_vector(record, "classes", STRSXP, classes);
    for (size_t i = 0; i < classes; i++) {
        check(bioopt_model_class(model, i, &text));
        set_text(names, i, text);
    }
    check(bioopt_model_classifier(model, &text));
    put_text(record, "classifier", text);
    if (strcmp(text, "svm") != 0) {
        SEXP importances = put_vector(record, "importances", REALSXP, features);
        check(bioopt_model_importances(model, REAL(importances)));
    } else {
        SEXP weights = put_vector(record, "weights", REALSXP, classes * (features + 1));
        check(bioopt_model_weights(model, REAL(weights)));
    }
    return record_end(record);
}

static SEXP predict_start(SEXP model, SEXP sheet, SEXP matrix, SEXP options)
{
    RETURN_NEW(run, bioopt_predict_start(GET(model, model), OPTIONAL(sheet, sheet),
                                         OPTIONAL(matrix, matrix), GET(options, options), out));
}

static SEXP predict_result(SEXP run)
{
    RETURN_NEW(prediction, bioopt_predict_result(GET(run, run), out));
}

static SEXP prediction_format(SEXP prediction)
{
    RETURN_TEXT(bioopt_prediction_format(GET(prediction, prediction), BIOOPT_FORMAT_TEXT, out));
}

static SEXP prediction_samples(SEXP handle)
{
    const bioopt_prediction *prediction = GET(prediction, handle);
    size_t samples = 0;
    size_t classes = 0;
    check(bioopt_prediction_shape(prediction, &samples, &classes, NULL));
    SEXP record = record_start();
    SEXP names = put_vector(record, "names", STRSXP, samples);
    double *scores = REAL(put_vector(record, "scores", REALSXP, samples * classes));
    int *unusual = INTEGER(put_vector(record, "unusual", INTSXP, samples));
    int32_t *called = SCRATCH(int32_t, samples);
    int32_t *truth = SCRATCH(int32_t, samples);
    for (size_t i = 0; i < samples; i++) {
        const char *name = NULL;
        check(bioopt_prediction_sample(prediction, i, &name, &called[i], &truth[i],
                                       (uint32_t *)&unusual[i], &scores[i * classes]));
        set_text(names, i, name);
    }
    put_indices(record, "called", called, samples);
    put_indices(record, "truth", truth, samples);
    return record_end(record);
}

static SEXP prediction_accuracy(SEXP prediction)
{
    SEXP record = record_start();
    double *accuracy = REAL(put_vector(record, "accuracy", REALSXP, 1));
    double *balanced = REAL(put_vector(record, "balanced_accuracy", REALSXP, 1));
    double *interval = REAL(put_vector(record, "interval", REALSXP, 2));
    double *auc = REAL(put_vector(record, "auc", REALSXP, 1));
    check(bioopt_prediction_accuracy(GET(prediction, prediction), accuracy, balanced, &interval[0],
                                     &interval[1], auc));
    return record_end(record);
}

static SEXP unusual_name(SEXP bit)
{
    return new_text(bioopt_unusual_name((uint32_t)WHOLE(bit)));
}

const R_CallMethodDef gecko_routines[] = {
    {ROUTINE(gecko_start, 3)},
    {ROUTINE(gecko_result, 1)},
    {ROUTINE(selection_model, 1)},
    {ROUTINE(selection_held_out, 1)},
    {ROUTINE(selection_samples, 1)},
    {ROUTINE(selection_format, 1)},
    {ROUTINE(selection_encode, 1)},
    {ROUTINE(selection_save, 3)},
    {ROUTINE(selection_describe, 2)},
    {ROUTINE(selection_held_out_batches, 1)},
    {ROUTINE(selection_baseline, 1)},
    {ROUTINE(sheet_set, 4)},
    {ROUTINE(matrix_sheet, 1)},
    {ROUTINE(model_read, 1)},
    {ROUTINE(model_parse, 1)},
    {ROUTINE(model_encode, 1)},
    {ROUTINE(model_save, 2)},
    {ROUTINE(model_describe, 1)},
    {ROUTINE(predict_start, 4)},
    {ROUTINE(predict_result, 1)},
    {ROUTINE(prediction_format, 1)},
    {ROUTINE(prediction_samples, 1)},
    {ROUTINE(prediction_accuracy, 1)},
    {ROUTINE(unusual_name, 1)},
    {0},
};
