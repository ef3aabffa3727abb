/* The paper's players. Three of them make the game's moves one at a time. Three align the columns
 * to a profile, and differ only in what a brick or a gap is worth to them. */
#include "msa/players/player.h"

#include "core/text.h"

#include <math.h>
#include <string.h>

static void copy_board(const puzzle *game, const row_set *from, row_set *board)
{
    memcpy(board, from, game->column_count * sizeof *board);
}

static void play_exactly(player_turn *turn, row_set *board)
{
    const pareto_front *front =
        solver_solve(turn->scratch, turn->game, SOLVE_OPTIMUM, turn->budget);
    copy_board(turn->game, front->boards[front->gaps], board);
}

static void play_source(player_turn *turn, row_set *board)
{
    copy_board(turn->game, turn->source, board);
}

/* Each gap goes under any brick that can be lifted. Tokens never outnumber the room for them. */
static void play_randomly(player_turn *turn, row_set *board)
{
    const puzzle *game = turn->game;
    const size_t wanted = turn->recorded ? board_gaps(game, turn->recorded) : game->tokens;
    for (size_t gaps = 0; gaps < MIN(wanted, game->tokens);) {
        const size_t column = rng_below(&turn->random, game->column_count);
        const size_t row = rng_below(&turn->random, game->rows);
        if (rows_have(board[column], row) && column_has_room(game, board[column])) {
            board[column] = column_lift(board[column], row, 1);
            gaps++;
        }
    }
}

static void play_greedily(player_turn *turn, row_set *board)
{
    board_play_greedily(turn->game, NULL, board);
}

static void play_stochastically(player_turn *turn, row_set *board)
{
    board_play_greedily(turn->game, &turn->random, board);
}

/* Places some columns for the most worth in all, and gives the tokens that this took. */
static size_t align_columns(player_turn *turn, const row_worth *profile, size_t first, size_t count,
                            size_t tokens, row_set *board)
{
    placer *columns = solver_placer(turn->scratch);
    knapsack *sack = solver_knapsack(turn->scratch);
    placer_begin(columns, turn->game, first, count);
    for (size_t row = 0; row < turn->game->rows; row++) {
        placer_set_row(columns, row, &profile[row]);
    }
    placer_update(columns);
    knapsack_fill(sack, columns, tokens);
    const size_t used = knapsack_trim(sack, sack->most);
    uint8_t gaps[MOST_COLUMNS];
    knapsack_share(sack, used, gaps);
    for (size_t i = first; i < first + count; i++) {
        board[i] = placer_bricks(columns, i, gaps[i]);
    }
    return used;
}

static row_worth guide_worth(const puzzle *game, size_t row, int16_t match, int16_t mismatch,
                             int16_t gap)
{
    row_worth worth = {.gap = gap};
    for (size_t base = 0; base <= BASE_AMBIGUOUS; base++) {
        worth.cell[base] = (int16_t)(rows_have(game->accepts[base], row) ? match : mismatch);
    }
    return worth;
}

/* A brick is worth the number of its kind in the row so far, the guide's included. */
static void play_progressively(player_turn *turn, row_set *board)
{
    const puzzle *game = turn->game;
    row_worth profile[MOST_ROWS] = {0};
    for (size_t row = 0; row < game->rows; row++) {
        profile[row] = guide_worth(game, row, 1, 0, 0);
    }
    size_t tokens = game->tokens;
    for (size_t i = 0; i < game->column_count && tokens > 0; i++) {
        tokens -= align_columns(turn, profile, i, 1, tokens, board);
        const uint8_t *base = game->columns[i].bases;
        for (row_set rest = board[i]; rest; rest &= rest - 1, base++) {
            if (*base != BASE_AMBIGUOUS) {
                profile[rows_lowest(rest)].cell[*base]++;
            }
        }
    }
}

static void play_needleman_wunsch(player_turn *turn, row_set *board)
{
    const puzzle *game = turn->game;
    row_worth profile[MOST_ROWS] = {0};
    for (size_t row = 0; row < game->rows; row++) {
        profile[row] = guide_worth(game, row, 1, -1, -1);
    }
    align_columns(turn, profile, 0, game->column_count, game->tokens, board);
}

static int16_t log_odds(double odds)
{
    const double units_per_nat = 8; /* as many as keep within LEAST_WORTH */
    return (int16_t)lround(units_per_nat * log(odds));
}

/* A row's state emits a base, or is deleted. Its guide's symbols share most of the probability, and
 * all five outcomes share the rest. Bases are scored against an even background. */
static row_worth state_worth(const puzzle *game, size_t row)
{
    const double consensus = 0.9;
    const double stray = (1 - consensus) / (BASES + 1);
    const bool has_gap = strpbrk(game->guides[row], "-?") != NULL;
    int symbols = has_gap;
    for (size_t base = 0; base < BASES; base++) {
        symbols += rows_have(game->accepts[base], row);
    }
    const double guided = stray + consensus / symbols;
    const double deleted = has_gap ? guided : stray;
    row_worth worth = guide_worth(game, row, log_odds(guided * BASES), log_odds(stray * BASES),
                                  log_odds(deleted));
    worth.cell[BASE_AMBIGUOUS] = log_odds(1 - deleted);
    return worth;
}

static void play_viterbi(player_turn *turn, row_set *board)
{
    const puzzle *game = turn->game;
    row_worth profile[MOST_ROWS] = {0};
    for (size_t row = 0; row < game->rows; row++) {
        profile[row] = state_worth(game, row);
    }
    align_columns(turn, profile, 0, game->column_count, game->tokens, board);
}

static const struct {
    const char *name;
    player_fn *play;
} players[PLAYERS] = {
    [PLAYER_EXACT] = {"exact", play_exactly},
    [PLAYER_RANDOM] = {"random", play_randomly},
    [PLAYER_GREEDY] = {"greedy", play_greedily},
    [PLAYER_STOCHASTIC] = {"stochastic", play_stochastically},
    [PLAYER_PPS] = {"pps", play_progressively},
    [PLAYER_NW] = {"nw", play_needleman_wunsch},
    [PLAYER_HMM] = {"hmm", play_viterbi},
    [PLAYER_SOURCE] = {"source", play_source},
};

void player_play(player_id player, player_turn *turn, row_set *board)
{
    board_start(turn->game, board);
    players[player].play(turn, board);
}

const char *player_name(player_id player)
{
    return players[player].name;
}

player_id player_named(const char *name)
{
    player_id player = 0;
    while (player < PLAYERS && !text_same_name(name, players[player].name)) {
        player++;
    }
    return player;
}
