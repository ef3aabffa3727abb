/* Checks a puzzle as it was written, and puts it in the form that scoring uses. */
#include "msa/puzzle.h"

#include "core/names.h"
#include "core/random.h"
#include "core/text.h"

#include <math.h>
#include <string.h>

enum { NOT_A_BASE = -1 };

static int base_of(char letter)
{
    static const char bases[] = "acgt";
    const char lower = text_lower(letter);
    const char *found = strchr(bases, lower == 'u' ? 't' : lower);
    if (found) {
        return (int)(found - bases);
    }
    return strchr("nrykmswbdhv", lower) ? BASE_AMBIGUOUS : NOT_A_BASE;
}

/* A message must not quote a part of a character, or a control code. */
static char printable(char letter)
{
    return (char)(letter >= ' ' && letter <= '~' ? letter : '?');
}

bioopt_status puzzle_check_size(size_t count, size_t rows)
{
    if (count == 0 || rows == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "the puzzle has no %s", count ? "guides" : "sequences");
    }
    if (count > MOST_COLUMNS || rows > MOST_ROWS) {
        return FAIL(BIOOPT_ERROR_LIMIT,
                    "the puzzle has %zu sequences on %zu rows, but the limit is %d on %d", count,
                    rows, MOST_COLUMNS, MOST_ROWS);
    }
    return BIOOPT_OK;
}

static bioopt_status set_guide(puzzle *self, size_t row, const char *guide)
{
    const size_t length = strlen(guide);
    if (length == 0 || length >= sizeof self->guides[row] ||
        strspn(guide, "ACGTUacgtu-?") < length) {
        return FAIL(BIOOPT_ERROR_INPUT, "guide %zu must be one or two of A, C, G, T and -",
                    row + 1);
    }
    memcpy(self->guides[row], guide, length);
    for (; *guide; guide++) {
        const int base = base_of(*guide);
        if (base != NOT_A_BASE) {
            self->accepts[base] |= (row_set)1 << row;
        }
    }
    return BIOOPT_OK;
}

static bioopt_status set_column(puzzle *self, size_t index, const char *sequence)
{
    puzzle_column *column = &self->columns[index];
    size_t length = strlen(sequence);
    while (length > 0 && sequence[length - 1] == '-') { /* the game pads its columns so */
        length--;
    }
    if (length == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "sequence %zu is empty", index + 1);
    }
    if (length > self->rows) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "sequence %zu has %zu bases, but there are guides for only %zu rows", index + 1,
                    length, self->rows);
    }
    for (size_t i = 0; i < length; i++) {
        const int base = base_of(sequence[i]);
        if (base == NOT_A_BASE) {
            return FAIL(BIOOPT_ERROR_INPUT, "sequence %zu has '%c' at position %zu, %s", index + 1,
                        printable(sequence[i]), i + 1,
                        sequence[i] == '-' ? "but a puzzle starts without gaps"
                                           : "which is not a base");
        }
        column->bases[i] = (uint8_t)base;
    }
    memcpy(column->letters, sequence, length);
    column->length = length;
    self->longest = MAX(self->longest, length);
    return BIOOPT_OK;
}

bioopt_status puzzle_init(puzzle *self, const puzzle_text *text)
{
    TRY(puzzle_check_size(text->count, text->rows));
    if (isinf(text->par) || text->par < 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "par is %g, which is not a score", text->par);
    }
    *self = (puzzle){.column_count = text->count, .rows = text->rows, .par = text->par};
    for (size_t row = 0; row < text->rows; row++) {
        TRY(set_guide(self, row, text->guides[row]));
    }
    size_t room = 0;
    for (size_t i = 0; i < text->count; i++) {
        TRY(set_column(self, i, text->sequences[i]));
        room += self->rows - self->columns[i].length;
    }
    self->tokens = MIN(text->tokens, room);
    if (self->tokens > BIOOPT_PUZZLE_MAX_TOKENS) {
        return FAIL(BIOOPT_ERROR_LIMIT, "the puzzle has %zu tokens, but the limit is %d",
                    text->tokens, BIOOPT_PUZZLE_MAX_TOKENS);
    }
    return BIOOPT_OK;
}

uint64_t puzzle_fingerprint(const puzzle *self)
{
    uint64_t hash = rng_split(self->rows, self->tokens);
    for (size_t base = 0; base < BASES; base++) {
        hash = rng_split(hash, self->accepts[base]);
    }
    for (size_t i = 0; i < self->column_count; i++) {
        hash = rng_split(hash, name_hash(self->columns[i].letters));
    }
    return hash;
}
