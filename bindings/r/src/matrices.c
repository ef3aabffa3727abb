/* Sheets, matrices and counting. */
#include "glue.h"

#include <string.h>

static SEXP sheet_create(void)
{
    RETURN_NEW(sheet, bioopt_sheet_create(out));
}

static SEXP sheet_read(SEXP path)
{
    RETURN_NEW(sheet, bioopt_sheet_read(PATH(path), out));
}

static SEXP sheet_parse(SEXP bytes)
{
    RETURN_NEW(sheet, bioopt_sheet_parse(BYTES(bytes), NULL, out));
}

static SEXP sheet_add_sample(SEXP sheet, SEXP sample, SEXP label)
{
    check(bioopt_sheet_add_sample(GET(sheet, sheet), TEXT(sample), TEXT(label)));
    return R_NilValue;
}

static SEXP sheet_add_file(SEXP sheet, SEXP sample, SEXP path)
{
    check(bioopt_sheet_add_file(GET(sheet, sheet), TEXT(sample), PATH(path), BIOOPT_MATE_AUTO));
    return R_NilValue;
}

/* Past the last if there is none. */
static SEXP sheet_find_column(SEXP headings, SEXP column)
{
    size_t index = 0;
    check(bioopt_sheet_find_column(TEXTS(headings), COUNT(headings), TEXT(column), &index));
    return Rf_ScalarReal((double)index + 1);
}

static SEXP sheet_describe(SEXP sheet)
{
    size_t count = 0;
    check(bioopt_sheet_count(GET(sheet, sheet), &count));
    SEXP record = record_start();
    SEXP samples = put_vector(record, "samples", STRSXP, count);
    SEXP classes = put_vector(record, "classes", STRSXP, count);
    for (size_t i = 0; i < count; i++) {
        const char *sample = NULL;
        const char *class_name = NULL;
        check(bioopt_sheet_sample(GET(sheet, sheet), i, &sample, &class_name));
        set_text(samples, i, sample);
        set_text(classes, i, class_name);
    }
    return record_end(record);
}

/* `values` is a matrix of doubles, and the names are from its dimnames. */
static SEXP matrix_create(SEXP values, SEXP samples_in_rows, SEXP feature_names, SEXP sample_names)
{
    const size_t rows = (size_t)Rf_nrows(values);
    const size_t columns = (size_t)Rf_ncols(values);
    const char **features = TEXTS(feature_names);
    const char **samples = TEXTS(sample_names);
    if (Rf_asLogical(samples_in_rows)) {
        RETURN_NEW(matrix, bioopt_matrix_create(REAL(values), columns, rows, rows, 1, features,
                                                samples, out));
    }
    RETURN_NEW(matrix,
               bioopt_matrix_create(REAL(values), rows, columns, 1, rows, features, samples, out));
}

static SEXP matrix_read(SEXP path)
{
    RETURN_NEW(matrix, bioopt_matrix_read(PATH(path), out));
}

static SEXP matrix_parse(SEXP bytes)
{
    RETURN_NEW(matrix, bioopt_matrix_parse(BYTES(bytes), out));
}

static SEXP matrix_save(SEXP matrix, SEXP path)
{
    check(bioopt_matrix_save(GET(matrix, matrix), PATH(path)));
    return R_NilValue;
}

static SEXP matrix_format(SEXP matrix)
{
    RETURN_TEXT(bioopt_matrix_format(GET(matrix, matrix), BIOOPT_FORMAT_TEXT, out));
}

static SEXP matrix_describe(SEXP matrix)
{
    size_t features = 0;
    size_t samples = 0;
    int32_t k = 0;
    int32_t stranded = 0;
    check(bioopt_matrix_shape(GET(matrix, matrix), &features, &samples));
    check(bioopt_matrix_kmers(GET(matrix, matrix), &k, &stranded));
    SEXP record = record_start();
    put_number(record, "k", k);
    put_flag(record, "stranded", stranded);
    put_number(record, "kmers", (double)features);
    SEXP names = put_vector(record, "samples", STRSXP, samples);
    uint64_t *sizes = SCRATCH(uint64_t, samples);
    for (size_t i = 0; i < samples; i++) {
        const char *name = NULL;
        check(bioopt_matrix_sample(GET(matrix, matrix), i, &name, NULL, NULL, &sizes[i]));
        set_text(names, i, name);
    }
    put_counts(record, "library_sizes", sizes, samples);
    return record_end(record);
}

static SEXP matrix_values(SEXP matrix)
{
    size_t features = 0;
    size_t samples = 0;
    check(bioopt_matrix_shape(GET(matrix, matrix), &features, &samples));
    SEXP buffer = PROTECT(new_handle(KIND_buffer));
    SEXP record = record_start();
    double *values =
        REAL(put(record, "values", Rf_allocMatrix(REALSXP, (int)samples, (int)features)));
    SEXP names = put_vector(record, "features", STRSXP, features);
    const char *name = NULL;
    check(bioopt_matrix_rows(GET(matrix, matrix), 0, features, values, &GET(buffer, buffer)));
    check(bioopt_buffer_view(GET(buffer, buffer), &name, NULL));
    for (size_t i = 0; i < features; i++, name += strlen(name) + 1) {
        set_text(names, i, name);
    }
    SEXP list = record_end(record);
    UNPROTECT(1);
    return list;
}

static SEXP matrix_lookup(SEXP matrix, SEXP feature)
{
    size_t samples = 0;
    check(bioopt_matrix_shape(GET(matrix, matrix), NULL, &samples));
    SEXP values = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)samples));
    check(bioopt_matrix_lookup(GET(matrix, matrix), TEXT(feature), REAL(values)));
    UNPROTECT(1);
    return values;
}

static SEXP matrix_join(SEXP parts, SEXP path)
{
    check(bioopt_matrix_join(TEXTS(parts), (size_t)Rf_xlength(parts), PATH(path)));
    return R_NilValue;
}

static SEXP count_start(SEXP sheet, SEXP options)
{
    RETURN_NEW(run, bioopt_count_start(GET(sheet, sheet), GET(options, options), out));
}

static SEXP count_result(SEXP run)
{
    RETURN_NEW(matrix, bioopt_count_result(GET(run, run), out));
}

const R_CallMethodDef matrix_routines[] = {
    {ROUTINE(sheet_create, 0)},      {ROUTINE(sheet_read, 1)},
    {ROUTINE(sheet_parse, 1)},       {ROUTINE(sheet_add_sample, 3)},
    {ROUTINE(sheet_add_file, 3)},    {ROUTINE(sheet_describe, 1)},
    {ROUTINE(matrix_create, 4)},     {ROUTINE(matrix_read, 1)},
    {ROUTINE(matrix_parse, 1)},      {ROUTINE(matrix_encoded, 1)},
    {ROUTINE(matrix_save, 2)},       {ROUTINE(matrix_format, 1)},
    {ROUTINE(matrix_describe, 1)},   {ROUTINE(matrix_values, 1)},
    {ROUTINE(matrix_lookup, 2)},     {ROUTINE(count_start, 2)},
    {ROUTINE(count_result, 1)},      {ROUTINE(matrix_join, 2)},
    {ROUTINE(sheet_find_column, 2)}, {0},
};
