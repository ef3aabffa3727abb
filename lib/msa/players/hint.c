/* The best next move. A gap that stays is like a brick that matches nothing, so the rest of a game
 * is itself a puzzle, and any gap in its solution is a move towards the best that is left. */
#include "msa/environment.h"
#include "msa/players/play_options.h"

#include <bioopt/play.h>

#include <math.h>

/* Its letters are not kept up, as the solver reads only the bases. */
static void rest_of_game(const puzzle *game, const row_set *board, puzzle *rest)
{
    *rest = *game;
    rest->tokens -= board_gaps(game, board);
    for (size_t i = 0; i < game->column_count; i++) {
        puzzle_column *column = &rest->columns[i];
        const uint8_t *base = game->columns[i].bases;
        column->length = rows_highest(board[i]) + 1;
        for (size_t row = 0; row < column->length; row++) {
            column->bases[row] = rows_have(board[i], row) ? *base++ : BASE_AMBIGUOUS;
        }
        rest->longest = MAX(rest->longest, column->length);
    }
}

/* The bricks, by number, that rest on a gap. Ties put no gap under one that matches nothing. */
static row_set resting_on_gaps(row_set bricks)
{
    const row_set on_gaps = bricks & ~bricks << 1;
    row_set found = 0;
    for (size_t brick = 0; bricks; brick++, bricks &= bricks - 1) {
        found |= (row_set)rows_have(on_gaps, rows_lowest(bricks)) << brick;
    }
    return found;
}

typedef struct {
    gap_move move;
    int32_t score;
    bool proven;
} hint;

/* Of the solution's gaps, it gives the one that gains most at once. */
static bioopt_status find_hint(const puzzle *game, const row_set *board,
                               const play_settings *settings, hint *found)
{
    puzzle rest;
    rest_of_game(game, board, &rest);
    solver *search = NULL;
    TRY(solver_create(&search));
    const solver_budget budget = {.effort = (uint64_t)settings->effort,
                                  .deadline = fmax(run_clock() + settings->time_limit, 0)};
    const pareto_front *front = solver_solve(search, &rest, SOLVE_OPTIMUM, budget);
    row_set wanted[MOST_COLUMNS] = {0};
    for (size_t i = 0; i < game->column_count; i++) {
        wanted[i] = resting_on_gaps(front->boards[front->gaps][i]);
    }
    *found = (hint){board_best_move(game, board, wanted, NULL), front->scores[front->gaps],
                    front->proven};
    memory_free(search);
    return BIOOPT_OK;
}

bioopt_status bioopt_puzzle_hint(const bioopt_env *env, const char *const *position, size_t count,
                                 const bioopt_options *options, int32_t *column, int32_t *row,
                                 double *score, int32_t *proven_optimal)
{
    const puzzle_problem *problem = NULL;
    TRY(puzzle_problem_of(env, &problem));
    for (size_t i = 0; position && i < count; i++) {
        REQUIRE(position[i]);
    }
    play_settings settings;
    TRY(play_settings_read(options, &settings));
    if (settings.player != PLAYER_EXACT) {
        return FAIL(BIOOPT_ERROR_OPTION, "hints come from the player exact, not %s",
                    player_name(settings.player));
    }
    row_set board[MOST_COLUMNS];
    board_start(&problem->game, board);
    TRY(position ? board_parse(&problem->game, position, count, board) : BIOOPT_OK);
    hint found;
    TRY(find_hint(&problem->game, board, &settings, &found));
    const bool stop = found.move.gain == NO_MOVE;
    GIVE(column, stop ? -1 : (int32_t)found.move.column);
    GIVE(row, stop ? -1 : (int32_t)found.move.row);
    GIVE(score, in_points(found.score));
    GIVE(proven_optimal, found.proven);
    return BIOOPT_OK;
}
