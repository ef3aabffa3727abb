/* Sheets and label files from text.
 *
 * The header is the row, among the first, with the most headings that we know. Each column then
 * gets a role. Without such a row, the columns are "sample, class" or the published program's
 * "file, sample, class". */
#include "core/memory.h"
#include "core/text.h"
#include "io/cell.h"
#include "io/headings.h"
#include "io/lines.h"
#include "io/sheet.h"

#include <unistd.h>

enum { LARGEST_FILE_MB = 500 };

typedef struct {
    stream *input;
    delimited *text;
    bioopt_sheet *sheet;
    bioopt_buffer path; /* the sheet's folder, and after it the file in hand */
    size_t folder_length;
    size_t columns[ROLE_READS];
    column_role *roles;
    size_t column_count;
    bool headerless;
    bool groups_by_synonym; /* such as "patient" */
    number_style numbers;
} sheet_parser;

static bioopt_status choose_columns(sheet_parser *parser, const char *const *headings, size_t count,
                                    size_t shift)
{
    for (column_role role = 0; role < ROLE_READS; role++) {
        size_t column = NO_COLUMN;
        TRY(headings_choose(headings, count, role, &column));
        parser->columns[role] = column == NO_COLUMN ? column : column + shift;
    }
    const size_t group = parser->columns[ROLE_GROUP];
    parser->groups_by_synonym =
        group != NO_COLUMN && heading_rank(headings[group - shift], ROLE_GROUP) > 1;
    return BIOOPT_OK;
}

static bioopt_status assign_roles(sheet_parser *parser, const text_row *header, size_t shift)
{
    parser->column_count = header->count + shift;
    TRY(ALLOC(parser->roles, parser->column_count));
    parser->roles[0] = ROLE_NONE;
    const char **headings = NULL;
    TRY(ALLOC(headings, header->count));
    for (size_t i = 0; i < header->count; i++) {
        headings[i] = row_cell(header, i);
        parser->roles[i + shift] = heading_role(headings[i]);
    }
    const bioopt_status status = choose_columns(parser, headings, header->count, shift);
    memory_free(headings);
    return status;
}

static bioopt_status read_header(sheet_parser *parser, first_rows preview, size_t header)
{
    delimited_start_at(parser->text, header + 1);
    const bool shifted = rows_outrun_header(preview, header);
    TRY(assign_roles(parser, &preview.rows[header], shifted));
    if (parser->columns[ROLE_SAMPLE] != NO_COLUMN) {
        return BIOOPT_OK;
    }
    const bool unnamed = shifted || row_cell(&preview.rows[header], 0)[0] == '\0';
    const size_t column = unnamed && has_row_numbers(preview, header + 1) &&
                          parser->column_count > 2 && parser->roles[1] == ROLE_NONE;
    const bool names_patients = parser->roles[column] == ROLE_GROUP && parser->groups_by_synonym;
    if (parser->roles[column] != ROLE_NONE && !names_patients) {
        return FAIL(BIOOPT_ERROR_INPUT, "the header has no column 'sample'");
    }
    parser->columns[ROLE_SAMPLE] = column;
    return BIOOPT_OK;
}

/* Where the first `length` bytes of `name` lead. The path lasts until the next call. */
static bioopt_status resolve(sheet_parser *parser, const char *name, size_t length,
                             const char **path)
{
    parser->path.size = parser->folder_length;
    buffer_append(&parser->path, name, length);
    TRY(buffer_status(&parser->path));
    const bool stands_alone = name[0] == '/' || (length == 1 && name[0] == '-');
    *path = parser->path.bytes + (stands_alone ? parser->folder_length : 0);
    return BIOOPT_OK;
}

static bioopt_status names_a_file(sheet_parser *parser, const char *name, size_t length,
                                  bool *exists)
{
    const char *path = NULL;
    TRY(resolve(parser, name, length, &path));
    *exists = access(path, F_OK) == 0;
    return BIOOPT_OK;
}

static bioopt_status assume_columns(sheet_parser *parser, first_rows preview)
{
    const size_t width = usual_width(preview);
    const char *last = row_cell(&preview.rows[preview.count - 1], 0);
    const size_t word = width == 3 ? strlen(last) : strcspn(last, " ");
    bool has_files = false;
    TRY(names_a_file(parser, last, word, &has_files));
    has_files = width == 3 ? has_files || strpbrk(last, "/.") : has_files && last[word] == ' ';
    if (!has_files && width != 2) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "no header names the columns 'sample' and 'class', so this is not a sheet "
                    "(reads are listed in one, and a table of features is a matrix)");
    }
    if (preview.count > 1 && row_cell(preview.rows, 0)[0] == '\0') {
        delimited_start_at(parser->text, 1); /* R heads a named vector with "","x" */
    }
    parser->headerless = true;
    parser->column_count = has_files ? 3 : 2;
    parser->columns[ROLE_SAMPLE] = parser->column_count - 2;
    parser->columns[ROLE_CLASS] = parser->column_count - 1;
    TRY(ALLOC(parser->roles, parser->column_count));
    parser->roles[0] = ROLE_READS;
    parser->roles[parser->columns[ROLE_SAMPLE]] = ROLE_SAMPLE;
    parser->roles[parser->columns[ROLE_CLASS]] = ROLE_CLASS;
    return BIOOPT_OK;
}

/* A cell lists files with commas or semicolons between them, unless it is the name of one. */
static bioopt_status add_files(sheet_parser *parser, const char *sample, const char *list,
                               bioopt_mate mate)
{
    bool is_one = !strpbrk(list, ",;\n");
    if (!is_one) {
        TRY(names_a_file(parser, list, strlen(list), &is_one));
    }
    const char *separators = is_one ? "" : ",;\n";
    while (*(list += strspn(list, is_one ? "" : ",;\n "))) {
        const size_t span = strcspn(list, separators);
        size_t length = span;
        while (list[length - 1] == ' ') {
            length--;
        }
        const char *path = NULL;
        TRY(resolve(parser, list, length, &path));
        TRY(bioopt_sheet_add_file(parser->sheet, sample, path, mate));
        list += span;
    }
    return BIOOPT_OK;
}

static bioopt_mate mate_of(column_role role)
{
    return role == ROLE_FIRST_MATES    ? BIOOPT_MATE_FIRST
           : role == ROLE_SECOND_MATES ? BIOOPT_MATE_SECOND
                                       : BIOOPT_MATE_AUTO;
}

/* NULL if the value is missing. */
static const char *value_of(const sheet_parser *parser, const text_row *row, column_role role)
{
    const char *cell = row_cell(row, parser->columns[role]);
    return cell_is_missing(cell) ? NULL : cell_text(cell);
}

static const char *group_of(const sheet_parser *parser, const text_row *row)
{
    const char *group = value_of(parser, row, ROLE_GROUP);
    const bool only_names_sample = parser->columns[ROLE_GROUP] == parser->columns[ROLE_SAMPLE];
    return only_names_sample || (group && strcmp(group, "-") == 0) ? NULL : group;
}

static bioopt_status add_sample(sheet_parser *parser, const text_row *row)
{
    bioopt_sheet *sheet = parser->sheet;
    const char *name = cell_text(row_cell(row, parser->columns[ROLE_SAMPLE]));
    TRY(bioopt_sheet_add_sample(sheet, name, value_of(parser, row, ROLE_CLASS)));
    sheet_sample *sample = &sheet->samples[sheet->names.count - 1];
    sample->line = row->line;
    label_tidy_spaces(sample->class_name);
    TRY(bioopt_sheet_set(sheet, name, "group", group_of(parser, row)));
    TRY(bioopt_sheet_set(sheet, name, "batch", value_of(parser, row, ROLE_BATCH)));
    TRY(bioopt_sheet_set(sheet, name, "split", value_of(parser, row, ROLE_SPLIT)));
    const char *library_size = value_of(parser, row, ROLE_LIBRARY_SIZE);
    if (library_size) {
        double size = 0;
        TRY(cell_number(library_size, row->line, parser->columns[ROLE_LIBRARY_SIZE],
                        &parser->numbers, &size));
        TRY(sample_set_library_size(sample, size));
    }
    for (size_t column = 0; column < parser->column_count; column++) {
        const column_role role = parser->roles[column];
        const char *cell = row_cell(row, column);
        /* A column called "reads" may just as well say how many there are. */
        if (role >= ROLE_READS && role != ROLE_NONE && !cell_is_missing(cell) &&
            !cell_is_number(cell)) {
            TRY(add_files(parser, name, cell, mate_of(role)));
        }
    }
    return BIOOPT_OK;
}

/* A sample may be called "sample", but then its class is not "class", nor its file "reads". */
static bool repeats_header(const sheet_parser *parser, const text_row *row)
{
    for (size_t column = 0; column < parser->column_count; column++) {
        const column_role role = parser->roles[column];
        if (role != ROLE_NONE && heading_role(row_cell(row, column)) != role) {
            return false;
        }
    }
    return heading_rank(row_cell(row, parser->columns[ROLE_SAMPLE]), ROLE_SAMPLE) > 0;
}

/* A row that starts with '#' is switched off, though "#12" is a name. Nor is a row of totals a
 * sample, or the header again where sheets were joined. */
static bool is_no_sample(const sheet_parser *parser, const text_row *row)
{
    const char *first = row_cell(row, 0);
    const bool is_value = cell_is_error(first) || cell_is_missing(first);
    return (first[0] == '#' && !is_digit(first[1]) && !is_value) || repeats_header(parser, row) ||
           (cell_is_total(first) && parser->columns[ROLE_CLASS] != NO_COLUMN &&
            !value_of(parser, row, ROLE_CLASS));
}

static bioopt_status read_row(sheet_parser *parser, text_row *row)
{
    if (parser->headerless && row->count < parser->column_count) {
        TRY(row_split_words(row));
    }
    if (row->width > parser->column_count ||
        (parser->headerless && row->count < parser->column_count)) {
        return refuse_row_width(row, parser->column_count);
    }
    if (delimited_separator(parser->text) == ' ' && row->count > 1 &&
        row->count < parser->column_count) {
        return FAIL(
            BIOOPT_ERROR_INPUT,
            "there are %zu of %zu cells, and spaces cannot show which is missing: write NA for it",
            row->count, parser->column_count);
    }
    return add_sample(parser, row);
}

/* Labels without a header may have a class such as "patient". It then recurs beside other names. */
static bool is_labelled_like_a_heading(first_rows preview, const text_row *header)
{
    for (const text_row *row = header + 1; row < preview.rows + preview.count; row++) {
        if (strcmp(row_cell(row, 1), row_cell(header, 1)) == 0 &&
            strcmp(row_cell(row, 0), row_cell(header, 0)) != 0) {
            return header->width == 2 && heading_role(row_cell(header, 0)) == ROLE_NONE;
        }
    }
    return false;
}

static bioopt_status read_layout(sheet_parser *parser)
{
    for (column_role role = 0; role < ROLE_READS; role++) {
        parser->columns[role] = NO_COLUMN;
    }
    const first_rows preview = delimited_preview(parser->text);
    const size_t header = headings_find_row(preview);
    const bool found =
        header < preview.count && !is_labelled_like_a_heading(preview, &preview.rows[header]);
    const bioopt_status status =
        found ? read_header(parser, preview, header) : assume_columns(parser, preview);
    return blame_line(parser->sheet->origin, preview.rows[found ? header : 0].line, status);
}

/* A study of one donor has no use for that column, and could not be split by it. */
static void drop_lone_group(bioopt_sheet *sheet)
{
    const sheet_sample *first = sheet->samples;
    for (size_t i = 0; i < sheet->names.count; i++) {
        if (!sheet->samples[i].group || strcmp(sheet->samples[i].group, first->group) != 0) {
            return;
        }
    }
    for (size_t i = 0; i < sheet->names.count; i++) {
        memory_free(sheet->samples[i].group);
        sheet->samples[i].group = NULL;
    }
}

static bioopt_status parse(sheet_parser *parser, source from)
{
    TRY(buffer_status(&parser->path));
    parser->folder_length = parser->path.size;
    TRY(stream_open(from, &parser->input));
    const char *origin = stream_name(parser->input);
    TRY(sheet_create(origin, &parser->sheet));
    stream_limit(parser->input, LARGEST_FILE_MB);
    TRY(delimited_open(parser->input, &parser->text));
    TRY(read_layout(parser));
    for (text_row *row = NULL;;) {
        TRY(delimited_next(parser->text, &row));
        if (!row) {
            break;
        }
        if (!is_no_sample(parser, row)) {
            TRY(blame_line(origin, row->line, read_row(parser, row)));
        }
    }
    if (parser->sheet->names.count == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: there are no samples below the header", origin);
    }
    if (parser->groups_by_synonym) {
        drop_lone_group(parser->sheet);
    }
    TRY(number_style_check(&parser->numbers, delimited_separator(parser->text), origin));
    return sheet_check_spellings(parser->sheet);
}

static bioopt_status read_sheet(source from, const char *folder, size_t folder_length,
                                bioopt_sheet **sheet)
{
    sheet_parser parser = {0};
    buffer_append(&parser.path, folder, folder_length);
    if (folder_length > 0 && folder[folder_length - 1] != '/') {
        buffer_puts(&parser.path, "/");
    }
    const bioopt_status status = parse(&parser, from);
    delimited_close(parser.text);
    stream_close(parser.input);
    buffer_clear(&parser.path);
    memory_free(parser.roles);
    *sheet = parser.sheet;
    return sheet_keep_if_ok(status, sheet);
}

bioopt_status bioopt_sheet_read(const char *path, bioopt_sheet **sheet)
{
    REQUIRE_OUT(sheet);
    REQUIRE(path);
    /* A shell's <(...) is a pipe in /dev/fd, which is no folder to look for reads in. */
    const bool is_pipe = strncmp(path, "/dev/fd/", 8) == 0 || strcmp(path, "/dev/stdin") == 0;
    const char *slash = is_pipe ? NULL : strrchr(path, '/');
    return read_sheet(source_file(path), path, slash ? (size_t)(slash - path) + 1 : 0, sheet);
}

bioopt_status bioopt_sheet_parse(const void *bytes, size_t size, const char *folder,
                                 bioopt_sheet **sheet)
{
    REQUIRE_OUT(sheet);
    REQUIRE(bytes || size == 0);
    return read_sheet(source_memory("the sheet", bytes, size), folder, folder ? strlen(folder) : 0,
                      sheet);
}
