/* Playing alignment puzzles, and comparing players. docs/players.md describes the players, and
 * docs/comparing.md the measures. */
#ifndef BIOOPT_PLAY_H
#define BIOOPT_PLAY_H

#include <bioopt/puzzles.h>
#include <bioopt/run.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes a run in which one player solves every puzzle. */
BIOOPT_CHECKED bioopt_status bioopt_play_options_create(bioopt_options **options);
BIOOPT_CHECKED bioopt_status bioopt_play_start(const bioopt_puzzles *puzzles,
                                               const bioopt_options *options, bioopt_run **run);

/* The records that the run has played so far, each with the player's solution. */
BIOOPT_CHECKED bioopt_status bioopt_play_result(const bioopt_run *run, bioopt_puzzles **solved);

/* The best next move from a position, given as a solution is (or NULL for the start): a gap under
 * the brick in `row` of sequence `column`. Both are -1 if it is best to stop. `score` is what best
 * play from there reaches. The options are those of bioopt_play_options_create(). */
BIOOPT_CHECKED bioopt_status bioopt_puzzle_hint(const bioopt_env *env, const char *const *position,
                                                size_t count, const bioopt_options *options,
                                                int32_t *column, int32_t *row, double *score,
                                                int32_t *proven_optimal);

/* Makes a run that plays each distinct puzzle with several players, and measures their solutions
 * against the optimum and against the recorded solutions. */
BIOOPT_CHECKED bioopt_status bioopt_compare_options_create(bioopt_options **options);
BIOOPT_CHECKED bioopt_status bioopt_compare_start(const bioopt_puzzles *puzzles,
                                                  const bioopt_options *options, bioopt_run **run);

/* The table, with a row for each player and band of difficulty. */
BIOOPT_CHECKED bioopt_status bioopt_compare_report(const bioopt_run *run, bioopt_format format,
                                                   bioopt_buffer **text);

#ifdef __cplusplus
}
#endif
#endif
