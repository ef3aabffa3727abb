/* What the text of a cell means: a name, a heading, a missing value or a number. */
#pragma once

#include "core/buffer.h"

#include <stdbool.h>

/* Appends users' text as one TSV cell that stays text: it cannot end the cell or the row, and a
 * spreadsheet does not run it as a formula, as it then gets an apostrophe. */
void output_cell(bioopt_buffer *row, const char *text);

/* Without that apostrophe. */
const char *cell_text(const char *cell);

/* Refuses a name that is empty, an error, too long or not UTF-8. `kind` is "sample", "class" or
 * "feature". */
CHECKED bioopt_status cell_check_name(const char *name, const char *kind);

/* Refuses only what is not UTF-8: a sequence's name may be empty, or as long as its line. */
CHECKED bioopt_status cell_check_text(const char *name, const char *kind);

/* The rank, from 1, of `cell` among `words`, or 0. The words are in lower case with a space between
 * them. The cell's letter case and punctuation do not count, so "Sample ID" is "sampleid". */
size_t cell_rank(const char *cell, const char *words);

/* Empty, "NA" and the like. */
bool cell_is_missing(const char *cell);

/* What a spreadsheet shows for a formula that failed, such as "#REF!". */
bool cell_is_error(const char *cell);

/* What a spreadsheet's row or column of sums is called. */
bool cell_is_total(const char *cell);

/* Whether it has the form of a number, with either decimal mark and either minus sign. */
bool cell_is_number(const char *cell);

enum { MARK_POINT, MARK_COMMA, MARK_COUNT };

/* What a file's numbers have shown of its decimal mark. "1,234" may be a fraction or a thousand. It
 * is a fraction if another number proves the mark, as "0,5" does. Failing that, the mark must be
 * the usual one for the separator, and must not be missing from the numbers below a thousand. */
typedef struct {
    struct {
        bool proven;
        size_t line; /* of the first number with the mark, or 0 */
        size_t column;
        char example[32];
    } marks[MARK_COUNT];
    uint64_t largest_whole; /* of the numbers without a mark */
} number_style;

/* Reads a finite number. The message of a failure does not give the place. */
CHECKED bioopt_status cell_number(const char *cell, size_t line, size_t column, number_style *style,
                                  double *value);

/* Once every number of the file `name` is read, refuses any that could mean two things. */
CHECKED bioopt_status number_style_check(const number_style *style, char separator,
                                         const char *name);
