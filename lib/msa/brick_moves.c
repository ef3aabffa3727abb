/* The learners' encoding. Bricks are placed column by column from the floor up, and action k puts k
 * gaps under the next one, so each solution has exactly one sequence of actions. A brick is paid
 * for as it is placed, and a full row when its last brick is. */
#include "core/random.h"
#include "msa/environment.h"

#include <string.h>

static step_result reset(const void *problem, void *bytes, uint64_t seed)
{
    (void)seed;
    const puzzle_problem *self = problem;
    puzzle_state *state = bytes;
    *state = (puzzle_state){.tokens = (uint8_t)self->game.tokens, .full = self->ahead.fillable};
    memcpy(state->board, self->start, self->game.column_count * sizeof *state->board);
    return STEP_ON;
}

static size_t most_gaps(const puzzle *game, const puzzle_state *state)
{
    const size_t room = game->rows - game->columns[state->column].length;
    return MIN(room - (size_t)(state->row - state->brick), state->tokens);
}

typedef struct {
    int32_t reward;
    row_set full; /* the rows that can still be full and have not been paid for */
    bool ends_column;
} placement;

static inline placement place(const puzzle *game, const puzzle_state *state, size_t gaps)
{
    const row_set cell = (row_set)1 << (state->row + gaps);
    const row_set match = cell & puzzle_fits(game, state->column, state->brick);
    const bool ends_column = state->brick + 1U == game->columns[state->column].length;
    const bool last_column = state->column + 1U == game->column_count;
    const row_set filled = last_column ? match & state->full : 0;
    const row_set above = ends_column ? 0 : -cell << 1;
    const row_set open = rows_below(state->row) | (match ^ filled) | above;
    return (placement){score_of(game, match != 0, filled != 0), state->full & open, ends_column};
}

static step_result step(const void *problem, void *bytes, int32_t action, double *reward)
{
    const puzzle *game = &((const puzzle_problem *)problem)->game;
    puzzle_state *state = bytes;
    const size_t gaps = (size_t)action;
    if (gaps > most_gaps(game, state)) {
        return STEP_ILLEGAL;
    }
    const placement placed = place(game, state, gaps);
    const size_t goes_on = !placed.ends_column;
    state->board[state->column] = column_lift(state->board[state->column], state->row, gaps);
    state->paid += placed.reward;
    state->full = placed.full;
    state->tokens = (uint8_t)(state->tokens - gaps);
    state->row = (uint8_t)(goes_on * (state->row + gaps + 1));
    state->brick = (uint8_t)(goes_on * (state->brick + 1U));
    state->column = (uint8_t)(state->column + placed.ends_column);
    state->over = state->column == game->column_count;
    *reward = in_points(placed.reward);
    return state->over ? STEP_DONE : STEP_ON;
}

static size_t legal(const void *problem, const void *state, int32_t *actions)
{
    const size_t count = most_gaps(&((const puzzle_problem *)problem)->game, state) + 1;
    for (size_t i = 0; i < count; i++) {
        actions[i] = (int32_t)i;
    }
    return count;
}

static int32_t sample(const void *problem, const void *state, uint64_t random)
{
    const size_t count = most_gaps(&((const puzzle_problem *)problem)->game, state) + 1;
    return (int32_t)((random >> 32) * count >> 32);
}

/* A hint is the change in an estimate of the final score: the rewards so far, and the outlook for
 * the later bricks with the tokens that are left. An action that spoils a row also loses the shares
 * of its bonus that the columns so far had staked. So the sum of an episode's hints ranks it among
 * others of its length. */
static bioopt_status describe(const void *problem, const void *bytes, const int32_t *actions,
                              size_t count, uint32_t *codes, float *hints)
{
    const puzzle_problem *self = problem;
    const puzzle *game = &self->game;
    const puzzle_state *state = bytes;
    const size_t lift = (size_t)(state->row - state->brick);
    const int32_t before =
        outlook_from(&self->ahead, game, state->column, state->brick, lift)[state->tokens];
    for (size_t i = 0; i < count; i++) {
        const size_t gaps = (size_t)actions[i];
        const placement placed = place(game, state, gaps);
        const int32_t *later =
            outlook_from(&self->ahead, game, state->column, state->brick + 1U, lift + gaps);
        const int32_t lost = BONUS * (state->column + 1) * rows_count(state->full ^ placed.full);
        codes[i] = puzzle_code(game, state->column, state->brick, state->row + gaps);
        hints[i] = (float)(placed.reward + later[state->tokens - gaps] - before - lost) / POINT;
    }
    return BIOOPT_OK;
}

/* The columns that are done matter only through the tokens and the rows that they left. */
static bioopt_status key(const void *problem, const void *bytes, uint64_t *value)
{
    (void)problem;
    const puzzle_state *state = bytes;
    const uint64_t place = (uint64_t)state->column << 24 | (uint64_t)state->brick << 16 |
                           (uint64_t)state->row << 8 | state->tokens;
    *value = rng_split(state->full, place);
    return BIOOPT_OK;
}

/* An episode has many steps, so its hints must weigh heavily or exploring wastes every token. */
static const learner_suggestion suggestions[] = {
    {NULL, {"learner", "beam", NULL}},
    {NULL, {"hint_weight", "4", NULL}},
    {NULL, {"steps", "5e6", NULL}},
    {"beam", {"steps", "1e7", NULL}},
    {"dqn", {"epsilon", "0.1", NULL}},
    {"dqn", {"steps", "2e5", NULL}},
    {0},
};

static void specify(const puzzle *game, env_spec *spec)
{
    spec->state_size = sizeof(puzzle_state) + game->column_count * sizeof(row_set);
    spec->action_count = MIN(game->tokens, game->rows - 1) + 1;
    spec->code_count = puzzle_code_count(game);
    spec->max_steps = game->column_count * game->longest;
    spec->suggestions[0] = suggestions;
}

const puzzle_encoding brick_encoding = {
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
