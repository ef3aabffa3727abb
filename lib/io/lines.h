/* The lines of a stream, which may end in LF, CRLF or CR. A byte-order mark is dropped. */
#pragma once

#include "io/source.h"

#include <string.h>

/* The bytes to pass over at the start of a C string. */
static inline size_t byte_order_mark_size(const char *text)
{
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

typedef struct {
    char *text; /* NULL after the last line; not ended by a zero byte */
    size_t length;
} text_line;

typedef struct {
    stream *input;       /* borrowed */
    size_t longest_mb;   /* the limit on a line */
    size_t number;       /* of the last line given, from 1 */
    bioopt_buffer block; /* straight after lines_open(), the start of the text */
    size_t next;         /* in `block` */
    char terminator;
    bool ended;
} line_reader;

CHECKED bioopt_status lines_open(line_reader *lines, stream *input, size_t longest_mb);
void lines_clear(line_reader *lines);

/* Reads on until the block holds a whole line, and gives its end: NULL if there are no more. */
CHECKED bioopt_status lines_refill(line_reader *lines, char **end);

/* Gives the next line without its ending. The caller may change it, and it lasts until the next
 * call. This is inline because it runs four times for every read. */
CHECKED static inline bioopt_status lines_next(line_reader *lines, text_line *line)
{
    char *end = memchr(lines->block.bytes + lines->next, lines->terminator,
                       lines->block.size - lines->next);
    if (!end) {
        TRY(lines_refill(lines, &end));
    }
    if (!end) {
        *line = (text_line){0};
        return BIOOPT_OK;
    }
    line->text = lines->block.bytes + lines->next;
    line->length = (size_t)(end - line->text);
    lines->next += line->length + 1;
    lines->number++;
    while (line->length > 0 && line->text[line->length - 1] == '\r') {
        line->length--;
    }
    return BIOOPT_OK;
}

/* Where the line's first character other than a space or tab is: its length if it is blank. */
static inline size_t line_indent(text_line line)
{
    size_t at = 0;
    while (at < line.length && (line.text[at] == ' ' || line.text[at] == '\t')) {
        at++;
    }
    return at;
}

static inline text_line line_without_end_blanks(text_line line)
{
    while (line.length > 0 &&
           (line.text[line.length - 1] == ' ' || line.text[line.length - 1] == '\t')) {
        line.length--;
    }
    return line;
}

/* Files that were joined may have a byte-order mark each. */
static inline text_line line_without_mark(text_line line)
{
    const size_t mark = line.length >= 3 ? byte_order_mark_size(line.text) : 0;
    return mark > 0 ? (text_line){line.text + mark, line.length - mark} : line;
}

static inline text_line line_without_indent(text_line line)
{
    const size_t indent = line_indent(line);
    return indent > 0 ? (text_line){line.text + indent, line.length - indent} : line;
}

/* Without such a mark, and without the blanks around it. */
static inline text_line line_trimmed(text_line line)
{
    return line_without_indent(line_without_end_blanks(line_without_mark(line)));
}

/* Whether FASTA passes over this line, once it is trimmed. */
static inline bool line_is_blank_or_remark(text_line line)
{
    return line.length == 0 || line.text[0] == ';' || line.text[0] == '#';
}

/* Where only some lines end in a lone CR, a FASTA header would swallow the records after it. */
CHECKED static inline bioopt_status line_check_header(text_line header)
{
    return memchr(header.text, '\r', header.length)
               ? FAIL(BIOOPT_ERROR_INPUT, "lines end in CR here, and in LF elsewhere: use one kind")
               : BIOOPT_OK;
}

/* Returns `status`. If that is a failure, it puts "NAME:LINE: " before the message. */
CHECKED static inline bioopt_status blame_line(const char *name, size_t line, bioopt_status status)
{
    return status == BIOOPT_OK ? status
                               : FAIL(status, "%s:%zu: %s", name, line, bioopt_last_error());
}
