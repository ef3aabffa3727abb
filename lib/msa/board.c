#include "msa/board.h"

#include "core/text.h"

#include <math.h>

void board_start(const puzzle *game, row_set *board)
{
    for (size_t i = 0; i < game->column_count; i++) {
        board[i] = ~(row_set)0 >> (MOST_ROWS - game->columns[i].length);
    }
}

int32_t board_score(const puzzle *game, const row_set *board)
{
    int32_t count = 0;
    row_set full = ~(row_set)0;
    for (size_t i = 0; i < game->column_count; i++) {
        const row_set matches = column_matches(game, i, board[i]);
        count += rows_count(matches);
        full &= matches;
    }
    return score_of(game, count, rows_count(full));
}

size_t board_gaps(const puzzle *game, const row_set *board)
{
    size_t gaps = 0;
    for (size_t i = 0; i < game->column_count; i++) {
        gaps += rows_highest(board[i]) + 1 - game->columns[i].length;
    }
    return gaps;
}

/* A gap under a brick lifts it and those above, so its gain is theirs summed from the top down. */
void board_gains(const puzzle *game, const row_set *board, const row_set *matches, size_t column,
                 int32_t *gains)
{
    row_set full_elsewhere = ~(row_set)0;
    for (size_t i = 0; i < game->column_count; i++) {
        full_elsewhere &= i == column ? ~(row_set)0 : matches[i];
    }
    const row_set now = matches[column];
    const row_set lifted = column_matches(game, column, board[column] << 1);
    int32_t gain = 0;
    for (size_t row = rows_highest(board[column]) + 1; row-- > 0;) {
        gain += score_of(game, rows_have(lifted, row + 1) - rows_have(now, row),
                         rows_have(lifted & full_elsewhere, row + 1) -
                             rows_have(now & full_elsewhere, row));
        gains[row] = gain;
    }
}

gap_move board_best_move(const puzzle *game, const row_set *board, const row_set *allowed,
                         rng *ties)
{
    row_set matches[MOST_COLUMNS] = {0};
    for (size_t i = 0; i < game->column_count; i++) {
        matches[i] = column_matches(game, i, board[i]);
    }
    gap_move best = {.gain = NO_MOVE};
    size_t equals = 0;
    int32_t gains[MOST_ROWS] = {0};
    for (size_t i = 0; i < game->column_count; i++) {
        if (!column_has_room(game, board[i])) {
            continue;
        }
        board_gains(game, board, matches, i, gains);
        for (row_set rest = allowed[i]; rest; rest &= rest - 1) {
            const gap_move move = {i, rows_lowest(rest), gains[rows_lowest(rest)]};
            if (move.gain > best.gain) {
                best = move;
                equals = 1;
            } else if (move.gain == best.gain && ties && rng_below(ties, ++equals) == 0) {
                best = move;
            }
        }
    }
    return best;
}

void board_play_greedily(const puzzle *game, rng *ties, row_set *board)
{
    for (size_t gaps = board_gaps(game, board); gaps < game->tokens; gaps++) {
        const gap_move best = board_best_move(game, board, board, ties);
        if (best.gain <= 0) {
            return;
        }
        board[best.column] = column_lift(board[best.column], best.row, 1);
    }
}

bool puzzle_has_good_move(const puzzle *game)
{
    row_set board[MOST_COLUMNS] = {0};
    board_start(game, board);
    return game->tokens > 0 && board_best_move(game, board, board, NULL).gain > 0;
}

double puzzle_par(const puzzle *game)
{
    if (!isnan(game->par)) {
        return game->par;
    }
    row_set board[MOST_COLUMNS] = {0};
    board_start(game, board);
    board_play_greedily(game, NULL, board);
    return floor(in_points(board_score(game, board))) + 1;
}

static bioopt_status column_parse(const puzzle *game, size_t column, const char *text,
                                  row_set *bricks)
{
    const char *wanted = game->columns[column].letters;
    size_t row = 0;
    *bricks = 0;
    for (; text[row] == '-' || (*wanted && text_lower(text[row]) == text_lower(*wanted)); row++) {
        if (text[row] == '-') {
            continue;
        }
        if (row >= game->rows) {
            return FAIL(BIOOPT_ERROR_INPUT,
                        "string %zu of the solution is taller than the %zu rows", column + 1,
                        game->rows);
        }
        *bricks |= (row_set)1 << row;
        wanted++;
    }
    if (text[row] || *wanted) {
        return FAIL(BIOOPT_ERROR_INPUT, "string %zu of the solution is not %s with gaps",
                    column + 1, game->columns[column].letters);
    }
    return BIOOPT_OK;
}

bioopt_status board_parse_freely(const puzzle *game, const char *const *solution, size_t count,
                                 row_set *board)
{
    if (count != game->column_count) {
        return FAIL(BIOOPT_ERROR_INPUT, "the solution has %zu strings for %zu sequences", count,
                    game->column_count);
    }
    for (size_t i = 0; i < count; i++) {
        TRY(column_parse(game, i, solution[i], &board[i]));
    }
    return BIOOPT_OK;
}

bioopt_status board_check_tokens(const puzzle *game, const row_set *board)
{
    const size_t gaps = board_gaps(game, board);
    if (gaps > game->tokens) {
        return FAIL(BIOOPT_ERROR_INPUT, "the solution has %zu gaps, but there are %zu tokens", gaps,
                    game->tokens);
    }
    return BIOOPT_OK;
}

bioopt_status board_parse(const puzzle *game, const char *const *solution, size_t count,
                          row_set *board)
{
    TRY(board_parse_freely(game, solution, count, board));
    return board_check_tokens(game, board);
}

void column_spell(const puzzle *game, size_t column, row_set bricks, char *text)
{
    for (const char *letter = game->columns[column].letters; bricks; bricks >>= 1) {
        *text++ = (char)(bricks & 1 ? *letter++ : '-');
    }
    *text = '\0';
}

/* A brick that matches is a capital, and one that does not is in lower case. */
static char cell_letter(const puzzle *game, size_t column, row_set bricks, size_t row)
{
    if (!rows_have(bricks, row)) {
        return bricks >> row ? '-' : '.';
    }
    const size_t brick = (size_t)rows_count(bricks & rows_below(row));
    const char lower = text_lower(game->columns[column].letters[brick]);
    return (char)(rows_have(puzzle_fits(game, column, brick), row) ? lower - 'a' + 'A' : lower);
}

void board_render(const puzzle *game, const row_set *board, bioopt_buffer *text)
{
    for (size_t row = game->rows; row-- > 0;) {
        bool full = true;
        buffer_printf(text, "%2zu %-2s |", row, game->guides[row]);
        for (size_t i = 0; i < game->column_count; i++) {
            buffer_printf(text, " %c", cell_letter(game, i, board[i], row));
            full &= rows_have(column_matches(game, i, board[i]), row);
        }
        buffer_puts(text, full ? " | full\n" : " |\n");
    }
    buffer_printf(text, "Score %.10g, par %.10g; %zu of %zu tokens used.\n",
                  in_points(board_score(game, board)), puzzle_par(game), board_gaps(game, board),
                  game->tokens);
}
