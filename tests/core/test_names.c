#include "support/support.h"

#include "core/names.h"
#include "core/random.h"

#include <stdio.h>

static bioopt_status add_numbered(name_list *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "gene%zu", i);
        TRY(names_add(names, name, NULL));
    }
    return BIOOPT_OK;
}

static void names_keep_their_numbers_as_the_list_grows(void **state)
{
    (void)state;
    name_list names = {0};
    assert_int_equal(names_find(&names, "gene0"), NAME_ABSENT);
    assert_ok(add_numbered(&names, 5000));
    assert_int_equal(names.count, 5000);
    assert_string_equal(names_at(&names, 4321), "gene4321");
    for (size_t i = 0; i < names.count; i++) {
        assert_int_equal(names_find(&names, names_at(&names, i)), i);
    }
    assert_int_equal(names_find(&names, "gene5000"), NAME_ABSENT);
    assert_int_equal(names_find(&names, "Gene1"), NAME_ABSENT);
    names_clear(&names);
}

static void a_name_is_added_once(void **state)
{
    (void)state;
    name_list names = {0};
    name_list others = {0};
    size_t index = 0;
    assert_ok(names_add(&names, "", NULL));
    assert_ok(names_add(&names, "gene1", NULL));
    assert_ok(add_numbered(&others, 3));
    assert_ok(names_add_all(&names, &others));
    assert_ok(names_add(&names, "gene0", &index));
    assert_int_equal(index, 2);
    assert_int_equal(names.count, 4);
    assert_int_equal(names_find(&names, ""), 0);
    names_clear(&names);
    names_clear(&others);
}

/* Stored models depend on the hash. These are FNV-1a's published values. */
static void the_hash_never_changes(void **state)
{
    (void)state;
    assert_int_equal(name_hash("a"), mix_bits(0xaf63dc4c8601ec8c));
    assert_int_equal(name_hash("foobar"), mix_bits(0x85944171f73967e8));
}

static bioopt_status fill_a_list(void *context)
{
    (void)context;
    name_list names = {0};
    const bioopt_status status = add_numbered(&names, 100);
    names_clear(&names);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(fill_a_list, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_keep_their_numbers_as_the_list_grows),
        cmocka_unit_test(a_name_is_added_once),
        cmocka_unit_test(the_hash_never_changes),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
