/* Rows of nucleotides and gaps, held as their letters and a column for each. Large alignments are
 * mostly gaps, which then take no room. */
#pragma once

#include "io/alignment/labels.h"

enum {
    ALIGNMENT_MOST_ROWS = 1000000,
    ALIGNMENT_MOST_COLUMNS = 10000000,
    ALIGNMENT_MOST_LETTERS = 200000000
};

typedef struct {
    char *letters;
    uint32_t *columns; /* rising */
    size_t length;     /* of both */
    size_t width;      /* with the gaps */
} sparse_row;

/* Writes row.width characters. */
void sparse_row_spell(sparse_row row, char gap, char *out);
void sparse_row_append(sparse_row row, char gap, bioopt_buffer *text);

typedef struct {
    sparse_row row;
    size_t letter_capacity;
    size_t column_capacity;
    size_t line; /* where it last grew, or 0 */
} growing_row;

/* Rows that are still growing, in any order. A zeroed one is empty. */
typedef struct {
    row_labels labels;
    growing_row *rows; /* one for each label */
    size_t count;
    size_t capacity;
    size_t letter_count;
} row_builder;

CHECKED bioopt_status row_builder_add(row_builder *builder, const char *name, size_t length,
                                      size_t line);

/* Adds letters and gaps to a row, and passes over blanks. */
CHECKED bioopt_status row_builder_extend(row_builder *builder, size_t row, const char *text,
                                         size_t length, size_t line);

/* Refuses protein, and rows without a single base. This waits for the end, so that a malformed
 * file is refused for its form whatever it holds. */
CHECKED bioopt_status row_builder_check_nucleotides(const row_builder *builder);

void row_builder_clear(row_builder *builder);

/* Whether the text could be part of a row of nucleotides. */
bool looks_like_bases(const char *text, size_t length);
