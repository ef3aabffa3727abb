/* Reading Stockholm, in one block or many.
 *
 * Annotation may come before the row that it is about, and in pieces. So it is gathered by its
 * subject, and is checked and given to the rows at the end. */
#include "core/memory.h"
#include "io/alignment/formats.h"

typedef enum { NOTE = 'S', DESCRIPTION = 'D', ROW_TRACK = 'R', COLUMN_TRACK = 'C' } markup_kind;

typedef struct {
    bioopt_buffer text;
    size_t line; /* of its last piece */
} markup;

typedef struct {
    alignment_parser *parser;
    name_list ids;
    size_t block_start; /* the line before the current block */
    name_list subjects; /* "KIND ID TAG", where either word may be empty */
    markup *markups;    /* one for each subject */
    size_t capacity;
    bioopt_buffer key;
} stockholm_reader;

static bioopt_status read_piece(stockholm_reader *reader)
{
    alignment_parser *parser = reader->parser;
    text_line rest = parser->line;
    const text_line id = take_word(&rest);
    const text_line letters = take_word(&rest);
    if (letters.length == 0 || rest.length > 0) {
        return MALFORMED("expected a name without spaces and its bases, not '%.*s'",
                         SHOWN(parser->line));
    }
    size_t row;
    id.text[id.length] = '\0';
    TRY(names_add(&reader->ids, id.text, &row));
    if (row == parser->builder->count) {
        TRY(parser_add_row(parser, id));
    } else if (parser->builder->rows[row].line > reader->block_start) {
        return MALFORMED("'%.100s' is also on line %zu of this block: names must differ", id.text,
                         parser->builder->rows[row].line);
    }
    return parser_extend(parser, row, letters);
}

/* Gives the text gathered so far on a subject, for the current line to add to. */
static bioopt_status find_markup(stockholm_reader *reader, markup_kind kind, text_line id,
                                 text_line tag, bioopt_buffer **text)
{
    buffer_rewind(&reader->key);
    buffer_printf(&reader->key, "%c %.*s %.*s", kind, (int)id.length, id.text, (int)tag.length,
                  tag.text);
    TRY(buffer_status(&reader->key));
    const size_t known = reader->subjects.count;
    size_t index;
    TRY(GROW(reader->markups, reader->capacity, known + 1));
    reader->markups[known] = (markup){0};
    TRY(names_add(&reader->subjects, reader->key.bytes, &index));
    reader->markups[index].line = reader->parser->lines.number;
    *text = &reader->markups[index].text;
    return BIOOPT_OK;
}

static bioopt_status append_line(bioopt_buffer *lines, text_line line)
{
    buffer_append(lines, line.text, line.length);
    buffer_puts(lines, "\n");
    return buffer_status(lines);
}

static bioopt_status read_file_note(stockholm_reader *reader, text_line note)
{
    text_line words = note;
    const text_line tag = take_word(&words);
    if (words.length == 0 && (line_is(tag, "ID") || line_is(tag, "AC"))) {
        return MALFORMED("#=GF %.*s has no value", SHOWN(tag));
    }
    return append_line(&reader->parser->builder->labels.notes, note);
}

static bioopt_status read_row_note(stockholm_reader *reader, text_line id, text_line note)
{
    text_line words = note;
    const bool describes = line_is(take_word(&words), "DE") && words.length > 0;
    bioopt_buffer *text;
    TRY(find_markup(reader, describes ? DESCRIPTION : NOTE, id, (text_line){id.text, 0}, &text));
    if (!describes) {
        return append_line(text, note);
    }
    buffer_printf(text, "%s%.*s", text->size > 0 ? " " : "", (int)words.length, words.text);
    return buffer_status(text);
}

static bioopt_status read_track(stockholm_reader *reader, text_line id, text_line rest)
{
    const text_line tag = take_word(&rest);
    for (size_t i = 0; i < rest.length; i++) {
        if ((unsigned char)rest.text[i] <= ' ') {
            return MALFORMED("the annotation '%.*s' has a blank among its marks", SHOWN(tag));
        }
    }
    bioopt_buffer *marks;
    TRY(find_markup(reader, id.length > 0 ? ROW_TRACK : COLUMN_TRACK, id, tag, &marks));
    buffer_append(marks, rest.text, rest.length);
    return buffer_status(marks);
}

/* Any other line that starts with '#' is a comment. */
static bioopt_status read_markup(stockholm_reader *reader)
{
    text_line rest = reader->parser->line;
    if (memchr(rest.text, '\0', rest.length)) {
        return MALFORMED("the annotation has a zero byte");
    }
    TRY(parser_count_label(reader->parser, rest));
    const text_line kind = take_word(&rest);
    const bool of_row = line_is(kind, "#=GS") || line_is(kind, "#=GR");
    if (!of_row && !line_is(kind, "#=GF") && !line_is(kind, "#=GC")) {
        return line_has_only(kind, "#=ABCDEFGHIJKLMNOPQRSTUVWXYZ")
                   ? MALFORMED("'%.*s' is not #=GF, #=GC, #=GS or #=GR", SHOWN(kind))
                   : BIOOPT_OK;
    }
    const text_line id = of_row ? take_word(&rest) : (text_line){rest.text, 0};
    if (rest.length == 0) {
        return MALFORMED("%.*s has no tag", SHOWN(kind));
    }
    if (line_is(kind, "#=GF")) {
        return read_file_note(reader, rest);
    }
    return line_is(kind, "#=GS") ? read_row_note(reader, id, rest) : read_track(reader, id, rest);
}

static bioopt_status read_body(stockholm_reader *reader)
{
    alignment_parser *parser = reader->parser;
    for (;;) {
        TRY(parser_advance(parser));
        const text_line line = parser->line;
        if (!line.text || line_starts(line, "# STOCKHOLM")) {
            return MALFORMED("the alignment is truncated: it does not end with '//'");
        }
        if (line_is(line, "//")) {
            return parser->builder->count > 0 ? BIOOPT_OK : MALFORMED("there are no sequences");
        }
        if (line.length == 0) {
            reader->block_start = parser->lines.number;
        } else if (line_starts(line, "#=G")) {
            TRY(read_markup(reader));
        } else if (!line_starts(line, "#")) {
            TRY(read_piece(reader));
        }
    }
}

static bioopt_status check_nothing_follows(alignment_parser *parser)
{
    do {
        TRY(parser_advance(parser));
        if (line_starts(parser->line, "# STOCKHOLM")) {
            return MALFORMED("a second alignment starts here: give each its own file");
        }
        if (parser->line.length > 0 && !line_starts(parser->line, "#")) {
            return MALFORMED("'%.*s' comes after the closing '//'", SHOWN(parser->line));
        }
    } while (parser->line.text);
    return BIOOPT_OK;
}

/* Of a row's track, only the marks under letters are kept. */
static bioopt_status attach_track(row_builder *builder, size_t row, const char *tag,
                                  const bioopt_buffer *marks)
{
    const size_t width = builder->rows[0].row.width;
    if (marks->size != width) {
        return MALFORMED("the annotation '%.100s' has %zu columns, but the alignment has %zu", tag,
                         marks->size, width);
    }
    if (row == NAME_ABSENT) {
        buffer_printf(&builder->labels.tracks, "%s %s\n", tag, marks->bytes);
        return buffer_status(&builder->labels.tracks);
    }
    const sparse_row *letters = &builder->rows[row].row;
    for (size_t i = 0; i < letters->length; i++) {
        marks->bytes[i] = marks->bytes[letters->columns[i]];
    }
    bioopt_buffer *tracks = &builder->labels.rows[row].tracks;
    buffer_printf(tracks, "%s ", tag);
    return append_line(tracks, (text_line){marks->bytes, letters->length});
}

static bioopt_status attach(stockholm_reader *reader, size_t index)
{
    buffer_rewind(&reader->key);
    buffer_puts(&reader->key, names_at(&reader->subjects, index));
    TRY(buffer_status(&reader->key));
    const markup_kind kind = (markup_kind)reader->key.bytes[0];
    char *tag = reader->key.bytes + 2;
    const char *id = strsep(&tag, " ");
    const size_t row = names_find(&reader->ids, id);
    if (row == NAME_ABSENT && kind != COLUMN_TRACK) {
        return MALFORMED("'%.100s' has annotation but no sequence", id);
    }
    row_builder *builder = reader->parser->builder;
    const bioopt_buffer *text = &reader->markups[index].text;
    if (kind == DESCRIPTION) {
        return label_describe(&builder->labels.rows[row], text->bytes);
    }
    if (kind == NOTE) {
        buffer_puts(&builder->labels.rows[row].notes, text->bytes);
        return buffer_status(&builder->labels.rows[row].notes);
    }
    return attach_track(builder, row, tag, text);
}

static bioopt_status read_all(stockholm_reader *reader)
{
    TRY(read_body(reader));
    TRY(parser_check_widths(reader->parser));
    for (size_t i = 0; i < reader->subjects.count; i++) {
        reader->parser->blamed = reader->markups[i].line;
        TRY(attach(reader, i));
    }
    return check_nothing_follows(reader->parser);
}

bioopt_status stockholm_read(alignment_parser *parser)
{
    stockholm_reader reader = {.parser = parser};
    const bioopt_status status = read_all(&reader);
    for (size_t i = 0; i < reader.subjects.count; i++) {
        buffer_clear(&reader.markups[i].text);
    }
    memory_free(reader.markups);
    names_clear(&reader.subjects);
    names_clear(&reader.ids);
    buffer_clear(&reader.key);
    return status;
}
