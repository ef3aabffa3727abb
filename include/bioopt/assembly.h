/* Genome assembly as the ordering of reads (Padovani et al., arXiv 2102.02649). An action places
 * one read, by its index from 0, and the objective is the sum of the exact overlaps between
 * neighbours. docs/assembly.md gives the reward systems and the observations.
 *
 * The option `mismatches` lets overlaps be inexact. With `both_strands`, action 2i places read i
 * and action 2i + 1 its reverse complement.
 *
 * Sequences may be in either letter case, and U is T. An instance may know its `genome`, the target
 * that its reads were cut from, which is used only to judge episodes. Pass NULL if there is none.
 */
#ifndef BIOOPT_ASSEMBLY_H
#define BIOOPT_ASSEMBLY_H

#include <bioopt/env.h>
#include <bioopt/options.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BIOOPT_ASSEMBLY_MAX_READS = 10000, /* or half as many with both strands */
    BIOOPT_ASSEMBLY_MAX_READ_LENGTH = 65535,
    BIOOPT_ASSEMBLY_MAX_BASES = 5000000 /* in all the reads together */
};

BIOOPT_CHECKED bioopt_status bioopt_assembly_options_create(bioopt_options **options);

/* An instance of these reads, each a string of bases. */
BIOOPT_CHECKED bioopt_status bioopt_assembly_create(const char *const *reads, size_t count,
                                                    const char *genome,
                                                    const bioopt_options *options,
                                                    bioopt_env **env);

/* From FASTA or FASTQ, gzipped or not; or from GFA, as bioopt_contigs_env() takes it. The genome's
 * file holds one sequence. */
BIOOPT_CHECKED bioopt_status bioopt_assembly_read(const char *reads_path, const char *genome_path,
                                                  const bioopt_options *options, bioopt_env **env);

/* Instances of the paper's 23 sizes, cut from random genomes, with proven optima. A name such as
 * "random_50_10_8" gives the genome's length, the number of reads and their length. */
BIOOPT_CHECKED bioopt_status bioopt_assembly_standard(const char *name,
                                                      const bioopt_options *options,
                                                      bioopt_env **env);

/* The name is NULL past the last. */
BIOOPT_CHECKED bioopt_status bioopt_assembly_standard_name(size_t index, const char **name);

/* Each instance is a target of `length` bases, cut from a stretch of `genome` that has only A, C, G
 * and T, or random if that is NULL; and shuffled, error-free reads of it. They reach both its ends,
 * and neighbours overlap if there are enough reads for that. */
BIOOPT_CHECKED bioopt_status bioopt_assembly_generator(const char *genome, size_t length,
                                                       size_t reads, size_t read_length,
                                                       const bioopt_options *options,
                                                       bioopt_env **env);

/* The same, from a FASTA file of any number of sequences. */
BIOOPT_CHECKED bioopt_status bioopt_assembly_generator_read(const char *genome_path, size_t length,
                                                            size_t reads, size_t read_length,
                                                            const bioopt_options *options,
                                                            bioopt_env **env);

/* An instance's read, in upper case. There are as many as an episode has steps. */
BIOOPT_CHECKED bioopt_status bioopt_assembly_sequence(const bioopt_env *env, size_t read,
                                                      const char **bases);

/* The longest suffix of one read that is a prefix of the next, which may be all of it. With both
 * strands, each is given by its action. */
BIOOPT_CHECKED bioopt_status bioopt_assembly_overlap(const bioopt_env *env, size_t read,
                                                     size_t next, size_t *overlap);

/* The genome, the actions in the order of their first places in it, and that order's overlap.
 * `order` has room for every read. An instance without a genome gives BIOOPT_ERROR_STATE. */
BIOOPT_CHECKED bioopt_status bioopt_assembly_reference(const bioopt_env *env, const char **genome,
                                                       int32_t *order, size_t *overlap);

/* The reads so far, each without the bases that overlap the one before. With mismatches, each base
 * is the majority's. */
BIOOPT_CHECKED bioopt_status bioopt_assembly_consensus(const bioopt_episode *episode,
                                                       bioopt_buffer **sequence);

/* The paper's sums over the neighbours so far: of Smith-Waterman scores, and of overlaps divided by
 * the number of reads and the longest one's length. */
BIOOPT_CHECKED bioopt_status bioopt_assembly_pm(const bioopt_episode *episode, double *pm,
                                                double *pm_norm);

/* The paper's measures of success, each 1 or 0. DM: the episode is complete, and its consensus is
 * the genome. RM: it is complete, with at least the reference order's overlap. An instance without
 * a genome gives BIOOPT_ERROR_STATE. */
BIOOPT_CHECKED bioopt_status bioopt_assembly_measures(const bioopt_episode *episode, int32_t *dm,
                                                      int32_t *rm);

#ifdef __cplusplus
}
#endif
#endif
