/* The numbers of a study: a row for each candidate feature, and each sample's depth. Nothing here
 * depends on a label. */
#pragma once

#include "gecko/roster.h"

/* A zeroed one is empty. Arrays go by the matrix's columns. */
typedef struct {
    bioopt_matrix *matrix;
    kmer_spec kmers;     /* k is 0 for a table */
    kmer_spec sequences; /* k is 0 unless the features, even a table's, are long k-mers */
    size_t samples;
    dense_rows rows;
    value_kind kind;
    column_summary *summaries; /* of a table; NULL for k-mers */
    value_guess guess;         /* what a table looks like, whatever it was said to be */
    double *library_sizes;     /* 0 where they are neither given nor needed */
    bool sizes_are_totals;     /* the table's own, as none were given */
    uint32_t *column_of;       /* each of the roster's samples */
} cohort;

/* `labels` may give library sizes. */
CHECKED bioopt_status cohort_init(cohort *data, const bioopt_matrix *matrix,
                                  const bioopt_sheet *labels, const roster *study,
                                  const gecko_config *config);
void cohort_clear(cohort *data);

static inline const float *cohort_row(const cohort *data, size_t row)
{
    return data->rows.values + row * data->samples;
}

/* Adds a row's name to `names`, unless it is there, and gives its number. */
CHECKED bioopt_status cohort_name_row(const cohort *data, size_t row, name_list *names,
                                      size_t *index);

/* Each column's library size: what `labels`, if not NULL, or else the matrix gives; or 0. A k-mer
 * matrix knows its own. Sizes for only some samples are an error. */
CHECKED bioopt_status given_library_sizes(const bioopt_matrix *matrix, const bioopt_sheet *labels,
                                          double *sizes);

/* Checks that a table can hold counts, and puts its totals in place of sizes that are 0. */
CHECKED bioopt_status settle_library_sizes(const bioopt_matrix *matrix,
                                           const column_summary *summaries, double *sizes);
