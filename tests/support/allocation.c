/* The linker sends our calls to malloc and its kin here. */
#include "support/support.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>

/* The allocation that takes this from 1 to 0 fails. */
static atomic_long countdown;

static atomic_long requests;

long allocations_so_far(void)
{
    return atomic_load(&requests);
}

long fail_allocation(long nth)
{
    return atomic_exchange_explicit(&countdown, nth, memory_order_relaxed);
}

/* Relaxed, or each allocation would order the threads and hide their races from a sanitizer. */
static bool must_fail(void)
{
    atomic_fetch_add_explicit(&requests, 1, memory_order_relaxed);
    return atomic_load_explicit(&countdown, memory_order_relaxed) > 0 &&
           atomic_fetch_sub_explicit(&countdown, 1, memory_order_relaxed) == 1;
}

static void *refuse(void)
{
    errno = ENOMEM;
    return NULL;
}

#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        return must_fail() ? refuse() : __real_##name arguments;                                   \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *block, size_t size), (block, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))

void fail_each_allocation(bioopt_status (*scenario)(void *context), void *context)
{
    for (long nth = 1;; nth++) {
        fail_allocation(nth);
        const bioopt_status status = scenario(context);
        if (fail_allocation(0) > 0) {
            assert_ok(status);
            assert_true(nth > 1);
            return;
        }
        assert_fails(status, BIOOPT_ERROR_MEMORY, "out of memory");
    }
}
