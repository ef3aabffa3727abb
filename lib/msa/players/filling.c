#include "msa/players/filling.h"

#include <string.h>

static void note_bricks(filling *self, const puzzle *game)
{
    column_set holding[MOST_ROWS][BASES + 1]; /* each base, as each brick */
    memset(holding, 0, game->rows * sizeof holding[0]);
    for (size_t i = 0; i < game->column_count; i++) {
        for (size_t brick = 0; brick < game->columns[i].length; brick++) {
            holding[brick][game->columns[i].bases[brick]] |= (column_set)1 << i;
        }
    }
    for (size_t row = 0; row < game->rows; row++) {
        for (size_t lift = 0; lift < self->lifts; lift++) {
            column_set fit = 0;
            for (size_t base = 0; lift <= row && base < BASES; base++) {
                fit |= holding[row - lift][base] & -(column_set)rows_have(game->accepts[base], row);
            }
            self->fit[row][lift] = fit;
        }
    }
}

void filling_begin(filling *self, const puzzle *game)
{
    self->rows = game->rows;
    self->lifts = 0;
    self->all = ~(column_set)0 >> (MOST_COLUMNS - game->column_count);
    column_set *have_room = self->go_on[game->rows];
    memset(have_room, 0, sizeof self->go_on[0]);
    for (size_t i = 0; i < game->column_count; i++) {
        const size_t most = puzzle_most_lift(game, i);
        self->lifts = MAX(self->lifts, most + 1);
        for (size_t lift = 0; lift <= most; lift++) {
            have_room[lift] |= (column_set)1 << i;
        }
    }
    for (size_t row = 0; row < game->rows; row++) {
        self->go_on[row][self->lifts] = 0;
    }
    memset(self->arrive[0], 0, sizeof self->arrive[0]);
    self->arrive[0][0] = self->all;
    note_bricks(self, game);
}

/* A forced row takes a brick that matches. Any other takes any brick, or a gap. */
static void sweep(filling *self, row_set forced)
{
    const size_t lifts = self->lifts;
    for (size_t row = 0; row < self->rows; row++) {
        const bool is_forced = rows_have(forced, row);
        column_set one_less = 0;
        for (size_t lift = 0; lift < lifts; lift++) {
            const column_set here = self->arrive[row][lift];
            self->arrive[row + 1][lift] = is_forced ? here & self->fit[row][lift] : here | one_less;
            one_less = here;
        }
    }
    for (size_t row = self->rows; row-- > 0;) {
        const bool is_forced = rows_have(forced, row);
        const column_set *above = self->go_on[row + 1];
        for (size_t lift = 0; lift < lifts; lift++) {
            self->go_on[row][lift] =
                is_forced ? above[lift] & self->fit[row][lift] : above[lift] | above[lift + 1];
        }
    }
}

/* A column needs the gaps that lift a match into the row, and no fewer than the forced rows take.
 */
static bool can_fill(const filling *self, size_t row, size_t tokens)
{
    column_set matched = 0;
    column_set finished = 0;
    size_t needed = 0;
    for (size_t lift = 0; lift < self->lifts && needed <= tokens; lift++) {
        matched |= self->arrive[row][lift] & self->fit[row][lift] & self->go_on[row + 1][lift];
        finished |= self->arrive[self->rows][lift];
        const column_set waiting = self->all & ~(matched & finished);
        if (!waiting) {
            return true;
        }
        needed += (size_t)rows_count(waiting);
    }
    return false;
}

row_set filling_possible(filling *self, row_set forced, row_set open, size_t tokens)
{
    sweep(self, forced);
    row_set possible = 0;
    for (; open; open &= open - 1) {
        possible |= can_fill(self, rows_lowest(open), tokens) ? open & -open : 0;
    }
    return possible;
}
