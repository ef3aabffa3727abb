/* One call of a public function, with its good arguments or with one of them changed.
 *
 * calls.inc has a row for every function. Each argument there is a macro that gives its good value,
 * and offers some others with what the function must make of them. A row's offers are numbered from
 * 1, and a trial takes one of them or, with 0, none. */
#pragma once

#include "support/support.h"

#include <stdbool.h>

typedef enum { ACCEPTED, REFUSED, EITHER } expectation;

typedef struct {
    const char *name;
    void (*destroy)(void *handle);
} handle_type;

typedef struct {
    const handle_type *type;
    void *pointer;
} handle;

typedef enum { RESULT_BYTES, RESULT_TEXTS, RESULT_ADDRESS } result_kind;

enum { TRIAL_SLOTS = 6, RESULT_SIZE = 4096, LIST_ROOM = 8 };

typedef struct trial trial;

typedef struct {
    const char *name;
    const char *function;
    bioopt_status (*call)(trial *t);
} row;

struct trial {
    const row *row;
    size_t variant;
    bool isolated; /* it borrows no handle, but makes its own, whose inputs are gone already */
    size_t offers;
    expectation expected;
    char change[96];
    bioopt_status status;
    handle made[TRIAL_SLOTS], owned[TRIAL_SLOTS];
    handle *changed; /* of the owned */
    size_t made_count, owned_count, result_count, list_count;
    result_kind result_kinds[TRIAL_SLOTS];
    _Alignas(max_align_t) char results[TRIAL_SLOTS][RESULT_SIZE];
    const void *lists[2][LIST_ROOM];
    char path[32];
};

/* calls.c */
extern const row rows[];
extern const size_t row_count;
extern const handle_type handle_types[];
extern const size_t handle_type_count;

/* inputs.c: files in the working folder, and copies of them in memory. */
typedef struct {
    const char *name;
    char *bytes;
    size_t size;
} input;

void inputs_open(void);
void input_add(const char *name, const char *bytes, size_t size);
const input *input_named(const char *name);
void inputs_close(void);

/* specimens.c: what each row gives with good arguments. That is the handle that it makes or, if it
 * makes none, the one that it changes. Runs are finished, and buffers become inputs. */
void specimens_open(const char *threads);
void specimens_close(void);
handle *specimen_of(const row *maker);
const char *specimen_threads(void);
const row *row_named(const char *name);

/* A new one for the caller, in which a run has not begun. */
handle specimen_anew(const row *maker, bool isolated);

/* Runs `test` once for each row, which is its state, or for those that the pattern in argv matches.
 */
int test_each_row(void (*test)(void **state), const char *threads, int argc, char **argv);

/* trial.c */
void trial_run(trial *t, const row *called, size_t variant, bool isolated);
void trial_clear(trial *t);
const char *trial_describe(const trial *t);

/* The good call and the offers. */
size_t count_variants(const row *called);

/* A digest of what a row gives in its first `variants`. */
uint64_t row_answers(const row *called, size_t variants, bool isolated);

/* arguments.c, for the macros of calls.c */
bool offer(trial *t, expectation expected, const char *change, const char *subject);
void *optional(trial *t, const void *argument);
void *shared_handle(trial *t, const char *name, bool kind_matters);
void *own_handle(trial *t, const char *name);
bioopt_options *own_options(trial *t, const char *name, const char *settings);
void *handle_result(trial *t, const char *type);
void *plain_result(trial *t, result_kind kind, expectation if_null);
const char *text_argument(trial *t, const char *text, expectation if_unknown);
const char *path_to_write(trial *t);
const void *list_argument(trial *t, const void *const *items, size_t count);
size_t size_argument(trial *t, size_t size, expectation if_absurd, bool counts_array);
double real_argument(trial *t, double value, expectation if_odd);
bioopt_format format_argument(trial *t, unsigned allowed);
