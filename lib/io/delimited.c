/* The adapter to libcsv, which is fed a line at a time so that every row knows its line.
 * A line without quotes needs no parser, and is split several times faster in place. */
#include "io/delimited.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/lines.h"

#include <csv.h>

enum { PREVIEW_ROWS = 50, LONGEST_ROW_MB = 64, MOST_CELLS = 1 << 20 };

/* Very wide rows make a shorter preview. */
enum { PREVIEW_MB = 128 };

struct delimited {
    line_reader lines;
    char separator;
    struct csv_parser parser;
    text_row *filling; /* NULL once the parser has ended the row */
    text_row preview[PREVIEW_ROWS];
    size_t preview_count;
    size_t next_in_preview;
    text_row later;
};

/* Moves to the end of a row, and says whether it holds `separator` outside quotes. */
static bool pass_row(const char **text, char separator)
{
    bool found = false;
    bool quoted = false;
    const char *at = *text;
    for (char before = ' '; *at && (quoted || (*at != '\n' && *at != '\r')); before = *at++) {
        if (*at == '"') {
            quoted = !quoted && strchr("\t;, \"", before);
        }
        found |= *at == separator && !quoted;
    }
    *text = at;
    return found;
}

/* The most rows on end that hold `separator`. A mark that only occurs in titles, lists or decimals
 * is absent from the header, so its run is shorter than the real separator's. */
static size_t longest_run(const char *text, char separator, size_t *row_count)
{
    size_t longest = 0;
    size_t run = 0;
    for (*row_count = 0; *(text += strspn(text, "\r\n ")) && *row_count < PREVIEW_ROWS;) {
        if (text[0] == '#' && (text[1] == ' ' || text[1] == '#')) {
            text += strcspn(text, "\r\n");
            continue;
        }
        run = pass_row(&text, separator) ? run + 1 : 0;
        longest = MAX(longest, run);
        ++*row_count;
    }
    return longest;
}

/* As R's write.table(dec = ",") has them: inside numbers alone, below a header that has spaces. */
static bool commas_are_decimal(const char *text, size_t comma_run)
{
    size_t row_count = 0;
    for (const char *at = text; (at = strchr(at, ',')) && at[1]; at++) {
        if (at == text || !is_digit(at[-1]) || !is_digit(at[1])) {
            return false;
        }
    }
    return longest_run(text, ' ', &row_count) > comma_run;
}

static char choose_separator(const char *text)
{
    char best = ' ';
    size_t best_run = 0;
    for (const char *candidate = "\t;,"; *candidate; candidate++) {
        size_t row_count = 0;
        const size_t run = longest_run(text, *candidate, &row_count);
        if (run > best_run && (run > 1 || row_count <= 2)) {
            best = *candidate;
            best_run = run;
        }
    }
    if (best == ',' && commas_are_decimal(text, best_run)) {
        return ' ';
    }
    return best;
}

/* The size of the space, tab or no-break space at `text`, or 0. Files that were pasted side by side
 * may keep a CR there. */
static inline size_t space_at(const char *text)
{
    if (text[0] == '\xc2' && text[1] == '\xa0') {
        return 2;
    }
    return text[0] == ' ' || text[0] == '\t' || text[0] == '\r';
}

/* Makes a cell of the row's text from `start` up to `end`, which it overwrites. A failure is
 * remembered in the text, and a row that is too wide stops growing just past the limit. */
static inline void add_cell(text_row *row, size_t start, size_t end)
{
    if (row->count > MOST_CELLS) {
        return;
    }
    if (row->count == row->capacity &&
        GROW(row->starts, row->capacity, row->count + 1) != BIOOPT_OK) {
        row->text.failed = true;
        return;
    }
    char *text = row->text.bytes;
    while (start < end && space_at(text + start)) {
        start += space_at(text + start);
    }
    while (start < end &&
           (space_at(text + end - 1) || (end - start > 2 && space_at(text + end - 2) == 2))) {
        end -= space_at(text + end - 1) ? 1 : 2;
    }
    text[end] = '\0';
    row->starts[row->count++] = start;
    if (start < end) {
        row->width = row->count;
    }
}

static bioopt_status split_unquoted(text_row *row, text_line line, char separator)
{
    buffer_append(&row->text, line.text, line.length);
    buffer_append(&row->text, &separator, 1);
    TRY(buffer_status(&row->text));
    const char *text = row->text.bytes;
    for (size_t start = 0; start <= line.length;) {
        size_t end = start;
        while (text[end] != separator) {
            end++;
        }
        add_cell(row, start, end);
        start = end + 1;
    }
    return buffer_status(&row->text);
}

static void on_cell(void *cell, size_t length, void *context)
{
    const delimited *reader = context;
    if (!cell && reader->separator == ' ') {
        return;
    }
    text_row *row = reader->filling;
    const size_t start = row->text.size;
    row->ends_in_quotes = cell && length == 0;
    buffer_append(&row->text, cell, length);
    buffer_append(&row->text, "", 1);
    if (!row->text.failed) {
        add_cell(row, start, start + length);
    }
}

static void on_row_end(int terminator, void *context)
{
    (void)terminator;
    ((delimited *)context)->filling = NULL;
}

static int ends_row(unsigned char c)
{
    return c == '\n';
}

static bool is_geo_remark(const char *line)
{
    enum { LENGTH_OF_EACH = 8 };
    return line[0] == '!' && (strncmp(line, "!Series_", LENGTH_OF_EACH) == 0 ||
                              strncmp(line, "!series_", LENGTH_OF_EACH) == 0 ||
                              strncmp(line, "!Sample_", LENGTH_OF_EACH) == 0);
}

/* A line such as "#OTU ID,s1,s2" may be a header, so it is left for the caller to judge. */
static bool is_blank_or_comment(const delimited *reader, text_line line)
{
    const size_t at = line_indent(line);
    if (at == line.length || strncmp(line.text, "```", 3) == 0 || is_geo_remark(line.text)) {
        return true;
    }
    if (line.text[at] != '#') {
        return false;
    }
    return !memchr(line.text, reader->separator, line.length) ||
           (reader->separator == ' ' && line.text[at + 1] == ' ');
}

static bioopt_status unclosed_quote(const delimited *reader, const text_row *row)
{
    return FAIL(BIOOPT_ERROR_INPUT, "%s:%zu: a quote (\") is opened and not properly closed",
                stream_name(reader->lines.input), row->line);
}

/* Between spaces, a tab is one more, and R writes a quote as \" where CSV has "". */
static void respell_spaced(text_line line)
{
    for (size_t i = 0; i < line.length; i++) {
        if (line.text[i] == '\t') {
            line.text[i] = ' ';
        } else if (line.text[i] == '\\' && i + 1 < line.length && line.text[i + 1] == '"') {
            line.text[i] = '"';
        }
    }
}

/* A quote inside a cell is forgiven, unless the row spans lines: a stray one may be eating rows. */
static bioopt_status feed(delimited *reader, text_row *row, text_line line)
{
    if (memchr(line.text, '\0', line.length)) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s:%zu: this is not text: it holds a zero byte",
                    stream_name(reader->lines.input), reader->lines.number);
    }
    const bool continued = reader->lines.number > row->line;
    if (!continued && reader->separator != ' ' && !memchr(line.text, '"', line.length)) {
        reader->filling = NULL;
        return split_unquoted(row, line, reader->separator);
    }
    if (reader->separator == ' ') {
        respell_spaced(line);
    }
    csv_set_opts(&reader->parser, CSV_EMPTY_IS_NULL | (continued ? CSV_STRICT : 0));
    line.text[line.length++] = '\n';
    if (csv_parse(&reader->parser, line.text, line.length, on_cell, on_row_end, reader) ==
        line.length) {
        return buffer_status(&row->text);
    }
    return csv_error(&reader->parser) == CSV_EPARSE ? unclosed_quote(reader, row)
                                                    : FAIL(BIOOPT_ERROR_MEMORY, "out of memory");
}

static bioopt_status parse_row(delimited *reader, text_row *row, text_line line)
{
    buffer_rewind(&row->text);
    row->count = 0;
    row->ends_in_quotes = false;
    row->line = reader->lines.number;
    reader->filling = row;
    TRY(feed(reader, row, line));
    for (size_t size = 0; reader->filling;) {
        TRY(lines_next(&reader->lines, &line));
        size += line.length + 1;
        if (!line.text || size > (size_t)LONGEST_ROW_MB << 20) {
            return unclosed_quote(reader, row);
        }
        TRY(feed(reader, row, line));
    }
    return row->count <= MOST_CELLS
               ? BIOOPT_OK
               : FAIL(BIOOPT_ERROR_LIMIT, "%s:%zu: the row has more cells than the limit of %d",
                      stream_name(reader->lines.input), row->line, MOST_CELLS);
}

/* The row's width is 0 only at the end. */
static bioopt_status read_row(delimited *reader, text_row *row)
{
    for (row->width = 0; row->width == 0;) {
        text_line line;
        TRY(lines_next(&reader->lines, &line));
        if (!line.text) {
            break;
        }
        line = line_without_mark(line);
        if (!is_blank_or_comment(reader, line)) {
            TRY(parse_row(reader, row, line));
        }
    }
    return BIOOPT_OK;
}

static bioopt_status start(delimited *reader, stream *input)
{
    csv_init(&reader->parser, 0);
    TRY(lines_open(&reader->lines, input, LONGEST_ROW_MB));
    reader->separator = choose_separator(reader->lines.block.bytes + reader->lines.next);
    csv_set_delim(&reader->parser, (unsigned char)reader->separator);
    csv_set_term_func(&reader->parser, ends_row);
    csv_set_blk_size(&reader->parser, 1 << 16);
    for (size_t size = 0; reader->preview_count < PREVIEW_ROWS && size <= (size_t)PREVIEW_MB << 20;
         reader->preview_count++) {
        text_row *row = &reader->preview[reader->preview_count];
        TRY(read_row(reader, row));
        if (row->width == 0) {
            break;
        }
        size += row->text.size + row->count * sizeof *row->starts;
    }
    if (reader->preview_count == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: the file is empty", stream_name(input));
    }
    return BIOOPT_OK;
}

bioopt_status delimited_open(stream *input, delimited **reader)
{
    TRY(ALLOC(*reader, 1));
    const bioopt_status status = start(*reader, input);
    if (status != BIOOPT_OK) {
        delimited_close(*reader);
        *reader = NULL;
    }
    return status;
}

static void row_clear(text_row *row)
{
    buffer_clear(&row->text);
    memory_free(row->starts);
}

void delimited_close(delimited *reader)
{
    if (!reader) {
        return;
    }
    for (size_t i = 0; i < PREVIEW_ROWS; i++) {
        row_clear(&reader->preview[i]);
    }
    row_clear(&reader->later);
    csv_free(&reader->parser);
    lines_clear(&reader->lines);
    memory_free(reader);
}

char delimited_separator(const delimited *reader)
{
    return reader->separator;
}

first_rows delimited_preview(delimited *reader)
{
    return (first_rows){reader->preview, reader->preview_count};
}

void delimited_start_at(delimited *reader, size_t index)
{
    reader->next_in_preview = index;
}

bioopt_status delimited_next(delimited *reader, text_row **row)
{
    if (reader->next_in_preview < reader->preview_count) {
        *row = &reader->preview[reader->next_in_preview++];
        return BIOOPT_OK;
    }
    TRY(read_row(reader, &reader->later));
    *row = reader->later.width > 0 ? &reader->later : NULL;
    return BIOOPT_OK;
}

bioopt_status row_split_words(text_row *row)
{
    const char *text = row->text.bytes;
    row->count = 0;
    for (size_t at = 0; at < row->text.size; at++) {
        const size_t length = strcspn(text + at, " \t");
        if (length > 0) {
            add_cell(row, at, at + length);
        }
        at += length;
    }
    return buffer_status(&row->text);
}

bioopt_status refuse_row_width(const text_row *row, size_t columns)
{
    return FAIL(BIOOPT_ERROR_INPUT, "expected %zu cells in the row, but found %zu", columns,
                row->width);
}

size_t usual_width(first_rows preview)
{
    size_t best = 0;
    size_t best_votes = 0;
    for (size_t i = 0; i < preview.count; i++) {
        const size_t width = preview.rows[i].width;
        size_t votes = 0;
        for (size_t j = 0; j < preview.count; j++) {
            votes += preview.rows[j].width == width && width > 1;
        }
        if (votes > best_votes || (votes == best_votes && width > best)) {
            best = width;
            best_votes = votes;
        }
    }
    return best;
}

bool rows_outrun_header(first_rows preview, size_t header)
{
    bool last_is_used = false;
    for (const text_row *row = &preview.rows[header + 1]; row < preview.rows + preview.count;
         row++) {
        if (row->count != preview.rows[header].count + 1) {
            return false;
        }
        last_is_used |= row->width > preview.rows[header].width || row->ends_in_quotes;
    }
    return last_is_used;
}

bool has_row_numbers(first_rows preview, size_t first)
{
    for (size_t i = first; i < preview.count; i++) {
        const char *cell = row_cell(&preview.rows[i], 0);
        if (*cell == '\0' || cell[strspn(cell, "0123456789")] != '\0') {
            return false;
        }
    }
    return true;
}
