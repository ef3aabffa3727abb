/* The best order of reads, or the best path through any matrix of scores, with a proof where
 * possible. docs/ordering.md describes the inputs and the method.
 *
 * Reads are as in assembly.h, and a `genome`, which may be NULL, is used only to judge the result.
 */
#ifndef BIOOPT_ORDER_H
#define BIOOPT_ORDER_H

#include <bioopt/assembly.h>
#include <bioopt/run.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BIOOPT_ORDER_MAX_READS = 250000,
    BIOOPT_ORDER_MAX_BASES = 50000000, /* in all the reads together */
    BIOOPT_ORDER_MAX_ROWS = 5000       /* of a matrix */
};

BIOOPT_CHECKED bioopt_status bioopt_order_options_create(bioopt_options **options);

/* Makes a run that orders these reads, each a string of bases. */
BIOOPT_CHECKED bioopt_status bioopt_order_start(const char *const *reads, size_t count,
                                                const char *genome, const bioopt_options *options,
                                                bioopt_run **run);

/* From FASTA or FASTQ, gzipped or not. A TSPLIB file is recognised, and taken as scores. */
BIOOPT_CHECKED bioopt_status bioopt_order_read_start(const char *path, const char *genome_path,
                                                     const bioopt_options *options,
                                                     bioopt_run **run);

/* The reads of an assembly environment, with its overlaps, strands and genome. */
BIOOPT_CHECKED bioopt_status bioopt_order_env_start(const bioopt_env *env,
                                                    const bioopt_options *options,
                                                    bioopt_run **run);

/* scores[a * count + b] is gained if item b comes straight after item a. The diagonal is ignored.
 */
BIOOPT_CHECKED bioopt_status bioopt_order_scores_start(const double *scores, size_t count,
                                                       const bioopt_options *options,
                                                       bioopt_run **run);

/* The same from a table such as CSV, or from TSPLIB, for which the options `closed` and `minimise`
 * are true unless they are set. The path "-" is standard input. */
BIOOPT_CHECKED bioopt_status bioopt_order_scores_read_start(const char *path,
                                                            const bioopt_options *options,
                                                            bioopt_run **run);
BIOOPT_CHECKED bioopt_status bioopt_order_scores_parse_start(const void *bytes, size_t size,
                                                             const bioopt_options *options,
                                                             bioopt_run **run);

/* The best order that a run has found, and what is proven of it. It never changes. */
typedef struct bioopt_ordering bioopt_ordering;

/* The result so far. Before the run has any order, it gives BIOOPT_ERROR_STATE. */
BIOOPT_CHECKED bioopt_status bioopt_order_result(const bioopt_run *run, bioopt_ordering **ordering);
BIOOPT_API void bioopt_ordering_destroy(bioopt_ordering *ordering);

/* Gives the number of items, and fills arrays of that size unless they are NULL: the items in
 * order, from 0, and for each step 1, or -1 if its read is reverse-complemented. */
BIOOPT_CHECKED bioopt_status bioopt_ordering_order(const bioopt_ordering *ordering, size_t *count,
                                                   int32_t *order, int32_t *strands);

/* The summed score, and the bound that no order is better than: an upper one, but a lower one when
 * minimising. */
BIOOPT_CHECKED bioopt_status bioopt_ordering_score(const bioopt_ordering *ordering, double *score,
                                                   double *bound, int32_t *proven_optimal);

/* What the reads spell; NULL for a matrix. It lasts as long as the result. */
BIOOPT_CHECKED bioopt_status bioopt_ordering_sequence(const bioopt_ordering *ordering,
                                                      const char **sequence);

/* How many different sequences are known to reach the optimum, and whether those are all. More than
 * 1 is a tie. It is 0 for a matrix, and without a proof. */
BIOOPT_CHECKED bioopt_status bioopt_ordering_ties(const bioopt_ordering *ordering,
                                                  size_t *sequences, int32_t *all_counted);

/* The paper's DM: 1 if the sequence is the genome, and else 0. Without a genome it gives
 * BIOOPT_ERROR_STATE. */
BIOOPT_CHECKED bioopt_status bioopt_ordering_dm(const bioopt_ordering *ordering, int32_t *dm);

/* As text or JSON. */
BIOOPT_CHECKED bioopt_status bioopt_ordering_format(const bioopt_ordering *ordering,
                                                    bioopt_format format, bioopt_buffer **text);

#ifdef __cplusplus
}
#endif
#endif
