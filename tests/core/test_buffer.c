#include "support/support.h"

#include "core/buffer.h"

#include <string.h>

static void appended_bytes_end_with_a_zero(void **state)
{
    (void)state;
    bioopt_buffer buffer = {0};
    buffer_puts(&buffer, "ab");
    buffer_append(&buffer, "\0c", 2);
    buffer_append(&buffer, NULL, 0);
    buffer_printf(&buffer, "%d", 42);
    assert_ok(buffer_status(&buffer));
    assert_int_equal(buffer.size, 6);
    assert_memory_equal(buffer.bytes, "ab\0c42", 7);

    buffer_rewind(&buffer);
    assert_int_equal(buffer.size, 0);
    assert_string_equal(buffer.bytes, "");
    buffer_clear(&buffer);
}

static void formatted_text_of_any_length_is_whole(void **state)
{
    (void)state;
    for (int width = 1; width < 300; width++) {
        bioopt_buffer buffer = {0};
        buffer_printf(&buffer, "%*d", width, 7);
        assert_int_equal(buffer.size, width);
        assert_int_equal(strlen(buffer.bytes), width);
        assert_int_equal(buffer.bytes[width - 1], '7');
        buffer_clear(&buffer);
    }
}

static void a_failure_is_remembered(void **state)
{
    (void)state;
    bioopt_buffer buffer = {0};
    bioopt_buffer *handle = NULL;
    buffer_puts(&buffer, "kept");
    assert_null(buffer_reserve(&buffer, SIZE_MAX - 2));
    buffer_puts(&buffer, "ignored");
    assert_string_equal(buffer.bytes, "kept");
    assert_fails(buffer_hand_over(&buffer, BIOOPT_OK, &handle), BIOOPT_ERROR_MEMORY, "memory");
    assert_null(handle);
    assert_null(buffer.bytes);
}

static void an_empty_buffer_is_viewed_as_empty_text(void **state)
{
    (void)state;
    bioopt_buffer buffer = {0};
    bioopt_buffer *handle = NULL;
    const char *text = NULL;
    size_t size = 1;
    assert_ok(buffer_hand_over(&buffer, BIOOPT_OK, &handle));
    assert_ok(bioopt_buffer_view(handle, &text, &size));
    assert_string_equal(text, "");
    assert_int_equal(size, 0);
    bioopt_buffer_destroy(handle);
    assert_fails(bioopt_buffer_view(NULL, &text, &size), BIOOPT_ERROR_ARGUMENT, "buffer_view");
}

static bioopt_status write_and_hand_over(void *context)
{
    (void)context;
    bioopt_buffer buffer = {0};
    bioopt_buffer *handle = NULL;
    for (int i = 0; i < 200; i++) {
        buffer_printf(&buffer, "line %d\n", i);
    }
    const bioopt_status status = buffer_hand_over(&buffer, BIOOPT_OK, &handle);
    bioopt_buffer_destroy(handle);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(write_and_hand_over, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(appended_bytes_end_with_a_zero),
        cmocka_unit_test(formatted_text_of_any_length_is_whole),
        cmocka_unit_test(a_failure_is_remembered),
        cmocka_unit_test(an_empty_buffer_is_viewed_as_empty_text),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
