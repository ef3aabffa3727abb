#include "support/support.h"

#include "core/memory.h"
#include "core/parallel.h"

#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TASKS = 500, MOST_THREADS = 8, SECONDS_BEFORE_A_HANG = 60 };

typedef struct {
    size_t threads;
    atomic_int visits[TASKS];
    atomic_bool busy[MOST_THREADS];
} ledger;

static bioopt_status visit(void *context, size_t task, size_t worker)
{
    ledger *seen = context;
    if (worker >= seen->threads || atomic_exchange(&seen->busy[worker], true)) {
        return FAIL(BIOOPT_ERROR_INTERNAL, "worker %zu is out of range or in use", worker);
    }
    seen->visits[task]++;
    seen->busy[worker] = false;
    return BIOOPT_OK;
}

static void each_task_runs_once_on_a_worker_of_its_own(void **state)
{
    (void)state;
    const size_t counts[] = {0, 1, 3, TASKS};
    for (size_t threads = 1; threads <= MOST_THREADS; threads++) {
        for (size_t c = 0; c < LENGTH(counts); c++) {
            ledger seen = {.threads = threads};
            assert_ok(parallel_for(threads, counts[c], visit, &seen));
            for (size_t task = 0; task < TASKS; task++) {
                assert_int_equal(seen.visits[task], task < counts[c]);
            }
        }
    }
}

/* Task 0 cannot end until task 1 is about to, so they need two threads and the later fails first.
 */
static bioopt_status fail_in_reverse(void *context, size_t task, size_t worker)
{
    (void)worker;
    atomic_size_t *started = context;
    (*started)++;
    while (task == 0 && *started < 2) {
        sched_yield();
    }
    if (task == 0) {
        usleep(10000);
    }
    return FAIL(task == 0 ? BIOOPT_ERROR_INPUT : BIOOPT_ERROR_FILE, "task %zu failed", task);
}

static void the_lowest_failure_is_reported_and_no_more_tasks_start(void **state)
{
    (void)state;
    atomic_size_t started = 0;
    alarm(SECONDS_BEFORE_A_HANG);
    assert_fails(parallel_for(2, TASKS, fail_in_reverse, &started), BIOOPT_ERROR_INPUT, "task 0");
    alarm(0);
    assert_int_equal(started, 2);
}

static void a_forked_child_can_use_the_loop(void **state)
{
    (void)state;
    ledger seen = {.threads = 4};
    assert_ok(parallel_for(4, TASKS, visit, &seen));
    const pid_t child = fork();
    if (child == 0) {
        alarm(SECONDS_BEFORE_A_HANG);
        _exit(parallel_for(4, TASKS, visit, &seen) != BIOOPT_OK || seen.visits[TASKS - 1] != 2);
    }
    int outcome = -1;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    assert_int_equal(outcome, 0);
}

static void zero_threads_means_the_cpus_that_the_process_may_use(void **state)
{
    (void)state;
    static const option_group *const groups[] = {&thread_options, NULL};
    bioopt_options *options = NULL;
    size_t threads = 0;
    assert_ok(parallel_threads(NULL, &threads));
    assert_int_equal(threads, 1);
    assert_ok(options_create(groups, &options));
    set_options(options, "threads=0");

    cpu_set_t all;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_ok(parallel_threads(options, &threads));
    assert_int_equal(threads, 1);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
    assert_ok(parallel_threads(options, &threads));
    assert_int_equal(threads, CPU_COUNT(&all));
    bioopt_options_destroy(options);
}

typedef struct {
    size_t threads;
    atomic_size_t sum;
} crew_job;

static bioopt_status add_task(void *context, size_t task, size_t worker)
{
    crew_job *job = context;
    job->sum += task;
    return worker < job->threads ? BIOOPT_OK : FAIL(BIOOPT_ERROR_INTERNAL, "worker %zu", worker);
}

static bioopt_status nested_task(void *context, size_t task, size_t worker)
{
    (void)task;
    (void)worker;
    return parallel_for(2, 10, add_task, context);
}

static void a_crew_serves_loops_of_any_width(void **state)
{
    (void)state;
    parallel_crew crew;
    parallel_crew_open(&crew);
    for (size_t loop = 0; loop < 500; loop++) {
        crew_job job = {.threads = 1 + loop % 4};
        assert_ok(parallel_for(job.threads, 100, add_task, &job));
        assert_int_equal(job.sum, 4950);
    }
    crew_job nested = {.threads = 2};
    assert_ok(parallel_for(3, 8, nested_task, &nested));
    assert_int_equal(nested.sum, 8 * 45);
    assert_int_equal(crew.count, 3);
    parallel_crew_close(&crew);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crew_serves_loops_of_any_width),
        cmocka_unit_test(each_task_runs_once_on_a_worker_of_its_own),
        cmocka_unit_test(the_lowest_failure_is_reported_and_no_more_tasks_start),
        cmocka_unit_test(a_forked_child_can_use_the_loop),
        cmocka_unit_test(zero_threads_means_the_cpus_that_the_process_may_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
