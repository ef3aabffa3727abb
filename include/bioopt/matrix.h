/* A matrix holds a value for each feature in each sample: k-mer counts made from reads, or any
 * table. The counts of one sample are a matrix with one column. A matrix never changes.
 *
 * K-mers are in alphabetical order, and keep their exact counts beside each sample's library size
 * (the number of k-mers in its reads), from which values are normalised for depth. */
#ifndef BIOOPT_MATRIX_H
#define BIOOPT_MATRIX_H

#include <bioopt/options.h>
#include <bioopt/sheet.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bioopt_matrix bioopt_matrix;

/* Reads a count file, a k-mer matrix or a features-by-samples table ("-" is standard input).
 *
 * K-mer counts of more than 8 MB stay in their file, which is kept open, and are read and checked
 * as they are needed. Using the matrix then fails if the file is damaged or has been changed. */
BIOOPT_CHECKED bioopt_status bioopt_matrix_read(const char *path, bioopt_matrix **matrix);
BIOOPT_CHECKED bioopt_status bioopt_matrix_parse(const void *bytes, size_t size,
                                                 bioopt_matrix **matrix);

/* Copies an array, in which feature f of sample s is values[f * feature_stride + s *
 * sample_stride]. Without names, features are called f1, f2, ... and samples s1, s2, ... */
BIOOPT_CHECKED bioopt_status bioopt_matrix_create(const double *values, size_t features,
                                                  size_t samples, size_t feature_stride,
                                                  size_t sample_stride,
                                                  const char *const *feature_names,
                                                  const char *const *sample_names,
                                                  bioopt_matrix **matrix);
BIOOPT_CHECKED bioopt_status bioopt_matrix_create_floats(const float *values, size_t features,
                                                         size_t samples, size_t feature_stride,
                                                         size_t sample_stride,
                                                         const char *const *feature_names,
                                                         const char *const *sample_names,
                                                         bioopt_matrix **matrix);
BIOOPT_API void bioopt_matrix_destroy(bioopt_matrix *matrix);

/* Writes a k-mer matrix in the binary format, to a file or to memory. */
BIOOPT_CHECKED bioopt_status bioopt_matrix_save(const bioopt_matrix *matrix, const char *path);
BIOOPT_CHECKED bioopt_status bioopt_matrix_encode(const bioopt_matrix *matrix,
                                                  bioopt_buffer **bytes);

/* Joins the files that were counted with the option `part`, in any order, into the file that one
 * run would have saved. Parts that are missing, repeated or of different matrices are an error. */
BIOOPT_CHECKED bioopt_status bioopt_matrix_join(const char *const *parts, size_t count,
                                                const char *path);

BIOOPT_CHECKED bioopt_status bioopt_matrix_shape(const bioopt_matrix *matrix, size_t *features,
                                                 size_t *samples);

/* How the k-mers were counted. `k` is 0 for a table. */
BIOOPT_CHECKED bioopt_status bioopt_matrix_kmers(const bioopt_matrix *matrix, int32_t *k,
                                                 int32_t *stranded);

/* A sample's name and totals. A total that is unknown, as in a table, is 0. */
BIOOPT_CHECKED bioopt_status bioopt_matrix_sample(const bioopt_matrix *matrix, size_t index,
                                                  const char **name, uint64_t *reads,
                                                  uint64_t *bases, uint64_t *library_size);

/* A new sheet of the matrix's samples, with any classes and library sizes that it records. */
BIOOPT_CHECKED bioopt_status bioopt_matrix_sheet(const bioopt_matrix *matrix, bioopt_sheet **sheet);

/* Copies `count` features from `first` on into `values`, each as one value a sample. Unless `names`
 * is NULL it receives their names, each ended by a zero byte. `values` may be NULL too. */
BIOOPT_CHECKED bioopt_status bioopt_matrix_rows(const bioopt_matrix *matrix, size_t first,
                                                size_t count, double *values,
                                                bioopt_buffer **names);

/* Copies the feature of this name, as one value a sample. A k-mer that the reads lack counts 0. Any
 * other missing feature is an error, and so is a k-mer that a count threshold may have dropped. */
BIOOPT_CHECKED bioopt_status bioopt_matrix_lookup(const bioopt_matrix *matrix, const char *feature,
                                                  double *values);

/* The options of bioopt_matrix_dump(). */
BIOOPT_CHECKED bioopt_status bioopt_dump_options_create(bioopt_options **options);

/* Writes up to `count` features from `first` on as TSV. The header comes with the part that starts
 * at 0, so that parts can be joined. The counts of a lone sample have no header. */
BIOOPT_CHECKED bioopt_status bioopt_matrix_dump(const bioopt_matrix *matrix,
                                                const bioopt_options *options, size_t first,
                                                size_t count, bioopt_buffer **text);

/* Text and JSON describe the matrix and its samples. TSV is a sheet of the samples. */
BIOOPT_CHECKED bioopt_status bioopt_matrix_format(const bioopt_matrix *matrix, bioopt_format format,
                                                  bioopt_buffer **text);

#ifdef __cplusplus
}
#endif
#endif
