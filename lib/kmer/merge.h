/* Merging the counts of samples into the rows of a matrix, a few ranges of k-mers at a time. */
#pragma once

#include "kmer/feed.h"

typedef struct {
    kmer_store *store;
    size_t column;
} merge_input;

/* A zeroed one is ready to begin. */
typedef struct {
    bioopt_matrix *matrix;
    merge_input *inputs; /* in column order */
    size_t input_count;
    kmer *range_starts;
    kmer_store *range_rows;
    size_t range_count;
    size_t next_range;
} cohort_merge;

/* `samples` has one item for each column of the matrix, whose filter applies. Their parts are used
 * up as the merge goes. */
CHECKED bioopt_status merge_begin(cohort_merge *merge, sample_counts *samples,
                                  bioopt_matrix *matrix);

/* The merge is complete when next_range reaches range_count. */
CHECKED bioopt_status merge_step(cohort_merge *merge, size_t threads);
void merge_clear(cohort_merge *merge);
