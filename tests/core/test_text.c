#include "support/support.h"

#include "core/memory.h"
#include "core/text.h"

#include <locale.h>
#include <stdio.h>

static void a_real_is_one_finite_decimal_number(void **state)
{
    (void)state;
    double value = 0;
    assert_true(text_to_real("-1.25e2", &value));
    assert_near(value, -125, 0);
    const char *const refused[] = {"", "1,5", "1.5x", "1 2", "nan", "inf", "1e999", "0x10", "-"};
    for (size_t i = 0; i < LENGTH(refused); i++) {
        assert_false(text_to_real(refused[i], &value));
    }
}

static void an_integer_is_exact_or_refused(void **state)
{
    (void)state;
    int64_t value = 0;
    assert_true(text_to_int("9223372036854775807", &value));
    assert_int_equal(value, INT64_MAX);
    assert_true(text_to_int("-2.5e6", &value));
    assert_int_equal(value, -2500000);
    const char *const refused[] = {"", "1.5", "9223372036854775808", "1e17", "0x10", "7k"};
    for (size_t i = 0; i < LENGTH(refused); i++) {
        assert_false(text_to_int(refused[i], &value));
    }
}

static void a_decimal_comma_in_the_host_changes_nothing(void **state)
{
    (void)state;
    if (!setlocale(LC_ALL, "de_DE") && !setlocale(LC_ALL, "de_DE.UTF-8")) {
        skip();
    }
    char ours[8];
    char hosts[8];
    double value = 0;
    text_format(ours, sizeof ours, "%.1f", 1.5);
    const bool read_point = text_to_real("2.5", &value);
    snprintf(hosts, sizeof hosts, "%.1f", 1.5);
    assert_non_null(setlocale(LC_ALL, "C"));

    assert_string_equal(ours, "1.5");
    assert_string_equal(hosts, "1,5");
    assert_true(read_point);
    assert_near(value, 2.5, 0);
}

static void formatting_reports_the_length_that_did_not_fit(void **state)
{
    (void)state;
    char text[4];
    assert_int_equal(text_format(text, sizeof text, "%s", "abcdef"), 6);
    assert_string_equal(text, "abc");
}

static void names_are_compared_as_people_type_them(void **state)
{
    (void)state;
    assert_true(text_same_name("Library Size", "library_size"));
    assert_true(text_same_name("time-limit", "TIME_LIMIT"));
    assert_false(text_same_name("size", "sizes"));
    assert_false(text_same_name("sizes", "size"));
    assert_int_equal(text_distance("kitten", "sitting"), 3);
    assert_int_equal(text_distance("", "seed"), 4);
    assert_int_equal(text_distance("Time-Limit", "time_limit"), 0);
}

static void messages_hold_no_control_characters(void **state)
{
    (void)state;
    error_set("cell '%s'", "a\033[2J\n\xc3\xa9");
    error_set("line 3: %s", bioopt_last_error());
    assert_string_equal(bioopt_last_error(), "line 3: cell 'a [2J \xc3\xa9'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_real_is_one_finite_decimal_number),
        cmocka_unit_test(an_integer_is_exact_or_refused),
        cmocka_unit_test(a_decimal_comma_in_the_host_changes_nothing),
        cmocka_unit_test(formatting_reports_the_length_that_did_not_fit),
        cmocka_unit_test(names_are_compared_as_people_type_them),
        cmocka_unit_test(messages_hold_no_control_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
