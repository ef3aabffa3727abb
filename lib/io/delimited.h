/* Rows of cells from text that is separated by tabs, semicolons, commas or spaces. Empty rows and
 * plain comments are dropped, and cells lose their quotes and the spaces around them. */
#pragma once

#include "io/source.h"

typedef struct {
    bioopt_buffer text; /* every cell, each with its zero byte */
    size_t *starts;
    size_t capacity;
    size_t count; /* of cells */
    size_t width; /* the same without the empty ones at the end */
    size_t line;
    bool ends_in_quotes; /* "", which is an empty cell and not a stray separator */
} text_row;

/* A cell beyond the end is empty. */
static inline const char *row_cell(const text_row *row, size_t column)
{
    return column < row->count ? row->text.bytes + row->starts[column] : "";
}

/* Splits the row's cells further, at every space. */
CHECKED bioopt_status row_split_words(text_row *row);

CHECKED bioopt_status refuse_row_width(const text_row *row, size_t columns);

typedef struct delimited delimited;

/* `input` is borrowed. */
CHECKED bioopt_status delimited_open(stream *input, delimited **reader);
void delimited_close(delimited *reader);

/* '\t', ';', ',' or ' '. */
char delimited_separator(const delimited *reader);

/* The first rows, from which to work out the layout. They last as long as the reader. */
typedef struct {
    text_row *rows;
    size_t count;
} first_rows;

first_rows delimited_preview(delimited *reader);

/* Makes delimited_next() go on from this row of the preview. */
void delimited_start_at(delimited *reader, size_t index);

/* Gives NULL at the end. The row lasts until the next call. */
CHECKED bioopt_status delimited_next(delimited *reader, text_row **row);

/* The most common width above 1, and of equally common ones the greatest. */
size_t usual_width(first_rows preview);

/* Whether every row below `header` is a cell longer: R leaves out the heading of its row names. */
bool rows_outrun_header(first_rows preview, size_t header);

/* Whether the first column, from row `first` on, could be the row numbers of R or pandas. */
bool has_row_numbers(first_rows preview, size_t first);
