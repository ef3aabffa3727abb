#include "support/support.h"

#include "core/memory.h"

static void a_size_that_overflows_is_refused(void **state)
{
    (void)state;
    const size_t count = SIZE_MAX / 8 + 2; /* times 8, this wraps round to 8 */
    assert_null(memory_array(count, 8));
    assert_null(memory_aligned(count, 8));
    assert_null(memory_copy("12345678", count, 8));
    assert_contains(bioopt_last_error(), "out of memory");
}

static void aligned_blocks_are_aligned_and_zero(void **state)
{
    (void)state;
    static const char zeros[200];
    for (size_t size = 0; size < sizeof zeros; size++) {
        void *block = memory_aligned(size, 1);
        assert_non_null(block);
        assert_int_equal((uintptr_t)block % MEMORY_ALIGNMENT, 0);
        assert_memory_equal(block, zeros, size);
        memory_free(block);
    }
}

static void growing_keeps_the_items_even_when_it_fails(void **state)
{
    (void)state;
    size_t *items = NULL;
    size_t capacity = 0;
    for (size_t i = 0; i < 1000; i++) {
        assert_ok(GROW(items, capacity, i + 1));
        items[i] = i;
    }
    assert_fails(GROW(items, capacity, SIZE_MAX / 4), BIOOPT_ERROR_MEMORY, "out of memory");
    assert_in_range(capacity, 1000, 2000);
    for (size_t i = 0; i < 1000; i++) {
        assert_int_equal(items[i], i);
    }
    memory_free(items);
}

static void only_the_last_owner_frees(void **state)
{
    (void)state;
    owners count = {0};
    owners_add(&count);
    assert_false(owners_drop(&count));
    assert_true(owners_drop(&count));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_size_that_overflows_is_refused),
        cmocka_unit_test(aligned_blocks_are_aligned_and_zero),
        cmocka_unit_test(growing_keeps_the_items_even_when_it_fails),
        cmocka_unit_test(only_the_last_owner_frees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
