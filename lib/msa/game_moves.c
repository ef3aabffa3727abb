/* The game's own encoding. Action column * rows + row puts one gap under the brick in that cell,
 * and the last action stops. An episode also ends with its last token. A reward is the change in
 * score; the first includes the starting score, which favours no action and makes the sum the
 * score. */
#include "core/random.h"
#include "msa/environment.h"

#include <string.h>

static size_t stop_action(const puzzle *game)
{
    return game->column_count * game->rows;
}

static step_result reset(const void *problem, void *bytes, uint64_t seed)
{
    (void)seed;
    const puzzle_problem *self = problem;
    puzzle_state *state = bytes;
    *state = (puzzle_state){.tokens = (uint8_t)self->game.tokens, .column = MOST_COLUMNS};
    memcpy(state->board, self->start, 2 * self->game.column_count * sizeof *state->board);
    return STEP_ON;
}

/* The bricks of a column under which a gap may go. */
static row_set liftable(const puzzle *game, const puzzle_state *state, size_t column)
{
    const row_set bricks = state->board[column];
    return bricks * ((state->tokens > 0) & column_has_room(game, bricks));
}

/* Gives the change in score. */
static int32_t insert_gap(const puzzle *game, puzzle_state *state, size_t column, size_t row)
{
    row_set *matches = state->board + game->column_count;
    const row_set before = matches[column];
    row_set full_elsewhere = matches[column] = ~(row_set)0;
    for (size_t i = 0; i < game->column_count; i++) {
        full_elsewhere &= matches[i];
    }
    state->board[column] = column_lift(state->board[column], row, 1);
    const row_set after = matches[column] = column_matches(game, column, state->board[column]);
    state->tokens--;
    return score_of(game, rows_count(after) - rows_count(before),
                    rows_count(after & full_elsewhere) - rows_count(before & full_elsewhere));
}

static int32_t unpaid(const puzzle_problem *self, const puzzle_state *state)
{
    return state->tokens == self->game.tokens ? self->start_score : 0;
}

static step_result step(const void *problem, void *bytes, int32_t action, double *reward)
{
    const puzzle_problem *self = problem;
    const puzzle *game = &self->game;
    puzzle_state *state = bytes;
    const uint32_t column = (uint32_t)action / (uint32_t)game->rows;
    const uint32_t row = (uint32_t)action % (uint32_t)game->rows;
    const bool stops = column == game->column_count;
    if (!stops && !rows_have(liftable(game, state, column), row)) {
        return STEP_ILLEGAL;
    }
    int32_t gain = unpaid(self, state);
    gain += stops ? 0 : insert_gap(game, state, column, row);
    state->paid += gain;
    state->over = stops || state->tokens == 0;
    *reward = in_points(gain);
    return state->over ? STEP_DONE : STEP_ON;
}

static size_t legal(const void *problem, const void *state, int32_t *actions)
{
    const puzzle *game = &((const puzzle_problem *)problem)->game;
    size_t count = 0;
    for (size_t i = 0; i < game->column_count; i++) {
        for (row_set rest = liftable(game, state, i); rest; rest &= rest - 1) {
            actions[count++] = (int32_t)(i * game->rows + rows_lowest(rest));
        }
    }
    actions[count] = (int32_t)stop_action(game);
    return count + 1;
}

/* Any action, by 32 random bits, or -1 if that is not legal. The high half of a product picks the
 * column, and its low half the row. Stopping is row 0 of one more column. */
static inline int32_t draw_action(const puzzle *game, const puzzle_state *state, uint32_t random)
{
    const uint64_t scaled = (uint64_t)random * (game->column_count + 1);
    const size_t column = scaled >> 32;
    const size_t row = (scaled & UINT32_MAX) * game->rows >> 32;
    const row_set stops = column == game->column_count;
    const row_set open = (liftable(game, state, column - stops) & (stops - 1)) | stops;
    return (int32_t)(column * game->rows + row) | (rows_have(open, row) - 1);
}

/* Draws until an action is legal. Drawing two at a time saves most of the mispredicted branches. */
static int32_t sample(const void *problem, const void *state, uint64_t random)
{
    const puzzle *game = &((const puzzle_problem *)problem)->game;
    for (rng more = {random};; random = rng_next(&more)) {
        const int32_t first = draw_action(game, state, (uint32_t)random);
        const int32_t second = draw_action(game, state, (uint32_t)(random >> 32));
        const int32_t action = first & (second | -(first >= 0));
        if (action >= 0) {
            return action;
        }
    }
}

/* A hint is the action's reward. Stopping has a little more, so that it beats a gap that gains
 * nothing, and following the hints is the paper's greedy player. */
static bioopt_status describe(const void *problem, const void *bytes, const int32_t *actions,
                              size_t count, uint32_t *codes, float *hints)
{
    const puzzle_problem *self = problem;
    const puzzle *game = &self->game;
    const puzzle_state *state = bytes;
    const int32_t owed = unpaid(self, state);
    int32_t gains[MOST_ROWS] = {0};
    size_t judged = SIZE_MAX; /* the column that `gains` is for */
    for (size_t i = 0; i < count; i++) {
        const uint32_t column = (uint32_t)actions[i] / (uint32_t)game->rows;
        const uint32_t row = (uint32_t)actions[i] % (uint32_t)game->rows;
        if (column == game->column_count) {
            codes[i] = (uint32_t)(puzzle_code_count(game) + state->tokens);
            hints[i] = ((float)owed + 0.5F) / POINT;
            continue;
        }
        if (column != judged) {
            judged = column;
            board_gains(game, state->board, state->board + game->column_count, column, gains);
        }
        const size_t brick = (size_t)rows_count(state->board[column] & rows_below(row));
        codes[i] = puzzle_code(game, column, brick, row);
        hints[i] = (float)(owed + gains[row]) / POINT;
    }
    return BIOOPT_OK;
}

static bioopt_status key(const void *problem, const void *bytes, uint64_t *value)
{
    const puzzle *game = &((const puzzle_problem *)problem)->game;
    const puzzle_state *state = bytes;
    *value = state->over;
    for (size_t i = 0; i < game->column_count; i++) {
        *value = mix_bits(*value) + state->board[i];
    }
    *value = mix_bits(*value);
    return BIOOPT_OK;
}

/* A state has hundreds of actions, so steps are dear and tables grow fast. */
static const learner_suggestion suggestions[] = {
    {NULL, {"learner", "nrpa", NULL}}, {NULL, {"hint_weight", "4", NULL}},
    {NULL, {"steps", "1e5", NULL}},    {"random", {"steps", "5e6", NULL}},
    {"ga", {"steps", "1e6", NULL}},    {"nrpa", {"steps", "5e5", NULL}},
    {"beam", {"steps", "5e5", NULL}},  {0},
};

static void specify(const puzzle *game, env_spec *spec)
{
    spec->state_size = sizeof(puzzle_state) + 2 * game->column_count * sizeof(row_set);
    spec->action_count = stop_action(game) + 1;
    spec->code_count = puzzle_code_count(game) + game->tokens + 1;
    spec->max_steps = MAX(game->tokens, 1);
    spec->suggestions[0] = suggestions;
}

const puzzle_encoding game_encoding = {
    .kind =
        {
            .destroy = puzzle_env_destroy,
            .reset = reset,
            .step = step,
            .legal = legal,
            .sample = sample,
            .describe = describe,
            .key = key,
            .outcome = puzzle_env_outcome,
            .observe = puzzle_env_observe,
            .render = puzzle_env_render,
            .report = puzzle_env_report,
        },
    .specify = specify,
};
