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
    /* One more than each base, so that 0 is left for the other characters. */
    enum { N = BASE_AMBIGUOUS + 1 };
    static const uint8_t codes[UINT8_MAX + 1] = {
        ['a'] = 1, ['c'] = 2, ['g'] = 3, ['t'] = 4, ['u'] = 4, ['n'] = N, ['r'] = N, ['y'] = N,
        ['k'] = N, ['m'] = N, ['s'] = N, ['w'] = N, ['b'] = N, ['d'] = N, ['h'] = N, ['v'] = N,
    };
    return codes[(uint8_t)text_lower(letter)] - 1;
}

uint8_t letter_base(char letter)
{
    const int base = base_of(letter);
    return base == NOT_A_BASE ? BASE_AMBIGUOUS : (uint8_t)base;
}

void guide_choose(const size_t counts[BASES + 1], char guide[3])
{
    static const char symbols[] = "ACGT-";
    enum { GAP = BASES };
    size_t first = GAP;
    size_t second = GAP;
    for (size_t base = 0; base < BASES; base++) {
        if (counts[base] > counts[first]) {
            second = first;
            first = base;
        } else if (second == first || counts[base] > counts[second]) {
            second = base;
        }
    }
    guide[0] = symbols[first];
    guide[1] = symbols[counts[second] > 0 ? second : GAP];
    guide[2] = '\0';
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

/* The game pads its columns with gaps. */
static size_t unpadded_length(const char *sequence)
{
    size_t length = strlen(sequence);
    while (length > 0 && sequence[length - 1] == '-') {
        length--;
    }
    return length;
}

static bioopt_status check_guide(const char *guide, size_t row)
{
    const size_t length = strlen(guide);
    if (length == 0 || length > 2 || strspn(guide, "ACGTUacgtu-?") < length) {
        return FAIL(BIOOPT_ERROR_INPUT, "guide %zu must be one or two of A, C, G, T and -",
                    row + 1);
    }
    return BIOOPT_OK;
}

static bioopt_status check_sequence(const char *sequence, size_t index, size_t rows)
{
    const size_t length = unpadded_length(sequence);
    if (length == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "sequence %zu is empty", index + 1);
    }
    if (length > rows) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "sequence %zu has %zu bases, but there are guides for only %zu rows", index + 1,
                    length, rows);
    }
    for (size_t i = 0; i < length; i++) {
        if (base_of(sequence[i]) == NOT_A_BASE) {
            return FAIL(BIOOPT_ERROR_INPUT, "sequence %zu has '%c' at position %zu, %s", index + 1,
                        printable(sequence[i]), i + 1,
                        sequence[i] == '-' ? "but a puzzle starts without gaps"
                                           : "which is not a base");
        }
    }
    return BIOOPT_OK;
}

static void set_guide(puzzle *self, size_t row, const char *guide)
{
    for (size_t i = 0; guide[i]; i++) {
        self->guides[row][i] = guide[i];
        const int base = base_of(guide[i]);
        if (base != NOT_A_BASE) {
            self->accepts[base] |= (row_set)1 << row;
        }
    }
}

static void set_column(puzzle_column *column, const char *sequence)
{
    size_t i = 0;
    for (; sequence[i] && sequence[i] != '-'; i++) {
        column->letters[i] = sequence[i];
        column->bases[i] = letter_base(sequence[i]);
    }
    column->length = i;
}

void puzzle_fill(puzzle *self, const puzzle_text *text)
{
    *self = (puzzle){.column_count = text->count, .rows = text->rows, .par = text->par};
    for (size_t row = 0; row < text->rows; row++) {
        set_guide(self, row, text->guides[row]);
    }
    size_t room = 0;
    for (size_t i = 0; i < text->count; i++) {
        set_column(&self->columns[i], text->sequences[i]);
        self->longest = MAX(self->longest, self->columns[i].length);
        room += self->rows - self->columns[i].length;
    }
    self->tokens = MIN(text->tokens, room);
}

bioopt_status puzzle_init(puzzle *self, const puzzle_text *text)
{
    TRY(puzzle_check_size(text->count, text->rows));
    if (isinf(text->par) || text->par < 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "par is %g, which is not a score", text->par);
    }
    for (size_t row = 0; row < text->rows; row++) {
        TRY(check_guide(text->guides[row], row));
    }
    for (size_t i = 0; i < text->count; i++) {
        TRY(check_sequence(text->sequences[i], i, text->rows));
    }
    puzzle_fill(self, text);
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
