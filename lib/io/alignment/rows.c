#include "io/alignment/rows.h"

#include "core/memory.h"
#include "core/text.h"

#include <string.h>

/* What a character is, as bits that can be gathered over a whole line. */
enum {
    IS_LETTER = 1,
    IS_COLUMN = 2,
    IS_ALLOWED = 4,
    IS_AMBIGUOUS = 8, /* a nucleotide code that is far more common as an amino acid */
    IS_AMINO = 16,

    BLANK = IS_ALLOWED,
    GAP = IS_ALLOWED | IS_COLUMN,
    BASE = GAP | IS_LETTER,
    CODE = BASE | IS_AMBIGUOUS,
    AMINO = BASE | IS_AMINO
};

#define EITHER_CASE(letter, kind) [letter] = (kind), [(letter) | 0x20] = (kind)

// clang-format off
static const uint8_t kinds[256] = {
    [' '] = BLANK, ['\t'] = BLANK, ['-'] = GAP, ['.'] = GAP, ['~'] = GAP, ['?'] = BASE, ['*'] = AMINO,
    EITHER_CASE('A', BASE),  EITHER_CASE('C', BASE),  EITHER_CASE('G', BASE),
    EITHER_CASE('T', BASE),  EITHER_CASE('U', BASE),  EITHER_CASE('N', BASE),
    EITHER_CASE('X', BASE),  EITHER_CASE('R', CODE),  EITHER_CASE('Y', CODE),
    EITHER_CASE('K', CODE),  EITHER_CASE('M', CODE),  EITHER_CASE('S', CODE),
    EITHER_CASE('W', CODE),  EITHER_CASE('B', CODE),  EITHER_CASE('D', CODE),
    EITHER_CASE('H', CODE),  EITHER_CASE('V', CODE),  EITHER_CASE('E', AMINO),
    EITHER_CASE('F', AMINO), EITHER_CASE('I', AMINO), EITHER_CASE('J', AMINO),
    EITHER_CASE('L', AMINO), EITHER_CASE('O', AMINO), EITHER_CASE('P', AMINO),
    EITHER_CASE('Q', AMINO), EITHER_CASE('Z', AMINO)};
// clang-format on

static inline unsigned kind_of(char c)
{
    return kinds[(unsigned char)c];
}

/* Where the first character is whose kind has `bits` under `mask`, or `length`. */
static size_t find_kind(const char *text, size_t length, unsigned mask, unsigned bits)
{
    size_t at = 0;
    while (at < length && (kind_of(text[at]) & mask) != bits) {
        at++;
    }
    return at;
}

bool looks_like_bases(const char *text, size_t length)
{
    return find_kind(text, length, IS_ALLOWED, 0) == length &&
           find_kind(text, length, IS_AMINO, IS_AMINO) == length &&
           find_kind(text, length, IS_LETTER, IS_LETTER) < length;
}

void sparse_row_spell(sparse_row row, char gap, char *out)
{
    memset(out, gap, row.width);
    for (size_t i = 0; i < row.length; i++) {
        out[row.columns[i]] = row.letters[i];
    }
}

void sparse_row_append(sparse_row row, char gap, bioopt_buffer *text)
{
    char *room = buffer_reserve(text, row.width);
    if (room) {
        sparse_row_spell(row, gap, room);
        buffer_commit(text, row.width);
    }
}

bioopt_status row_builder_add(row_builder *builder, const char *name, size_t length, size_t line)
{
    if (builder->count == ALIGNMENT_MOST_ROWS) {
        return FAIL(BIOOPT_ERROR_LIMIT, "there are more sequences than the limit of %d",
                    ALIGNMENT_MOST_ROWS);
    }
    TRY(GROW(builder->rows, builder->capacity, builder->count + 1));
    builder->rows[builder->count++] = (growing_row){.line = line};
    return labels_add(&builder->labels, name, length);
}

static bioopt_status refuse_character(const char *name, char c)
{
    char shown[16];
    text_format(shown, sizeof shown, c >= ' ' && c <= '~' ? "'%c'" : "byte %d", (unsigned char)c);
    return FAIL(BIOOPT_ERROR_INPUT, "%s is not allowed in the sequence of '%.100s'", shown, name);
}

/* Stores every character, and moves on only past letters: gaps and letters alternate too freely for
 * a branch. So the row needs room for one more than its letters. */
static void store(sparse_row *row, const char *text, size_t length)
{
    sparse_row grown = *row;
    for (size_t i = 0; i < length; i++) {
        const unsigned kind = kind_of(text[i]);
        grown.letters[grown.length] = text[i];
        grown.columns[grown.length] = (uint32_t)grown.width;
        grown.length += kind & IS_LETTER;
        grown.width += (kind & IS_COLUMN) != 0;
    }
    *row = grown;
}

bioopt_status row_builder_extend(row_builder *builder, size_t row, const char *text, size_t length,
                                 size_t line)
{
    const char *name = builder->labels.rows[row].name;
    size_t letters = 0;
    unsigned common = IS_ALLOWED;
    for (size_t i = 0; i < length; i++) {
        letters += kind_of(text[i]) & IS_LETTER;
        common &= kind_of(text[i]);
    }
    if (!common) {
        return refuse_character(name, text[find_kind(text, length, IS_ALLOWED, 0)]);
    }
    builder->letter_count += letters;
    if (builder->letter_count > ALIGNMENT_MOST_LETTERS) {
        return FAIL(BIOOPT_ERROR_LIMIT, "there are more bases than the limit of %d",
                    ALIGNMENT_MOST_LETTERS);
    }
    growing_row *grown = &builder->rows[row];
    TRY(GROW(grown->row.letters, grown->letter_capacity, grown->row.length + letters + 1));
    TRY(GROW(grown->row.columns, grown->column_capacity, grown->row.length + letters + 1));
    store(&grown->row, text, length);
    grown->line = line;
    if (grown->row.width > ALIGNMENT_MOST_COLUMNS) {
        return FAIL(BIOOPT_ERROR_LIMIT, "'%.100s' is longer than the limit of %d columns", name,
                    ALIGNMENT_MOST_COLUMNS);
    }
    return BIOOPT_OK;
}

/* Blames the first letter of this kind. There must be one. */
static bioopt_status refuse_protein(const row_builder *builder, unsigned kind, const char *reason)
{
    for (size_t i = 0;; i++) {
        const sparse_row *row = &builder->rows[i].row;
        const size_t at = find_kind(row->letters, row->length, kind, kind);
        if (at < row->length) {
            return FAIL(BIOOPT_ERROR_INPUT,
                        "'%.100s' looks like protein: its letter %zu is '%c', %s. Only DNA and RNA "
                        "can be aligned",
                        builder->labels.rows[i].name, at + 1, row->letters[at], reason);
        }
    }
}

bioopt_status row_builder_check_nucleotides(const row_builder *builder)
{
    if (builder->letter_count == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s",
                    builder->count == 0 ? "there are no sequences" : "every sequence is empty");
    }
    size_t ambiguous = 0;
    unsigned seen = 0;
    for (size_t i = 0; i < builder->count; i++) {
        const sparse_row *row = &builder->rows[i].row;
        for (size_t at = 0; at < row->length; at++) {
            seen |= kind_of(row->letters[at]);
            ambiguous += (kind_of(row->letters[at]) & IS_AMBIGUOUS) != 0;
        }
    }
    if (seen & IS_AMINO) {
        return refuse_protein(builder, IS_AMINO, "which is not a nucleotide code");
    }
    if (2 * ambiguous > builder->letter_count) {
        return refuse_protein(builder, IS_AMBIGUOUS, "and most letters are not A, C, G, T, U or N");
    }
    return BIOOPT_OK;
}

void row_builder_clear(row_builder *builder)
{
    for (size_t i = 0; i < builder->count; i++) {
        memory_free(builder->rows[i].row.letters);
        memory_free(builder->rows[i].row.columns);
    }
    memory_free(builder->rows);
    labels_clear(&builder->labels);
    *builder = (row_builder){0};
}
