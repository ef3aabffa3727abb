/* What other modules need of a matrix, beyond its public functions. */
#pragma once

#include "core/digest.h"
#include "io/sheet.h"
#include "kmer/kmer.h"

#include <bioopt/matrix.h>

/* Adds an owner, who calls bioopt_matrix_destroy() in turn. */
bioopt_matrix *matrix_retain(const bioopt_matrix *matrix);

/* The samples in column order, with any class, split and library size that the matrix records. A
 * k-mer matrix always has library sizes. The sheet's origin is what messages call the matrix. */
const bioopt_sheet *matrix_samples(const bioopt_matrix *matrix);

/* How the k-mers were counted. k is 0 for a table. */
const kmer_spec *matrix_kmer_spec(const bioopt_matrix *matrix);

/* Whether a sample was counted untrimmed, although many of its reads have a common adapter. */
bool matrix_needs_trimming(const bioopt_matrix *matrix, size_t sample);

/* Whether k-mers were left out for failing a count filter. */
bool matrix_is_filtered(const bioopt_matrix *matrix);

/* A table's feature names in row order; NULL for a k-mer matrix. */
const name_list *matrix_table_features(const bioopt_matrix *matrix);

/* A table's rows, each with one value a sample. */
const float *matrix_table_values(const bioopt_matrix *matrix);

/* Whether it came from an array without feature names, so that they only say a position. */
bool matrix_is_unnamed(const bioopt_matrix *matrix);

/* A digest of the values, the names of features and samples, the totals, and how the k-mers were
 * counted. Classes, groups, batches and splits are no part of it. */
CHECKED bioopt_status matrix_digest(const bioopt_matrix *matrix, digest *result);

/* Refuses a matrix that is only one part of the k-mers, or that passed over the column of one of
 * the sheet's samples. A NULL matrix is fine. */
CHECKED bioopt_status matrix_require_whole(const bioopt_matrix *matrix, const bioopt_sheet *labels);

/* Appends the name of a row, without its zero byte. */
CHECKED bioopt_status matrix_feature_name(const bioopt_matrix *matrix, size_t row,
                                          bioopt_buffer *name);

/* A k-mer passes if it occurs at least min_count times in each of at least min_samples samples. It
 * then keeps its true count in every sample. */
typedef struct {
    int64_t min_count;
    int64_t min_samples;
} count_filter;
