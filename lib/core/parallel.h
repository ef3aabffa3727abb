/* The parallel loop. No thread outlives the public call that started it, so a process may fork
 * between calls. */
#pragma once

#include "core/options.h"

#include <pthread.h>
#include <stdatomic.h>

/* `worker` is below the loop's thread count, and no two tasks run on one worker at once: use it to
 * pick scratch space. Results must depend on `task` alone. */
typedef bioopt_status (*parallel_task)(void *context, size_t task, size_t worker);

/* Runs tasks 0 .. count - 1, starting them in that order, on up to `threads` threads with the
 * caller's among them. After a failure no more start, and the status and message are those of the
 * lowest failing task, as with one thread. */
CHECKED bioopt_status parallel_for(size_t threads, size_t count, parallel_task task, void *context);

/* Starting a thread can take longer than a short loop. So between these two calls, the calling
 * thread's loops share a crew of threads, which start when they are first needed. */
typedef struct parallel_crew {
    struct parallel_crew *outer;
    pthread_t *threads;
    size_t count;
    size_t capacity;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct parallel_loop *loop; /* that is open to join, if any */
    bool in_use;
    bool closing;
    atomic_size_t calls; /* rises with each loop, and at closing */
    atomic_size_t busy;
} parallel_crew;

void parallel_crew_open(parallel_crew *crew);
void parallel_crew_close(parallel_crew *crew);

/* The option `threads`, to list in a component's options. */
extern const option_group thread_options;

/* Its value, with 0 turned into the number of CPUs that this process may use. */
CHECKED bioopt_status parallel_threads(const bioopt_options *options, size_t *threads);
