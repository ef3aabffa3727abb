/* A position in a puzzle, and its score. A board is one row_set for each column: the rows that hold
 * its bricks. Scores are counted in twentieths of a point, so that the bonus is exact. */
#pragma once

#include "core/buffer.h"
#include "core/random.h"
#include "msa/puzzle.h"

/* What a matching brick earns, and what it earns besides in a full row. */
enum { POINT = 20, BONUS = 3 };

static inline double in_points(int32_t score)
{
    return score / (double)POINT;
}

static inline int32_t score_of(const puzzle *game, int32_t matches, int32_t full_rows)
{
    return POINT * matches + BONUS * (int32_t)game->column_count * full_rows;
}

/* Puts gaps under the brick in `row`. The column has room for them. */
static inline row_set column_lift(row_set bricks, size_t row, size_t gaps)
{
    return (bricks & rows_below(row)) | (bricks & ~rows_below(row)) << gaps;
}

static inline bool column_has_room(const puzzle *game, row_set bricks)
{
    return !rows_have(bricks, game->rows - 1);
}

/* The rows in which a column's bricks match. Every column takes as many turns as the longest, so
 * that the loop's end is predicted. */
static inline row_set column_matches(const puzzle *game, size_t column, row_set bricks)
{
    row_set matches = 0;
    for (size_t brick = 0; brick < game->longest; brick++, bricks &= bricks - 1) {
        matches |= bricks & -bricks & puzzle_fits(game, column, brick);
    }
    return matches;
}

/* Every column rests on the floor. */
void board_start(const puzzle *game, row_set *board);

int32_t board_score(const puzzle *game, const row_set *board);
size_t board_gaps(const puzzle *game, const row_set *board);

/* Sets gains[row] to the change in score from one gap under the brick in that row, for each brick
 * of a column that has room. `matches` has column_matches() for each column. */
void board_gains(const puzzle *game, const row_set *board, const row_set *matches, size_t column,
                 int32_t *gains);

enum { NO_MOVE = INT32_MIN };

/* One gap under the brick in a cell. */
typedef struct {
    size_t column;
    size_t row;
    int32_t gain; /* in score, or NO_MOVE */
} gap_move;

/* The move that gains most, under one of the bricks in `allowed`. Without a stream for ties, they
 * go to the first column and then to the lowest row. */
gap_move board_best_move(const puzzle *game, const row_set *board, const row_set *allowed,
                         rng *ties);

/* The paper's greedy player makes the best move until none helps. */
void board_play_greedily(const puzzle *game, rng *ties, row_set *board);

/* Whether one insertion beats the start. */
bool puzzle_has_good_move(const puzzle *game);

/* The par that was given, or else the whole number above the greedy player's score. */
double puzzle_par(const puzzle *game);

/* Reads a solution, and refuses one that breaks the rules. */
CHECKED bioopt_status board_parse(const puzzle *game, const char *const *solution, size_t count,
                                  row_set *board);

/* Its two halves: reading a solution with any number of gaps, and refusing too many. */
CHECKED bioopt_status board_parse_freely(const puzzle *game, const char *const *solution,
                                         size_t count, row_set *board);
CHECKED bioopt_status board_check_tokens(const puzzle *game, const row_set *board);

/* One string of a solution. `text` has room for rows + 1. */
void column_spell(const puzzle *game, size_t column, row_set bricks, char *text);

void board_render(const puzzle *game, const row_set *board, bioopt_buffer *text);
