#include "core/parallel.h"

#include "core/memory.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>

enum { MAX_THREADS = 1024 };

typedef struct {
    parallel_task task;
    void *context;
    size_t count;
    atomic_size_t next_task;
    atomic_size_t next_worker;
    pthread_mutex_t failure_lock;
    size_t failed_task;
    bioopt_status status;
    char message[ERROR_MESSAGE_SIZE];
} parallel_loop;

static void record_failure(parallel_loop *loop, size_t task, bioopt_status status)
{
    atomic_store(&loop->next_task, loop->count);
    pthread_mutex_lock(&loop->failure_lock);
    if (loop->status == BIOOPT_OK || task < loop->failed_task) {
        loop->failed_task = task;
        loop->status = status;
        memcpy(loop->message, bioopt_last_error(), sizeof loop->message);
    }
    pthread_mutex_unlock(&loop->failure_lock);
}

static void *work(void *argument)
{
    parallel_loop *loop = argument;
    const size_t worker = atomic_fetch_add(&loop->next_worker, 1);
    for (size_t task; (task = atomic_fetch_add(&loop->next_task, 1)) < loop->count;) {
        const bioopt_status status = loop->task(loop->context, task, worker);
        if (status != BIOOPT_OK) {
            record_failure(loop, task, status);
        }
    }
    return NULL;
}

bioopt_status parallel_for(size_t threads, size_t count, parallel_task task, void *context)
{
    parallel_loop loop = {
        .task = task,
        .context = context,
        .count = count,
        .failure_lock = PTHREAD_MUTEX_INITIALIZER,
    };
    const size_t wanted = MIN(MIN(threads, count), MAX_THREADS);
    pthread_t helpers[MAX_THREADS];
    size_t started = 0;
    /* A thread that the system refuses costs only time: the others take its tasks. */
    while (started + 1 < wanted && pthread_create(&helpers[started], NULL, work, &loop) == 0) {
        started++;
    }
    work(&loop);
    for (size_t i = 0; i < started; i++) {
        pthread_join(helpers[i], NULL);
    }
    return loop.status == BIOOPT_OK ? BIOOPT_OK : FAIL(loop.status, "%s", loop.message);
}

static const option_spec thread_specs[] = {
    {"threads", OPTION_INT, 0, "1", "0..1024",
     .help = "Threads to use; 0 is one for each CPU that the process may use. "
             "The result does not depend on it."},
};
const option_group thread_options = {thread_specs, LENGTH(thread_specs)};

static size_t usable_cpus(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

bioopt_status parallel_threads(const bioopt_options *options, size_t *threads)
{
    int64_t asked = 0;
    TRY(options_read(options, &thread_options, &asked));
    *threads = asked > 0 ? (size_t)asked : usable_cpus();
    return BIOOPT_OK;
}
