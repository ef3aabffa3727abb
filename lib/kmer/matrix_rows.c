/* Taking rows from a matrix, in order or by name. */
#include "kmer/matrix_data.h"

#include <inttypes.h>

bioopt_status row_reader_open(row_reader *reader, const bioopt_matrix *matrix, size_t row)
{
    *reader =
        (row_reader){.matrix = matrix, .rows.blocks = blocks_of(&matrix->rows, matrix->spec.k)};
    TRY(ALLOC(reader->cells, matrix->rows.memory.columns));
    const bioopt_status status = row > 0 ? row_reader_seek(reader, row) : BIOOPT_OK;
    if (status != BIOOPT_OK) {
        row_reader_close(reader);
    }
    return status;
}

bioopt_status row_reader_seek(row_reader *reader, size_t row)
{
    reader->next_row = row;
    return volume_seek(&reader->rows, (row_place){.row = row});
}

static void take_row(row_reader *reader)
{
    reader->key = reader->rows.cursor.key;
    reader->cell_count = cursor_cells(&reader->rows.cursor, reader->cells);
}

bioopt_status row_reader_next(row_reader *reader)
{
    const bioopt_matrix *matrix = reader->matrix;
    if (matrix->spec.k > 0) {
        bool found = false;
        TRY(volume_next(&reader->rows, &found));
        REQUIRE(found);
        take_row(reader);
    } else {
        reader->values = matrix->table.values + reader->next_row * matrix_width(matrix);
    }
    reader->next_row++;
    return BIOOPT_OK;
}

const char *row_reader_name(row_reader *reader)
{
    const bioopt_matrix *matrix = reader->matrix;
    if (matrix->spec.k == 0) {
        return names_at(&matrix->table.features, reader->next_row - 1);
    }
    kmer_spell(reader->key, matrix->spec.k, reader->letters);
    return reader->letters;
}

void row_reader_close(row_reader *reader)
{
    blocks_rest(&reader->rows.blocks);
    memory_free(reader->cells);
    reader->cells = NULL;
}

static void copy_row(const row_reader *reader, double *values)
{
    for (size_t s = 0; s < matrix_width(reader->matrix); s++) {
        values[s] = reader->values ? reader->values[s] : 0;
    }
    for (size_t i = 0; i < reader->cell_count; i++) {
        values[reader->cells[i].column] = (double)reader->cells[i].count;
    }
}

bioopt_status matrix_feature_name(const bioopt_matrix *matrix, size_t row, bioopt_buffer *name)
{
    row_reader reader;
    TRY(row_reader_open(&reader, matrix, row));
    const bioopt_status status = row_reader_next(&reader);
    if (status == BIOOPT_OK) {
        buffer_puts(name, row_reader_name(&reader));
    }
    row_reader_close(&reader);
    return status == BIOOPT_OK ? buffer_status(name) : status;
}

static bioopt_status copy_rows(row_reader *reader, size_t count, double *values,
                               bioopt_buffer *names)
{
    for (size_t i = 0; i < count; i++) {
        TRY(row_reader_next(reader));
        if (values) {
            copy_row(reader, values + i * matrix_width(reader->matrix));
        }
        if (names) {
            const char *name = row_reader_name(reader);
            buffer_append(names, name, strlen(name) + 1);
        }
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_matrix_rows(const bioopt_matrix *matrix, size_t first, size_t count,
                                 double *values, bioopt_buffer **names)
{
    GIVE(names, NULL);
    REQUIRE(matrix && first <= matrix_height(matrix) && count <= matrix_height(matrix) - first);
    row_reader reader;
    TRY(row_reader_open(&reader, matrix, first));
    bioopt_buffer text = {0};
    const bioopt_status status = copy_rows(&reader, count, values, names ? &text : NULL);
    row_reader_close(&reader);
    return names ? buffer_hand_over(&text, status, names) : status;
}

/* Succeeds if a k-mer without a row is known to be in none of the reads. */
static bioopt_status check_absence(const bioopt_matrix *matrix, const char *name, kmer key)
{
    if (!selection_has(&matrix->only, key)) {
        return FAIL(BIOOPT_ERROR_INPUT, "the k-mer %s is not among those that were counted", name);
    }
    const kmer_range range = part_range(matrix->part, &matrix->spec);
    if (key < range.low || key > range.high) {
        return FAIL(BIOOPT_ERROR_INPUT, "the k-mer %s belongs to another part of the matrix", name);
    }
    if (filter_drops_kmers(matrix->filter)) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "the count of %s is unknown: it is not among the k-mers that passed "
                    "min_count=%" PRId64 " and min_samples=%" PRId64
                    ". Give the reads, or count again with both set to 1",
                    name, matrix->filter.min_count, matrix->filter.min_samples);
    }
    return BIOOPT_OK;
}

static bioopt_status find_kmer(row_reader *reader, const char *name, double *values)
{
    kmer key = 0;
    bool found = false;
    TRY(kmer_from_name(name, reader->matrix->spec, &key));
    TRY(volume_find(&reader->rows, key, &found));
    if (found) {
        take_row(reader);
    } else {
        TRY(check_absence(reader->matrix, name, key));
    }
    copy_row(reader, values);
    return BIOOPT_OK;
}

static bioopt_status look_up_kmer(const bioopt_matrix *matrix, const char *name, double *values)
{
    row_reader reader;
    TRY(row_reader_open(&reader, matrix, 0));
    const bioopt_status status = find_kmer(&reader, name, values);
    row_reader_close(&reader);
    return status;
}

static bioopt_status look_up_name(const bioopt_matrix *matrix, const char *name, double *values)
{
    const size_t row = names_find(&matrix->table.features, name);
    return row == NAME_ABSENT ? FAIL(BIOOPT_ERROR_INPUT, "it has no feature '%s'", name)
                              : bioopt_matrix_rows(matrix, row, 1, values, NULL);
}

bioopt_status bioopt_matrix_lookup(const bioopt_matrix *matrix, const char *feature, double *values)
{
    REQUIRE(matrix && feature && values);
    const bioopt_status status = matrix->spec.k > 0 ? look_up_kmer(matrix, feature, values)
                                                    : look_up_name(matrix, feature, values);
    return status == BIOOPT_OK
               ? BIOOPT_OK
               : FAIL(status, "%s: %s", matrix->table.samples->origin, bioopt_last_error());
}
