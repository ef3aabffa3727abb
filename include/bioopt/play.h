/* Many alignment puzzles at once: reading them, carving them from an alignment, playing them and
 * comparing solutions. docs/players.md describes the players and the measures. */
#ifndef BIOOPT_PLAY_H
#define BIOOPT_PLAY_H

#include <bioopt/alignment.h>
#include <bioopt/puzzle.h>
#include <bioopt/run.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A list of records, which never changes. A record is a puzzle and, perhaps, one solution of it. */
typedef struct bioopt_puzzles bioopt_puzzles;

/* From JSON: an object a line, one object, or an array of them; gzipped or not. The path "-" is
 * standard input. */
BIOOPT_CHECKED bioopt_status bioopt_puzzles_read(const char *path, bioopt_puzzles **puzzles);
BIOOPT_CHECKED bioopt_status bioopt_puzzles_parse(const void *bytes, size_t size,
                                                  bioopt_puzzles **puzzles);

/* The puzzles of environments. */
BIOOPT_CHECKED bioopt_status bioopt_puzzles_create(const bioopt_env *const *envs, size_t count,
                                                   bioopt_puzzles **puzzles);

/* The records of several lists, in order. */
BIOOPT_CHECKED bioopt_status bioopt_puzzles_join(const bioopt_puzzles *const *lists, size_t count,
                                                 bioopt_puzzles **puzzles);
BIOOPT_API void bioopt_puzzles_destroy(bioopt_puzzles *puzzles);

BIOOPT_CHECKED bioopt_status bioopt_puzzles_count(const bioopt_puzzles *puzzles, size_t *count);

/* One record's puzzle. The options are those of bioopt_puzzle_options_create(). */
BIOOPT_CHECKED bioopt_status bioopt_puzzles_env(const bioopt_puzzles *puzzles, size_t index,
                                                const bioopt_options *options, bioopt_env **env);

/* One record's solution, laid out as by bioopt_puzzle_solution(). */
BIOOPT_CHECKED bioopt_status bioopt_puzzles_solution(const bioopt_puzzles *puzzles, size_t index,
                                                     char *solution, double *score, size_t *gaps,
                                                     int32_t *proven_optimal);

/* Records `first` to `first + count - 1`. Text draws the boards. JSON is a line for each record,
 * which bioopt_puzzles_parse() reads. TSV has a row for each. */
BIOOPT_CHECKED bioopt_status bioopt_puzzles_format(const bioopt_puzzles *puzzles, size_t first,
                                                   size_t count, bioopt_format format,
                                                   bioopt_buffer **text);

/* Cuts puzzles out of an alignment. Each records where it came from, and the alignment's own
 * solution. */
BIOOPT_CHECKED bioopt_status bioopt_carve_options_create(bioopt_options **options);
BIOOPT_CHECKED bioopt_status bioopt_carve(const bioopt_alignment *alignment,
                                          const bioopt_options *options, bioopt_puzzles **puzzles);

/* Writes solutions back into the alignment that their puzzles were carved from. `applied` counts
 * those that were used. */
BIOOPT_CHECKED bioopt_status bioopt_alignment_patch(const bioopt_alignment *alignment,
                                                    const bioopt_puzzles *solved, size_t *applied,
                                                    bioopt_alignment **patched);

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

/* Keeps the solutions that are near their puzzle's Pareto front. */
BIOOPT_CHECKED bioopt_status bioopt_pareto_options_create(bioopt_options **options);
BIOOPT_CHECKED bioopt_status bioopt_puzzles_filter(const bioopt_puzzles *solved,
                                                   const bioopt_options *options,
                                                   bioopt_puzzles **kept);

/* Makes a run that plays each distinct puzzle with several players, and measures their solutions
 * against the optimum and against the recorded solutions. */
BIOOPT_CHECKED bioopt_status bioopt_compare_options_create(bioopt_options **options);
BIOOPT_CHECKED bioopt_status bioopt_compare_start(const bioopt_puzzles *puzzles,
                                                  const bioopt_options *options, bioopt_run **run);

/* The table, with a row for each player and band of difficulty. */
BIOOPT_CHECKED bioopt_status bioopt_compare_format(const bioopt_run *run, bioopt_format format,
                                                   bioopt_buffer **text);

#ifdef __cplusplus
}
#endif
#endif
