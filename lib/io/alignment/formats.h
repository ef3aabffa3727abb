/* The readers and writers behind file.h, and what they share. */
#pragma once

#include "io/alignment/file.h"
#include "io/lines.h"

/* A reader starts at `line`, and its messages give no place: `blamed` is the line at fault. */
typedef struct {
    line_reader lines;
    text_line line; /* without the blanks around it */
    size_t blamed;  /* the current line, unless a reader says otherwise; 0 for none */
    row_builder *builder;
    size_t label_bytes; /* of names and annotation, so far */
} alignment_parser;

#define MALFORMED(...) FAIL(BIOOPT_ERROR_INPUT, __VA_ARGS__)

/* For "%.*s". */
#define SHOWN(word) (int)((word).length < 100 ? (word).length : 100), (word).text

CHECKED bioopt_status parser_advance(alignment_parser *parser);
CHECKED bioopt_status parser_add_row(alignment_parser *parser, text_line name);
CHECKED bioopt_status parser_extend(alignment_parser *parser, size_t row, text_line letters);

/* Counts a name or annotation that is to be kept, and refuses too much of them. */
CHECKED bioopt_status parser_count_label(alignment_parser *parser, text_line label);

/* Refuses rows of unequal width. */
CHECKED bioopt_status parser_check_widths(alignment_parser *parser);

/* Takes the first word, and the blanks after it, off `rest`. */
text_line take_word(text_line *rest);

static inline bool line_starts(text_line line, const char *start)
{
    return line.length >= strlen(start) && memcmp(line.text, start, strlen(start)) == 0;
}

static inline bool line_is(text_line line, const char *text)
{
    return line.length == strlen(text) && line_starts(line, text);
}

/* Whether it has no character but these. */
bool line_has_only(text_line line, const char *characters);

/* The length of the longest. */
size_t longest_id(const name_list *ids);

CHECKED bioopt_status fasta_read(alignment_parser *parser);
void fasta_write(labelled_rows from, bioopt_buffer *text);

CHECKED bioopt_status stockholm_read(alignment_parser *parser);
void stockholm_write(labelled_rows from, const name_list *ids, bioopt_buffer *text);

bool clustal_is_header(text_line line);

/* Starts after the header. */
CHECKED bioopt_status clustal_read(alignment_parser *parser);

size_t clustal_blocks(labelled_rows from);
CHECKED bioopt_status clustal_write(labelled_rows from, const name_list *ids, bioopt_buffer *text);
