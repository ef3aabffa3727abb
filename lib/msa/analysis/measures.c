/* A board is read in two ways: as a vector with a 1 for each gap, and as a string with a symbol for
 * each cell. Both go column by column, from the floor up. */
#include "msa/analysis/measures.h"

#include <math.h>
#include <string.h>

enum { MOST_CELLS = MOST_COLUMNS * MOST_ROWS, WORD_BITS = 64 };

static size_t cell_count(const puzzle *game)
{
    return game->column_count * game->rows;
}

static void flatten(const puzzle *game, const row_set *board, uint8_t *symbols)
{
    memset(symbols, SYMBOL_NONE, cell_count(game));
    for (size_t column = 0; column < game->column_count; column++) {
        const uint8_t *base = game->columns[column].bases;
        for (row_set bricks = board[column]; bricks; bricks &= bricks - 1) {
            symbols[column * game->rows + rows_lowest(bricks)] = *base++;
        }
    }
}

/* Where one gap is counted in a consensus. */
typedef struct {
    uint16_t cell;
    uint32_t stack;
} gap_place;

/* A board's gaps. */
typedef struct {
    size_t count;
    gap_place places[MOST_CELLS];
} gap_list;

static void list_gaps(const puzzle *game, const row_set *board, gap_list *gaps)
{
    gaps->count = 0;
    for (size_t column = 0; column < game->column_count; column++) {
        size_t brick = 0;
        size_t depth = 0;
        for (size_t row = 0; brick < game->columns[column].length; row++) {
            if (rows_have(board[column], row)) {
                brick++;
                depth = 0;
                continue;
            }
            const size_t stack = (column * game->longest + brick) * game->rows + depth++;
            gaps->places[gaps->count++] =
                (gap_place){(uint16_t)(column * game->rows + row), (uint32_t)stack};
        }
    }
}

static void tally(consensus *self, const row_set *board)
{
    uint8_t symbols[MOST_CELLS];
    flatten(self->game, board, symbols);
    for (size_t cell = 0; cell < cell_count(self->game); cell++) {
        self->cells[cell].symbols[symbols[cell]]++;
    }
    gap_list gaps;
    list_gaps(self->game, board, &gaps);
    for (size_t i = 0; i < gaps.count; i++) {
        self->cells[gaps.places[i].cell].gaps++;
        self->stacks[gaps.places[i].stack]++;
    }
    self->gaps += gaps.count;
}

static double gap_length(const consensus *self)
{
    double squares = 0;
    for (size_t cell = 0; cell < cell_count(self->game); cell++) {
        squares += (double)self->cells[cell].gaps * self->cells[cell].gaps;
    }
    return sqrt(squares);
}

static double cosine(const consensus *self, const gap_list *gaps)
{
    if (gaps->count == 0 || self->gaps == 0) {
        return gaps->count == self->gaps;
    }
    double product = 0;
    for (size_t i = 0; i < gaps->count; i++) {
        product += self->cells[gaps->places[i].cell].gaps;
    }
    return fmin(product / (sqrt((double)gaps->count) * self->length), 1);
}

static const row_set *find_centroid(const consensus *self, const row_set *const *solutions)
{
    const double rounding = 1e-12; /* which must not break a tie */
    const row_set *centroid = NULL;
    double greatest = -1;
    for (size_t i = 0; i < self->count; i++) {
        gap_list gaps;
        list_gaps(self->game, solutions[i], &gaps);
        const double own = cosine(self, &gaps);
        if (own > greatest + rounding) {
            greatest = own;
            centroid = solutions[i];
        }
    }
    return centroid;
}

bioopt_status consensus_build(consensus *self, const puzzle *game, const row_set *const *solutions,
                              size_t count)
{
    const size_t stack_count = cell_count(game) * MAX(game->longest, 1);
    TRY(GROW(self->cells, self->cell_capacity, cell_count(game)));
    TRY(GROW(self->stacks, self->stack_capacity, stack_count));
    memset(self->cells, 0, cell_count(game) * sizeof *self->cells);
    memset(self->stacks, 0, stack_count * sizeof *self->stacks);
    self->game = game;
    self->count = count;
    self->gaps = 0;
    for (size_t i = 0; i < count; i++) {
        tally(self, solutions[i]);
    }
    self->length = gap_length(self);
    self->centroid = find_centroid(self, solutions);
    return BIOOPT_OK;
}

void consensus_clear(consensus *self)
{
    memory_free(self->cells);
    memory_free(self->stacks);
    *self = (consensus){0};
}

/* In bits, a cell that has weight in only one of the two distributions adds half of that weight. So
 * only the cells with the board's gaps need a logarithm. */
static double jensen_shannon(const consensus *self, const gap_list *gaps)
{
    if (gaps->count == 0 || self->gaps == 0) {
        return gaps->count != self->gaps;
    }
    const double own = 1 / (double)gaps->count;
    size_t elsewhere = self->gaps;
    double twice = 0;
    for (size_t i = 0; i < gaps->count; i++) {
        const uint32_t votes = self->cells[gaps->places[i].cell].gaps;
        const double theirs = votes / (double)self->gaps;
        const double middle = (own + theirs) / 2;
        twice += own * log2(own / middle) + (votes ? theirs * log2(theirs / middle) : 0);
        elsewhere -= votes;
    }
    twice += (double)elsewhere / (double)self->gaps;
    return sqrt(fmin(fmax(twice / 2, 0), 1));
}

static double incompatibilities(const consensus *self, const gap_list *gaps)
{
    size_t unmatched = self->gaps;
    for (size_t i = 0; i < gaps->count; i++) {
        unmatched -= self->stacks[gaps->places[i].stack];
    }
    return (double)unmatched / (double)self->count;
}

static double hamming(const consensus *self, const uint8_t *symbols)
{
    const size_t cells = cell_count(self->game);
    size_t differing = cells * self->count;
    for (size_t cell = 0; cell < cells; cell++) {
        differing -= self->cells[cell].symbols[symbols[cell]];
    }
    return (double)differing / (double)(cells * self->count);
}

/* Myers's (1999) bit-parallel edit distance, for a strip of the table that is up to a word high.
 * steps[j] is the change from column j to the next: along the strip's top, and then its bottom. */
static void edit_strip(const uint8_t *strip, size_t height, const uint8_t *text, size_t length,
                       int8_t *steps)
{
    uint64_t equal[SYMBOLS] = {0};
    for (size_t i = 0; i < height; i++) {
        equal[strip[i]] |= (uint64_t)1 << i;
    }
    uint64_t rises = UINT64_MAX; /* going down a column */
    uint64_t falls = 0;
    for (size_t j = 0; j < length; j++) {
        const uint64_t rise_in = steps[j] > 0;
        const uint64_t fall_in = steps[j] < 0;
        const uint64_t free_step = equal[text[j]] | fall_in;
        const uint64_t level = (((free_step & rises) + rises) ^ rises) | free_step | falls;
        const uint64_t rises_across = falls | ~(level | rises);
        const uint64_t falls_across = rises & level;
        steps[j] =
            (int8_t)(rows_have(rises_across, height - 1) - rows_have(falls_across, height - 1));
        const uint64_t rises_above = rises_across << 1 | rise_in;
        rises = falls_across << 1 | fall_in | ~(level | rises_above);
        falls = rises_above & level;
    }
}

static double levenshtein(const consensus *self, const uint8_t *symbols)
{
    const size_t cells = cell_count(self->game);
    uint8_t centroid[MOST_CELLS];
    int8_t steps[MOST_CELLS];
    flatten(self->game, self->centroid, centroid);
    memset(steps, 1, cells);
    for (size_t top = 0; top < cells; top += WORD_BITS) {
        edit_strip(centroid + top, MIN(cells - top, WORD_BITS), symbols, cells, steps);
    }
    int64_t distance = (int64_t)cells;
    for (size_t j = 0; j < cells; j++) {
        distance += steps[j];
    }
    return (double)distance;
}

likeness consensus_measure(const consensus *self, const row_set *board)
{
    uint8_t symbols[MOST_CELLS];
    gap_list gaps;
    flatten(self->game, board, symbols);
    list_gaps(self->game, board, &gaps);
    return (likeness){.cosine = cosine(self, &gaps),
                      .jensen_shannon = jensen_shannon(self, &gaps),
                      .hamming = hamming(self, symbols),
                      .incompatibilities = incompatibilities(self, &gaps),
                      .levenshtein = levenshtein(self, symbols)};
}
