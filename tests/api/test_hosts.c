/* Every public function gives the same answers, whatever the host has done to its process. */
#include "api/trial.h"

#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char threads[] = "2";
static uint64_t *usual;
static bool threads_refused;

int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument);
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument)
{
    return threads_refused ? EAGAIN : __real_pthread_create(thread, attributes, start, argument);
}

static uint64_t *current_answers(void)
{
    uint64_t *answers = calloc(row_count, sizeof *answers);
    assert_non_null(answers);
    for (size_t i = 0; i < row_count; i++) {
        answers[i] = row_answers(&rows[i], count_variants(&rows[i]), false);
    }
    return answers;
}

static uint64_t *all_answers(void)
{
    specimens_open(threads);
    uint64_t *answers = current_answers();
    specimens_close();
    return answers;
}

static int count_differences(uint64_t *answers)
{
    int differences = 0;
    for (size_t i = 0; i < row_count; i++) {
        if (answers[i] != usual[i]) {
            print_error("%s differs\n", rows[i].name);
            differences++;
        }
    }
    free(answers);
    return differences;
}

static void in_a_decimal_comma_locale(void **state)
{
    (void)state;
    if (!setlocale(LC_ALL, "de_DE")) {
        skip();
    }
    uint64_t *answers = all_answers();
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_non_null(setlocale(LC_ALL, "C"));
    assert_int_equal(count_differences(answers), 0);
}

static void where_no_thread_can_be_started(void **state)
{
    (void)state;
    threads_refused = true;
    uint64_t *answers = all_answers();
    threads_refused = false;
    assert_int_equal(count_differences(answers), 0);
}

static void on_the_baseline_instruction_set(void **state)
{
    (void)state;
    setenv("BIOOPT_ISA", "baseline", 1);
    uint64_t *answers = all_answers();
    unsetenv("BIOOPT_ISA");
    assert_int_equal(count_differences(answers), 0);
}

/* The parent has used threads, liblinear and OpenBLAS. The child takes over its handles. */
static void after_a_fork(void **state)
{
    (void)state;
    specimens_open(threads);
    const pid_t child = fork();
    if (child == 0) {
        alarm(600);
        _exit(count_differences(current_answers()) > 0);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    specimens_close();
    assert_int_equal(status, 0);
}

static void when_handles_outlive_those_that_they_came_from(void **state)
{
    (void)state;
    specimens_open("1");
    for (size_t i = 0; i < row_count; i++) {
        if (row_answers(&rows[i], 1, true) != row_answers(&rows[i], 1, false)) {
            fail_msg("%s differs", rows[i].name);
        }
    }
    specimens_close();
}

static int find_usual_answers(void **state)
{
    (void)state;
    usual = all_answers();
    for (size_t i = 0; i < row_count; i++) {
        fingerprint(rows[i].name, &usual[i], sizeof usual[i]);
    }
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_a_decimal_comma_locale),
        cmocka_unit_test(where_no_thread_can_be_started),
        cmocka_unit_test(after_a_fork),
        cmocka_unit_test(when_handles_outlive_those_that_they_came_from),
        cmocka_unit_test(on_the_baseline_instruction_set),
    };
    return cmocka_run_group_tests(tests, find_usual_answers, NULL);
}
