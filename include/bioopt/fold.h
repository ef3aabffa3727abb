/* Folding a lattice chain to its lowest energy, and proving that where possible. docs/folding.md
 * describes the methods. */
#ifndef BIOOPT_FOLD_H
#define BIOOPT_FOLD_H

#include <bioopt/hp.h>
#include <bioopt/run.h>

#ifdef __cplusplus
extern "C" {
#endif

BIOOPT_CHECKED bioopt_status bioopt_fold_options_create(bioopt_options **options);

/* Makes a run that folds the chain of an HP environment, on its lattice and with its energies. */
BIOOPT_CHECKED bioopt_status bioopt_fold_start(const bioopt_env *env, const bioopt_options *options,
                                               bioopt_run **run);

/* The best fold that a run has found, and what is proven of it. */
typedef struct bioopt_folding bioopt_folding;

/* The result so far. Before the run has any fold, it gives BIOOPT_ERROR_STATE. */
BIOOPT_CHECKED bioopt_status bioopt_fold_result(const bioopt_run *run, bioopt_folding **folding);
BIOOPT_API void bioopt_folding_destroy(bioopt_folding *folding);

/* Gives the chain a name for its reports. */
BIOOPT_CHECKED bioopt_status bioopt_folding_set_name(bioopt_folding *folding, const char *name);

/* The energy is worked out again from the coordinates. No fold is below `lower_bound`. */
BIOOPT_CHECKED bioopt_status bioopt_folding_energy(const bioopt_folding *folding, double *energy,
                                                   double *lower_bound, int32_t *proven_optimal);

/* The number of optimal folds, rotations and mirror images as one, or 0 unless they were all
 * counted; and how many folds the result holds, which is 1 unless option `list` asked for more. */
BIOOPT_CHECKED bioopt_status bioopt_folding_count(const bioopt_folding *folding, uint64_t *optimal,
                                                  size_t *held);

/* Fills a row of the lattice's dimensions for each residue; the first is at the origin. */
BIOOPT_CHECKED bioopt_status bioopt_folding_coordinates(const bioopt_folding *folding, size_t index,
                                                        int32_t *coordinates);

/* The same fold as a finished episode of the environment. */
BIOOPT_CHECKED bioopt_status bioopt_folding_episode(const bioopt_folding *folding, size_t index,
                                                    bioopt_episode **episode);

/* Text draws the best fold, and JSON is the whole result. TSV has a row for each fold held, with
 * its moves, and COORDINATES one for each of their residues. PDB has a model of alpha carbons for
 * each fold. */
BIOOPT_CHECKED bioopt_status bioopt_folding_format(const bioopt_folding *folding,
                                                   bioopt_format format, bioopt_buffer **text);

/* Several results in one document, of any form but JSON. */
BIOOPT_CHECKED bioopt_status bioopt_foldings_format(const bioopt_folding *const *foldings,
                                                    size_t count, bioopt_format format,
                                                    bioopt_buffer **text);

/* Makes a result again from what its JSON records: the `moves` of its folds, whose energy is worked
 * out afresh, and the bound and the count, which are taken on trust. It says nothing of the search.
 */
BIOOPT_CHECKED bioopt_status bioopt_folding_restore(const bioopt_env *env, const char *const *moves,
                                                    size_t held, double lower_bound,
                                                    uint64_t optimal, bioopt_folding **folding);

/* Named chains that share the options of bioopt_hp_options_create(). All are checked when the list
 * is made, and it never changes. */
typedef struct bioopt_chains bioopt_chains;

/* Each sequence is as for bioopt_hp_create(). `names`, or any of them, may be NULL, for chain1,
 * chain2 and so on. A repeated name x becomes x_2. */
BIOOPT_CHECKED bioopt_status bioopt_chains_create(const char *const *sequences,
                                                  const char *const *names, size_t count,
                                                  const bioopt_options *options,
                                                  bioopt_chains **chains);

/* From FASTA, or from lines of one chain each, gzipped or not. The path "-" is standard input. */
BIOOPT_CHECKED bioopt_status bioopt_chains_read(const char *path, const bioopt_options *options,
                                                bioopt_chains **chains);
BIOOPT_CHECKED bioopt_status bioopt_chains_parse(const void *bytes, size_t size,
                                                 const bioopt_options *options,
                                                 bioopt_chains **chains);
BIOOPT_API void bioopt_chains_destroy(bioopt_chains *chains);

BIOOPT_CHECKED bioopt_status bioopt_chains_count(const bioopt_chains *chains, size_t *count);

/* A chain's name, and its text as it was given. */
BIOOPT_CHECKED bioopt_status bioopt_chains_entry(const bioopt_chains *chains, size_t index,
                                                 const char **name, const char **sequence);

/* Makes a run that folds every chain, each as bioopt_fold_start() would and with budgets of its
 * own. With four chains or more for each thread, every thread takes chains for itself. The run
 * cannot be extended. */
BIOOPT_CHECKED bioopt_status bioopt_fold_many_start(const bioopt_chains *chains,
                                                    const bioopt_options *options,
                                                    bioopt_run **run);

/* A chain's result so far; NULL if the run has not come to it. */
BIOOPT_CHECKED bioopt_status bioopt_fold_many_result(const bioopt_run *run, size_t index,
                                                     bioopt_folding **folding);

/* All the results so far, in one document. JSON lists them as `results`. */
BIOOPT_CHECKED bioopt_status bioopt_fold_many_report(const bioopt_run *run, bioopt_format format,
                                                     bioopt_buffer **text);

#ifdef __cplusplus
}
#endif
#endif
