/* Every public function refuses what it cannot use, with a status and a message. */
#include "api/trial.h"

#include "core/buffer.h"
#include "io/source.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

static const char *fault_of(const trial *t)
{
    const bool failed = t->status != BIOOPT_OK;
    if (t->expected == (failed ? ACCEPTED : REFUSED)) {
        return failed ? "refused" : "accepted";
    }
    if (failed && (!*bioopt_last_error() || t->status == BIOOPT_ERROR_INTERNAL)) {
        return "unexplained";
    }
    for (size_t i = 0; i < t->made_count; i++) {
        if (failed ? t->made[i].pointer != NULL : t->made[i].pointer == t) {
            return "a handle is not set";
        }
    }
    return NULL;
}

/* What a _start accepts must not harm the run. Without options, that would take too long. */
static void finish_any_run(const trial *t)
{
    if (t->status == BIOOPT_OK && strstr(t->row->function, "_start") &&
        !strstr(t->change, "options")) {
        assert_int_not_equal(bioopt_run_finish(t->made[0].pointer), BIOOPT_ERROR_INTERNAL);
    }
}

static void each_change_has_its_outcome(void **state)
{
    size_t faults = 0;
    for (size_t variant = 0, count = count_variants(*state); variant < count; variant++) {
        trial t;
        trial_run(&t, *state, variant, false);
        const char *fault = fault_of(&t);
        if (fault) {
            print_error("%s: %s\n", fault, trial_describe(&t));
            faults++;
        }
        finish_any_run(&t);
        trial_clear(&t);
    }
    assert_int_equal(faults, 0);
}

static void functions_without_a_status_take_anything(void **state)
{
    (void)state;
    for (size_t i = 0; i < handle_type_count; i++) {
        handle_types[i].destroy(NULL);
    }
    bioopt_run_cancel(NULL);
    assert_string_equal(bioopt_stop_name(-1), "unknown");
    assert_string_equal(bioopt_stop_name(99), "unknown");
    assert_null(bioopt_unusual_name(0));
    assert_null(bioopt_unusual_name(UINT32_MAX));
}

static bool is_tested(const char *function)
{
    char words[128];
    (void)snprintf(words, sizeof words, " %s ", function);
    bool found = strstr(" version last_error run_cancel stop_name unusual_name ", words);
    for (size_t i = 0; i < row_count; i++) {
        found |= strcmp(rows[i].function, function) == 0;
    }
    for (size_t i = 0; i < handle_type_count; i++) {
        (void)snprintf(words, sizeof words, "%s_destroy", handle_types[i].name);
        found |= strcmp(words, function) == 0;
    }
    return found;
}

static void the_table_has_every_function_of_the_headers(void **state)
{
    (void)state;
    glob_t headers;
    bioopt_buffer text = {0};
    assert_int_equal(glob("include/bioopt/*.h", 0, NULL, &headers), 0);
    for (size_t i = 0; i < headers.gl_pathc; i++) {
        assert_ok(source_read_all(source_file(headers.gl_pathv[i]), &text));
    }
    size_t declared = 0;
    for (char *at = text.bytes; at && (at = strstr(at, "\nBIOOPT_")); declared++) {
        at = strchr(at, '(');
        *at = '\0';
        const char *name = at++;
        while (strncmp(name, "bioopt_", strlen("bioopt_")) != 0) {
            name--;
        }
        if (!is_tested(name + strlen("bioopt_"))) {
            fail_msg("tests/api/calls.inc needs a row for %s", name);
        }
    }
    assert_true(declared > 250);
    globfree(&headers);
    buffer_clear(&text);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_has_every_function_of_the_headers),
        cmocka_unit_test(functions_without_a_status_take_anything),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures + test_each_row(each_change_has_its_outcome, "1", argc, argv) > 0;
}
