/* The numbers of a study: a row for each feature, and each sample's depth. Nothing here
 * depends on a label. */
#pragma once

#include "gecko/study/roster.h"
#include "kmer/scan.h"

enum { STRATA = 256 };

/* A zeroed one is empty. Arrays go by the matrix's columns. */
typedef struct {
    bioopt_matrix *matrix;
    kmer_spec kmers;     /* k is 0 for a table */
    kmer_spec sequences; /* k is 0 unless the features, even a table's, are long k-mers */
    size_t samples;
    size_t rows; /* of the matrix, whether or not they pass the filter */
    count_filter filter;
    size_t threads;
    kmer *table_kmers; /* for each row of a table of sequences */

    /* Where each stratum starts, and the last ends. K-mers are cut by their bases, so that it does
     * not matter which others the matrix holds. */
    size_t strata[STRATA + 1];
    /* The first rows that are admitted: enough for any signature, if there are that many. */
    uint32_t first_rows[LARGEST_SIZE];
    size_t first_row_count;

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

/* Refuses a signature size that the features cannot fill. */
CHECKED bioopt_status cohort_check_size(const cohort *data, size_t size);

/* Whether a row is a table's, or a k-mer that passes the count filter in the whole matrix. */
bool cohort_admits(const cohort *data, const sparse_row *row);

/* The bases of a row, if the features are sequences. */
static inline kmer cohort_bases(const cohort *data, const sparse_row *row)
{
    return data->table_kmers ? data->table_kmers[(size_t)row->key] : row->key;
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
