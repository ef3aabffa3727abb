/* The matrix handle, and what it says of itself and its samples. */
#include "kmer/matrix_data.h"

#include <inttypes.h>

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

bioopt_status matrix_require_whole(const bioopt_matrix *matrix, const bioopt_sheet *labels)
{
    if (matrix && matrix->part.count > 1) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "%s is only part %" PRIu32 "/%" PRIu32 " of a matrix: join all the parts first",
                    matrix->table.samples->origin, matrix->part.index + 1, matrix->part.count);
    }
    for (size_t i = 0; matrix && i < matrix->table.passed_over.count; i++) {
        const char *name = names_at(&matrix->table.passed_over, i);
        if (names_find(&labels->names, name) != NAME_ABSENT &&
            names_find(&matrix->table.samples->names, name) == NAME_ABSENT) {
            return FAIL(
                BIOOPT_ERROR_INPUT,
                "%s: %s lists the sample '%.200s', but that column holds words, or is named as if "
                "it described the features: fill it in or rename it, or take the sample out",
                matrix->table.samples->origin, labels->origin, name);
        }
    }
    return BIOOPT_OK;
}
