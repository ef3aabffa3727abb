/* The linker sends our calls to malloc and its kin here. */
#include "support/support.h"

#include <stdatomic.h>
#include <stdbool.h>

/* The allocation that takes this from 1 to 0 fails. */
static atomic_long countdown;

static atomic_long requests;

long allocations_so_far(void)
{
    return atomic_load(&requests);
}

static bool must_fail(void)
{
    atomic_fetch_add(&requests, 1);
    return atomic_load(&countdown) > 0 && atomic_fetch_sub(&countdown, 1) == 1;
}

#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        return must_fail() ? NULL : __real_##name arguments;                                       \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *block, size_t size), (block, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))

void fail_each_allocation(bioopt_status (*scenario)(void *context), void *context)
{
    for (long nth = 1;; nth++) {
        atomic_store(&countdown, nth);
        const bioopt_status status = scenario(context);
        if (atomic_exchange(&countdown, 0) > 0) {
            assert_ok(status);
            assert_true(nth > 1);
            return;
        }
        assert_fails(status, BIOOPT_ERROR_MEMORY, "out of memory");
    }
}
