/* R's values as C's, and C's as R's. Text is UTF-8, and paths are in the system's encoding. */
#include "glue.h"

#include <math.h>
#include <string.h>

static SEXP one_string(SEXP value, const char *name)
{
    if (!Rf_isString(value) || COUNT(value) != 1 || STRING_ELT(value, 0) == NA_STRING) {
        fail(BIOOPT_ERROR_ARGUMENT, "`%s` must be one string", name);
    }
    return STRING_ELT(value, 0);
}

const char *as_text(SEXP value, const char *name)
{
    return Rf_isNull(value) ? NULL : Rf_translateCharUTF8(one_string(value, name));
}

const char **as_texts(SEXP value, const char *name)
{
    if (Rf_isNull(value)) {
        return NULL;
    }
    if (!Rf_isString(value)) {
        fail(BIOOPT_ERROR_ARGUMENT, "`%s` must be a character vector", name);
    }
    const char **texts = SCRATCH(const char *, COUNT(value));
    for (size_t i = 0; i < COUNT(value); i++) {
        SEXP text = STRING_ELT(value, (R_xlen_t)i);
        if (text == NA_STRING) {
            fail(BIOOPT_ERROR_INPUT, "item %zu of `%s` is NA", i + 1, name);
        }
        texts[i] = Rf_translateCharUTF8(text);
    }
    return texts;
}

const char *as_path(SEXP value, const char *name)
{
    if (Rf_isNull(value)) {
        return NULL;
    }
    /* R reuses the memory of an expanded name. */
    const char *path = R_ExpandFileName(Rf_translateChar(one_string(value, name)));
    const size_t size = strlen(path) + 1;
    return memcpy(SCRATCH(char, size), path, size);
}

double as_number(SEXP value, const char *name)
{
    if (!Rf_isNumeric(value) || COUNT(value) != 1) {
        fail(BIOOPT_ERROR_ARGUMENT, "`%s` must be one number", name);
    }
    return Rf_asReal(value);
}

size_t as_whole(SEXP value, const char *name)
{
    const double number = as_number(value, name);
    if (!(number >= 0 && number <= 0x1p53 && number == floor(number))) {
        fail(BIOOPT_ERROR_ARGUMENT, "`%s` must be a whole number, and not negative", name);
    }
    return (size_t)number;
}

void set_text(SEXP texts, size_t index, const char *text)
{
    SET_STRING_ELT(texts, (R_xlen_t)index, text ? Rf_mkCharCE(text, CE_UTF8) : NA_STRING);
}

SEXP new_text(const char *text)
{
    SEXP texts = PROTECT(Rf_allocVector(STRSXP, 1));
    set_text(texts, 0, text);
    UNPROTECT(1);
    return texts;
}

/* Until its end, a record is a pairlist with an empty head. */
SEXP record_start(void)
{
    return PROTECT(Rf_cons(R_NilValue, R_NilValue));
}

SEXP record_end(SEXP record)
{
    SEXP list = Rf_PairToVectorList(CDR(record));
    UNPROTECT(1);
    return list;
}

SEXP put(SEXP record, const char *name, SEXP value)
{
    SEXP cell = Rf_cons(value, R_NilValue);
    Rf_listAppend(record, cell);
    SET_TAG(cell, Rf_install(name));
    return value;
}

SEXP put_vector(SEXP record, const char *name, SEXPTYPE type, size_t count)
{
    return put(record, name, Rf_allocVector(type, (R_xlen_t)count));
}

void put_number(SEXP record, const char *name, double value)
{
    put(record, name, Rf_ScalarReal(isnan(value) ? NA_REAL : value));
}

void put_flag(SEXP record, const char *name, bool value)
{
    put(record, name, Rf_ScalarLogical(value));
}

void put_text(SEXP record, const char *name, const char *text)
{
    put(record, name, new_text(text));
}

void put_indices(SEXP record, const char *name, const int32_t *indices, size_t count)
{
    int *values = INTEGER(put_vector(record, name, INTSXP, count));
    for (size_t i = 0; i < count; i++) {
        values[i] = indices[i] < 0 ? NA_INTEGER : indices[i] + 1;
    }
}

void put_counts(SEXP record, const char *name, const uint64_t *counts, size_t count)
{
    double *values = REAL(put_vector(record, name, REALSXP, count));
    for (size_t i = 0; i < count; i++) {
        values[i] = (double)counts[i];
    }
}
