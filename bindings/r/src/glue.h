/* What the routines share. Each routine converts its arguments, calls the library, and converts the
 * results; the R code does the rest.
 *
 * R may jump out of a routine at any allocation. Nothing leaks, because the library writes each new
 * object straight into a handle that R already owns, and all scratch memory is R's. */
#ifndef GLUE_H
#define GLUE_H

#define R_NO_REMAP
#define STRICT_R_HEADERS
#include <R.h>
#include <R_ext/Rdynload.h>
#include <Rinternals.h>
#include <bioopt/bioopt.h>
#include <stdbool.h>

/* Each file lists its routines in a table that ends with an empty row. */
#define ROUTINE(name, arguments) #name, (DL_FUNC)(void (*)(void))(name), arguments
extern const R_CallMethodDef align_routines[], assemble_routines[], clone_routines[],
    custom_routines[], detail_routines[], env_routines[], fold_routines[], gecko_routines[],
    handle_routines[], learn_routines[], matrix_routines[], order_routines[], play_routines[],
    problem_routines[], run_routines[];

/* Errors. These raise an R condition whose class tells the status. */
_Noreturn void fail(bioopt_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void check(bioopt_status status);

/* Runs R code for a callback. If R tries to jump out of it, this returns 1 instead, and the next
 * check() completes the jump: by then the library's frames are gone. */
int32_t guarded(SEXP (*body)(void *data), void *data);
void prepare_guard(void);

/* Handles. */
#define EACH_KIND(X)                                                                               \
    X(alignment)                                                                                   \
    X(batch)                                                                                       \
    X(buffer)                                                                                      \
    X(builder)                                                                                     \
    X(chains)                                                                                      \
    X(clone)                                                                                       \
    X(contigs)                                                                                     \
    X(env)                                                                                         \
    X(episode)                                                                                     \
    X(folding)                                                                                     \
    X(lesson)                                                                                      \
    X(matrix)                                                                                      \
    X(model)                                                                                       \
    X(options)                                                                                     \
    X(ordering)                                                                                    \
    X(output)                                                                                      \
    X(policy)                                                                                      \
    X(prediction)                                                                                  \
    X(puzzles)                                                                                     \
    X(run)                                                                                         \
    X(selection)                                                                                   \
    X(sheet)

#define KIND_CONSTANT(type) KIND_##type,
#define KIND_MEMBER(type) bioopt_##type *type##_object;
typedef enum { EACH_KIND(KIND_CONSTANT) } handle_kind;
typedef struct {
    handle_kind kind;
    union {
        EACH_KIND(KIND_MEMBER)
    };
} slot;

SEXP new_handle(handle_kind kind);
slot *slot_of(SEXP handle, handle_kind kind);

/* The object in a handle, and the same with NULL for R's NULL. */
#define GET(type, handle) (slot_of(handle, KIND_##type)->type##_object)
#define OPTIONAL(type, handle) (Rf_isNull(handle) ? NULL : GET(type, handle))

/* Makes a `call` that writes a new object to `out`, and returns what `convert` makes of the handle.
 */
#define RETURN_CONVERTED(type, convert, call)                                                      \
    do {                                                                                           \
        SEXP made = PROTECT(new_handle(KIND_##type));                                              \
        bioopt_##type **out = &GET(type, made);                                                    \
        check(call);                                                                               \
        made = *out ? convert(made) : R_NilValue;                                                  \
        UNPROTECT(1);                                                                              \
        return made;                                                                               \
    } while (0)
#define RETURN_NEW(type, call) RETURN_CONVERTED(type, (SEXP), call)
#define RETURN_TEXT(call) RETURN_CONVERTED(buffer, take_text, call)
#define RETURN_BYTES(call) RETURN_CONVERTED(buffer, take_bytes, call)
#define RETURN_JSON(call) RETURN_CONVERTED(buffer, take_json, call)

/* These empty the handle of a buffer. */
SEXP take_text(SEXP buffer);
SEXP take_bytes(SEXP buffer);
SEXP take_json(SEXP buffer);

/* Arguments. A message calls one by the name of its C parameter. R's NULL gives a NULL text. */
#define TEXT(value) as_text(value, #value)
#define TEXTS(value) as_texts(value, #value)
#define PATH(value) as_path(value, #value)
#define NUMBER(value) as_number(value, #value)
#define WHOLE(value) as_whole(value, #value)
#define COUNT(value) ((size_t)Rf_xlength(value))
#define BYTES(value) RAW(value), COUNT(value)
const char *as_text(SEXP value, const char *name);
const char **as_texts(SEXP value, const char *name);
const char *as_path(SEXP value, const char *name);
double as_number(SEXP value, const char *name);
size_t as_whole(SEXP value, const char *name);

#define SCRATCH(type, count) ((type *)R_alloc((count) + 1, sizeof(type)))

/* Results. A record is a named list. It is protected from its start to its end, and protects what
 * is put in it. A NULL text and a NaN become NA. */
SEXP record_start(void);
SEXP record_end(SEXP record);
SEXP put(SEXP record, const char *name, SEXP value);
SEXP put_vector(SEXP record, const char *name, SEXPTYPE type, size_t count);
void put_number(SEXP record, const char *name, double value);
void put_flag(SEXP record, const char *name, bool value);
void put_text(SEXP record, const char *name, const char *text);
void set_text(SEXP texts, size_t index, const char *text);
SEXP new_text(const char *text);

/* The library counts from 0, and R from 1. */
void put_indices(SEXP record, const char *name, const int32_t *indices, size_t count);
void put_counts(SEXP record, const char *name, const uint64_t *counts, size_t count);

/* The bytes of a matrix, which are made only if they are used. */
SEXP matrix_encoded(SEXP matrix);
void prepare_encoded(DllInfo *library);

/* How many actions an environment has. */
size_t action_count(const bioopt_env *env);

#endif
