/* Many threads share handles, and their runs have threads too. The threads preset finds races. */
#include "api/trial.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 3 };

typedef struct {
    const row *row;
    size_t variants;
    size_t index;
    uint64_t answers;
} share;

static void in_each_thread(void *(*work)(void *part), share parts[THREADS])
{
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        parts[i] = parts[0];
        parts[i].index = i;
    }
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, work, &parts[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
}

static bool makes_run(const row *maker)
{
    return strstr(maker->function, "_start") != NULL;
}

static void *call_and_finish(void *argument)
{
    share *part = argument;
    part->answers = row_answers(part->row, part->variants, false);
    if (makes_run(part->row)) {
        bioopt_run *run = specimen_anew(part->row, false).pointer;
        assert_ok(bioopt_run_finish(run));
        bioopt_run_destroy(run);
    }
    return NULL;
}

static void *cancel(void *run)
{
    bioopt_run_cancel(run);
    return NULL;
}

typedef struct {
    bioopt_run *run;
    pthread_t thread;
    bool started;
} canceller;

static int32_t start_cancelling(const char *stage, double fraction, double best, void *user)
{
    (void)stage;
    (void)fraction;
    (void)best;
    canceller *self = user;
    self->started = self->started || pthread_create(&self->thread, NULL, cancel, self->run) == 0;
    return 0;
}

static void cancel_from_outside(const row *maker)
{
    canceller self = {.run = specimen_anew(maker, false).pointer};
    assert_ok(bioopt_run_set_progress(self.run, start_cancelling, &self));
    assert_ok(bioopt_run_finish(self.run));
    assert_true(self.started);
    pthread_join(self.thread, NULL);
    bioopt_run_destroy(self.run);
}

static void threads_agree(void **state)
{
    share parts[THREADS] = {{*state, count_variants(*state), 0, 0}};
    in_each_thread(call_and_finish, parts);
    for (size_t i = 1; i < THREADS; i++) {
        assert_int_equal(parts[i].answers, parts[0].answers);
    }
    if (makes_run(*state)) {
        cancel_from_outside(*state);
    }
}

/* Neighbouring rows, whose handles often hold each other, go to different threads. */
static void *destroy_some(void *argument)
{
    const share *part = argument;
    for (size_t i = part->index; i < row_count; i += THREADS) {
        handle *specimen = specimen_of(&rows[i]);
        if (specimen->pointer) {
            specimen->type->destroy(specimen->pointer);
            specimen->pointer = NULL;
        }
    }
    return NULL;
}

static void threads_destroy_handles_in_any_order(void **state)
{
    (void)state;
    specimens_open("3");
    in_each_thread(destroy_some, (share[THREADS]){{0}});
    specimens_close();
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_destroy_handles_in_any_order)};
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures + test_each_row(threads_agree, "3", argc, argv) > 0;
}
