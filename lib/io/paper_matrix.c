/* In the machine's byte order, without padding:
 *
 *     float      421.21
 *     uint64     lines: the k-mers and 2
 *     uint64     columns: the samples and 1
 *     char[64]   a name for each column, and then a class for each; the first is a heading
 *     for each k-mer, a uint64 that names it and a float for each sample
 *
 * Memory grows only with what has been read, so a false header costs nothing. */
#include "io/paper_matrix.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/cell.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { NAME_BYTES = 64 };

static const float signature = 421.21F;

typedef struct {
    stream *input;
    feature_table *table;
    name_list names; /* of the samples */
    size_t value_capacity;
} matrix_reader;

bool paper_matrix_recognise(const char *start, size_t size)
{
    float first = 0;
    if (size >= sizeof first) {
        memcpy(&first, start, sizeof first);
    }
    return first == signature;
}

static bioopt_status read_exactly(const matrix_reader *reader, void *bytes, size_t size)
{
    size_t got = 0;
    TRY(stream_read(reader->input, bytes, size, &got));
    return got == size ? BIOOPT_OK : FAIL(BIOOPT_ERROR_INPUT, "the matrix is cut short");
}

static bioopt_status read_name(const matrix_reader *reader, char name[NAME_BYTES + 1])
{
    name[NAME_BYTES] = '\0';
    return read_exactly(reader, name, NAME_BYTES);
}

static bioopt_status add_new(name_list *names, const char *name, const char *kind)
{
    const size_t known = names->count;
    TRY(cell_check_name(name, kind));
    TRY(names_add(names, name, NULL));
    return names->count > known ? BIOOPT_OK
                                : FAIL(BIOOPT_ERROR_INPUT,
                                       "duplicate %s '%s': each name may be used once", kind, name);
}

static bioopt_status read_samples(matrix_reader *reader, size_t samples)
{
    char name[NAME_BYTES + 1];
    TRY(read_name(reader, name));
    for (size_t i = 0; i < samples; i++) {
        TRY(read_name(reader, name));
        TRY(add_new(&reader->names, name, "sample"));
    }
    TRY(read_name(reader, name));
    for (size_t i = 0; i < samples; i++) {
        TRY(read_name(reader, name));
        TRY(bioopt_sheet_add_sample(reader->table->samples, names_at(&reader->names, i),
                                    name[0] ? name : NULL));
    }
    return BIOOPT_OK;
}

static bioopt_status read_kmer(matrix_reader *reader)
{
    feature_table *table = reader->table;
    const size_t samples = reader->names.count;
    uint64_t number = 0;
    char name[NAME_BYTES];
    TRY(read_exactly(reader, &number, sizeof number));
    text_format(name, sizeof name, "%" PRIu64, number);
    TRY(add_new(&table->features, name, "k-mer"));
    TRY(GROW(table->values, reader->value_capacity, table->features.count * samples));
    float *values = table->values + (table->features.count - 1) * samples;
    TRY(read_exactly(reader, values, samples * sizeof *values));
    for (size_t i = 0; i < samples; i++) {
        if (!isfinite(values[i])) {
            return FAIL(BIOOPT_ERROR_INPUT, "k-mer %s is not a finite number in sample '%s'", name,
                        names_at(&reader->names, i));
        }
    }
    return BIOOPT_OK;
}

static bioopt_status read_content(matrix_reader *reader)
{
    float first = 0;
    uint64_t lines = 0;
    uint64_t columns = 0;
    TRY(read_exactly(reader, &first, sizeof first));
    TRY(read_exactly(reader, &lines, sizeof lines));
    TRY(read_exactly(reader, &columns, sizeof columns));
    if (lines < 3 || columns < 2) {
        return FAIL(BIOOPT_ERROR_INPUT, "the matrix is empty");
    }
    TRY(table_check_size(lines - 2, columns - 1));
    TRY(sheet_create(stream_name(reader->input), &reader->table->samples));
    TRY(read_samples(reader, columns - 1));
    for (uint64_t line = 2; line < lines; line++) {
        TRY(read_kmer(reader));
    }
    size_t extra = 0;
    TRY(stream_read(reader->input, &first, 1, &extra));
    return extra == 0 ? BIOOPT_OK
                      : FAIL(BIOOPT_ERROR_INPUT, "the matrix is longer than its header says");
}

bioopt_status paper_matrix_read(stream *input, feature_table *table)
{
    *table = (feature_table){0};
    matrix_reader reader = {.input = input, .table = table};
    const bioopt_status status = read_content(&reader);
    names_clear(&reader.names);
    if (status == BIOOPT_OK) {
        return BIOOPT_OK;
    }
    table_clear(table);
    return FAIL(status, "%s: %s", stream_name(input), bioopt_last_error());
}
