/* The inside of a matrix, for the files of this module that fill or print one. */
#pragma once

#include "core/memory.h"
#include "io/json.h"
#include "io/table.h"
#include "kmer/counting/selection.h"
#include "kmer/matrix.h"
#include "kmer/storage/part.h"
#include "kmer/storage/volume.h"

#include <math.h>

typedef struct {
    uint64_t reads;
    uint64_t bases;       /* before any trimming */
    uint64_t kmers;       /* the library size */
    uint64_t short_reads; /* shorter than k, after any trimming */
    uint64_t
        searched_reads;     /* for adapters: all if they are trimmed, and otherwise the first few */
    uint64_t adapter_reads; /* among those */
} sample_totals;

static inline void totals_add(sample_totals *sum, sample_totals part)
{
    sum->reads += part.reads;
    sum->bases += part.bases;
    sum->kmers += part.kmers;
    sum->short_reads += part.short_reads;
    sum->searched_reads += part.searched_reads;
    sum->adapter_reads += part.adapter_reads;
}

/* Totals as members of a JSON object, and as cells under these headings. The number of reads is
 * `read_count`, because a sheet's column `reads` holds paths. */
#define TOTALS_HEADINGS "\tlibrary_size\tread_count\tbases\tadapter_share\tshort_share"
void totals_put(json_writer *json, sample_totals totals);
void totals_print(bioopt_buffer *text, sample_totals totals);

static inline double adapter_share(sample_totals totals)
{
    return totals.searched_reads > 0 ? (double)totals.adapter_reads / (double)totals.searched_reads
                                     : NAN;
}

static inline double short_share(sample_totals totals)
{
    return totals.reads > 0 ? (double)totals.short_reads / (double)totals.reads : NAN;
}

struct bioopt_matrix {
    owners owners;
    feature_table table; /* a k-mer matrix has only its samples */
    bool unnamed;        /* its features are only numbered */
    kmer_spec spec;      /* k is 0 for a table, which has none of what follows */
    count_filter filter;
    sample_totals *totals;
    matrix_part part;
    volume rows;
    bool newly_kept; /* the rows' file, in the work folder, is just what saving would write */
    kmer_selection only;
};

static inline size_t matrix_width(const bioopt_matrix *matrix)
{
    return matrix->table.samples->names.count;
}

static inline size_t matrix_height(const bioopt_matrix *matrix)
{
    return matrix->spec.k > 0 ? volume_rows(&matrix->rows) : matrix->table.features.count;
}

static inline bool filter_drops_kmers(count_filter filter)
{
    return filter.min_count > 1 || filter.min_samples > 1;
}

static inline bool filter_passes(count_filter filter, const kmer_cell *cells, size_t count)
{
    int64_t samples = 0;
    for (size_t i = 0; i < count; i++) {
        samples += cells[i].count >= (uint64_t)filter.min_count;
    }
    return samples >= filter.min_samples;
}

/* Gives a zeroed matrix an empty sheet with this origin. */
CHECKED bioopt_status matrix_begin(bioopt_matrix *matrix, const char *origin);

/* Adds to a digest the samples' names and totals, and how they were counted. */
void matrix_digest_header(digester *sum, const bioopt_matrix *matrix);

/* Records a k-mer sample's totals, here and in the sheet. */
void matrix_set_totals(bioopt_matrix *matrix, size_t sample, sample_totals totals);

/* Reads the rows of either kind of matrix in order. A k-mer matrix may be on disk, so this is the
 * only way to its rows, and any read can fail. Each thread needs a reader of its own, which holds
 * up to 300 KB and a row. A zeroed one can be closed. */
typedef struct {
    const bioopt_matrix *matrix;
    size_t next_row;
    volume_cursor rows;
    const float *values; /* of the current row, in a table */
    kmer key;            /* or its k-mer and cells */
    kmer_cell *cells;
    size_t cell_count;
    char letters[KMER_MAX_K + 1];
} row_reader;

/* Stands just before `row`. A failure leaves nothing to close. */
CHECKED bioopt_status row_reader_open(row_reader *reader, const bioopt_matrix *matrix, size_t row);

/* The same, for an open reader. It costs as much as reading some thousands of rows, unless the row
 * lies shortly ahead: so fetch rows in rising order. */
CHECKED bioopt_status row_reader_seek(row_reader *reader, size_t row);

/* There must be a next row. */
CHECKED bioopt_status row_reader_next(row_reader *reader);

/* The current row's name, until the reader moves on. */
const char *row_reader_name(row_reader *reader);
void row_reader_close(row_reader *reader);
