/* Lists of puzzles: reading, holding and writing them. */
#include "msa/puzzle_generator.h"
#include "msa/records.h"
#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define GAME "\"sequences\": [\"AC\", \"C\"], \"guides\": [\"A-\", \"CG\", \"T-\"]"
#define PLAIN "{" GAME ", \"tokens\": 2}"
#define SOLVED "\"score\": 3.3, \"gaps\": 1, \"solution\": [\"AC\", \"-C\"]"

static bioopt_status parse(const char *text, bioopt_puzzles **list)
{
    return bioopt_puzzles_parse(text, strlen(text), list);
}

static void assert_written(const char *given, bioopt_format format, const char *expected)
{
    bioopt_puzzles *list = NULL;
    bioopt_buffer *text = NULL;
    assert_ok(parse(given, &list));
    assert_ok(bioopt_puzzles_format(list, 0, list->count, format, &text));
    assert_string_equal(text->bytes, expected);
    bioopt_buffer_destroy(text);
    bioopt_puzzles_destroy(list);
}

static const char complete[] =
    "{" GAME ", \"tokens\": 2, \"par\": 2.5, \"id\": \"=a\\t\\\"é\", \"source_puzzle_id\": \"f\", "
    "\"difficulty\": 9, \"origin\": {\"rows\": [3, 70000], \"columns\": [1, 4294967295]}, "
    "\"source_solution\": [\"A-C\", \"--C\"], \"player\": \"exact\", " SOLVED
    ", \"proven_optimal\": false, \"upper_bound\": 3.45, \"front\": [{\"score\": 2, \"gaps\": 0, "
    "\"solution\": [\"AC\", \"C\"]}, {" SOLVED "}]}\n";

static void test_every_key_is_kept(void **state)
{
    (void)state;
    assert_written(complete, BIOOPT_FORMAT_JSON, complete);
}

static void test_table_and_picture(void **state)
{
    (void)state;
    char both[1024];
    snprintf(both, sizeof both, "%s%s", complete, PLAIN);
    assert_written(both, BIOOPT_FORMAT_TSV,
                   "puzzle\tid\tdifficulty\tsequences\trows\ttokens\tpar\tplayer\tscore\tgaps\t"
                   "proven_optimal\tsolution\n"
                   "1\t\"'=a\t\"\"é\"\t9\t2\t3\t2\t2.5\texact\t3.3\t1\tfalse\tAC -C\n"
                   "2\t\t\t2\t3\t2\t4\t\t\t\t\t\n");
    assert_written(both, BIOOPT_FORMAT_TEXT,
                   "Puzzle 1, id =a \"é, difficulty 9, player exact\n"
                   " 2 T- | . . |\n 1 CG | C C | full\n 0 A- | A - |\n"
                   "Score 3.3, par 2.5; 1 of 2 tokens used.\n"
                   "Not proven optimal; no solution scores more than 3.45.\n"
                   "Gaps  Best score\n   0  2\n   1  3.3\n"
                   "\nPuzzle 2\n"
                   " 2 T- | . . |\n 1 CG | C . |\n 0 A- | A c |\n"
                   "Score 2, par 4; 0 of 2 tokens used.\n");
}

static void test_files_as_people_save_them(void **state)
{
    (void)state;
    static const char *const forms[] = {
        PLAIN "\n" PLAIN,
        "\xef\xbb\xbf\r\n" PLAIN "\r\n\r\n \t" PLAIN "\r\n\r\n",
        PLAIN "\r" PLAIN "\r",
        "[" PLAIN "," PLAIN "]",
        PLAIN "{" GAME ", \"tokens\": \"2\"}",
        "[\n  {\n" GAME ",\n\"tokens\": 2.0,\n\"solution\": null\n},\n" PLAIN "\n]\n",
        "[" PLAIN "]\n[" PLAIN "]\n",
    };
    for (size_t i = 0; i < LENGTH(forms); i++) {
        assert_written(forms[i], BIOOPT_FORMAT_JSON, PLAIN "\n" PLAIN "\n");
    }
}

static void test_the_games_own_layouts(void **state)
{
    (void)state;
    assert_written("{\"id\": 9007199254740993, \"source_puzzle_id\": 7.0, \"skips\": 4,"
                   "\"assets\": [\"AC-\", \"C--\"], \"solution\": [\"A-C--\", \"--C\"],"
                   "\"accepted_pairs\": [[\"A\", \"-\"], [\"C\", \"G\"], \"T-\"],"
                   "\"difficulty\": 2, \"par_score\": 1.0, \"max_gap_count\": 2}",
                   BIOOPT_FORMAT_JSON,
                   "{" GAME ", \"tokens\": 2, \"par\": 1, \"id\": \"9007199254740993\", "
                   "\"source_puzzle_id\": \"7\", \"difficulty\": 2, "
                   "\"source_solution\": [\"A-C\", \"--C\"]}\n");
    assert_written("{\"assets\": [\"AC\", \"C\"], \"solution\": [\"A--C\", \"C\"],"
                   "\"accepted_pairs\": [\"A-\", \"CG\", \"T-\"], \"max_gap_count\": 2}",
                   BIOOPT_FORMAT_JSON, PLAIN "\n");
    assert_written("{\"start\": [\"AC-\", \"C--\"], \"solution\": [\"AC\", \"-C\"], \"score\": 4,"
                   "\"accepted_pair\": [\"A-\", \"CG\", \"T-\"], \"steps\": [[2, 0]]}",
                   BIOOPT_FORMAT_JSON,
                   "{" GAME ", \"tokens\": 1, " SOLVED ", \"proven_optimal\": false}\n");
}

static void test_an_edited_solution_loses_its_proof(void **state)
{
    (void)state;
    assert_written("{" GAME ", \"tokens\": 2, \"score\": 9, \"solution\": [\"AC\", \"-C\"],"
                   "\"proven_optimal\": true, \"upper_bound\": 9}",
                   BIOOPT_FORMAT_JSON,
                   "{" GAME ", \"tokens\": 2, " SOLVED ", \"proven_optimal\": false}\n");
}

static void test_only_the_source_may_overspend(void **state)
{
    (void)state;
    const char *line = "{" GAME ", \"tokens\": 0, \"source_solution\": [\"AC\", \"-C\"], " SOLVED
                       ", \"proven_optimal\": false}\n";
    assert_written(line, BIOOPT_FORMAT_JSON, line);
    bioopt_puzzles *list = NULL;
    assert_fails(parse("{" GAME ", \"tokens\": 0, " SOLVED "}", &list), BIOOPT_ERROR_INPUT,
                 "1 gaps, but there are 0 tokens");
}

static void test_human_solutions(void **state)
{
    (void)state;
    static const double recorded[] = {18, 15, 11, 12, 15, NAN, 62};
    bioopt_puzzles *list = NULL;
    assert_ok(bioopt_puzzles_read(data_path("msa/borderlands/human_solutions.jsonl"), &list));
    assert_int_equal(list->count, LENGTH(recorded));
    for (size_t i = 0; i < list->count; i++) {
        double score = 0;
        size_t gaps = 0;
        puzzle_record record;
        assert_ok(bioopt_puzzles_solution(list, i, NULL, &score, &gaps, NULL));
        records_get(list, i, &record);
        assert_true(isnan(recorded[i]) || ceil(score) == recorded[i]);
        assert_int_equal(record.game.tokens, gaps);
    }
    bioopt_puzzles_destroy(list);
}

static void test_errors_name_the_line_and_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{" GAME "}", ":3: 'tokens' must be a whole number"},
        {"{\"guides\": [\"A\"], \"tokens\": 1}", ":3: 'sequences' must be a list"},
        {"{\"assets\": [\"A\"], \"accepted_pairs\": [[\"A\", 1]]}", ":3: 'accepted_pairs' must be"},
        {"{\"sequences\": [\"E\"], \"guides\": [\"A\"], \"tokens\": 1}", ":3: sequence 1 has 'E'"},
        {"{" GAME ", \"tokens\": 1, \"difficulty\": 10}", ":3: 'difficulty' must be"},
        {"{" GAME ", \"tokens\": 1, \"id\": []}", ":3: 'id' must be text or a whole number"},
        {"{" GAME ", \"solution\": [\"AC\", \"G\"]}", ":3: in 'solution', string 2 of"},
        {"{" GAME ", \"solution\": [\"AC\"]}", "1 strings for 2 sequences"},
        {"{" GAME ", " SOLVED ", \"recorded_score\": 5}", ":3: the solution scores 3.3, but"},
        {"{" GAME ", " SOLVED ", \"recorded_score\": \"NA\"}", "'recorded_score' must be a number"},
        {"{" GAME ", " SOLVED ", \"front\": [{" SOLVED "}, {" SOLVED "}]}", "of rising gaps"},
        {"{" GAME ", " SOLVED ", \"origin\": {\"rows\": [1, 1], \"columns\": [1]}}", "'rows' must"},
        {"{" GAME ", " SOLVED ", \"origin\": {\"columns\": [1, 2, 3, 4]}}", "'columns' must"},
        {"{" GAME ",\n" PLAIN, ":4: not valid JSON"},
        {"{" GAME ",\n" PLAIN, "in the object that starts on line 3"},
        {"[" PLAIN, ":3: not valid JSON: the list ends without"},
        {">seq1\nACGT", ":3: not valid JSON: expected an object"},
    };
    bioopt_puzzles *list = NULL;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char text[512];
        snprintf(text, sizeof text, PLAIN "\r\n\n%s", cases[i][0]);
        assert_fails(bioopt_puzzles_read(scratch_text("bad.jsonl", text), &list),
                     BIOOPT_ERROR_INPUT, cases[i][1]);
        assert_contains(bioopt_last_error(), "bad.jsonl:");
        assert_null(list);
    }
    assert_fails(parse("", &list), BIOOPT_ERROR_INPUT, "there is no puzzle");
    assert_fails(parse("[]\n", &list), BIOOPT_ERROR_INPUT, "there is no puzzle");
    bioopt_env *env = NULL;
    assert_fails(bioopt_puzzle_parse(PLAIN PLAIN, 2 * strlen(PLAIN), NULL, &env),
                 BIOOPT_ERROR_INPUT, "2 puzzles, where one is wanted");
}

/* An id of two-byte characters, so that blocks end inside one. */
static void add_long_record(bioopt_buffer *text, size_t characters)
{
    buffer_puts(text, "{" GAME ", \"tokens\": 2, \"id\": \"");
    for (size_t i = 0; i < characters; i++) {
        buffer_puts(text, "é");
    }
    buffer_puts(text, "\"}\n");
}

static void test_records_that_cross_blocks(void **state)
{
    (void)state;
    bioopt_buffer text = {0};
    for (size_t i = 0; i < 3000; i++) {
        add_long_record(&text, i == 1500 ? 400000 : 1 + i % 700);
    }
    assert_written(text.bytes, BIOOPT_FORMAT_JSON, text.bytes);
    add_long_record(&text, 20000000);
    bioopt_puzzles *list = NULL;
    assert_fails(parse(text.bytes, &list), BIOOPT_ERROR_LIMIT, ":3001: the object is larger");
    buffer_clear(&text);
}

static void test_packing_keeps_the_largest_puzzle(void **state)
{
    (void)state;
    puzzle_record given = {.id = "odd", .solution = {.present = true, .front_count = 1}};
    assert_ok(puzzle_generate((puzzle_size){64, 60, 64, 255}, 1, &given.game));
    board_start(&given.game, given.solution.board);
    given.solution.board[0] <<= 4;
    given.solution.front = given.solution.board;
    bioopt_puzzles *list = NULL;
    bioopt_puzzles *twice = NULL;
    assert_ok(records_create(&list));
    assert_ok(records_add(list, &given));
    assert_ok(bioopt_puzzles_join((const bioopt_puzzles *[]){list, list}, 2, &twice));
    bioopt_puzzles_destroy(list);

    puzzle_record found;
    records_get(twice, 1, &found);
    assert_int_equal(puzzle_fingerprint(&found.game), puzzle_fingerprint(&given.game));
    assert_string_equal(found.id, "odd");
    assert_memory_equal(found.solution.board, given.solution.board, sizeof given.solution.board);
    assert_memory_equal(found.solution.front, given.solution.board, sizeof given.solution.board);
    bioopt_puzzles_destroy(twice);
}

static void test_to_and_from_environments(void **state)
{
    (void)state;
    bioopt_puzzles *list = NULL;
    bioopt_env *env = NULL;
    char strings[2][4];
    assert_ok(parse(complete, &list));
    assert_ok(bioopt_puzzles_solution(list, 0, (char *)strings, NULL, NULL, NULL));
    assert_string_equal(strings[1], "-C");
    assert_fails(bioopt_puzzles_env(list, 1, NULL, &env), BIOOPT_ERROR_ARGUMENT, "index");
    assert_ok(bioopt_puzzles_env(list, 0, NULL, &env));
    bioopt_puzzles_destroy(list);

    bioopt_buffer *text = NULL;
    assert_ok(bioopt_puzzles_create((const bioopt_env *[]){env, env}, 2, &list));
    assert_fails(bioopt_puzzles_solution(list, 1, NULL, NULL, NULL, NULL), BIOOPT_ERROR_INPUT,
                 "puzzle 2 has no solution");
    assert_fails(bioopt_puzzles_format(list, 1, 2, BIOOPT_FORMAT_TSV, &text), BIOOPT_ERROR_ARGUMENT,
                 "count");
    assert_ok(bioopt_puzzles_format(list, 1, 1, BIOOPT_FORMAT_TSV, &text));
    assert_string_equal(text->bytes, "2\t\t\t2\t3\t2\t2.5\t\t\t\t\t\n");
    bioopt_buffer_destroy(text);
    bioopt_puzzles_destroy(list);
    bioopt_env_destroy(env);
}

static bioopt_status read_join_and_write(void *format)
{
    bioopt_puzzles *list = NULL;
    bioopt_puzzles *twice = NULL;
    bioopt_buffer *text = NULL;
    bioopt_status status = parse(complete, &list);
    status =
        status ? status : bioopt_puzzles_join((const bioopt_puzzles *[]){list, list}, 2, &twice);
    status = status ? status : bioopt_puzzles_format(twice, 0, 2, *(bioopt_format *)format, &text);
    bioopt_buffer_destroy(text);
    bioopt_puzzles_destroy(twice);
    bioopt_puzzles_destroy(list);
    return status;
}

static void test_running_out_of_memory(void **state)
{
    (void)state;
    for (bioopt_format format = BIOOPT_FORMAT_TEXT; format <= BIOOPT_FORMAT_TSV; format++) {
        fail_each_allocation(read_join_and_write, &format);
    }
}
int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_key_is_kept),
        cmocka_unit_test(test_table_and_picture),
        cmocka_unit_test(test_files_as_people_save_them),
        cmocka_unit_test(test_the_games_own_layouts),
        cmocka_unit_test(test_an_edited_solution_loses_its_proof),
        cmocka_unit_test(test_only_the_source_may_overspend),
        cmocka_unit_test(test_human_solutions),
        cmocka_unit_test(test_errors_name_the_line_and_the_cause),
        cmocka_unit_test(test_records_that_cross_blocks),
        cmocka_unit_test(test_packing_keeps_the_largest_puzzle),
        cmocka_unit_test(test_to_and_from_environments),
        cmocka_unit_test(test_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
