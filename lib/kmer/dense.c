/* The rows that pass a filter, as plain numbers. Blocks are decoded twice: to count the rows that
 * pass, and then to put them in their places. */
#include "kmer/matrix_data.h"

#include "core/parallel.h"

typedef struct {
    const kmer_store *store;
    count_filter filter;
    dense_rows *dense;
    kmer_cell *cells; /* a row for each worker, a cache line apart */
    size_t cell_stride;
    size_t *places; /* for each block, how many of its rows pass; then where the first goes */
} expansion;

static bioopt_status expand_block(void *context, size_t block, size_t worker)
{
    const expansion *job = context;
    const dense_rows *dense = job->dense;
    kmer_cell *cells = job->cells + worker * job->cell_stride;
    store_cursor cursor = cursor_at_block(job->store, block);
    size_t place = job->places[block];
    for (size_t row = job->store->blocks[block].first_row; cursor.rows_left > 0; row++) {
        cursor_next(&cursor);
        const size_t count = cursor_cells(&cursor, cells);
        const bool passes = filter_passes(job->filter, cells, count);
        if (passes && dense->owned) {
            dense->rows[place] = row;
            dense->kmers[place] = cursor.key;
            for (size_t i = 0; i < count; i++) {
                dense->owned[place * job->store->columns + cells[i].column] = (float)cells[i].count;
            }
        }
        place += passes;
    }
    job->places[block] = place;
    return BIOOPT_OK;
}

static bioopt_status expand(expansion *job, size_t threads)
{
    const kmer_store *store = job->store;
    dense_rows *dense = job->dense;
    job->cell_stride = store->columns + MEMORY_ALIGNMENT / sizeof(kmer_cell);
    TRY(ALLOC(job->cells, threads * job->cell_stride));
    TRY(ALLOC(job->places, store->block_count));
    TRY(parallel_for(threads, store->block_count, expand_block, job));
    for (size_t block = 0; block < store->block_count; block++) {
        const size_t passing = job->places[block];
        job->places[block] = dense->count;
        dense->count += passing;
    }
    TRY(ALLOC(dense->rows, dense->count));
    TRY(ALLOC(dense->kmers, dense->count));
    TRY(ALLOC(dense->owned, dense->count * store->columns));
    dense->values = dense->owned;
    return parallel_for(threads, store->block_count, expand_block, job);
}

bioopt_status matrix_dense(const bioopt_matrix *matrix, count_filter filter, size_t threads,
                           dense_rows *dense)
{
    *dense = (dense_rows){0};
    if (matrix->spec.k == 0) {
        dense->count = matrix_height(matrix);
        dense->values = matrix->table.values;
        return BIOOPT_OK;
    }
    expansion job = {.store = &matrix->store, .filter = filter, .dense = dense};
    const bioopt_status status = expand(&job, MAX(threads, 1));
    memory_free(job.cells);
    memory_free(job.places);
    if (status != BIOOPT_OK) {
        dense_rows_clear(dense);
    }
    return status;
}

void dense_rows_clear(dense_rows *dense)
{
    memory_free(dense->rows);
    memory_free(dense->kmers);
    memory_free(dense->owned);
    *dense = (dense_rows){0};
}
