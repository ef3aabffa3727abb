#include "gecko/study/cohort.h"

#include "core/memory.h"
#include "core/random.h"

#include <inttypes.h>
#include <string.h>

/* Shorter k-mers overlap by chance, and not because they come from one place. */
enum { LEAST_TELLING_K = 15 };

bioopt_status given_library_sizes(const bioopt_matrix *matrix, const bioopt_sheet *labels,
                                  double *sizes)
{
    const bioopt_sheet *own = matrix_samples(matrix);
    const bool may_override = labels && matrix_table_features(matrix);
    for (size_t s = 0; s < own->names.count; s++) {
        const size_t row =
            may_override ? names_find(&labels->names, names_at(&own->names, s)) : NAME_ABSENT;
        const double given = row == NAME_ABSENT ? 0 : labels->samples[row].library_size;
        sizes[s] = given > 0 ? given : own->samples[s].library_size;
        if ((sizes[s] > 0) != (sizes[0] > 0)) {
            return FAIL(BIOOPT_ERROR_INPUT, "%s: sample '%s' has no library_size, but others do",
                        (labels ? labels : own)->origin,
                        names_at(&own->names, sizes[s] > 0 ? 0 : s));
        }
    }
    return BIOOPT_OK;
}

bioopt_status settle_library_sizes(const bioopt_matrix *matrix, const column_summary *summaries,
                                   double *sizes)
{
    const bioopt_sheet *own = matrix_samples(matrix);
    for (size_t s = 0; s < own->names.count; s++) {
        const bioopt_status status = settle_library_size(&summaries[s], &sizes[s]);
        if (status != BIOOPT_OK) {
            return sheet_blame(own, s, status);
        }
    }
    return BIOOPT_OK;
}

/* Options about counting must agree with what was counted: they are never just ignored. */
static bioopt_status check_options(const cohort *data, const gecko_config *config)
{
    const char *origin = matrix_samples(data->matrix)->origin;
    const bool k_given = options_given(config->options, "k");
    const bool strand_given = options_given(config->options, "stranded");
    if (data->kmers.k == 0) {
        return k_given || strand_given
                   ? FAIL(BIOOPT_ERROR_OPTION,
                          "%s is a table, so options k and stranded do not apply", origin)
                   : BIOOPT_OK;
    }
    if ((k_given && config->kmers.k != data->kmers.k) ||
        (strand_given && config->kmers.stranded != data->kmers.stranded)) {
        return FAIL(BIOOPT_ERROR_OPTION,
                    "%s holds %s %" PRId64 "-mers, which options k and stranded cannot change",
                    origin, data->kmers.stranded ? "stranded" : "canonical", data->kmers.k);
    }
    if (config->values != VALUES_AUTO && config->values != VALUES_COUNTS) {
        return FAIL(BIOOPT_ERROR_OPTION, "option values is for tables; %s holds k-mer counts",
                    origin);
    }
    if (config->noise_floor == OPTION_AUTO && matrix_is_filtered(data->matrix)) {
        return FAIL(BIOOPT_ERROR_OPTION,
                    "%s was counted with min_count or min_samples above 1, so it lacks the rare "
                    "k-mers that "
                    "noise_floor=auto goes by: count again without them, or give option "
                    "noise_floor a number, such as 5",
                    origin);
    }
    return BIOOPT_OK;
}

/* The result then records whether the reads were trimmed, whatever the default or the preset. */
static bioopt_status settle_trimming(const cohort *data, const gecko_config *config)
{
    const char *origin = matrix_samples(data->matrix)->origin;
    const trim_rules *done = &data->kmers.trim;
    const trim_rules asked = trim_rules_adapt(&config->kmers.trim, config->trim_latitude, done);
    if (trim_rules_equal(&asked, done)) {
        const char *trimmed = done->enabled ? "true" : "false";
        options_suggest(config->options, (option_suggestion){"trim", trimmed, trimmed});
        return BIOOPT_OK;
    }
    return data->kmers.k == 0
               ? FAIL(BIOOPT_ERROR_OPTION, "%s is a table, so it has no reads to trim", origin)
               : FAIL(BIOOPT_ERROR_OPTION,
                      "%s holds counts of reads that were %s, which options trim, adapters and "
                      "trim_quality cannot change",
                      origin, trim_describe(done).text);
}

static bioopt_status understand_table(cohort *data, const gecko_config *config)
{
    TRY(ALLOC(data->summaries, data->samples));
    summarise_columns(data->matrix, data->summaries);
    const bool sizes_given = data->library_sizes[0] > 0;
    data->guess = guess_value_kind(data->summaries, data->samples, data->rows, sizes_given);
    data->kind = config->values == VALUES_AUTO ? data->guess.kind : config->values;
    if (config->values == VALUES_AUTO && data->guess.doubtful &&
        options_given(config->options, "config")) {
        data->kind = VALUES_NORMALISED; /* the published program's matrices are per million */
        data->guess.doubtful = false;
    }
    if (data->kind != VALUES_COUNTS) {
        return BIOOPT_OK;
    }
    data->sizes_are_totals = !sizes_given;
    return settle_library_sizes(data->matrix, data->summaries, data->library_sizes);
}

/* A table does not say whether its k-mers are stranded, so they may overlap on either strand. */
static bioopt_status recognise_sequences(cohort *data)
{
    const name_list *names = matrix_table_features(data->matrix);
    const int64_t k = names ? (int64_t)strlen(names_at(names, 0)) : data->kmers.k;
    if (k < LEAST_TELLING_K || k > KMER_MAX_K) {
        return BIOOPT_OK;
    }
    if (names) {
        TRY(ALLOC(data->table_kmers, names->count));
        for (size_t row = 0; row < names->count; row++) {
            const char *name = names_at(names, row);
            if (!kmer_parse(name, strlen(name), k, &data->table_kmers[row])) {
                return BIOOPT_OK;
            }
        }
    }
    data->sequences = (kmer_spec){.k = k, .stranded = data->kmers.stranded};
    return BIOOPT_OK;
}

bioopt_status cohort_check_size(const cohort *data, size_t size)
{
    if (data->first_row_count < size) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: only %zu %s, too few for a signature of size %zu",
                    matrix_samples(data->matrix)->origin, data->first_row_count,
                    data->kmers.k ? "k-mers reach min_count in min_samples samples" : "features",
                    size);
    }
    return BIOOPT_OK;
}

bool cohort_admits(const cohort *data, const sparse_row *row)
{
    int64_t missing = data->kmers.k > 0 ? data->filter.min_samples : 0;
    for (size_t i = 0; i < row->count && missing > 0; i++) {
        missing -= row->cells[i].value >= (float)data->filter.min_count;
    }
    return missing == 0;
}

/* Evenly spaced, but with random later bases: the k-mers after a round number are rich in A. */
static kmer stratum_start(size_t stratum, int64_t k)
{
    const kmer within = (kmer)rng_split(0, stratum) << 64;
    return (stratum * (KMER_LAST / STRATA + 1) + within / STRATA) >> (2 * (KMER_MAX_K - k));
}

static bioopt_status survey_with(cohort *data, row_scanner *scanner)
{
    TRY(scanner_open(scanner, data->matrix));
    for (size_t stratum = 1; stratum <= STRATA; stratum++) {
        data->strata[stratum] = stratum * data->rows / STRATA;
        if (data->kmers.k > 0 && stratum < STRATA) {
            TRY(scanner_find(scanner, stratum_start(stratum, data->kmers.k),
                             &data->strata[stratum]));
        }
    }
    for (size_t row = 0; row < data->rows && data->first_row_count < LARGEST_SIZE; row++) {
        TRY(scanner_read(scanner, row));
        if (cohort_admits(data, &scanner->row)) {
            data->first_rows[data->first_row_count++] = (uint32_t)row;
        }
    }
    return BIOOPT_OK;
}

static bioopt_status survey_rows(cohort *data)
{
    TRY(bioopt_matrix_shape(data->matrix, &data->rows, NULL));
    if (data->rows >= UINT32_MAX) {
        return FAIL(BIOOPT_ERROR_LIMIT,
                    "%s: more than %u k-mers; count them with a higher min_count or min_samples",
                    matrix_samples(data->matrix)->origin, UINT32_MAX - 1);
    }
    row_scanner scanner;
    const bioopt_status status = survey_with(data, &scanner);
    scanner_close(&scanner);
    return status;
}

bioopt_status cohort_init(cohort *data, const bioopt_matrix *matrix, const bioopt_sheet *labels,
                          const roster *study, const gecko_config *config)
{
    TRY(matrix_require_whole(matrix, labels));
    data->matrix = matrix_retain(matrix);
    data->samples = matrix_samples(matrix)->names.count;
    data->kind = VALUES_COUNTS;
    data->filter = config->admission;
    data->threads = config->threads;
    data->kmers = *matrix_kmer_spec(matrix);
    TRY(check_options(data, config));
    TRY(settle_trimming(data, config));
    TRY(ALLOC(data->column_of, study->samples.count));
    for (size_t i = 0; i < study->samples.count; i++) {
        data->column_of[i] =
            (uint32_t)names_find(&matrix_samples(matrix)->names, names_at(&study->samples, i));
    }
    TRY(ALLOC(data->library_sizes, data->samples));
    TRY(given_library_sizes(matrix, labels, data->library_sizes));
    TRY(survey_rows(data));
    TRY(cohort_check_size(data, config->sizes.values[0]));
    TRY(recognise_sequences(data));
    return data->kmers.k == 0 ? understand_table(data, config) : BIOOPT_OK;
}

void cohort_clear(cohort *data)
{
    memory_free(data->table_kmers);
    memory_free(data->summaries);
    memory_free(data->library_sizes);
    memory_free(data->column_of);
    bioopt_matrix_destroy(data->matrix);
    *data = (cohort){0};
}

bioopt_status cohort_name_row(const cohort *data, size_t row, name_list *names, size_t *index)
{
    bioopt_buffer name = {0};
    bioopt_status status = matrix_feature_name(data->matrix, row, &name);
    if (status == BIOOPT_OK) {
        status = names_add(names, name.bytes, index);
    }
    buffer_clear(&name);
    return status;
}
