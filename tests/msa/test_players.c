/* The solver against every board of small puzzles, the players against the solver, and the job. */
#include "support/support.h"

#include "msa/environment.h"
#include "msa/players/player.h"
#include "msa/puzzle_generator.h"
#include "msa/records.h"

#include <math.h>
#include <string.h>

static const puzzle_size oversized = {64, 50, 64, 255};

static size_t draw_between(rng *random, size_t least, size_t most)
{
    return least + rng_below(random, most - least + 1);
}

/* Two letters make for ties and full rows; the other alphabets bring ambiguity and empty guides. */
static void draw_puzzle(rng *random, size_t count, size_t rows, size_t tokens, puzzle *game)
{
    static const char *const alphabets[][2] = {
        {"AC", "AC-"}, {"AAAC", "AAC"}, {"ACGT", "ACGT"}, {"ACGUN", "ACGT--"}};
    const char *const *alphabet = alphabets[rng_below(random, LENGTH(alphabets))];
    char letters[MOST_COLUMNS][MOST_ROWS + 1] = {0};
    char pairs[MOST_ROWS][3] = {0};
    const char *sequences[MOST_COLUMNS];
    const char *guides[MOST_ROWS];
    for (size_t i = 0; i < count; i++) {
        const size_t length = rows - rng_below(random, MIN(rows, 5));
        for (size_t brick = 0; brick < length; brick++) {
            letters[i][brick] = alphabet[0][rng_below(random, strlen(alphabet[0]))];
        }
        sequences[i] = letters[i];
    }
    for (size_t row = 0; row < rows; row++) {
        pairs[row][0] = alphabet[1][rng_below(random, strlen(alphabet[1]))];
        pairs[row][1] = alphabet[1][rng_below(random, strlen(alphabet[1]))];
        guides[row] = pairs[row];
    }
    assert_ok(puzzle_init(game, &(puzzle_text){sequences, count, guides, rows, tokens, NAN}));
}

/* Small enough to enumerate. A few are as wide or as tall as can be. */
static void small_puzzle(uint64_t seed, puzzle *game)
{
    rng random = rng_stream(seed, 0);
    const size_t count = draw_between(&random, 1, 5);
    const size_t rows = draw_between(&random, 1, 7);
    const size_t tokens = draw_between(&random, 0, 6);
    if (seed % 100 == 0) {
        draw_puzzle(&random, MOST_COLUMNS - 9 * (count - 1), MIN(rows, 4), 2, game);
    } else if (seed % 100 == 1) {
        draw_puzzle(&random, MIN(count, 2), MOST_ROWS + 1 - rows, 2, game);
    } else if (seed % 4 == 2) {
        assert_ok(puzzle_generate((puzzle_size){count + 1, 4, 7, MIN(tokens, 5)}, seed, game));
    } else {
        draw_puzzle(&random, count, rows, tokens, game);
    }
}

/* The oracle: for each exact number of gaps, the best score and the lowest board that has it. */
typedef struct {
    const puzzle *game;
    row_set board[MOST_COLUMNS];
    int32_t scores[MOST_TOKENS + 1];
    row_set boards[MOST_TOKENS + 1][MOST_COLUMNS];
} census;

static void count_board(census *all, size_t gaps)
{
    const size_t count = all->game->column_count;
    const int32_t score = board_score(all->game, all->board);
    size_t differs = 0;
    while (differs + 1 < count && all->board[differs] == all->boards[gaps][differs]) {
        differs++;
    }
    if (score > all->scores[gaps] ||
        (score == all->scores[gaps] && all->board[differs] < all->boards[gaps][differs])) {
        all->scores[gaps] = score;
        memcpy(all->boards[gaps], all->board, count * sizeof(row_set));
    }
}

/* Makes every series of moves that goes from left to right, and up each column. */
// NOLINTNEXTLINE(misc-no-recursion)
static void try_moves(census *all, size_t first_column, size_t first_row, size_t gaps)
{
    const puzzle *game = all->game;
    count_board(all, gaps);
    for (size_t i = first_column; gaps < game->tokens && i < game->column_count; i++) {
        const row_set bricks = all->board[i];
        for (size_t row = i == first_column ? first_row : 0; row < game->rows; row++) {
            if (rows_have(bricks, row) && column_has_room(game, bricks)) {
                all->board[i] = column_lift(bricks, row, 1);
                try_moves(all, i, row + 1, gaps + 1);
                all->board[i] = bricks;
            }
        }
    }
}

/* Gives the fewest gaps of a best board that `position` leads to. */
static size_t take_census(census *all, const puzzle *game, const row_set *position)
{
    all->game = game;
    memcpy(all->board, position, game->column_count * sizeof(row_set));
    memset(all->scores, -1, sizeof all->scores);
    try_moves(all, 0, 0, board_gaps(game, position));
    size_t best = 0;
    for (size_t gaps = 0; gaps <= game->tokens; gaps++) {
        best = all->scores[gaps] > all->scores[best] ? gaps : best;
    }
    return best;
}

static void assert_same_board(const puzzle *game, const row_set *board, const row_set *other)
{
    assert_memory_equal(board, other, game->column_count * sizeof *board);
}

typedef struct {
    char text[MOST_COLUMNS][MOST_ROWS + 1];
    const char *strings[MOST_COLUMNS];
} spelling;

static const char *const *spell(const puzzle *game, const row_set *board, spelling *out)
{
    for (size_t i = 0; i < game->column_count; i++) {
        assert_int_equal(rows_count(board[i]), game->columns[i].length);
        column_spell(game, i, board[i], out->text[i]);
        out->strings[i] = out->text[i];
    }
    return out->strings;
}

static void assert_legal(const puzzle *game, const row_set *board)
{
    spelling spelt;
    row_set parsed[MOST_COLUMNS];
    assert_ok(board_parse(game, spell(game, board, &spelt), game->column_count, parsed));
}

static void test_the_front_and_its_boards_equal_exhaustive_search(void **state)
{
    static census all;
    for (uint64_t seed = 0; seed < 6000; seed++) {
        puzzle game;
        row_set start[MOST_COLUMNS];
        small_puzzle(seed, &game);
        board_start(&game, start);
        const size_t fewest = take_census(&all, &game, start);
        const pareto_front *front = NULL;
        for (solver_goal goal = SOLVE_OPTIMUM; goal <= SOLVE_FRONT; goal++) {
            front = solver_solve(*state, &game, goal, (solver_budget){0});
            assert_true(front->proven);
            assert_int_equal(front->gaps, fewest);
            assert_int_equal(front->bound, all.scores[fewest]);
            assert_same_board(&game, front->boards[fewest], all.boards[fewest]);
        }
        int32_t best = -1;
        for (size_t gaps = 0; gaps <= game.tokens; gaps++) {
            assert_int_equal(front_has_point(front, gaps), all.scores[gaps] > best);
            if (all.scores[gaps] > best) {
                best = all.scores[gaps];
                assert_same_board(&game, front->boards[gaps], all.boards[gaps]);
            }
            assert_int_equal(front->scores[gaps], best);
        }
    }
}

enum { SET_COLUMNS = 8, SET_ROWS = 16, SET_LIFT = 4, SET_TOKENS = 24, NO_WAY = -10000 };

/* The most matches of a column, by the rows that it must match and by its gaps. */
typedef int16_t match_table[1 << SET_ROWS][SET_LIFT + 1];

static void tabulate_matches(const puzzle *game, size_t column, match_table most)
{
    const size_t length = game->columns[column].length;
    const row_set sets = (row_set)1 << game->rows;
    for (row_set rows = 0; rows < sets; rows++) {
        for (size_t gaps = 0; gaps <= SET_LIFT; gaps++) {
            most[rows][gaps] = NO_WAY;
        }
    }
    for (row_set bricks = 1; bricks < sets; bricks++) {
        if ((size_t)rows_count(bricks) != length) {
            continue;
        }
        const row_set matches = column_matches(game, column, bricks);
        const size_t gaps = rows_highest(bricks) + 1 - length;
        for (row_set rows = matches, last = 1; last; last = rows, rows = (rows - 1) & matches) {
            most[rows][gaps] = (int16_t)MAX(most[rows][gaps], rows_count(matches));
        }
    }
}

/* Raises `scores`, by tokens, to the best in which these rows are full. */
static void score_full_rows(const puzzle *game, match_table *most, row_set full, int32_t *scores)
{
    int32_t matches[SET_TOKENS + 1] = {0};
    for (size_t i = 0; i < game->column_count && matches[game->tokens] >= 0; i++) {
        for (size_t tokens = game->tokens + 1; tokens-- > 0;) {
            int32_t best = NO_WAY;
            for (size_t gaps = 0; gaps <= MIN(tokens, SET_LIFT); gaps++) {
                best = MAX(best, matches[tokens - gaps] + most[i][full][gaps]);
            }
            matches[tokens] = best;
        }
    }
    for (size_t tokens = 0; tokens <= game->tokens; tokens++) {
        scores[tokens] = MAX(scores[tokens], score_of(game, matches[tokens], rows_count(full)));
    }
}

/* These searches are long enough to learn their shares of the bonus. */
static void test_a_longer_search_equals_trying_every_set_of_full_rows(void **state)
{
    static match_table most[SET_COLUMNS];
    for (uint64_t seed = 0, tested = 0; tested < 20; seed++) {
        puzzle game;
        rng random = rng_stream(seed, 0);
        draw_puzzle(&random, SET_COLUMNS, SET_ROWS, SET_TOKENS, &game);
        const pareto_front *front = solver_solve(*state, &game, SOLVE_FRONT, (solver_budget){0});
        if (front->effort < 30000) {
            assert_true(seed < 100000);
            continue;
        }
        for (size_t i = 0; i < SET_COLUMNS; i++) {
            tabulate_matches(&game, i, most[i]);
        }
        int32_t scores[SET_TOKENS + 1] = {0};
        for (row_set full = 0; full >> SET_ROWS == 0; full++) {
            score_full_rows(&game, most, full, scores);
        }
        assert_memory_equal(front->scores, scores, (game.tokens + 1) * sizeof *scores);
        tested++;
    }
}

/* Too large to enumerate, but each point is the optimum of the puzzle with so many tokens. */
static void test_a_large_front_is_the_optima_of_its_token_limits(void **state)
{
    static pareto_front whole;
    for (uint64_t seed = 0; seed < 20; seed++) {
        puzzle game;
        assert_ok(puzzle_generate((puzzle_size){19, 18, 22, 40}, seed, &game));
        whole = *solver_solve(*state, &game, SOLVE_FRONT, (solver_budget){0});
        for (; game.tokens > 0; game.tokens--) {
            const pareto_front *part =
                solver_solve(*state, &game, SOLVE_OPTIMUM, (solver_budget){0});
            assert_int_equal(part->bound, whole.scores[game.tokens]);
            assert_same_board(&game, part->boards[part->gaps], whole.boards[part->gaps]);
        }
    }
}

static void test_players_are_legal_and_never_beat_the_front(void **state)
{
    static pareto_front front;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        puzzle game;
        small_puzzle(seed, &game);
        if (seed % 10 == 9) {
            assert_ok(puzzle_generate((puzzle_size){19, 10, 13, 30}, seed, &game));
        }
        front = *solver_solve(*state, &game, SOLVE_FRONT, (solver_budget){0});
        for (player_id player = 0; player < PLAYER_SOURCE; player++) {
            player_turn turn = {.game = &game, .random = rng_stream(seed, 1), .scratch = *state};
            row_set board[MOST_COLUMNS];
            player_play(player, &turn, board);
            assert_legal(&game, board);
            assert_true(board_score(&game, board) <= front.scores[board_gaps(&game, board)]);
        }
    }
}

/* The solution, with spaces between its strings. */
static const char *played(solver *scratch, player_id player, puzzle_text text, uint64_t seed)
{
    static char joined[256];
    puzzle game;
    assert_ok(puzzle_init(&game, &text));
    player_turn turn = {.game = &game, .random = rng_stream(seed, 0), .scratch = scratch};
    row_set board[MOST_COLUMNS];
    player_play(player, &turn, board);
    char *end = joined;
    for (size_t i = 0; i < game.column_count; i++) {
        column_spell(&game, i, board[i], end);
        end += strlen(end);
        *end++ = i + 1 < game.column_count ? ' ' : '\0';
    }
    return joined;
}

#define STRINGS(...) (const char *[]){__VA_ARGS__}, LENGTH(((const char *[]){__VA_ARGS__}))

static void test_each_player_has_its_own_way(void **state)
{
    /* The first gap gains nothing, and two gaps for one match cost too much. */
    const puzzle_text far = {STRINGS("T"), STRINGS("AC", "AC", "TG"), 2, NAN};
    assert_string_equal(played(*state, PLAYER_EXACT, far, 0), "--T");
    assert_string_equal(played(*state, PLAYER_PPS, far, 0), "--T");
    assert_string_equal(played(*state, PLAYER_GREEDY, far, 0), "T");
    assert_string_equal(played(*state, PLAYER_NW, far, 0), "T");
    assert_string_equal(played(*state, PLAYER_HMM, far, 0), "T");

    /* The guides expect gaps. */
    const puzzle_text gappy = {STRINGS("T"), STRINGS("A-", "A-", "TG"), 2, NAN};
    assert_string_equal(played(*state, PLAYER_NW, gappy, 0), "T");
    assert_string_equal(played(*state, PLAYER_HMM, gappy, 0), "--T");

    /* The one token does more for the second sequence. */
    const puzzle_text scarce = {STRINGS("C", "CG"), STRINGS("A-", "C-", "G-"), 1, NAN};
    assert_string_equal(played(*state, PLAYER_PPS, scarce, 0), "-C CG");
    assert_string_equal(played(*state, PLAYER_NW, scarce, 0), "C -CG");

    /* The last sequence follows the others, against the guide. */
    const puzzle_text crowd = {STRINGS("AT", "AT", "T"), STRINGS("AT", "C-"), 1, NAN};
    assert_string_equal(played(*state, PLAYER_PPS, crowd, 0), "AT AT -T");
    assert_string_equal(played(*state, PLAYER_EXACT, crowd, 0), "AT AT T");

    const puzzle_text tied = {STRINGS("C", "C", "A"), STRINGS("A-", "C-"), 1, NAN};
    size_t first = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        const char *solution = played(*state, PLAYER_STOCHASTIC, tied, seed);
        assert_contains("-C C A, C -C A", solution);
        first += solution[0] == '-';
    }
    assert_between((double)first, 160, 240);
}

static void test_hints_lead_to_the_best_that_is_left(void **state)
{
    static census all;
    for (uint64_t seed = 0; seed < 500; seed++) {
        puzzle game;
        small_puzzle(seed, &game);
        puzzle begun = game;
        player_turn turn = {.game = &begun, .random = rng_stream(seed, 1), .scratch = *state};
        begun.tokens = rng_below(&turn.random, game.tokens + 1);
        row_set board[MOST_COLUMNS];
        player_play(PLAYER_RANDOM, &turn, board);
        const size_t fewest = take_census(&all, &game, board);
        bioopt_env *env = NULL;
        assert_ok(puzzle_env_create(&game, NULL, &env));
        for (int32_t column = 0, row = 0; column >= 0;) {
            spelling spelt;
            double score = 0;
            int32_t proven = 0;
            assert_ok(bioopt_puzzle_hint(env, spell(&game, board, &spelt), game.column_count, NULL,
                                         &column, &row, &score, &proven));
            assert_true(proven && score == in_points(all.scores[fewest]));
            if (column >= 0) {
                assert_true(rows_have(board[column], (size_t)row));
                board[column] = column_lift(board[column], (size_t)row, 1);
            }
        }
        assert_int_equal(board_score(&game, board), all.scores[fewest]);
        assert_int_equal(board_gaps(&game, board), fewest);
        bioopt_env_destroy(env);
    }
}

static void test_any_budget_brackets_the_optimum(void **state)
{
    size_t unproven = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        puzzle game;
        assert_ok(puzzle_generate((puzzle_size){19, 18, 22, 40}, seed, &game));
        const int32_t optimum =
            solver_solve(*state, &game, SOLVE_OPTIMUM, (solver_budget){0})->bound;
        const pareto_front *front =
            solver_solve(*state, &game, SOLVE_FRONT, (solver_budget){.effort = 1 + 500 * seed});
        assert_between(optimum, board_score(&game, front->boards[front->gaps]), front->bound);
        unproven += !front->proven;
    }
    assert_true(unproven > 0);
}

static bioopt_puzzles *generated(puzzle_size size, size_t count)
{
    bioopt_puzzles *list = NULL;
    assert_ok(records_create(&list));
    puzzle_record record = {0};
    for (size_t seed = 0; seed < count; seed++) {
        assert_ok(puzzle_generate(size, seed, &record.game));
        assert_ok(records_add(list, &record));
    }
    return list;
}

static bioopt_status start(const bioopt_puzzles *puzzles, const char *settings, bioopt_run **run)
{
    bioopt_options *options = NULL;
    assert_ok(bioopt_play_options_create(&options));
    set_options(options, settings);
    const bioopt_status status = bioopt_play_start(puzzles, options, run);
    bioopt_options_destroy(options);
    return status;
}

static bioopt_puzzles *play_all(const bioopt_puzzles *puzzles, const char *settings)
{
    bioopt_run *run = NULL;
    bioopt_puzzles *solved = NULL;
    assert_ok(start(puzzles, settings, &run));
    assert_ok(bioopt_run_finish(run));
    assert_ok(bioopt_play_result(run, &solved));
    assert_int_equal(solved->count, puzzles->count);
    bioopt_run_destroy(run);
    return solved;
}

static void assert_good_but_unproven(const bioopt_puzzles *solved)
{
    puzzle_record record;
    records_get(solved, 0, &record);
    const puzzle *game = &record.game;
    row_set greedy[MOST_COLUMNS];
    board_start(game, greedy);
    board_play_greedily(game, NULL, greedy);
    assert_legal(game, record.solution.board);
    assert_false(record.solution.proven_optimal);
    assert_between(board_score(game, record.solution.board), board_score(game, greedy),
                   record.solution.bound - 1);
}

static void test_an_oversized_board_ends_on_its_budget(void **state)
{
    bioopt_puzzles *puzzles = generated(oversized, 1);
    bioopt_puzzles *timed = play_all(puzzles, "time_limit=0");
    assert_good_but_unproven(timed);
    bioopt_puzzles *solved = play_all(puzzles, "effort=3e7");
    assert_good_but_unproven(solved);

    /* The job pauses between rounds, which changes nothing. */
    puzzle_record record;
    records_get(solved, 0, &record);
    const pareto_front *front =
        solver_solve(*state, &record.game, SOLVE_OPTIMUM, (solver_budget){.effort = 30000000});
    assert_same_board(&record.game, record.solution.board, front->boards[front->gaps]);
    bioopt_puzzles_destroy(solved);
    bioopt_puzzles_destroy(timed);
    bioopt_puzzles_destroy(puzzles);
}

static void test_a_cancelled_run_keeps_its_best_board(void **state)
{
    (void)state;
    bioopt_puzzles *puzzles = generated(oversized, 3);
    bioopt_run *run = NULL;
    assert_ok(start(puzzles, "effort=1e15 threads=1", &run));
    assert_ok(bioopt_run_advance(run, 0, NULL));
    bioopt_run_cancel(run);
    assert_ok(bioopt_run_finish(run));
    bioopt_puzzles *solved = NULL;
    assert_ok(bioopt_play_result(run, &solved));
    assert_int_equal(solved->count, 1);
    assert_good_but_unproven(solved);
    bioopt_puzzles_destroy(solved);
    bioopt_run_destroy(run);
    bioopt_puzzles_destroy(puzzles);
}

static bool same_boards(const bioopt_puzzles *puzzles, const char *settings, const char *others)
{
    bioopt_puzzles *lists[] = {play_all(puzzles, settings), play_all(puzzles, others)};
    bool same = true;
    for (size_t i = 0; i < puzzles->count; i++) {
        puzzle_record one;
        puzzle_record other;
        records_get(lists[0], i, &one);
        records_get(lists[1], i, &other);
        same &= memcmp(one.solution.board, other.solution.board,
                       one.game.column_count * sizeof(row_set)) == 0;
    }
    bioopt_puzzles_destroy(lists[0]);
    bioopt_puzzles_destroy(lists[1]);
    return same;
}

static void test_the_seed_matters_and_the_threads_do_not(void **state)
{
    (void)state;
    bioopt_puzzles *puzzles = generated((puzzle_size){12, 9, 12, 20}, 1000);
    assert_true(same_boards(puzzles, "threads=1", "threads=3 front=true"));
    assert_true(same_boards(puzzles, "player=random threads=1", "player=random threads=3"));
    assert_false(same_boards(puzzles, "player=random", "player=random seed=2"));
    bioopt_puzzles_destroy(puzzles);
}

static void test_a_record_keeps_its_front_and_lends_its_gaps(void **state)
{
    bioopt_puzzles *puzzles = generated((puzzle_size){6, 5, 8, 18}, 20);
    bioopt_puzzles *solved = play_all(puzzles, "front=true");
    bioopt_puzzles *copied = play_all(solved, "player=random");
    for (size_t i = 0; i < solved->count; i++) {
        puzzle_record record;
        records_get(solved, i, &record);
        const puzzle *game = &record.game;
        const pareto_front *front = solver_solve(*state, game, SOLVE_FRONT, (solver_budget){0});
        size_t points = 0;
        for (size_t gaps = 0; gaps <= game->tokens; gaps++) {
            if (front_has_point(front, gaps)) {
                assert_same_board(game, record.solution.front + game->column_count * points++,
                                  front->boards[gaps]);
            }
        }
        assert_int_equal(record.solution.front_count, points);
        assert_true(record.solution.proven_optimal);
        records_get(copied, i, &record);
        assert_int_equal(board_gaps(game, record.solution.board), front->gaps);
        assert_string_equal(record.solution.player, "random");
    }
    bioopt_puzzles_destroy(copied);
    bioopt_puzzles_destroy(solved);
    bioopt_puzzles_destroy(puzzles);
}

static void test_the_source_may_overspend_but_must_be_there(void **state)
{
    (void)state;
    puzzle_record record = {.has_source = true, .source = {4}};
    const puzzle_text text = {STRINGS("T"), STRINGS("AC", "AC", "TG"), 1, NAN};
    assert_ok(puzzle_init(&record.game, &text));
    bioopt_puzzles *puzzles = NULL;
    assert_ok(records_create(&puzzles));
    assert_ok(records_add(puzzles, &record));
    bioopt_puzzles *solved = play_all(puzzles, "player=source");
    records_get(solved, 0, &record);
    assert_int_equal(board_gaps(&record.game, record.solution.board), 2);

    assert_ok(records_add(puzzles, &(puzzle_record){.game = record.game}));
    bioopt_run *run = NULL;
    assert_fails(start(puzzles, "player=source", &run), BIOOPT_ERROR_INPUT, "puzzle 2 lacks");
    assert_fails(start(puzzles, "player=nw front=true", &run), BIOOPT_ERROR_OPTION, "not nw");
    bioopt_puzzles_destroy(solved);
    bioopt_puzzles_destroy(puzzles);
}

static bioopt_status play_and_hint(void *puzzles)
{
    bioopt_run *run = NULL;
    bioopt_puzzles *solved = NULL;
    bioopt_env *env = NULL;
    bioopt_status status = bioopt_play_start(puzzles, NULL, &run);
    status = status == BIOOPT_OK ? bioopt_run_finish(run) : status;
    status = status == BIOOPT_OK ? bioopt_play_result(run, &solved) : status;
    status = status == BIOOPT_OK ? bioopt_puzzles_env(solved, 0, NULL, &env) : status;
    if (status == BIOOPT_OK) {
        status = bioopt_puzzle_hint(env, NULL, 0, NULL, NULL, NULL, NULL, NULL);
    }
    bioopt_env_destroy(env);
    bioopt_puzzles_destroy(solved);
    bioopt_run_destroy(run);
    return status;
}

static void test_allocation_may_fail(void **state)
{
    (void)state;
    bioopt_puzzles *puzzles = generated((puzzle_size){6, 5, 8, 6}, 20);
    fail_each_allocation(play_and_hint, puzzles);
    bioopt_puzzles_destroy(puzzles);
}

static int create_solver(void **state)
{
    solver *made = NULL;
    const bioopt_status status = solver_create(&made);
    *state = made;
    return status != BIOOPT_OK;
}

static int destroy_solver(void **state)
{
    memory_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_front_and_its_boards_equal_exhaustive_search),
        cmocka_unit_test(test_a_longer_search_equals_trying_every_set_of_full_rows),
        cmocka_unit_test(test_a_large_front_is_the_optima_of_its_token_limits),
        cmocka_unit_test(test_players_are_legal_and_never_beat_the_front),
        cmocka_unit_test(test_each_player_has_its_own_way),
        cmocka_unit_test(test_hints_lead_to_the_best_that_is_left),
        cmocka_unit_test(test_any_budget_brackets_the_optimum),
        cmocka_unit_test(test_an_oversized_board_ends_on_its_budget),
        cmocka_unit_test(test_a_cancelled_run_keeps_its_best_board),
        cmocka_unit_test(test_the_seed_matters_and_the_threads_do_not),
        cmocka_unit_test(test_a_record_keeps_its_front_and_lends_its_gaps),
        cmocka_unit_test(test_the_source_may_overspend_but_must_be_there),
        cmocka_unit_test(test_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, create_solver, destroy_solver);
}
