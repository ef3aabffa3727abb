/* Many alignment puzzles at once: reading them, carving them from an alignment, and writing their
 * solutions back. docs/puzzle.md describes the records. */
#ifndef BIOOPT_PUZZLES_H
#define BIOOPT_PUZZLES_H

#include <bioopt/alignment.h>
#include <bioopt/puzzle.h>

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
BIOOPT_CHECKED bioopt_status bioopt_alignment_carve(const bioopt_alignment *alignment,
                                                    const bioopt_options *options,
                                                    bioopt_puzzles **puzzles);

/* Writes solutions back into the alignment that their puzzles were carved from. `applied` counts
 * those that were used. */
BIOOPT_CHECKED bioopt_status bioopt_alignment_patch(const bioopt_alignment *alignment,
                                                    const bioopt_puzzles *solved, size_t *applied,
                                                    bioopt_alignment **patched);

/* Keeps the solutions that are near their puzzle's Pareto front. */
BIOOPT_CHECKED bioopt_status bioopt_filter_options_create(bioopt_options **options);
BIOOPT_CHECKED bioopt_status bioopt_puzzles_filter(const bioopt_puzzles *solved,
                                                   const bioopt_options *options,
                                                   bioopt_puzzles **kept);

#ifdef __cplusplus
}
#endif
#endif
