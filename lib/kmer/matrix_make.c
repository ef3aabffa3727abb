/* Making a matrix from a file of any kind, or from a caller's array. */
#include "core/resources.h"
#include "core/text.h"
#include "io/paper_matrix.h"
#include "kmer/storage/format.h"

#include <float.h>

enum { MOST_BYTES_LOADED = 8 << 20 }; /* of a file of k-mers; a larger one is read on demand */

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
