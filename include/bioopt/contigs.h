/* Contigs, and the graph that joins them: what the assembler gives, or a file holds. They never
 * change. */
#ifndef BIOOPT_CONTIGS_H
#define BIOOPT_CONTIGS_H

#include <bioopt/env.h>
#include <bioopt/options.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bioopt_contigs bioopt_contigs;

BIOOPT_API void bioopt_contigs_destroy(bioopt_contigs *contigs);

enum { BIOOPT_CONTIGS_MAX_BASES = 50000000 }; /* in a file of contigs, or a reference */

/* From FASTA or GFA 1, recognised by content, gzipped or not. The path "-" is standard input. These
 * keep the file's names and order. */
BIOOPT_CHECKED bioopt_status bioopt_contigs_read(const char *path, bioopt_contigs **contigs);
BIOOPT_CHECKED bioopt_status bioopt_contigs_parse(const void *bytes, size_t size,
                                                  bioopt_contigs **contigs);

/* Contigs of at least `n50` bases hold half of all the `bases`. All three may be 0. */
BIOOPT_CHECKED bioopt_status bioopt_contigs_shape(const bioopt_contigs *contigs, size_t *count,
                                                  size_t *bases, size_t *n50);

/* `depth` is the mean number of reads over a base, or NaN if a file did not give it. */
BIOOPT_CHECKED bioopt_status bioopt_contigs_sequence(const bioopt_contigs *contigs, size_t index,
                                                     const char **name, const char **bases,
                                                     double *depth, int32_t *circular);

/* As FASTA, or as GFA, which also holds the links. */
BIOOPT_CHECKED bioopt_status bioopt_contigs_format(const bioopt_contigs *contigs,
                                                   bioopt_format format, bioopt_buffer **text);

/* Aligns the contigs with a reference, which is read like contigs. docs/contigs.md defines the
 * measures. The first two are shares of 1, and `identity` is NaN if nothing aligns. */
BIOOPT_CHECKED bioopt_status bioopt_contigs_compare(const bioopt_contigs *contigs,
                                                    const bioopt_contigs *reference,
                                                    double *genome_fraction, double *identity,
                                                    size_t *misjoins, int32_t *dm);

/* Describes the contigs as text or JSON, and compares them with `reference` unless that is NULL. */
BIOOPT_CHECKED bioopt_status bioopt_contigs_report(const bioopt_contigs *contigs,
                                                   const bioopt_contigs *reference,
                                                   bioopt_format format, bioopt_buffer **text);

/* The graph as an instance of <bioopt/assembly.h>, with its options. The contigs are its reads, on
 * both strands, and only links count as overlaps. */
BIOOPT_CHECKED bioopt_status bioopt_contigs_env(const bioopt_contigs *contigs,
                                                const bioopt_options *options, bioopt_env **env);

#ifdef __cplusplus
}
#endif
#endif
