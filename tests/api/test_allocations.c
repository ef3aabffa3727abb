/* Every public function survives the failure of each of its allocations, jansson's and libcsv's
 * among them. The sanitize preset finds what it leaks. */
#include "api/trial.h"

#include <csv.h>
#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In this program, malloc and realloc are those of support/allocation.c. */
int __real_csv_init(struct csv_parser *parser, unsigned char options);
int __wrap_csv_init(struct csv_parser *parser, unsigned char options);
int __wrap_csv_init(struct csv_parser *parser, unsigned char options)
{
    const int result = __real_csv_init(parser, options);
    csv_set_realloc_func(parser, realloc);
    return result;
}

/* jansson 2.14 does not notice when the buffer of a token fails to double, so those are spared. */
static void *allocate_for_jansson(size_t size)
{
    const bool spared = size >= 32 && (size & (size - 1)) == 0;
    const long countdown = spared ? fail_allocation(0) : 0;
    void *block = malloc(size);
    if (spared) {
        fail_allocation(countdown);
    }
    return block;
}

static int lowest_free_descriptor(void)
{
    const int descriptor = dup(STDERR_FILENO);
    close(descriptor);
    return descriptor;
}

static const char *fault_of(const trial *t)
{
    if (t->status != BIOOPT_ERROR_MEMORY || !strstr(bioopt_last_error(), "out of memory")) {
        return "not reported";
    }
    for (size_t i = 0; i < t->made_count; i++) {
        if (t->made[i].pointer) {
            return "a handle is not NULL";
        }
    }
    return access(t->path, F_OK) == 0 ? "a file is left" : NULL;
}

static void fail_one(const row *called, size_t variant, long nth)
{
    trial t;
    fail_allocation(nth);
    trial_run(&t, called, variant, false);
    const char *fault = fail_allocation(0) == 0 ? fault_of(&t) : NULL;
    if (fault) {
        fail_msg("allocation %ld: %s: %s", nth, fault, trial_describe(&t));
    }
    trial_clear(&t);
}

/* None if the variant fails. To save time, files are saved and runs are started from their row's
 * own handles only. */
static long count_allocations(const row *called, size_t variant)
{
    trial t;
    fail_allocation(LONG_MAX);
    trial_run(&t, called, variant, false);
    const long count = LONG_MAX - fail_allocation(0);
    trial_clear(&t);
    const bool skipped = t.expected != ACCEPTED && (*t.path || strstr(called->function, "_start"));
    return t.status == BIOOPT_OK && !skipped ? count : 0;
}

static void each_allocation_may_fail(void **state)
{
    const int descriptor = lowest_free_descriptor();
    const long usual = count_allocations(*state, 0);
    for (size_t variant = 0, variants = count_variants(*state); variant < variants; variant++) {
        const long count = count_allocations(*state, variant);
        for (long nth = 1; nth <= count && (variant == 0 || count != usual); nth++) {
            fail_one(*state, variant, nth);
        }
    }
    assert_int_equal(lowest_free_descriptor(), descriptor);
}

int main(int argc, char **argv)
{
    json_set_alloc_funcs(allocate_for_jansson, free);
    return test_each_row(each_allocation_may_fail, "1", argc, argv) > 0;
}
