/* A result's JSON as nested lists, since base R reads no JSON. The library already needs
 * jansson, which the package calls from here alone. */
#include "glue.h"

#include <jansson.h>

// NOLINTBEGIN(misc-no-recursion): the library's documents are a few levels deep
static SEXP convert(json_t *node);

static SEXP convert_object(json_t *object)
{
    SEXP record = record_start();
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        put(record, json_object_iter_key(at), convert(json_object_iter_value(at)));
    }
    return record_end(record);
}

static bool holds_only(const json_t *array, json_type type, json_type other_type)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_type found = json_typeof(json_array_get(array, i));
        if (found != type && found != other_type) {
            return false;
        }
    }
    return json_array_size(array) > 0;
}

/* Only texts, or only numbers, make a vector, and anything else a list. */
static SEXP convert_array(const json_t *array)
{
    const SEXPTYPE type = holds_only(array, JSON_STRING, JSON_STRING)  ? STRSXP
                          : holds_only(array, JSON_INTEGER, JSON_REAL) ? REALSXP
                                                                       : VECSXP;
    SEXP items = PROTECT(Rf_allocVector(type, (R_xlen_t)json_array_size(array)));
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_t *item = json_array_get(array, i);
        if (type == STRSXP) {
            set_text(items, i, json_string_value(item));
        } else if (type == REALSXP) {
            REAL(items)[i] = json_number_value(item);
        } else {
            SET_VECTOR_ELT(items, (R_xlen_t)i, convert(item));
        }
    }
    UNPROTECT(1);
    return items;
}

static SEXP convert(json_t *node)
{
    switch (json_typeof(node)) {
    case JSON_OBJECT:
        return convert_object(node);
    case JSON_ARRAY:
        return convert_array(node);
    case JSON_STRING:
        return new_text(json_string_value(node));
    case JSON_TRUE:
    case JSON_FALSE:
        return Rf_ScalarLogical(json_is_true(node));
    default:
        return Rf_ScalarReal(json_is_number(node) ? json_number_value(node) : NA_REAL);
    }
}
// NOLINTEND(misc-no-recursion)

static SEXP convert_document(void *root)
{
    return convert(root);
}

static void free_document(void *root)
{
    json_decref(root);
}

/* The library wrote the bytes, so only memory can fail. */
static SEXP parse_json(SEXP bytes)
{
    json_t *root = json_loadb((const char *)BYTES(bytes), 0, NULL);
    if (!root) {
        fail(BIOOPT_ERROR_MEMORY, "out of memory");
    }
    return R_ExecWithCleanup(convert_document, root, free_document, root);
}

SEXP take_json(SEXP buffer)
{
    SEXP document = parse_json(PROTECT(take_bytes(buffer)));
    UNPROTECT(1);
    return document;
}

static SEXP selection_details(SEXP selection)
{
    RETURN_JSON(bioopt_selection_format(GET(selection, selection), BIOOPT_FORMAT_JSON, out));
}

const R_CallMethodDef detail_routines[] = {
    {ROUTINE(parse_json, 1)}, {ROUTINE(selection_details, 1)}, {0}};
