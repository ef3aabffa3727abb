/* The layout is worked out from the first rows: which is the header, which column names the
 * features, and which columns describe features rather than samples. Every later row must fit it.
 */
#include "io/table.h"

#include "core/memory.h"
#include "io/cell.h"
#include "io/delimited.h"
#include "io/lines.h"

#include <float.h>
#include <math.h>

static const char feature_headings[] =
    "feature featureid gene geneid genename symbol genesymbol id name probe probeid kmer mirna";
static const char annotation_headings[] =
    "chr chrom chromosome start end strand length width effectivelength genelength description "
    "biotype entrez entrezid entrezgeneid transcriptid transcriptids taxonomy";

enum { LARGEST_FILE_MB = 32000 };

typedef struct {
    delimited *text;
    const char *origin;
    feature_table *table;
    size_t value_capacity;
    size_t width;
    size_t name_column;
    size_t *sample_columns;
    size_t *doubtful_columns; /* passed over for one word, which may stand for a missing value */
    size_t doubtful_count;
    number_style numbers;
} table_parser;

static size_t count_numbers(const text_row *row)
{
    size_t count = 0;
    for (size_t column = 1; column < row->width; column++) {
        count += cell_is_number(row_cell(row, column));
    }
    return count;
}

static bool gives_classes(const text_row *row)
{
    return cell_rank(row_cell(row, 0), "group class") > 0;
}

/* The first row that is wide enough. One that could be a title or a comment is the header only if
 * values follow it. */
static size_t find_header(first_rows preview, size_t width)
{
    size_t at = 0;
    for (; at + 1 < preview.count; at++) {
        const text_row *row = &preview.rows[at];
        const text_row *next = row + 1;
        const bool has_gaps = row->width > width / 2 && row->count >= width;
        if (row->width + 1 < width && !has_gaps) {
            continue;
        }
        const bool doubtful = row->width < width || row_cell(row, 0)[0] == '#';
        if (!doubtful || (next->width + 1 >= width && count_numbers(next) > 0) ||
            gives_classes(next)) {
            break;
        }
    }
    return at;
}

/* Samples may be numbered. Unless the row starts as only a header does, there are then several,
 * their numbers are whole and not 0, and no row above could be a header that is too short. */
static bool looks_like_values(const text_row *row, first_rows preview)
{
    const char *start = row_cell(row, 0);
    if (*start == '\0' || cell_rank(start, feature_headings) || row->width < 2 ||
        count_numbers(row) + 1 < row->width) {
        return false;
    }
    for (size_t column = 1; column < row->width; column++) {
        const char *cell = row_cell(row, column);
        if (strpbrk(cell, ".,") || strcmp(cell, "0") == 0) {
            return true;
        }
    }
    return row->width == 2 || (row > preview.rows && row[-1].width > 1);
}

/* Not a number that went wrong, such as "<5" or "$5", nor the lack of one. */
static bool is_word(const char *cell)
{
    return !cell_is_missing(cell) && !strchr("0123456789-.#<>$", cell[0]) &&
           !cell_rank(cell, "inf na n/a nan nd none null") && !cell_is_error(cell) &&
           strcmp(cell, "\u2013") != 0 && strcmp(cell, "\u2014") != 0;
}

static bool holds_only_words(first_rows preview, size_t first, size_t column)
{
    bool any = false;
    for (size_t i = first; i < preview.count; i++) {
        const char *cell = row_cell(&preview.rows[i], column);
        if (cell_is_number(cell)) {
            return false;
        }
        any |= is_word(cell);
    }
    return any;
}

/* The column's only word, missing values aside; NULL if it has several. */
static const char *sole_word(first_rows preview, size_t first, size_t column)
{
    const char *word = NULL;
    for (size_t i = first; i < preview.count; i++) {
        const char *cell = row_cell(&preview.rows[i], column);
        if (is_word(cell) && word && strcmp(cell, word) != 0) {
            return NULL;
        }
        word = is_word(cell) ? cell : word;
    }
    return word;
}

static bioopt_status add_sample(table_parser *parser, const char *heading, size_t column)
{
    bioopt_sheet *samples = parser->table->samples;
    if (*heading == '\0') {
        return FAIL(BIOOPT_ERROR_INPUT, "column %zu has no sample name in the header", column + 1);
    }
    parser->sample_columns[samples->names.count] = column;
    return bioopt_sheet_add_sample(samples, cell_text(heading), NULL);
}

static bool names_no_sample(const char *heading)
{
    return cell_rank(heading, feature_headings) || cell_rank(heading, annotation_headings) ||
           cell_is_total(heading);
}

/* The first column, unless it holds row numbers, or is a sample's while a later one is called
 * "gene" or the like. */
static size_t find_name_column(const text_row *header, bool unnamed, first_rows preview,
                               size_t first)
{
    if (unnamed) {
        const bool is_headed =
            row_cell(header, 0)[0] == '\0' && cell_rank(row_cell(header, 1), feature_headings);
        return has_row_numbers(preview, first) &&
               (is_headed || holds_only_words(preview, first, 1));
    }
    if (names_no_sample(row_cell(header, 0)) ||
        !cell_is_number(row_cell(&preview.rows[first], 0))) {
        return 0;
    }
    for (size_t column = 2; column < header->width; column++) {
        if (cell_rank(row_cell(header, column), feature_headings) &&
            holds_only_words(preview, first, column)) {
            return column;
        }
    }
    return 0;
}

/* R leaves out the heading of its row names. But "gene" above numbers means that the heading which
 * is missing is a sample's. */
static bool lacks_first_heading(const text_row *header, size_t width, first_rows preview,
                                size_t first)
{
    const char *heading = row_cell(header, 0);
    const bool is_short = header->width + 1 == width
                              ? header->count < preview.rows[first].count
                              : header->width == width &&
                                    rows_outrun_header(preview, (size_t)(header - preview.rows));
    return is_short && *heading != '\0' &&
           (!cell_rank(heading, feature_headings) || holds_only_words(preview, first, 1));
}

/* `first` is the first row of values in the preview. */
static bioopt_status read_header(table_parser *parser, const text_row *header, first_rows preview,
                                 size_t first)
{
    const size_t shift = lacks_first_heading(header, parser->width, preview, first);
    if (!shift && looks_like_values(header, preview)) {
        return FAIL(BIOOPT_ERROR_INPUT, "this row holds values, but a table must start with a "
                                        "header that names every sample");
    }
    const bool unnamed = shift || row_cell(header, 0)[0] == '\0';
    parser->width = MAX(parser->width, header->width + shift);
    parser->name_column = find_name_column(header, unnamed, preview, first);
    TRY(ALLOC(parser->sample_columns, parser->width));
    TRY(ALLOC(parser->doubtful_columns, parser->width));
    const name_list *samples = &parser->table->samples->names;
    for (size_t column = parser->name_column > 1 ? 0 : parser->name_column + 1;
         column < parser->width; column++) {
        const char *heading = row_cell(header, column - shift);
        const bool is_annotation = names_no_sample(heading);
        if (!is_annotation && !holds_only_words(preview, first, column)) {
            TRY(add_sample(parser, heading, column));
            continue;
        }
        TRY(names_add(&parser->table->passed_over, cell_text(heading), NULL));
        if (!is_annotation && sole_word(preview, first, column)) {
            parser->doubtful_columns[parser->doubtful_count++] = column;
        }
    }
    if (samples->count == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "no column holds numbers: a table needs a row for each "
                                        "feature and a column for each sample");
    }
    return BIOOPT_OK;
}

/* A row may leave out empty remarks at its end. */
static bioopt_status check_width(const table_parser *parser, const text_row *row)
{
    const size_t last_sample = parser->sample_columns[parser->table->samples->names.count - 1];
    return row->width > parser->width || row->count <= last_sample
               ? refuse_row_width(row, parser->width)
               : BIOOPT_OK;
}

static bioopt_status read_classes(table_parser *parser, const text_row *row)
{
    TRY(check_width(parser, row));
    bioopt_sheet *samples = parser->table->samples;
    for (size_t i = 0; i < samples->names.count; i++) {
        const char *cell = row_cell(row, parser->sample_columns[i]);
        samples->samples[i].line = row->line;
        TRY(bioopt_sheet_set(samples, names_at(&samples->names, i), "class",
                             cell_is_missing(cell) ? NULL : cell_text(cell)));
        label_tidy_spaces(samples->samples[i].class_name);
    }
    return BIOOPT_OK;
}

static bioopt_status read_layout(table_parser *parser)
{
    const first_rows preview = delimited_preview(parser->text);
    parser->width = usual_width(preview);
    const size_t at = find_header(preview, parser->width);
    const text_row *header = &preview.rows[at];
    const bool has_classes = at + 1 < preview.count && gives_classes(header + 1);
    const size_t first = at + 1 + has_classes;
    if (first == preview.count) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "%s: not a table: it needs a header of samples above rows of numbers",
                    parser->origin);
    }
    delimited_start_at(parser->text, first);
    TRY(blame_line(parser->origin, header->line, read_header(parser, header, preview, first)));
    if (has_classes) {
        TRY(blame_line(parser->origin, header[1].line, read_classes(parser, header + 1)));
    }
    return sheet_check_spellings(parser->table->samples);
}

/* HTSeq and STAR add rows for the reads that they gave to no feature. */
static bool is_tally(const char *name)
{
    return (strncmp(name, "__", 2) == 0 || strncmp(name, "N_", 2) == 0) &&
           cell_rank(name + 2, "nofeature ambiguous toolowaqual notaligned alignmentnotunique "
                               "unmapped multimapping");
}

static bioopt_status read_value(table_parser *parser, const text_row *row, size_t column,
                                float *value)
{
    const char *cell = row_cell(row, column);
    double number = 0;
    TRY(cell_number(cell, row->line, column, &parser->numbers, &number));
    if (fabs(number) > FLT_MAX) {
        return FAIL(BIOOPT_ERROR_INPUT, "'%.60s' is too large: values must lie within 3.4e38 of 0",
                    cell);
    }
    *value = (float)number;
    return BIOOPT_OK;
}

static bioopt_status check_doubtful_columns(const table_parser *parser, const text_row *row)
{
    for (size_t i = 0; i < parser->doubtful_count; i++) {
        const size_t column = parser->doubtful_columns[i];
        if (cell_is_number(row_cell(row, column))) {
            const first_rows preview = delimited_preview(parser->text);
            return FAIL(BIOOPT_ERROR_INPUT,
                        "column %zu has a number here, but '%.60s' above: fill in its values, or "
                        "take it out",
                        column + 1, row_cell(&preview.rows[preview.count - 1], column));
        }
    }
    return BIOOPT_OK;
}

bioopt_status table_check_size(uint64_t features, uint64_t samples)
{
    if (samples > SHEET_MOST_SAMPLES) {
        return FAIL(BIOOPT_ERROR_LIMIT, "more samples than the limit of %d", SHEET_MOST_SAMPLES);
    }
    if (features > TABLE_MOST_VALUES / samples) {
        return FAIL(BIOOPT_ERROR_LIMIT, "more values than the limit of %d", TABLE_MOST_VALUES);
    }
    if (features > TABLE_MOST_FEATURES) {
        return FAIL(BIOOPT_ERROR_LIMIT, "more features than the limit of %d", TABLE_MOST_FEATURES);
    }
    return BIOOPT_OK;
}

static bioopt_status add_feature(table_parser *parser, const char *name)
{
    feature_table *table = parser->table;
    const size_t known = table->features.count;
    const size_t values = (known + 1) * table->samples->names.count;
    TRY(table_check_size(known + 1, table->samples->names.count));
    TRY(cell_check_name(name, "feature"));
    TRY(names_add(&table->features, name, NULL));
    if (table->features.count == known) {
        return FAIL(BIOOPT_ERROR_INPUT, "duplicate feature '%.200s': each name may be used once",
                    name);
    }
    return GROW(table->values, parser->value_capacity, values);
}

static bioopt_status read_feature(table_parser *parser, const text_row *row)
{
    const char *name = cell_text(row_cell(row, parser->name_column));
    if (is_tally(name) || cell_is_total(name) ||
        (row_cell(row, 0)[0] == '#' && count_numbers(row) == 0)) {
        return BIOOPT_OK;
    }
    TRY(check_width(parser, row));
    TRY(check_doubtful_columns(parser, row));
    TRY(add_feature(parser, name));
    const name_list *samples = &parser->table->samples->names;
    float *values = parser->table->values + (parser->table->features.count - 1) * samples->count;
    for (size_t i = 0; i < samples->count; i++) {
        const size_t column = parser->sample_columns[i];
        const bioopt_status status = read_value(parser, row, column, &values[i]);
        if (status != BIOOPT_OK) {
            return FAIL(status, "column %zu (sample '%.200s', feature '%.200s'): %s", column + 1,
                        names_at(samples, i), name, bioopt_last_error());
        }
    }
    return BIOOPT_OK;
}

static bioopt_status parse(table_parser *parser, stream *input)
{
    TRY(sheet_create(parser->origin, &parser->table->samples));
    stream_limit(input, LARGEST_FILE_MB);
    TRY(delimited_open(input, &parser->text));
    TRY(read_layout(parser));
    for (text_row *row = NULL;;) {
        TRY(delimited_next(parser->text, &row));
        if (!row) {
            break;
        }
        TRY(blame_line(parser->origin, row->line, read_feature(parser, row)));
    }
    if (parser->table->features.count == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: the table has no features", parser->origin);
    }
    return number_style_check(&parser->numbers, delimited_separator(parser->text), parser->origin);
}

bioopt_status table_read(stream *input, feature_table *table)
{
    *table = (feature_table){0};
    table_parser parser = {.origin = stream_name(input), .table = table};
    const bioopt_status status = parse(&parser, input);
    delimited_close(parser.text);
    memory_free(parser.sample_columns);
    memory_free(parser.doubtful_columns);
    if (status != BIOOPT_OK) {
        table_clear(table);
    }
    return status;
}

void table_clear(feature_table *table)
{
    bioopt_sheet_destroy(table->samples);
    names_clear(&table->features);
    names_clear(&table->passed_over);
    memory_free(table->values);
    *table = (feature_table){0};
}
