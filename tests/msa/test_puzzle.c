/* The puzzle's rules: recorded human scores, par, reading, and what is refused. */
#include "io/json.h"
#include "msa/board.h"
#include "support/problems.h"
#include "support/toys.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bioopt_env *create(const puzzle_text *text, const char *rules)
{
    bioopt_options *options = NULL;
    bioopt_env *env = NULL;
    assert_ok(bioopt_puzzle_options_create(&options));
    set_options(options, rules);
    assert_ok(bioopt_puzzle_create(text->sequences, text->count, text->guides, text->rows,
                                   text->tokens, text->par, options, &env));
    bioopt_options_destroy(options);
    return env;
}

/* Destroys the episode, which must be over with this solution. Gives its score. */
static double score_at_end(bioopt_episode *episode, const puzzle_text *text,
                           const char *const *solution)
{
    char board[MOST_COLUMNS * (MOST_ROWS + 1)];
    double score = 0;
    double total = 0;
    uint32_t flags = 0;
    assert_ok(bioopt_episode_state(episode, &score, &total, &flags));
    assert_int_equal(flags, BIOOPT_STEP_DONE | BIOOPT_STEP_COMPLETE);
    assert_near(total, score, 1e-9);
    assert_ok(bioopt_puzzle_solution(episode, board, NULL));
    for (size_t i = 0; i < text->count; i++) {
        assert_string_equal(board + i * (text->rows + 1), solution[i]);
    }
    bioopt_episode_destroy(episode);
    return score;
}

/* Plays a solution under the encoding `bricks`, or else `game` with a token to spare. */
static double play(const puzzle_text *text, const char *const *solution, bool bricks)
{
    bioopt_env *env = create(text, bricks ? "encoding=bricks" : "encoding=game");
    bioopt_episode *episode = NULL;
    assert_ok(bioopt_episode_create(env, 0, &episode));
    bioopt_env_destroy(env);
    for (size_t i = 0; i < text->count; i++) {
        int32_t gaps = 0;
        for (size_t row = 0; solution[i][row]; row++) {
            const bool is_gap = solution[i][row] == '-';
            if (is_gap != bricks) {
                const int32_t action = bricks ? gaps : (int32_t)(i * text->rows + row);
                assert_ok(bioopt_episode_step(episode, action, NULL, NULL));
            }
            gaps = is_gap ? gaps + 1 : 0;
        }
    }
    if (!bricks) {
        assert_ok(bioopt_episode_step(episode, (int32_t)(text->count * text->rows), NULL, NULL));
    }
    return score_at_end(episode, text, solution);
}

/* The same score directly and by both encodings. */
static double score_three_ways(const puzzle_text *text, const char *const *solution)
{
    bioopt_env *env = create(text, "");
    double score = 0;
    assert_ok(bioopt_puzzle_score(env, solution, text->count, &score, NULL));
    bioopt_env_destroy(env);
    assert_true(play(text, solution, true) == score);
    assert_true(play(text, solution, false) == score);
    return score;
}

/* Gives whether the record could be checked. The game records a score rounded up. */
static bool check_record(const char *line)
{
    const char *sequences[MOST_COLUMNS];
    const char *solution[MOST_COLUMNS];
    const char *guides[MOST_ROWS];
    json_reader json = json_begin_reading(source_memory("record", line, strlen(line)));
    const puzzle_text text = {
        .sequences = sequences,
        .count = json_get_texts(&json, json.root, "sequences", sequences, MOST_COLUMNS),
        .guides = guides,
        .rows = json_get_texts(&json, json.root, "guides", guides, MOST_ROWS),
        .tokens = 20,
    };
    assert_int_equal(json_get_texts(&json, json.root, "solution", solution, MOST_COLUMNS),
                     text.count);
    const bool checkable = json_get_flag(&json, json.root, "checkable");
    if (checkable) {
        assert_int_equal((int64_t)ceil(score_three_ways(&text, solution)),
                         json_get_int(&json, json.root, "recorded_score"));
    }
    assert_ok(json_end_reading(&json));
    return checkable;
}

static void test_recorded_human_scores(void **state)
{
    (void)state;
    FILE *file = fopen(data_path("msa/borderlands/human_solutions.jsonl"), "r");
    assert_non_null(file);
    char line[4096];
    size_t checked = 0;
    while (fgets(line, sizeof line, file)) {
        checked += check_record(line);
    }
    fclose(file);
    assert_int_equal(checked, 6);
}

static const puzzle_text small = {(const char *const[]){"ACG", "cg", "AGN--"},
                                  3,
                                  (const char *const[]){"A-", "CT", "G", "-T"},
                                  4,
                                  3,
                                  NAN};

static void test_matches_and_the_bonus(void **state)
{
    (void)state;
    assert_true(score_three_ways(&small, (const char *[]){"ACG", "cg", "AGN"}) == 4);
    assert_true(score_three_ways(&small, (const char *[]){"ACG", "-cg", "AGN"}) == 6);
    assert_true(score_three_ways(&small, (const char *[]){"ACG", "-cg", "A-GN"}) == 7.45);
}

static void test_the_largest_board(void **state)
{
    (void)state;
    char tall[MOST_ROWS + 1] = "-";
    memset(tall + 1, 'A', MOST_ROWS - 1);
    const char *sequences[MOST_COLUMNS];
    const char *solution[MOST_COLUMNS];
    const char *guides[MOST_ROWS];
    for (size_t i = 0; i < MOST_ROWS; i++) {
        sequences[i] = tall + 1;
        solution[i] = tall;
        guides[i] = i == 0 ? "C" : "A";
    }
    puzzle_text text = {sequences, MOST_COLUMNS, guides, MOST_ROWS, 1000, NAN};
    assert_near(play(&text, solution, true), 64 * 63 * 1.15, 1e-9);
    solution[0] = tall + 1;
    assert_near(score_three_ways(&text, solution), 64 * 62 * 1.15 + 63, 1e-9);
}

static void test_solutions_that_break_the_rules(void **state)
{
    (void)state;
    static const struct {
        const char *solution[3];
        const char *words;
    } cases[] = {
        {{"ACG", "cg", "AG"}, "string 3 of the solution is not AGN with gaps"},
        {{"ACGT", "cg", "AGN"}, "string 1 of the solution is not ACG"},
        {{"ACG", "gc", "AGN"}, "string 2 of the solution is not cg"},
        {{"A--CG", "cg", "AGN"}, "taller than the 4 rows"},
        {{"-ACG", "--cg", "-AGN"}, "4 gaps, but there are 3 tokens"},
    };
    bioopt_env *env = create(&small, "");
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_fails(bioopt_puzzle_score(env, cases[i].solution, 3, NULL, NULL), BIOOPT_ERROR_INPUT,
                     cases[i].words);
    }
    assert_fails(bioopt_puzzle_score(env, cases[0].solution, 2, NULL, NULL), BIOOPT_ERROR_INPUT,
                 "2 strings for 3 sequences");
    size_t gaps = 0;
    assert_ok(bioopt_puzzle_score(env, (const char *[]){"acg---", "-CG-", "AGN"}, 3, NULL, &gaps));
    assert_int_equal(gaps, 1);
    bioopt_env_destroy(env);
}

/* The greedy player, by trying each move on a clone. The last action stops. */
static double greedy_score(const bioopt_env *env)
{
    bioopt_episode *episode = NULL;
    size_t actions = 0;
    double score = 0;
    assert_ok(bioopt_env_spec(env, NULL, &actions, NULL, NULL));
    assert_ok(bioopt_episode_create(env, 0, &episode));
    for (int32_t best = 0; best >= 0;) {
        best = -1;
        assert_ok(bioopt_episode_state(episode, &score, NULL, NULL));
        for (int32_t action = 0; action + 1 < (int32_t)actions; action++) {
            bioopt_episode *trial = NULL;
            double reached = 0;
            assert_ok(bioopt_episode_clone(episode, &trial));
            if (bioopt_episode_step(trial, action, NULL, NULL) == BIOOPT_OK) {
                assert_ok(bioopt_episode_state(trial, &reached, NULL, NULL));
            }
            best = reached > score ? action : best;
            score = fmax(score, reached);
            bioopt_episode_destroy(trial);
        }
        assert_ok(best < 0 ? BIOOPT_OK : bioopt_episode_step(episode, best, NULL, NULL));
    }
    bioopt_episode_destroy(episode);
    return score;
}

static void test_par_is_the_whole_number_above_the_greedy_score(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        bioopt_env *env =
            family_instance(&families[FAMILY_PUZZLE], SIZE_MEDIUM, "encoding=game", seed);
        double par = 0;
        assert_ok(bioopt_puzzle_shape(env, NULL, NULL, NULL, &par));
        assert_true(par == floor(greedy_score(env)) + 1);
        bioopt_env_destroy(env);
    }
}

static bioopt_status parse(const char *json, bioopt_env **env)
{
    return bioopt_puzzle_parse(json, strlen(json), NULL, env);
}

static void test_json_keeps_a_puzzle_and_its_par(void **state)
{
    (void)state;
    bioopt_env *env = NULL;
    bioopt_buffer *json = NULL;
    bioopt_buffer *picture = NULL;
    assert_ok(
        parse("{\"id\": 7, \"sequences\": [\"AC-\", \"u\"], \"guides\": [\"AT\", \"-G\", \"C\"],"
              "\"tokens\": 99.0, \"par_score\": 2.5}",
              &env));
    assert_ok(bioopt_puzzle_format(env, BIOOPT_FORMAT_JSON, &json));
    bioopt_env_destroy(env);
    assert_ok(bioopt_puzzle_read(scratch_text("puzzle.json", json->bytes), NULL, &env));
    assert_ok(bioopt_puzzle_format(env, BIOOPT_FORMAT_TEXT, &picture));
    assert_string_equal(picture->bytes, " 2 C  | . . |\n"
                                        " 1 -G | c . |\n"
                                        " 0 AT | A U | full\n"
                                        "Score 2.3, par 2.5; 0 of 3 tokens used.\n");
    bioopt_buffer_destroy(picture);
    bioopt_buffer_destroy(json);
    bioopt_env_destroy(env);
}

static void test_bad_puzzles(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        {"[]", "[\"A\"]", "1", "the puzzle:1: the puzzle has no sequences"},
        {"[\"A\"]", "[]", "1", "no guides"},
        {"[\"A\", \"--\"]", "[\"A\"]", "1", "sequence 2 is empty"},
        {"[\"AC\"]", "[\"A\"]", "1", "2 bases, but there are guides for only 1"},
        {"[\"AE\"]", "[\"A\", \"A\"]", "1", "'E' at position 2, which is not a base"},
        {"[\"-A\"]", "[\"A\", \"A\"]", "1", "starts without gaps"},
        {"[\"A\"]", "[\"A\", \"ACG\"]", "1", "guide 2 must be one or two of"},
        {"[\"A\"]", "[\"N\"]", "1", "guide 1 must be"},
        {"[1]", "[\"A\"]", "1", "'sequences' must be a list of texts"},
        {"\"A\"", "[\"A\"]", "1", "'sequences' must be a list"},
        {"[\"A\"]", "[\"A\"]", "-1", "a whole number, 0 or more"},
        {"[\"A\"]", "[\"A\"]", "1.5", "'tokens' must be a whole number"},
        {"[\"A\"]", "[\"A\"]", "1, \"par\": -2", "par is -2"},
        {"[\"A\"]", "[\"A\"]", "", "the puzzle:1: not valid JSON"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char json[128];
        bioopt_env *env = NULL;
        snprintf(json, sizeof json, "{\"sequences\": %s, \"guides\": %s, \"tokens\": %s}",
                 cases[i][0], cases[i][1], cases[i][2]);
        assert_fails(parse(json, &env), BIOOPT_ERROR_INPUT, cases[i][3]);
        assert_null(env);
    }
}

static void test_limits_and_wrong_handles(void **state)
{
    (void)state;
    bioopt_env *env = NULL;
    assert_fails(bioopt_puzzle_generator(65, 5, 8, 4, NULL, &env), BIOOPT_ERROR_LIMIT, "64 on 64");
    assert_fails(bioopt_puzzle_generator(6, 5, 65, 4, NULL, &env), BIOOPT_ERROR_LIMIT, "65 rows");
    assert_fails(bioopt_puzzle_generator(64, 5, 64, 256, NULL, &env), BIOOPT_ERROR_LIMIT, "255");
    assert_fails(bioopt_puzzle_generator(6, 9, 8, 4, NULL, &env), BIOOPT_ERROR_INPUT,
                 "length is 9");
    assert_fails(bioopt_puzzle_standard("1x1", NULL, &env), BIOOPT_ERROR_INPUT, "called 1x1");
    env = corridor_env(false);
    assert_fails(bioopt_puzzle_shape(env, NULL, NULL, NULL, NULL), BIOOPT_ERROR_ARGUMENT,
                 "not an instance of the puzzle");
    bioopt_env_destroy(env);
}

static bioopt_status read_and_write(void *path)
{
    bioopt_env *env = NULL;
    bioopt_buffer *text = NULL;
    bioopt_status status = bioopt_puzzle_read(path, NULL, &env);
    status = status ? status : bioopt_puzzle_format(env, BIOOPT_FORMAT_JSON, &text);
    bioopt_buffer_destroy(text);
    bioopt_env_destroy(env);
    return status;
}

static void test_running_out_of_memory(void **state)
{
    (void)state;
    const char *json = "{\"sequences\": [\"A\"], \"guides\": [\"C\", \"A\"], \"tokens\": 1}";
    fail_each_allocation(read_and_write, (void *)scratch_text("tiny.json", json));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_recorded_human_scores),
        cmocka_unit_test(test_matches_and_the_bonus),
        cmocka_unit_test(test_the_largest_board),
        cmocka_unit_test(test_solutions_that_break_the_rules),
        cmocka_unit_test(test_par_is_the_whole_number_above_the_greedy_score),
        cmocka_unit_test(test_json_keeps_a_puzzle_and_its_par),
        cmocka_unit_test(test_bad_puzzles),
        cmocka_unit_test(test_limits_and_wrong_handles),
        cmocka_unit_test(test_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
