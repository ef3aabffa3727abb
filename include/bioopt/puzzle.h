/* The alignment puzzle of Borderlands Science, as an environment; docs/puzzle.md gives the rules.
 *
 * Each sequence is a column of bricks, from the floor up. Each row has a guide: up to two bases
 * that it accepts. A token puts one gap under a brick. The objective is the score: 1 for each brick
 * that its row accepts, and 15% more in a row where every column has such a brick.
 *
 * A solution is one string for each sequence, from the floor up, with '-' for a gap. */
#ifndef BIOOPT_PUZZLE_H
#define BIOOPT_PUZZLE_H

#include <bioopt/env.h>
#include <bioopt/options.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Tokens for which the board has no room do not count towards their limit. */
enum {
    BIOOPT_PUZZLE_MAX_SEQUENCES = 64,
    BIOOPT_PUZZLE_MAX_ROWS = 64,
    BIOOPT_PUZZLE_MAX_TOKENS = 255
};

BIOOPT_CHECKED bioopt_status bioopt_puzzle_options_create(bioopt_options **options);

/* A guide is text such as "AG" or "-T". `par` is the score to reach, or NaN for the whole number
 * above the greedy player's score. */
BIOOPT_CHECKED bioopt_status bioopt_puzzle_create(const char *const *sequences, size_t count,
                                                  const char *const *guides, size_t rows,
                                                  size_t tokens, double par,
                                                  const bioopt_options *options, bioopt_env **env);

/* From JSON: {"sequences": [...], "guides": [...], "tokens": N}, and perhaps "par". */
BIOOPT_CHECKED bioopt_status bioopt_puzzle_read(const char *path, const bioopt_options *options,
                                                bioopt_env **env);
BIOOPT_CHECKED bioopt_status bioopt_puzzle_parse(const void *bytes, size_t size,
                                                 const bioopt_options *options, bioopt_env **env);

/* A named puzzle whose optimum is known. The name past the last is NULL. */
BIOOPT_CHECKED bioopt_status bioopt_puzzle_standard(const char *name, const bioopt_options *options,
                                                    bioopt_env **env);
BIOOPT_CHECKED bioopt_status bioopt_puzzle_standard_name(size_t index, const char **name);

/* Gives a new puzzle at each reset: `count` sequences of up to `length` bases, cut from a simulated
 * alignment. */
BIOOPT_CHECKED bioopt_status bioopt_puzzle_generator(size_t count, size_t length, size_t rows,
                                                     size_t tokens, const bioopt_options *options,
                                                     bioopt_env **env);

/* `tokens` counts only those for which the board has room. */
BIOOPT_CHECKED bioopt_status bioopt_puzzle_shape(const bioopt_env *env, size_t *count, size_t *rows,
                                                 size_t *tokens, double *par);
BIOOPT_CHECKED bioopt_status bioopt_puzzle_sequence(const bioopt_env *env, size_t index,
                                                    const char **sequence);
BIOOPT_CHECKED bioopt_status bioopt_puzzle_guide(const bioopt_env *env, size_t row,
                                                 const char **guide);

/* Text is a picture of the starting board. JSON is what bioopt_puzzle_parse() reads. */
BIOOPT_CHECKED bioopt_status bioopt_puzzle_format(const bioopt_env *env, bioopt_format format,
                                                  bioopt_buffer **text);

/* Scores a solution. One that breaks the rules gives BIOOPT_ERROR_INPUT. */
BIOOPT_CHECKED bioopt_status bioopt_puzzle_score(const bioopt_env *env, const char *const *solution,
                                                 size_t count, double *score, size_t *gaps);

/* The episode's board as it stands. The string of sequence i starts at solution[i * (rows + 1)]. */
BIOOPT_CHECKED bioopt_status bioopt_puzzle_solution(const bioopt_episode *episode, char *solution,
                                                    size_t *gaps);

#ifdef __cplusplus
}
#endif
#endif
