#include "api/trial.h"

#include "core/buffer.h"

#include <stdlib.h>
#include <string.h>

static handle *specimens;
static const char *thread_count;

const char *specimen_threads(void)
{
    return thread_count;
}

handle *specimen_of(const row *maker)
{
    return &specimens[maker - rows];
}

const row *row_named(const char *name)
{
    for (size_t i = 0; i < row_count; i++) {
        if (strcmp(rows[i].name, name) == 0) {
            return &rows[i];
        }
    }
    fail_msg("calls.inc has no row %s", name);
    return rows;
}

handle specimen_anew(const row *maker, bool isolated)
{
    trial t;
    trial_run(&t, maker, 0, isolated);
    if (t.status != BIOOPT_OK) {
        fail_msg("%s", trial_describe(&t));
    }
    handle *kept = t.made_count == 0 && t.changed ? t.changed : t.made;
    /* Which of two results came first depends on the compiler. */
    const handle specimen = kept->pointer && t.made_count < 2 ? *kept : (handle){0};
    kept->pointer = specimen.pointer ? NULL : kept->pointer;
    trial_clear(&t);
    return specimen;
}

void specimens_open(const char *threads)
{
    thread_count = threads;
    inputs_open();
    specimens = calloc(row_count, sizeof *specimens);
    assert_non_null(specimens);
    for (size_t i = 0; i < row_count; i++) {
        specimens[i] = specimen_anew(&rows[i], false);
        const char *type = specimens[i].type ? specimens[i].type->name : "";
        if (strcmp(type, "run") == 0) {
            assert_ok(bioopt_run_finish(specimens[i].pointer));
        } else if (strcmp(type, "buffer") == 0) {
            const bioopt_buffer *buffer = specimens[i].pointer;
            input_add(rows[i].name, buffer->bytes, buffer->size);
        }
    }
}

void specimens_close(void)
{
    for (size_t i = 0; i < row_count; i++) {
        if (specimens[i].pointer) {
            specimens[i].type->destroy(specimens[i].pointer);
        }
    }
    free(specimens);
    inputs_close();
}

static int open_for_group(void **state)
{
    (void)state;
    specimens_open(thread_count);
    return 0;
}

int test_each_row(void (*test)(void **state), const char *threads, int argc, char **argv)
{
    thread_count = threads;
    struct CMUnitTest *tests = calloc(row_count, sizeof *tests);
    assert_non_null(tests);
    for (size_t i = 0; i < row_count; i++) {
        tests[i] = (struct CMUnitTest){rows[i].name, test, .initial_state = (void *)&rows[i]};
    }
    cmocka_set_test_filter(argc > 1 ? argv[1] : NULL);
    const int failures = _cmocka_run_group_tests("rows", tests, row_count, open_for_group, NULL);
    specimens_close();
    free(tests);
    return failures;
}
