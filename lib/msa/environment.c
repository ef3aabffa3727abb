#include "msa/environment.h"

#include "core/names.h"
#include "core/random.h"
#include "env/episode.h"
#include "msa/puzzle_json.h"

#include <string.h>

/* The planes of an observation, each of columns by rows. */
enum { PLANE_BRICKS = 0, PLANE_GUIDES = BASES, PLANE_NEXT = 2 * BASES, PLANE_TOKENS, PLANES };

/* In the order of the option's range. */
static const puzzle_encoding *const encodings[] = {&brick_encoding, &game_encoding};

typedef struct {
    int encoding;
} puzzle_rules;

static const option_spec rule_specs[] = {
    {"encoding", OPTION_CHOICE, offsetof(puzzle_rules, encoding), "bricks", "bricks|game",
     .paper = "game",
     .help = "An action says how many gaps go under the next brick; or, as in the game, it puts "
             "one gap under any brick, or stops."},
};
static const option_group rule_options = {rule_specs, LENGTH(rule_specs)};
static const option_group *const groups[] = {&rule_options, &preset_options, NULL};

bioopt_status bioopt_puzzle_options_create(bioopt_options **options)
{
    return options_create(groups, options);
}

bioopt_status puzzle_options_copy(const bioopt_options *given, bioopt_options **options)
{
    return options_copy(given, groups, options);
}

void puzzle_env_destroy(void *problem)
{
    puzzle_problem *self = problem;
    if (self) {
        outlook_clear(&self->ahead);
        memory_free(self);
    }
}

bioopt_status puzzle_env_outcome(const void *problem, const void *bytes, env_outcome *outcome)
{
    const puzzle_problem *self = problem;
    const puzzle_state *state = bytes;
    const int32_t score = state->over ? state->paid : board_score(&self->game, state->board);
    *outcome = (env_outcome){in_points(score), state->over};
    return BIOOPT_OK;
}

/* An ambiguous base is a quarter of each. */
static void observe_bricks(const puzzle *game, size_t column, row_set bricks, float *planes)
{
    const size_t cells = game->column_count * game->rows;
    for (const uint8_t *base = game->columns[column].bases; bricks; base++, bricks &= bricks - 1) {
        float *cell = planes + column * game->rows + rows_lowest(bricks);
        if (*base != BASE_AMBIGUOUS) {
            cell[*base * cells] = 1;
            continue;
        }
        for (size_t any = 0; any < BASES; any++) {
            cell[any * cells] = 1.0F / BASES;
        }
    }
}

static void observe_guides(const puzzle *game, size_t base, float *plane)
{
    for (size_t row = 0; row < game->rows; row++) {
        plane[row] = rows_have(game->accepts[base], row);
    }
    for (size_t i = 1; i < game->column_count; i++) {
        memcpy(plane + i * game->rows, plane, game->rows * sizeof *plane);
    }
}

bioopt_status puzzle_env_observe(const void *problem, const void *bytes, float *observation)
{
    const puzzle *game = &((const puzzle_problem *)problem)->game;
    const puzzle_state *state = bytes;
    const size_t cells = game->column_count * game->rows;
    memset(observation, 0, PLANE_TOKENS * cells * sizeof *observation);
    for (size_t i = 0; i < game->column_count; i++) {
        observe_bricks(game, i, state->board[i], observation + PLANE_BRICKS * cells);
    }
    for (size_t base = 0; base < BASES; base++) {
        observe_guides(game, base, observation + (PLANE_GUIDES + base) * cells);
    }
    if (!state->over && state->column < game->column_count) {
        observation[PLANE_NEXT * cells + state->column * game->rows + state->row] = 1;
    }
    const float tokens = (float)state->tokens / (float)MAX(game->tokens, 1);
    for (size_t cell = 0; cell < cells; cell++) {
        observation[PLANE_TOKENS * cells + cell] = tokens;
    }
    return BIOOPT_OK;
}

bioopt_status puzzle_env_render(const void *problem, const void *bytes, bioopt_buffer *text)
{
    board_render(&((const puzzle_problem *)problem)->game, ((const puzzle_state *)bytes)->board,
                 text);
    return BIOOPT_OK;
}

bioopt_status puzzle_env_report(const void *problem, const void *bytes, json_writer *json)
{
    json_put_board(json, &((const puzzle_problem *)problem)->game,
                   ((const puzzle_state *)bytes)->board);
    return BIOOPT_OK;
}

static bioopt_status build_problem(const puzzle *game, puzzle_problem **problem, env_spec *spec)
{
    TRY(ALLOC(*problem, 1));
    puzzle_problem *self = *problem;
    self->game = *game;
    TRY(outlook_init(&self->ahead, game));
    board_start(game, self->start);
    for (size_t i = 0; i < game->column_count; i++) {
        self->start[game->column_count + i] = column_matches(game, i, self->start[i]);
    }
    self->start_score = board_score(game, self->start);
    *spec = (env_spec){
        .name = "puzzle",
        .objective = "score",
        .traits =
            BIOOPT_ENV_DETERMINISTIC | BIOOPT_ENV_CLONEABLE | BIOOPT_ENV_KEYED | BIOOPT_ENV_HINTED,
        .keys_merge = true,
        .return_decides = true,
        .observation_rank = 3,
        .observation_shape = {PLANES, game->column_count, game->rows},
        .observation_high = 1,
        .bound = in_points(outlook_bound(&self->ahead, game)),
    };
    return BIOOPT_OK;
}

static bioopt_status create_under(const puzzle *game, const bioopt_options *options,
                                  bioopt_env **env)
{
    puzzle_rules rules;
    TRY(options_read(options, &rule_options, &rules));
    const puzzle_encoding *encoding = encodings[rules.encoding];
    puzzle_problem *problem = NULL;
    env_spec spec = {0};
    const bioopt_status status = build_problem(game, &problem, &spec);
    encoding->specify(game, &spec);
    spec.fingerprint = rng_split(puzzle_fingerprint(game), (uint64_t)rules.encoding);
    spec.rules_fingerprint = rng_split(name_hash("puzzle") + game->rows, (uint64_t)rules.encoding);
    return env_create(&encoding->kind, problem, status, &spec, options, env);
}

bioopt_status puzzle_env_create(const puzzle *game, const bioopt_options *options, bioopt_env **env)
{
    bioopt_options *own = NULL;
    TRY(puzzle_options_copy(options, &own));
    const bioopt_status status = create_under(game, own, env);
    bioopt_options_destroy(own);
    return status;
}

bioopt_status puzzle_problem_of(const bioopt_env *env, const puzzle_problem **problem)
{
    const bool is_game = env && env->kind == &game_encoding.kind;
    const void *found = NULL;
    TRY(env_problem(env, is_game ? &game_encoding.kind : &brick_encoding.kind, "puzzle", &found));
    *problem = found;
    return BIOOPT_OK;
}

bioopt_status bioopt_puzzle_shape(const bioopt_env *env, size_t *count, size_t *rows,
                                  size_t *tokens, double *par)
{
    const puzzle_problem *self = NULL;
    TRY(puzzle_problem_of(env, &self));
    GIVE(count, self->game.column_count);
    GIVE(rows, self->game.rows);
    GIVE(tokens, self->game.tokens);
    GIVE(par, puzzle_par(&self->game));
    return BIOOPT_OK;
}

bioopt_status bioopt_puzzle_sequence(const bioopt_env *env, size_t index, const char **sequence)
{
    const puzzle_problem *self = NULL;
    TRY(puzzle_problem_of(env, &self));
    REQUIRE(sequence && index < self->game.column_count);
    *sequence = self->game.columns[index].letters;
    return BIOOPT_OK;
}

bioopt_status bioopt_puzzle_guide(const bioopt_env *env, size_t row, const char **guide)
{
    const puzzle_problem *self = NULL;
    TRY(puzzle_problem_of(env, &self));
    REQUIRE(guide && row < self->game.rows);
    *guide = self->game.guides[row];
    return BIOOPT_OK;
}

bioopt_status bioopt_puzzle_format(const bioopt_env *env, bioopt_format format,
                                   bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    REQUIRE(format == BIOOPT_FORMAT_TEXT || format == BIOOPT_FORMAT_JSON);
    const puzzle_problem *self = NULL;
    TRY(puzzle_problem_of(env, &self));
    bioopt_buffer draft = {0};
    if (format == BIOOPT_FORMAT_TEXT) {
        board_render(&self->game, self->start, &draft);
        return buffer_hand_over(&draft, BIOOPT_OK, text);
    }
    json_writer json = json_begin_writing();
    json_put_puzzle(&json, &self->game);
    return buffer_hand_over(&draft, json_end_writing(&json, JSON_READABLE, &draft), text);
}

bioopt_status bioopt_puzzle_score(const bioopt_env *env, const char *const *solution, size_t count,
                                  double *score, size_t *gaps)
{
    const puzzle_problem *self = NULL;
    TRY(puzzle_problem_of(env, &self));
    REQUIRE(solution);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(solution[i]);
    }
    row_set board[MOST_COLUMNS];
    TRY(board_parse(&self->game, solution, count, board));
    GIVE(score, in_points(board_score(&self->game, board)));
    GIVE(gaps, board_gaps(&self->game, board));
    return BIOOPT_OK;
}

bioopt_status bioopt_puzzle_solution(const bioopt_episode *episode, char *solution, size_t *gaps)
{
    REQUIRE(episode);
    const puzzle_problem *self = NULL;
    TRY(puzzle_problem_of(episode->env, &self));
    const puzzle *game = &self->game;
    const puzzle_state *state = episode->state;
    for (size_t i = 0; solution && i < game->column_count; i++) {
        column_spell(game, i, state->board[i], solution + i * (game->rows + 1));
    }
    GIVE(gaps, board_gaps(game, state->board));
    return BIOOPT_OK;
}
