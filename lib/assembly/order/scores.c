/* A matrix as a table. It needs no header, but the labels that R, pandas and spreadsheets add are
 * passed over, as is a title. The diagonal may hold anything. */
#include "assembly/order/scores.h"

#include "assembly/tours/tours.h"
#include "core/memory.h"
#include "core/text.h"
#include "io/cell.h"
#include "io/delimited.h"
#include "io/lines.h"

#include <bioopt/order.h>

#include <math.h>

_Static_assert((int)BIOOPT_ORDER_MAX_ROWS <= (int)TOUR_MOST_DENSE_NODES, "the solver takes them");

bioopt_status scores_allocate(score_matrix *matrix, size_t count, const char *origin)
{
    if (count == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: there is nothing to order", origin);
    }
    if (count > BIOOPT_ORDER_MAX_ROWS) {
        return FAIL(BIOOPT_ERROR_LIMIT, "%s: a matrix may have at most %d rows, not %zu", origin,
                    BIOOPT_ORDER_MAX_ROWS, count);
    }
    matrix->count = count;
    return ALLOC(matrix->scores, count * count);
}

bioopt_status scores_check(const score_matrix *matrix, const char *origin)
{
    for (size_t i = 0; i < matrix->count * matrix->count; i++) {
        if (!(fabs(matrix->scores[i]) <= TOUR_MOST_SCORE)) {
            return FAIL(BIOOPT_ERROR_INPUT,
                        "%s: row %zu, column %zu is %g; a score must be a number from -%g to %g",
                        origin, i / matrix->count + 1, i % matrix->count + 1, matrix->scores[i],
                        TOUR_MOST_SCORE, TOUR_MOST_SCORE);
        }
    }
    return BIOOPT_OK;
}

/* Where the scores start. */
typedef struct {
    size_t row; /* of the preview */
    size_t column;
} table_corner;

static bool is_word(const char *cell)
{
    return *cell != '\0' && !cell_is_number(cell);
}

static bool has_numbers(const text_row *row)
{
    for (size_t column = 0; column < row->width; column++) {
        if (cell_is_number(row_cell(row, column))) {
            return true;
        }
    }
    return false;
}

/* Whether the top row has a label for each row below it, and each of its own only once. */
static bool labels_every_row(first_rows preview, size_t top)
{
    const text_row *header = &preview.rows[top];
    for (const text_row *row = header + 1; row < preview.rows + preview.count; row++) {
        size_t matches = 0;
        for (size_t column = 1; column < header->width; column++) {
            matches += strcmp(row_cell(header, column), row_cell(row, 0)) == 0;
        }
        if (matches != 1) {
            return false;
        }
    }
    return true;
}

/* Whether the first column counts up from `start`, below the top row. */
static bool rows_count_from(first_rows preview, size_t top, size_t start)
{
    for (size_t i = top + 1; i < preview.count; i++) {
        char number[24];
        text_format(number, sizeof number, "%zu", start++);
        if (strcmp(row_cell(&preview.rows[i], 0), number) != 0) {
            return false;
        }
    }
    return preview.rows[top].width > 2;
}

/* Labels that are numbers look like scores, but stand both along the top and down the side. So do
 * the scores of a symmetric matrix. */
static bool may_be_numbered(first_rows preview, size_t top)
{
    const text_row *header = &preview.rows[top];
    bool alike = true;
    for (size_t i = 1; top + i < preview.count; i++) {
        alike &= strcmp(row_cell(header, i), row_cell(&header[i], 0)) == 0;
    }
    return top + 1 < preview.count && !cell_is_number(row_cell(header, 0)) &&
           (alike || labels_every_row(preview, top));
}

/* Labels give themselves away by a corner that is unlike the diagonal, or by counting from 0. */
static bool is_numbered_header(first_rows preview, size_t top)
{
    const text_row *header = &preview.rows[top];
    return may_be_numbered(preview, top) &&
           (rows_count_from(preview, top, 0) ||
            strcmp(row_cell(header, 0), row_cell(&header[1], 1)) != 0);
}

/* A title or a header of words has no numbers, or is far narrower than the rows. */
static bool is_heading(first_rows preview, size_t row)
{
    const text_row *line = &preview.rows[row];
    return !has_numbers(line) ||
           (is_word(row_cell(line, 0)) && 2 * line->width < usual_width(preview));
}

static table_corner find_corner(first_rows preview)
{
    size_t top = 0;
    while (top + 1 < preview.count && is_heading(preview, top)) {
        top++;
    }
    if (is_numbered_header(preview, top)) {
        return (table_corner){top + 1, 1};
    }
    const text_row *first = &preview.rows[top];
    /* The first cell of the first row may be on the diagonal, but not that of the second. */
    const char *label = row_cell(top + 1 < preview.count ? first + 1 : first, 0);
    const bool named = is_word(label) && is_word(row_cell(first, 0)) && !cell_is_missing(label);
    const text_row *header = top > 0 ? first - 1 : NULL;
    const bool numbered = header && has_row_numbers(preview, top) && header->width > 1 &&
                          (*row_cell(header, 0) == '\0' || header->width + 1 == first->width);
    return (table_corner){top, named || numbered};
}

typedef struct {
    delimited *reader;
    const char *name;
    table_corner corner;
    const text_row *header; /* NULL unless both rows and columns are named */
    number_style style;
} score_table;

/* Some programs respell headings, so a label that differs from its column's is let be, unless it is
 * that of another column. */
static bioopt_status check_label(const score_table *table, const char *label, size_t index,
                                 size_t count)
{
    const text_row *header = table->header;
    if (!header || header->width < count || header->width > count + 1) {
        return BIOOPT_OK;
    }
    const size_t first = header->width - count;
    if (strcmp(row_cell(header, first + index), label) == 0) {
        return BIOOPT_OK;
    }
    for (size_t column = 0; column < count; column++) {
        if (strcmp(row_cell(header, first + column), label) == 0) {
            return FAIL(BIOOPT_ERROR_INPUT,
                        "'%.60s' is row %zu but column %zu: put rows and columns in the same order",
                        label, index + 1, column + 1);
        }
    }
    return BIOOPT_OK;
}

static bioopt_status read_scores(score_table *table, const text_row *row, size_t index,
                                 score_matrix *matrix)
{
    const size_t first = table->corner.column;
    const size_t width = first + matrix->count;
    if (index == matrix->count) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "there are more rows than the %zu columns; the matrix must be square, with no "
                    "header of numbers",
                    matrix->count);
    }
    if (row->width > width || row->width + (index + 1 == matrix->count) < width) {
        return refuse_row_width(row, width);
    }
    TRY(check_label(table, row_cell(row, 0), index, matrix->count));
    double *scores = matrix->scores + index * matrix->count;
    for (size_t column = first; column < width; column++) {
        if (column - first != index &&
            cell_number(row_cell(row, column), row->line, column, &table->style,
                        &scores[column - first]) != BIOOPT_OK) {
            return FAIL(BIOOPT_ERROR_INPUT, "column %zu: %s", column + 1, bioopt_last_error());
        }
    }
    return BIOOPT_OK;
}

static bioopt_status read_table(score_table *table, score_matrix *matrix)
{
    const first_rows preview = delimited_preview(table->reader);
    const char *start = row_cell(preview.rows, 0);
    if (*start == '>' || *start == '@') {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: these are reads, not a matrix of scores", table->name);
    }
    table->corner = find_corner(preview);
    const text_row *first = &preview.rows[table->corner.row];
    if (!has_numbers(first)) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s:%zu: there are no numbers in the row", table->name,
                    first->line);
    }
    if (table->corner.column == 0 && may_be_numbered(preview, table->corner.row) &&
        rows_count_from(preview, table->corner.row, 1)) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "%s:%zu: 1, 2, ... may be labels or scores: fill the diagonal with 0",
                    table->name, first->line);
    }
    /* R numbers the rows from 1 where pandas numbers the columns from 0. */
    const bool has_labels = table->corner.column > 0 && table->corner.row > 0 &&
                            (!has_row_numbers(preview, table->corner.row) ||
                             labels_every_row(preview, table->corner.row - 1));
    table->header = has_labels ? first - 1 : NULL;
    const size_t width = usual_width(
        (first_rows){preview.rows + table->corner.row, preview.count - table->corner.row});
    TRY(scores_allocate(matrix, width - MIN(table->corner.column, width), table->name));
    delimited_start_at(table->reader, table->corner.row);
    size_t rows = 0;
    for (text_row *row = NULL;; rows++) {
        TRY(delimited_next(table->reader, &row));
        if (!row) {
            break;
        }
        TRY(blame_line(table->name, row->line, read_scores(table, row, rows, matrix)));
    }
    if (rows < matrix->count) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "%s: there are %zu rows and %zu columns; the matrix must be square, with no "
                    "column of row numbers",
                    table->name, rows, matrix->count);
    }
    return number_style_check(&table->style, delimited_separator(table->reader), table->name);
}

bioopt_status scores_read_table(stream *input, score_matrix *matrix)
{
    score_table table = {.name = stream_name(input)};
    TRY(delimited_open(input, &table.reader));
    const bioopt_status status = read_table(&table, matrix);
    delimited_close(table.reader);
    return status;
}
