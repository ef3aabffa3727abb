/* Turns the rows of calls.inc into functions, and lists them. */
#include "api/trial.h"

#include "core/memory.h"

#include <math.h>

/* Handles, by the name of the row that gives them. ONLY takes no other kind, and OWN may change. */
#define ANY(name) shared_handle(t, #name, false)
#define ONLY(name) shared_handle(t, #name, true)
#define OWN(name) own_handle(t, #name)
#define OPTIONS(component, settings) own_options(t, #component "_options_create", settings)
#define MAYBE(argument) optional(t, argument)

/* Results. OUT is needed, and ASK may be declined. */
#define NEW(type) handle_result(t, #type)
#define OUT plain_result(t, RESULT_BYTES, REFUSED)
#define ASK plain_result(t, RESULT_BYTES, ACCEPTED)
#define OUT_TEXT plain_result(t, RESULT_TEXTS, REFUSED)
#define ASK_TEXT plain_result(t, RESULT_TEXTS, ACCEPTED)
#define ASK_ADDRESS plain_result(t, RESULT_ADDRESS, ACCEPTED)

/* Any TEXT might do, but a KEY, such as a path or a name to look up, must be known. */
#define TEXT(text) text_argument(t, text, EITHER)
#define KEY(text) text_argument(t, text, REFUSED)
#define DESTINATION path_to_write(t)
#define BYTES(name) NEEDED(input_named(name)->bytes), COUNT(input_named(name)->size)

#define ARRAY(type, ...) ((const type[]){__VA_ARGS__})
#define LIST(...)                                                                                  \
    list_argument(t, ARRAY(void *const, __VA_ARGS__), LENGTH(ARRAY(void *const, __VA_ARGS__)))
#define OR(good, other, expected) (offer(t, expected, #other, #good) ? (other) : (good))
#define NEEDED(pointer) OR(pointer, NULL, REFUSED)
#define VALUES(type, first, ...)                                                                   \
    NEEDED(ARRAY(type, first, OR((type)first, NAN, REFUSED), __VA_ARGS__))
#define ENUM(value) OR(OR(value, -1, REFUSED), 99, REFUSED)

/* A COUNT is that of an array. A CURSOR may be past the end. */
#define COUNT(count) size_argument(t, count, REFUSED, true)
#define SIZE(size) size_argument(t, size, REFUSED, false)
#define INDEX OR(SIZE(0), 10000, REFUSED)
#define CURSOR(index) size_argument(t, index, EITHER, false)
#define POSITIVE(value) real_argument(t, value, REFUSED)
#define REAL(value) real_argument(t, value, EITHER)

#define FORM(name) (1u << BIOOPT_FORMAT_##name)
#define FORMAT(allowed) format_argument(t, allowed)
#define REPORT (FORM(TEXT) | FORM(JSON))
#define TABLES (FORM(TSV) | FORM(COORDINATES) | FORM(PDB))

static int32_t reset_walk(void *state, uint64_t seed, void *user)
{
    (void)user;
    *(int32_t *)state = (int32_t)(seed % 2);
    return 0;
}

static int32_t step_walk(void *state, int32_t action, double *reward, int32_t *done, void *user)
{
    (void)user;
    *reward = 0.5 * action;
    *done = ++*(int32_t *)state == 4;
    return 0;
}

static int32_t observe_walk(const void *state, float *observation, void *user)
{
    (void)user;
    *observation = (float)*(const int32_t *)state;
    return 0;
}

#define CALL(function, ...) CASE(function, function, __VA_ARGS__)
#define CASE(name, function, ...)                                                                  \
    static bioopt_status call_##name(trial *t)                                                     \
    {                                                                                              \
        return bioopt_##function(__VA_ARGS__);                                                     \
    }
#define TYPE(type)                                                                                 \
    static void destroy_##type(void *pointer)                                                      \
    {                                                                                              \
        bioopt_##type##_destroy(pointer);                                                          \
    }
#include "api/calls.inc"

#undef CASE
#undef TYPE
#define CASE(name, function, ...) {#name, #function, call_##name},
#define TYPE(type)
const row rows[] = {
#include "api/calls.inc"
};
const size_t row_count = LENGTH(rows);

#undef CASE
#undef TYPE
#define CASE(name, function, ...)
#define TYPE(type) {#type, destroy_##type},
const handle_type handle_types[] = {
#include "api/calls.inc"
};
const size_t handle_type_count = LENGTH(handle_types);
