/* The parallel loop. Its threads end before it returns, so a process may fork between calls. */
#pragma once

#include "core/options.h"

/* `worker` is below the loop's thread count, and no two tasks run on one worker at once: use it to
 * pick scratch space. Results must depend on `task` alone. */
typedef bioopt_status (*parallel_task)(void *context, size_t task, size_t worker);

/* Runs tasks 0 .. count - 1, starting them in that order, on up to `threads` threads with the
 * caller's among them. After a failure no more start, and the status and message are those of the
 * lowest failing task, as with one thread. */
CHECKED bioopt_status parallel_for(size_t threads, size_t count, parallel_task task, void *context);

/* The option `threads`, to list in a component's options. */
extern const option_group thread_options;

/* Its value, with 0 turned into the number of CPUs that this process may use. */
CHECKED bioopt_status parallel_threads(const bioopt_options *options, size_t *threads);
