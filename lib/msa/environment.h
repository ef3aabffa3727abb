/* The puzzle as an environment: what its two encodings of actions share. */
#pragma once

#include "env/env.h"
#include "msa/outlook.h"

typedef struct {
    puzzle game;
    outlook ahead;
    row_set start[2 * MOST_COLUMNS]; /* the starting board, and then its columns' matches */
    int32_t start_score;
} puzzle_problem;

typedef struct {
    int32_t paid; /* the rewards so far, which at the end are the score */
    uint8_t tokens;
    bool over;

    /* Only for the brick encoding: the next brick, its row, and the rows that can still be full. */
    uint8_t column;
    uint8_t brick;
    uint8_t row;
    row_set full;

    row_set board[]; /* for the game's encoding, the columns' matches follow */
} puzzle_state;

typedef struct {
    env_kind kind;
    void (*specify)(const puzzle *game, env_spec *spec); /* the sizes and the suggestions */
} puzzle_encoding;

extern const puzzle_encoding brick_encoding, game_encoding;

/* Either encoding has these in its env_kind. */
void puzzle_env_destroy(void *problem);
bioopt_status puzzle_env_outcome(const void *problem, const void *bytes, env_outcome *outcome);
bioopt_status puzzle_env_observe(const void *problem, const void *bytes, float *observation);
bioopt_status puzzle_env_render(const void *problem, const void *bytes, bioopt_buffer *text);
bioopt_status puzzle_env_report(const void *problem, const void *bytes, struct json_writer *json);

/* A code for a brick in a row, below puzzle_code_count(). */
static inline uint32_t puzzle_code(const puzzle *game, size_t column, size_t brick, size_t row)
{
    return (uint32_t)((column * game->longest + brick) * game->rows + row);
}

static inline size_t puzzle_code_count(const puzzle *game)
{
    return game->column_count * game->longest * game->rows;
}

/* A private copy of a caller's options, or the defaults for NULL. */
CHECKED bioopt_status puzzle_options_copy(const bioopt_options *given, bioopt_options **options);

CHECKED bioopt_status puzzle_env_create(const puzzle *game, const bioopt_options *options,
                                        bioopt_env **env);

/* Refuses an environment that is not a puzzle. */
CHECKED bioopt_status puzzle_problem_of(const bioopt_env *env, const puzzle_problem **problem);
