/* The matrix handle: making one, and taking rows and samples from it. */
#include "io/paper_matrix.h"
#include "kmer/storage/format.h"

#include "core/resources.h"
#include "core/text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum { MOST_BYTES_LOADED = 8 << 20 }; /* of a file of k-mers; a larger one is read on demand */

bioopt_matrix *matrix_retain(const bioopt_matrix *matrix)
{
    bioopt_matrix *shared = (bioopt_matrix *)matrix;
    owners_add(&shared->owners);
    return shared;
}

void bioopt_matrix_destroy(bioopt_matrix *matrix)
{
    if (matrix && owners_drop(&matrix->owners)) {
        table_clear(&matrix->table);
        volume_clear(&matrix->rows);
        memory_free(matrix->totals);
        selection_clear(&matrix->only);
        memory_free(matrix);
    }
}

bioopt_status matrix_begin(bioopt_matrix *matrix, const char *origin)
{
    TRY(bioopt_sheet_create(&matrix->table.samples));
    memory_free(matrix->table.samples->origin);
    return COPY_STRING(matrix->table.samples->origin, origin);
}

void matrix_set_totals(bioopt_matrix *matrix, size_t sample, sample_totals totals)
{
    matrix->totals[sample] = totals;
    matrix->table.samples->samples[sample].library_size = (double)totals.kmers;
}

/* Leaves the caller a whole matrix or none. */
static bioopt_status keep_if_good(bioopt_status status, bioopt_matrix **matrix)
{
    if (status != BIOOPT_OK) {
        bioopt_matrix_destroy(*matrix);
        *matrix = NULL;
    }
    return status;
}

static bioopt_status read_kmers(stream *input, size_t room, bioopt_matrix *matrix)
{
    if (stream_plain_size(input) > room) {
        return format_open(stream_name(input), FILE_FOREIGN, matrix);
    }
    spill_area spill = {.folder = resources_system_tmp_dir()};
    const bioopt_status status =
        format_read(input, (volume_target){.room = room, .spill = &spill}, matrix);
    spill_release(&spill);
    return status;
}

static bioopt_status read_stream(stream *input, size_t room, bioopt_matrix **matrix)
{
    size_t size = 0;
    const char *start = stream_peek(input, &size);
    TRY(ALLOC(*matrix, 1));
    if (paper_matrix_recognise(start, size)) {
        return paper_matrix_read(input, &(*matrix)->table);
    }
    return format_recognise(start, size) ? read_kmers(input, room, *matrix)
                                         : table_read(input, &(*matrix)->table);
}

static bioopt_status read_source(source from, bioopt_matrix **matrix)
{
    stream *input = NULL;
    TRY(stream_open(from, &input));
    const bioopt_status status =
        read_stream(input, from.bytes ? SIZE_MAX : MOST_BYTES_LOADED, matrix);
    stream_close(input);
    return keep_if_good(status, matrix);
}

bioopt_status bioopt_matrix_read(const char *path, bioopt_matrix **matrix)
{
    REQUIRE_OUT(matrix);
    REQUIRE(path);
    return read_source(source_file(path), matrix);
}

bioopt_status bioopt_matrix_parse(const void *bytes, size_t size, bioopt_matrix **matrix)
{
    REQUIRE_OUT(matrix);
    REQUIRE(bytes || size == 0);
    return read_source(source_memory("the matrix", bytes, size), matrix);
}

/* Adds the given names, or else the kind's initial with a number. */
static bioopt_status list_names(name_list *list, const char *kind, const char *const *given,
                                size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char numbered[32];
        text_format(numbered, sizeof numbered, "%c%zu", kind[0], i + 1);
        const char *name = given ? given[i] : numbered;
        if (!name || !name[0]) {
            return FAIL(BIOOPT_ERROR_INPUT, "%s %zu has no name", kind, i + 1);
        }
        size_t index = 0;
        TRY(names_add(list, name, &index));
        if (index != i) {
            return FAIL(BIOOPT_ERROR_INPUT, "%ss %zu and %zu are both called '%s'", kind, index + 1,
                        i + 1, name);
        }
    }
    return BIOOPT_OK;
}

static bioopt_status name_samples(bioopt_matrix *matrix, const char *const *given, size_t count)
{
    TRY(matrix_begin(matrix, "the matrix"));
    name_list names = {0};
    bioopt_status status = list_names(&names, "sample", given, count);
    for (size_t i = 0; status == BIOOPT_OK && i < count; i++) {
        status = bioopt_sheet_add_sample(matrix->table.samples, names_at(&names, i), NULL);
    }
    names_clear(&names);
    return status;
}

/* A caller's array: one of the two pointers is set. */
typedef struct {
    const double *doubles;
    const float *floats;
    size_t features;
    size_t samples;
    size_t feature_stride;
    size_t sample_stride;
} strided_array;

static bioopt_status copy_values(feature_table *table, strided_array array)
{
    const name_list *samples = &table->samples->names;
    TRY(ALLOC(table->values, table->features.count * samples->count));
    for (size_t f = 0; f < table->features.count; f++) {
        for (size_t s = 0; s < samples->count; s++) {
            const size_t at = f * array.feature_stride + s * array.sample_stride;
            const double value = array.doubles ? array.doubles[at] : array.floats[at];
            if (isnan(value) || fabs(value) > FLT_MAX) {
                return FAIL(BIOOPT_ERROR_INPUT,
                            "feature '%s' of sample '%s' is %g; values must be finite, and "
                            "between -3.4e38 and 3.4e38",
                            names_at(&table->features, f), names_at(samples, s), value);
            }
            table->values[f * samples->count + s] = (float)value;
        }
    }
    return BIOOPT_OK;
}

static bioopt_status matrix_of_array(strided_array array, const char *const *feature_names,
                                     const char *const *sample_names, bioopt_matrix **matrix)
{
    REQUIRE_OUT(matrix);
    REQUIRE(array.doubles || array.floats);
    REQUIRE(array.feature_stride <= PTRDIFF_MAX && array.sample_stride <= PTRDIFF_MAX);
    if (array.features == 0 || array.samples == 0 || array.features > SIZE_MAX / array.samples) {
        return FAIL(BIOOPT_ERROR_ARGUMENT, "a matrix cannot have %zu features and %zu samples",
                    array.features, array.samples);
    }
    TRY(ALLOC(*matrix, 1));
    (*matrix)->unnamed = !feature_names;
    feature_table *table = &(*matrix)->table;
    bioopt_status status = name_samples(*matrix, sample_names, array.samples);
    if (status == BIOOPT_OK) {
        status = list_names(&table->features, "feature", feature_names, array.features);
    }
    if (status == BIOOPT_OK) {
        status = copy_values(table, array);
    }
    return keep_if_good(status, matrix);
}

bioopt_status bioopt_matrix_create(const double *values, size_t features, size_t samples,
                                   size_t feature_stride, size_t sample_stride,
                                   const char *const *feature_names,
                                   const char *const *sample_names, bioopt_matrix **matrix)
{
    const strided_array array = {values, NULL, features, samples, feature_stride, sample_stride};
    return matrix_of_array(array, feature_names, sample_names, matrix);
}

bioopt_status bioopt_matrix_create_floats(const float *values, size_t features, size_t samples,
                                          size_t feature_stride, size_t sample_stride,
                                          const char *const *feature_names,
                                          const char *const *sample_names, bioopt_matrix **matrix)
{
    const strided_array array = {NULL, values, features, samples, feature_stride, sample_stride};
    return matrix_of_array(array, feature_names, sample_names, matrix);
}

bool matrix_is_unnamed(const bioopt_matrix *matrix)
{
    return matrix->unnamed;
}

bioopt_status bioopt_matrix_shape(const bioopt_matrix *matrix, size_t *features, size_t *samples)
{
    REQUIRE(matrix);
    GIVE(features, matrix_height(matrix));
    GIVE(samples, matrix_width(matrix));
    return BIOOPT_OK;
}

bioopt_status bioopt_matrix_kmers(const bioopt_matrix *matrix, int32_t *k, int32_t *stranded)
{
    REQUIRE(matrix);
    GIVE(k, (int32_t)matrix->spec.k);
    GIVE(stranded, matrix->spec.stranded);
    return BIOOPT_OK;
}

bioopt_status bioopt_matrix_sample(const bioopt_matrix *matrix, size_t index, const char **name,
                                   uint64_t *reads, uint64_t *bases, uint64_t *library_size)
{
    REQUIRE(matrix && index < matrix_width(matrix));
    const sample_totals totals = matrix->totals ? matrix->totals[index] : (sample_totals){0};
    GIVE(name, names_at(&matrix->table.samples->names, index));
    GIVE(reads, totals.reads);
    GIVE(bases, totals.bases);
    GIVE(library_size, totals.kmers);
    return BIOOPT_OK;
}

const bioopt_sheet *matrix_samples(const bioopt_matrix *matrix)
{
    return matrix->table.samples;
}

bioopt_status bioopt_matrix_sheet(const bioopt_matrix *matrix, bioopt_sheet **sheet)
{
    REQUIRE_OUT(sheet);
    REQUIRE(matrix);
    return sheet_copy(matrix->table.samples, sheet);
}

const kmer_spec *matrix_kmer_spec(const bioopt_matrix *matrix)
{
    return &matrix->spec;
}

bool matrix_needs_trimming(const bioopt_matrix *matrix, size_t sample)
{
    const double many = 0.2;
    return matrix->totals && !matrix->spec.trim.enabled &&
           adapter_share(matrix->totals[sample]) >= many;
}

bool matrix_is_filtered(const bioopt_matrix *matrix)
{
    return filter_drops_kmers(matrix->filter);
}

const float *matrix_table_values(const bioopt_matrix *matrix)
{
    return matrix->table.values;
}

const name_list *matrix_table_features(const bioopt_matrix *matrix)
{
    return matrix->spec.k > 0 ? NULL : &matrix->table.features;
}

void matrix_digest_header(digester *sum, const bioopt_matrix *matrix)
{
    const size_t width = matrix_width(matrix);
    kmer_spec_digest(sum, &matrix->spec);
    digest_number(sum, (uint64_t)matrix->filter.min_count);
    digest_number(sum, (uint64_t)matrix->filter.min_samples);
    digest_number(sum, width);
    for (size_t s = 0; s < width; s++) {
        digest_text(sum, names_at(&matrix->table.samples->names, s));
    }
    digest_bytes(sum, matrix->totals, matrix->totals ? width * sizeof(sample_totals) : 0);
}

bioopt_status matrix_digest(const bioopt_matrix *matrix, digest *result)
{
    const feature_table *table = &matrix->table;
    digester sum = {0};
    matrix_digest_header(&sum, matrix);
    digest_number(&sum, matrix_height(matrix));
    for (size_t f = 0; f < table->features.count; f++) {
        digest_text(&sum, names_at(&table->features, f));
    }
    digest_bytes(&sum, table->values, table->features.count * matrix_width(matrix) * sizeof(float));
    digest_include(&sum, volume_digest(&matrix->rows));
    *result = digest_end(&sum);
    return BIOOPT_OK;
}

bioopt_status matrix_require_whole(const bioopt_matrix *matrix)
{
    if (matrix && matrix->part.count > 1) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "%s is only part %" PRIu32 "/%" PRIu32 " of a matrix: join all the parts first",
                    matrix->table.samples->origin, matrix->part.index + 1, matrix->part.count);
    }
    return BIOOPT_OK;
}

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
