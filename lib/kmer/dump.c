/* A matrix as text: its rows, and descriptions of it. */
#include "kmer/matrix_data.h"

#include "core/text.h"
#include "io/json.h"
#include "io/output.h"

#include <inttypes.h>

enum { LONGEST_CELL = 32 };

static const option_spec dump_specs[] = {
    {"per_million", OPTION_FLAG, 0, "false", NULL,
     .help = "Normalise for depth: print each count per million k-mers of its sample."},
};
static const option_group dump_options = {dump_specs, LENGTH(dump_specs)};
static const option_group *const dump_groups[] = {&dump_options, NULL};

bioopt_status bioopt_dump_options_create(bioopt_options **options)
{
    return options_create(dump_groups, options);
}

static char *put_count(char *out, uint64_t count)
{
    size_t digits = 1;
    for (uint64_t rest = count; rest >= 10; rest /= 10) {
        digits++;
    }
    for (size_t i = digits; i > 0; i--, count /= 10) {
        out[i - 1] = (char)('0' + count % 10);
    }
    return out + digits;
}

static void dump_counts(const row_reader *row, bool per_million, bioopt_buffer *text)
{
    const bioopt_matrix *matrix = row->matrix;
    const size_t k = (size_t)matrix->spec.k;
    const size_t width = matrix_width(matrix);
    char *const room = buffer_reserve(text, k + width * LONGEST_CELL);
    if (!room) {
        return;
    }
    kmer_spell(row->key, matrix->spec.k, room);
    char *out = room + k;
    for (size_t s = 0, cell = 0; s < width; s++) {
        *out++ = '\t';
        if (cell == row->cell_count || row->cells[cell].column != s) {
            *out++ = '0';
        } else if (per_million) {
            const double share = (double)row->cells[cell++].count / (double)matrix->totals[s].kmers;
            out += text_format(out, LONGEST_CELL - 1, "%.7g", 1e6 * share);
        } else {
            out = put_count(out, row->cells[cell++].count);
        }
    }
    *out++ = '\n';
    buffer_commit(text, (size_t)(out - room));
}

/* Seven digits show most values as they were typed, and nine give any float back. */
static void dump_value(float value, bioopt_buffer *text)
{
    char digits[LONGEST_CELL];
    double read_back = 0;
    text_format(digits, sizeof digits, "%.7g", value);
    if (!text_to_real(digits, &read_back) || (float)read_back != value) {
        text_format(digits, sizeof digits, "%.9g", value);
    }
    buffer_puts(text, digits);
}

static void dump_values(row_reader *row, bioopt_buffer *text)
{
    output_cell(text, row_reader_name(row));
    for (size_t s = 0; s < matrix_width(row->matrix); s++) {
        buffer_puts(text, "\t");
        dump_value(row->values[s], text);
    }
    buffer_puts(text, "\n");
}

static void dump_header(const bioopt_matrix *matrix, bioopt_buffer *text)
{
    buffer_puts(text, matrix->spec.k > 0 ? "kmer" : "feature");
    for (size_t s = 0; s < matrix_width(matrix); s++) {
        buffer_puts(text, "\t");
        output_cell(text, names_at(&matrix->table.samples->names, s));
    }
    buffer_puts(text, "\n");
}

static bioopt_status dump_rows(row_reader *row, size_t count, bool per_million, bioopt_buffer *text)
{
    for (size_t i = 0; i < count; i++) {
        TRY(row_reader_next(row));
        if (row->values) {
            dump_values(row, text);
        } else {
            dump_counts(row, per_million, text);
        }
    }
    return BIOOPT_OK;
}

static bioopt_status read_dump_options(const bioopt_options *given, bool *per_million)
{
    bioopt_options *options = NULL;
    TRY(options_copy(given, dump_groups, &options));
    const bioopt_status status = options_read(options, &dump_options, per_million);
    bioopt_options_destroy(options);
    return status;
}

bioopt_status bioopt_matrix_dump(const bioopt_matrix *matrix, const bioopt_options *options,
                                 size_t first, size_t count, bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    REQUIRE(matrix && first <= matrix_height(matrix));
    const bool is_table = matrix->spec.k == 0;
    bool per_million = false;
    TRY(read_dump_options(options, &per_million));
    if (per_million && is_table) {
        return FAIL(BIOOPT_ERROR_OPTION, "per_million needs k-mer counts, but %s is a table",
                    matrix->table.samples->origin);
    }
    row_reader row;
    TRY(row_reader_open(&row, matrix, first));
    bioopt_buffer out = {0};
    if (first == 0 && (is_table || matrix_width(matrix) > 1)) {
        dump_header(matrix, &out);
    }
    const bioopt_status status =
        dump_rows(&row, MIN(count, matrix_height(matrix) - first), per_million, &out);
    row_reader_close(&row);
    return buffer_hand_over(&out, status, text);
}

static sample_totals sum_totals(const bioopt_matrix *matrix)
{
    sample_totals sum = {0};
    for (size_t s = 0; matrix->totals && s < matrix_width(matrix); s++) {
        totals_add(&sum, matrix->totals[s]);
    }
    return sum;
}

/* Of samples that were not trimmed, only those with much to trim are listed. */
static void describe_trimming(const bioopt_matrix *matrix, bioopt_buffer *text)
{
    const trim_rules *rules = &matrix->spec.trim;
    bool introduced = false;
    for (size_t s = 0; s < matrix_width(matrix); s++) {
        const sample_totals totals = matrix->totals[s];
        if (rules->enabled ? totals.reads == 0 : !matrix_needs_trimming(matrix, s)) {
            continue;
        }
        if (!introduced) {
            buffer_printf(text, "Reads were %s\n", trim_describe(rules).text);
            introduced = true;
        }
        buffer_printf(text, "  %s: %.1f%% with an adapter, %.1f%% shorter than k\n",
                      names_at(&matrix->table.samples->names, s), 100 * adapter_share(totals),
                      100 * short_share(totals));
    }
}

static void describe_as_text(const bioopt_matrix *matrix, bioopt_buffer *text)
{
    const size_t width = matrix_width(matrix);
    const size_t height = matrix_height(matrix);
    if (matrix->spec.k == 0) {
        buffer_printf(text, "A table of %zu feature%s in %zu sample%s\n", height,
                      text_plural(height), width, text_plural(width));
        return;
    }
    const sample_totals sum = sum_totals(matrix);
    buffer_printf(text, "%zu distinct %s %" PRId64 "-mer%s in %zu sample%s\n", height,
                  kmer_strand_name(matrix->spec.stranded), matrix->spec.k, text_plural(height),
                  width, text_plural(width));
    buffer_printf(text, "%" PRIu64 " k-mer%s in all", sum.kmers, text_plural(sum.kmers));
    if (sum.reads > 0) {
        buffer_printf(text, ", from %" PRIu64 " read%s with %" PRIu64 " bases", sum.reads,
                      text_plural(sum.reads), sum.bases);
    }
    buffer_puts(text, "\n");
    if (filter_drops_kmers(matrix->filter)) {
        const count_filter filter = matrix->filter;
        buffer_printf(
            text, "Kept: those seen at least %" PRId64 " time%s in at least %" PRId64 " sample%s\n",
            filter.min_count, text_plural((uint64_t)filter.min_count), filter.min_samples,
            text_plural((uint64_t)filter.min_samples));
    }
    if (matrix->part.count > 1) {
        buffer_printf(text, "This is part %" PRIu32 "/%" PRIu32 " of the k-mers\n",
                      matrix->part.index + 1, matrix->part.count);
    }
    describe_trimming(matrix, text);
}

void totals_put(json_writer *json, sample_totals totals)
{
    json_put_count(json, "reads", totals.reads);
    json_put_count(json, "bases", totals.bases);
    json_put_count(json, "library_size", totals.kmers);
    json_put_real(json, "adapter_share", adapter_share(totals));
    json_put_real(json, "short_share", short_share(totals));
}

static bioopt_status describe_as_json(const bioopt_matrix *matrix, bioopt_buffer *text)
{
    const bioopt_sheet *sheet = matrix->table.samples;
    json_writer json = json_begin_writing();
    json_put_text(&json, "version", bioopt_version());
    json_put_int(&json, "k", matrix->spec.k);
    json_put_flag(&json, "stranded", matrix->spec.stranded);
    trim_put_json(&json, &matrix->spec.trim);
    json_put_int(&json, "min_count", matrix->filter.min_count);
    json_put_int(&json, "min_samples", matrix->filter.min_samples);
    if (matrix->part.count > 1) {
        json_put_count(&json, "part", matrix->part.index + 1);
        json_put_count(&json, "parts", matrix->part.count);
    }
    json_put_count(&json, "samples", matrix_width(matrix));
    json_put_count(&json, "features", matrix_height(matrix));
    json_put_count(&json, "distinct", matrix_height(matrix));
    totals_put(&json, sum_totals(matrix));
    json_open_array(&json, "per_sample");
    for (size_t s = 0; s < sheet->names.count; s++) {
        json_open_object(&json, NULL);
        json_put_text(&json, "sample", names_at(&sheet->names, s));
        json_put_text(&json, "class", sheet->samples[s].class_name);
        totals_put(&json, matrix->totals ? matrix->totals[s] : (sample_totals){0});
        json_close(&json);
    }
    json_close(&json);
    return json_end_writing(&json, JSON_READABLE, text);
}

static void put_share(bioopt_buffer *text, double share)
{
    buffer_puts(text, "\t");
    if (!isnan(share)) {
        buffer_printf(text, "%.4g", share);
    }
}

void totals_print(bioopt_buffer *text, sample_totals totals)
{
    buffer_printf(text, "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64, totals.kmers, totals.reads,
                  totals.bases);
    put_share(text, adapter_share(totals));
    put_share(text, short_share(totals));
}

static void put_label(bioopt_buffer *text, const char *label)
{
    buffer_puts(text, "\t");
    output_cell(text, label ? label : "");
}

static void describe_as_sheet(const bioopt_matrix *matrix, bioopt_buffer *text)
{
    static const char *const split_cells[] = {
        [SPLIT_UNSET] = "\t", [SPLIT_TRAIN] = "\ttrain", [SPLIT_TEST] = "\ttest"};
    const bioopt_sheet *sheet = matrix->table.samples;
    bool splits = false;
    bool groups = false;
    bool batches = false;
    for (size_t s = 0; s < sheet->names.count; s++) {
        splits |= sheet->samples[s].split != SPLIT_UNSET;
        groups |= sheet->samples[s].group != NULL;
        batches |= sheet->samples[s].batch != NULL;
    }
    buffer_printf(text, "sample\tclass%s%s%s%s\n", groups ? "\tgroup" : "",
                  batches ? "\tbatch" : "", matrix->totals ? TOTALS_HEADINGS : "",
                  splits ? "\tsplit" : "");
    for (size_t s = 0; s < sheet->names.count; s++) {
        const sheet_sample *sample = &sheet->samples[s];
        output_cell(text, names_at(&sheet->names, s));
        put_label(text, sample->class_name);
        if (groups) {
            put_label(text, sample->group);
        }
        if (batches) {
            put_label(text, sample->batch);
        }
        if (matrix->totals) {
            totals_print(text, matrix->totals[s]);
        }
        buffer_printf(text, "%s\n", splits ? split_cells[sample->split] : "");
    }
}

bioopt_status bioopt_matrix_format(const bioopt_matrix *matrix, bioopt_format format,
                                   bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    REQUIRE(matrix && format >= BIOOPT_FORMAT_TEXT && format <= BIOOPT_FORMAT_TSV);
    bioopt_buffer out = {0};
    bioopt_status status = BIOOPT_OK;
    if (format == BIOOPT_FORMAT_JSON) {
        status = describe_as_json(matrix, &out);
    } else if (format == BIOOPT_FORMAT_TSV) {
        describe_as_sheet(matrix, &out);
    } else {
        describe_as_text(matrix, &out);
    }
    return buffer_hand_over(&out, status, text);
}
