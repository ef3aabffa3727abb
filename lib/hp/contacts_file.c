/* Reading a matrix of contact energies. Its headings are the longest run of residues' names in any
 * of the first rows, so titles and extra columns do no harm. Each row below starts or ends with its
 * residue, or else the rows are in the order of the columns. */
#include "core/memory.h"
#include "hp/contacts.h"
#include "io/cell.h"
#include "io/delimited.h"

enum { LARGEST_FILE_MB = 16 };

typedef struct {
    contact_draft *draft;
    const char *name;
    delimited *rows;
    const text_row *header;
    size_t first_heading;
    size_t lines[MAX_KINDS]; /* of each kind's row, or 0 */
    size_t rows_read;
    bool starts_full; /* the first row has every column, as that of an upper triangle does */
    number_style style;
} matrix_reader;

/* 0 unless the cell is a letter or an amino acid's three. */
static char letter_of(const char *cell)
{
    const bool is_letter = (cell[0] >= 'A' && cell[0] <= 'Z') || (cell[0] >= 'a' && cell[0] <= 'z');
    return (char)(is_letter && cell[1] == '\0' ? cell[0] : amino_acid_letter(cell));
}

static bioopt_status at_cell(const matrix_reader *self, const text_row *row, size_t column,
                             bioopt_status status)
{
    return status == BIOOPT_OK ? BIOOPT_OK
                               : FAIL(status, "%s:%zu: column %zu: %s", self->name, row->line,
                                      column + 1, bioopt_last_error());
}

static bioopt_status read_header(matrix_reader *self)
{
    const first_rows preview = delimited_preview(self->rows);
    size_t longest = 0;
    for (const text_row *row = preview.rows; row < preview.rows + preview.count; row++) {
        for (size_t column = 0, run = 0; column < row->width; column++) {
            run = letter_of(row_cell(row, column)) ? run + 1 : 0;
            if (run > longest) {
                longest = run;
                self->header = row;
                self->first_heading = column + 1 - run;
            }
        }
    }
    if (!self->header || cell_is_number(row_cell(self->header, self->first_heading + longest))) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "%s: a table of energies needs a row of headings, with a letter for each "
                    "kind of residue",
                    self->name);
    }
    for (size_t column = self->first_heading; column < self->first_heading + longest; column++) {
        TRY(at_cell(self, self->header, column,
                    draft_add_kind(self->draft, letter_of(row_cell(self->header, column)))));
    }
    delimited_start_at(self->rows, (size_t)(self->header - preview.rows) + 1);
    return BIOOPT_OK;
}

static bioopt_status read_energy(matrix_reader *self, const text_row *row, size_t column, size_t a,
                                 size_t b)
{
    const char *cell = row_cell(row, column);
    if (cell_is_missing(cell)) {
        return BIOOPT_OK; /* the other half may have it */
    }
    double energy = 0;
    TRY(cell_number(cell, row->line, column, &self->style, &energy));
    return draft_set(self->draft, a, b, energy);
}

/* The row's energies start at column `first`. */
static bioopt_status read_energies(matrix_reader *self, const text_row *row, size_t first,
                                   size_t kind, bool ends_named)
{
    const size_t kinds = self->draft->table.kinds;
    const size_t widest =
        first + MAX(self->header->width - self->first_heading, kinds + ends_named);
    if (row->width > widest) {
        return at_cell(self, row, row->width - 1, FAIL(BIOOPT_ERROR_INPUT, "it has no heading"));
    }
    self->starts_full |= kind == 0 && row->width == first + kinds;
    /* Spaces cannot show the empty cells to the left of an upper triangle. */
    const bool indented = delimited_separator(self->rows) == ' ' && self->starts_full &&
                          row->width + kind == first + kinds;
    for (size_t other = indented ? kind : 0, column = first; other < kinds; other++, column++) {
        TRY(at_cell(self, row, column, read_energy(self, row, column, kind, other)));
    }
    return BIOOPT_OK;
}

static bioopt_status claim_row(matrix_reader *self, const text_row *row, const char *label,
                               size_t *kind)
{
    const contact_table *table = &self->draft->table;
    *kind = label ? contacts_kind(table, letter_of(label)) : self->rows_read;
    if (*kind == table->kinds) {
        return label ? FAIL(BIOOPT_ERROR_INPUT, "'%.60s' is not one of the headings, %s", label,
                            table->letters)
                     : FAIL(BIOOPT_ERROR_INPUT, "there are more rows than headings");
    }
    if (self->lines[*kind] != 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "residue %c already has a row, on line %zu",
                    table->letters[*kind], self->lines[*kind]);
    }
    self->lines[*kind] = row->line;
    self->rows_read++;
    return BIOOPT_OK;
}

static bioopt_status read_row(matrix_reader *self, const text_row *row)
{
    const size_t after = self->first_heading + self->draft->table.kinds;
    const size_t before = MAX(self->first_heading, 1) - 1; /* the header need not have a corner */
    const bool ends_named = !letter_of(row_cell(row, before)) && letter_of(row_cell(row, after));
    const size_t column = ends_named ? after : before;
    const char *label = row_cell(row, column);
    const bool named = letter_of(label) || !(cell_is_missing(label) || cell_is_number(label));
    if (named && !letter_of(label) && self->rows_read == self->draft->table.kinds) {
        return BIOOPT_OK; /* a note below the table */
    }
    size_t kind = 0;
    TRY(at_cell(self, row, column, claim_row(self, row, named ? label : NULL, &kind)));
    return read_energies(self, row, named && !ends_named ? column + 1 : self->first_heading, kind,
                         ends_named);
}

static bioopt_status check_complete(const matrix_reader *self)
{
    const contact_table *table = &self->draft->table;
    for (size_t a = 0; a < table->kinds; a++) {
        if (self->lines[a] == 0) {
            return FAIL(BIOOPT_ERROR_INPUT, "%s: residue %c has no row", self->name,
                        table->letters[a]);
        }
        for (size_t b = 0; b <= a; b++) {
            if (!self->draft->given[a][b]) {
                return FAIL(BIOOPT_ERROR_INPUT, "%s:%zu: the energy of %c with %c is missing",
                            self->name, self->lines[a], table->letters[a], table->letters[b]);
            }
        }
    }
    return BIOOPT_OK;
}

static bioopt_status read_table(matrix_reader *self, stream *input)
{
    stream_limit(input, LARGEST_FILE_MB);
    TRY(delimited_open(input, &self->rows));
    TRY(read_header(self));
    text_row *row = NULL;
    TRY(delimited_next(self->rows, &row));
    while (row) {
        TRY(read_row(self, row));
        TRY(delimited_next(self->rows, &row));
    }
    TRY(number_style_check(&self->style, delimited_separator(self->rows), self->name));
    return check_complete(self);
}

bioopt_status draft_read(contact_draft *draft, const char *path)
{
    stream *input = NULL;
    bioopt_status status = stream_open(source_file(path), &input);
    if (status != BIOOPT_OK) {
        return FAIL(status, "option energies is hp, hpnx, pairs such as HH=-2,HP=-1, or a file; %s",
                    bioopt_last_error());
    }
    matrix_reader reader = {.draft = draft, .name = stream_name(input)};
    status = read_table(&reader, input);
    delimited_close(reader.rows);
    stream_close(input);
    return status;
}
