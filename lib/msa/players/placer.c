/* A dynamic programme from the floor up: a cell takes either the column's next brick or a gap. The
 * columns lie side by side, so that a row is one flat loop, which the compiler vectorises. */
#include "msa/players/placer.h"

enum { GROUP = 8 }; /* of values in the narrowest vector; whole groups leave loops no remainder */

static size_t row_size(const placer *self)
{
    return self->lifts * self->width / GROUP * GROUP;
}

static void fill(int16_t *items, size_t count, int16_t value)
{
    for (size_t i = 0; i < count; i++) {
        items[i] = value;
    }
}

/* Bricks are listed from the top down, so those that a row can hold, by lift, are contiguous. */
static int16_t *kinds_from(placer *self, size_t brick)
{
    return self->kinds + (self->game->rows - 1 - brick) * self->width;
}

void placer_begin(placer *self, const puzzle *game, size_t first, size_t count)
{
    self->game = game;
    self->first = first;
    self->count = count;
    self->width = (count + GROUP - 1) / GROUP * GROUP;
    self->lifts = 1;
    self->fresh = 0;
    for (size_t i = 0; i < count; i++) {
        self->lifts = MAX(self->lifts, puzzle_most_lift(game, first + i) + 1);
    }
    fill(self->kinds, (game->rows + self->lifts) * self->width, EMPTY);
    for (size_t i = 0; i < count; i++) {
        const puzzle_column *column = &game->columns[first + i];
        for (size_t brick = 0; brick < column->length; brick++) {
            kinds_from(self, brick)[i] = column->bases[brick];
        }
    }
    fill(self->values, placer_level(self, game->rows), FORBIDDEN);
    fill(self->values + placer_level(self, 0), self->width, 0);
}

void placer_set_row(placer *self, size_t row, const row_worth *worth)
{
    const size_t size = row_size(self);
    const row_worth given = *worth;
    const int16_t *restrict kinds = kinds_from(self, row);
    int16_t *restrict worths = self->worths + row * size;
    for (size_t i = 0; i < size; i++) {
        int16_t found = 0; /* by masks, as a look-up would not be vectorised */
        for (int kind = 0; kind < CELL_KINDS; kind++) {
            found = (int16_t)(found | (given.cell[kind] & -(kinds[i] == kind)));
        }
        worths[i] = found;
    }
    self->gap_worth[row] = given.gap;
    self->fresh = MIN(self->fresh, row);
}

void placer_raise_row(placer *self, size_t row, const int16_t extra[MOST_COLUMNS])
{
    const size_t width = self->width / GROUP * GROUP;
    int16_t *restrict worths = self->worths + row * row_size(self);
    for (size_t lift = 0; lift < self->lifts; lift++, worths += width) {
        for (size_t i = 0; i < width; i++) {
            worths[i] = (int16_t)(worths[i] + (extra[i] & -(worths[i] > 0)));
        }
    }
}

static void update_row(placer *self, size_t row)
{
    const size_t size = row_size(self);
    const int16_t gap_worth = self->gap_worth[row];
    const int16_t *restrict worths = self->worths + row * size;
    const int16_t *restrict same_lift = self->values + placer_level(self, row);
    const int16_t *restrict one_less = same_lift - self->width;
    int16_t *restrict values = self->values + placer_level(self, row + 1);
    for (size_t i = 0; i < size; i++) {
        const int16_t by_brick = (int16_t)(same_lift[i] + worths[i]);
        const int16_t by_gap = (int16_t)(one_less[i] + gap_worth);
        const int16_t best = (int16_t)MAX(by_brick, by_gap);
        values[i] = (int16_t)MAX(best, FORBIDDEN);
    }
}

size_t placer_update(placer *self)
{
    const size_t cells = (self->game->rows - self->fresh) * row_size(self);
    for (; self->fresh < self->game->rows; self->fresh++) {
        update_row(self, self->fresh);
    }
    return cells;
}

/* From under the top brick down, taking a gap wherever one is as good as a brick. */
row_set placer_bricks(const placer *self, size_t column, size_t gaps)
{
    const size_t step = (self->lifts + 1) * self->width;
    const size_t height = self->game->columns[column].length + gaps;
    row_set bricks = ~(row_set)0 >> (MOST_ROWS - height);
    size_t at = placer_level(self, height - 1) + gaps * self->width + column - self->first;
    for (size_t row = height - 2; gaps > 0; row--) {
        const size_t below = at - step - self->width;
        const bool is_gap = self->values[at] == self->values[below] + self->gap_worth[row];
        bricks &= ~((row_set)is_gap << row);
        gaps -= is_gap;
        at = is_gap ? below : at - step;
    }
    return bricks;
}
