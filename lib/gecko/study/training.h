/* The samples that one selection trains on, and their values. Every step that uses labels reads
 * the cohort through this, so none can see a test sample.
 *
 * Dividing by the library size is not enough to hide depth: a shallow sample has more zeros and
 * more noise, and a search among millions of k-mers will find that. So where one class is deeper
 * than another, its counts are thinned, as if fewer reads had been sequenced, until all classes
 * have the same spread of depths. Only training values are thinned. */
#pragma once

#include "gecko/study/cohort.h"
#include "gecko/study/thinning.h"

typedef enum { COLUMN_UNUSED = 0, COLUMN_WHOLE = 1, COLUMN_THINNED = 2 } column_role;

/* A zeroed one is empty. Arrays go by the training samples. */
typedef struct {
    const cohort *data;
    labelling set;
    uint32_t *columns;
    uint32_t *sample_of;   /* for each of the cohort's columns; set.samples if it does not train */
    uint8_t *roles;        /* for each column, its column_role */
    thinning *thinnings;   /* NULL unless depths are matched */
    double *library_sizes; /* after thinning */
    value_scale scale;
    float *small_values; /* [count][sample]: the values of the lowest counts, if they are counts */
    uint64_t seed;
} training;

/* `samples` are numbers in the roster, and `set` has their labels, which may be permuted. Both are
 * copied. */
CHECKED bioopt_status training_init(training *train, const cohort *data, const labelling *set,
                                    const uint32_t *samples, const gecko_config *config,
                                    uint64_t seed);
void training_clear(training *train);

/* Fetches a row, and fills `values` with its value in each training sample. A row always gives the
 * same ones. For many rows, rows_visit() is faster. */
CHECKED bioopt_status training_values(const training *train, size_t row, float *values);

/* Room for one row. */
typedef struct {
    row_cell *cells;
    float *values;
} training_scratch;

/* Makes one for each of the cohort's threads. Destroy them even after a failure. */
CHECKED bioopt_status training_scratch_create(const training *train, training_scratch **scratch);
void training_scratch_destroy(const training *train, training_scratch *scratch);

/* Fills scratch->cells with a row's values, with training samples for columns and without most
 * zeros. It gives their number, or 0 if counts fail the filter. */
size_t training_cells(const training *train, const sparse_row *row,
                      const training_scratch *scratch);

/* Fills scratch->values, and says whether the row passes the filter and is not all 0. */
bool training_read(const training *train, const sparse_row *row, const training_scratch *scratch);
