/* The Pareto filter and the comparison, on solutions whose scores can be seen at a glance. */
#include "core/buffer.h"
#include "support/support.h"

#include <string.h>

/* Each A scores once it is lifted a row, and the C never does. */
#define BOARD                                                                                      \
    "{\"sequences\": [\"A\", \"A\", \"A\", \"A\", \"C\"], \"guides\": [\"G-\", \"A-\", \"G-\"], "
#define RECORD(rest) BOARD "\"tokens\": 5" rest "}\n"
#define SOLVED(id, a, b, c, d, e)                                                                  \
    RECORD(", \"id\": \"" id "\", \"solution\": [\"" a "\", \"" b "\", \"" c "\", \"" d "\", \"" e \
           "\"]")

static const char solutions[] =                   // score, gaps, proportion
    SOLVED("worst", "A", "A", "A", "A", "-C")     // 0, 1, 0
    SOLVED("one", "-A", "A", "A", "A", "C")       // 1, 1, 1
    RECORD(", \"id\": \"unsolved\"")              //
    SOLVED("spare", "-A", "A", "A", "A", "-C")    // 1, 2, 1: nobody did better with two
    SOLVED("four", "-A", "-A", "-A", "-A", "C")   // 4, 4, 1
    SOLVED("three", "-A", "-A", "-A", "A", "--C") // 3, 5, 0.75
    SOLVED("two", "-A", "-A", "A", "A", "--C")    // 2, 4, 0.5
    BOARD "\"tokens\": 4, \"id\": \"fewer\", \"solution\": [\"A\", \"A\", \"A\", \"A\", \"-C\"]}\n";

static bioopt_puzzles *parse(const char *text)
{
    bioopt_puzzles *puzzles = NULL;
    assert_ok(bioopt_puzzles_parse(text, strlen(text), &puzzles));
    return puzzles;
}

static void check_kept(const char *settings, const char *expected)
{
    bioopt_puzzles *given = parse(solutions);
    bioopt_options *options = NULL;
    bioopt_puzzles *kept = NULL;
    bioopt_buffer *text = NULL;
    size_t count = 0;
    assert_ok(bioopt_filter_options_create(&options));
    set_options(options, settings);
    assert_ok(bioopt_puzzles_filter(given, options, &kept));
    assert_ok(bioopt_puzzles_count(kept, &count));
    assert_ok(bioopt_puzzles_format(kept, 0, count, BIOOPT_FORMAT_TSV, &text));
    bioopt_buffer ids = {0};
    for (const char *line = strchr(text->bytes, '\n'); line[1]; line = strchr(line + 1, '\n')) {
        const char *id = strchr(line, '\t') + 1;
        buffer_printf(&ids, "%s%.*s", ids.size ? " " : "", (int)strcspn(id, "\t"), id);
    }
    assert_string_equal(ids.bytes, expected);
    buffer_clear(&ids);
    bioopt_buffer_destroy(text);
    bioopt_puzzles_destroy(kept);
    bioopt_options_destroy(options);
    bioopt_puzzles_destroy(given);
}

static void test_the_filter_keeps_what_is_near_the_front(void **state)
{
    (void)state;
    check_kept("", "one spare four three");
    check_kept("threshold=0.75", "one spare four three");
    check_kept("threshold=0.5", "one spare four three two");
    check_kept("threshold=1", "one spare four");
    check_kept("threshold=0", "worst one spare four three two fewer");
}

static void test_the_filter_needs_a_solution(void **state)
{
    (void)state;
    bioopt_puzzles *given = parse(RECORD(""));
    bioopt_puzzles *kept = NULL;
    assert_fails(bioopt_puzzles_filter(given, NULL, &kept), BIOOPT_ERROR_INPUT,
                 "no record has a solution");
    assert_null(kept);
    bioopt_puzzles_destroy(given);
}

static void check_table(const bioopt_run *run, bioopt_format format, const char *words)
{
    bioopt_buffer *text = NULL;
    assert_ok(bioopt_compare_report(run, format, &text));
    assert_contains(text->bytes, words);
    bioopt_buffer_destroy(text);
}

static void test_each_puzzle_weighs_the_same(void **state)
{
    (void)state;
    bioopt_puzzles *given = parse(solutions);
    bioopt_run *run = NULL;
    assert_ok(bioopt_compare_start(given, NULL, &run));
    bioopt_puzzles_destroy(given);
    check_table(run, BIOOPT_FORMAT_TEXT, "Not played: 2 of 2 puzzles");
    assert_ok(bioopt_run_finish(run));
    check_table(run, BIOOPT_FORMAT_TSV,
                "\nexact\tplayed\tall\t2\t2\t2\t4\t1\t1\t4\t0\t0.2\t0.8\t0\t0\t");

    /* The means of the two puzzles' scores are 11 / 6 and 0. */
    check_table(run, BIOOPT_FORMAT_TSV, "\nunnamed\trecorded\tall\t2\t7\t2\t0.9166666667\t");
    bioopt_run_destroy(run);
}

static bioopt_status analyse(void *given)
{
    bioopt_puzzles *kept = NULL;
    bioopt_run *run = NULL;
    bioopt_status status = bioopt_puzzles_filter(given, NULL, &kept);
    status = status == BIOOPT_OK ? bioopt_compare_start(kept, NULL, &run) : status;
    status = status == BIOOPT_OK ? bioopt_run_finish(run) : status;
    for (bioopt_format format = 0; status == BIOOPT_OK && format <= BIOOPT_FORMAT_TSV; format++) {
        bioopt_buffer *text = NULL;
        status = bioopt_compare_report(run, format, &text);
        bioopt_buffer_destroy(text);
    }
    bioopt_run_destroy(run);
    bioopt_puzzles_destroy(kept);
    return status;
}

static void test_any_allocation_may_fail(void **state)
{
    (void)state;
    bioopt_puzzles *given = parse(solutions);
    fail_each_allocation(analyse, given);
    bioopt_puzzles_destroy(given);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_filter_keeps_what_is_near_the_front),
        cmocka_unit_test(test_the_filter_needs_a_solution),
        cmocka_unit_test(test_each_puzzle_weighs_the_same),
        cmocka_unit_test(test_any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
