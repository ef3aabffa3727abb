/* Nucleotide alignments: reading, writing and judging them. docs/formats.md describes the files. */
#ifndef BIOOPT_ALIGNMENT_H
#define BIOOPT_ALIGNMENT_H

#include <bioopt/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Named nucleotide sequences, aligned or not. It never changes. Whatever is made from one keeps its
 * names, order and letters. */
typedef struct bioopt_alignment bioopt_alignment;

/* A gap is '-', '.' or '~'. Without `names`, they are seq1, seq2 and so on. */
BIOOPT_CHECKED bioopt_status bioopt_alignment_create(const char *const *rows,
                                                     const char *const *names, size_t count,
                                                     bioopt_alignment **alignment);

/* From FASTA, Stockholm or Clustal, recognised by content, gzipped or not. The path "-" is standard
 * input. */
BIOOPT_CHECKED bioopt_status bioopt_alignment_read(const char *path, bioopt_alignment **alignment);
BIOOPT_CHECKED bioopt_status bioopt_alignment_parse(const void *bytes, size_t size,
                                                    bioopt_alignment **alignment);
BIOOPT_API void bioopt_alignment_destroy(bioopt_alignment *alignment);

/* `width` is that of the longest row. `aligned` says whether all have it. */
BIOOPT_CHECKED bioopt_status bioopt_alignment_shape(const bioopt_alignment *alignment,
                                                    size_t *count, size_t *width, int32_t *aligned);

/* `row` has room for width + 1 characters. `name` is a whole FASTA header, without its '>'. */
BIOOPT_CHECKED bioopt_status bioopt_alignment_row(const bioopt_alignment *alignment, size_t index,
                                                  const char **name, char *row);

/* As FASTA, STOCKHOLM, CLUSTAL, or JSON with `names` and `rows`. */
BIOOPT_CHECKED bioopt_status bioopt_alignment_format(const bioopt_alignment *alignment,
                                                     bioopt_format format, bioopt_buffer **text);

/* The format called `name`: "fasta", "stockholm", "clustal" or "json". Without a name, the one that
 * the extension of `path` implies. Without either, FASTA. */
BIOOPT_CHECKED bioopt_status bioopt_alignment_choose_format(const char *name, const char *path,
                                                            bioopt_format *format);

/* Of the pairs of bases that share a column: the share of the alignment's that the reference has,
 * the share of the reference's that the alignment has, and their harmonic mean. Sequences are found
 * by name, and the reference may have more. If all three results are declined, that is all that is
 * checked, and `alignment` need not be aligned. */
BIOOPT_CHECKED bioopt_status bioopt_alignment_accuracy(const bioopt_alignment *alignment,
                                                       const bioopt_alignment *reference,
                                                       double *precision, double *recall,
                                                       double *f1);

#ifdef __cplusplus
}
#endif
#endif
