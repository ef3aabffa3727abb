/* Behaviour cloning: a network learns to play alignment puzzles from solutions of them.
 * docs/cloning.md describes the two networks, the decoder and the report. */
#ifndef BIOOPT_CLONE_H
#define BIOOPT_CLONE_H

#include <bioopt/play.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A trained network. It never changes, plays boards of any size, and threads may share it. */
typedef struct bioopt_clone bioopt_clone;

BIOOPT_CHECKED bioopt_status bioopt_imitate_options_create(bioopt_options **options);

/* Makes a run that trains a network. Every record needs a solution. The run's `best` is the least
 * held-out loss. A loss that diverges stops it with BIOOPT_STOP_DIVERGED and a note. */
BIOOPT_CHECKED bioopt_status bioopt_imitate_start(const bioopt_puzzles *demonstrations,
                                                  const bioopt_options *options, bioopt_run **run);

/* A copy of the best network so far, however the run stopped. */
BIOOPT_CHECKED bioopt_status bioopt_imitate_result(const bioopt_run *run, bioopt_clone **clone);

/* Text and JSON report the training, and how that network plays the held-out puzzles. TSV is the
 * loss curve. */
BIOOPT_CHECKED bioopt_status bioopt_imitate_report(const bioopt_run *run, bioopt_format format,
                                                   bioopt_buffer **text);

/* The file is safetensors. One that is damaged, or holds anything else, gives BIOOPT_ERROR_INPUT.
 */
BIOOPT_CHECKED bioopt_status bioopt_clone_read(const char *path, bioopt_clone **clone);
BIOOPT_CHECKED bioopt_status bioopt_clone_parse(const void *bytes, size_t size,
                                                bioopt_clone **clone);
BIOOPT_CHECKED bioopt_status bioopt_clone_save(const bioopt_clone *clone, const char *path);
BIOOPT_CHECKED bioopt_status bioopt_clone_encode(const bioopt_clone *clone, bioopt_buffer **bytes);
BIOOPT_API void bioopt_clone_destroy(bioopt_clone *clone);

/* `architecture` is "fcn" or "transformer", and `weights` counts those that are trained. */
BIOOPT_CHECKED bioopt_status bioopt_clone_shape(const bioopt_clone *clone,
                                                const char **architecture, size_t *weights);

/* As bioopt_play_start(), with the clone as the player, whose name is "clone". The options are
 * those of bioopt_play_options_create(); `player` and `front` are refused. bioopt_play_result()
 * gives the solutions. */
BIOOPT_CHECKED bioopt_status bioopt_clone_play_start(const bioopt_clone *clone,
                                                     const bioopt_puzzles *puzzles,
                                                     const bioopt_options *options,
                                                     bioopt_run **run);

/* As bioopt_compare_start(), with more players after the others: each clone, under its name. */
BIOOPT_CHECKED bioopt_status bioopt_clone_compare_start(const bioopt_clone *const *clones,
                                                        const char *const *names, size_t count,
                                                        const bioopt_puzzles *puzzles,
                                                        const bioopt_options *options,
                                                        bioopt_run **run);

#ifdef __cplusplus
}
#endif
#endif
