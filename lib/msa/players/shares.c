#include "msa/players/shares.h"

enum { BLAME_PER_MISS = 4096 }; /* of a row, which the columns that miss it share */

void shares_begin(bonus_shares *self, const puzzle *game)
{
    const uint32_t even = BLAME_PER_MISS / (uint32_t)game->column_count;
    for (size_t row = 0; row < game->rows; row++) {
        for (size_t i = 0; i < game->column_count; i++) {
            self->paid[row][i] = BONUS;
            self->blame[row][i] = even;
        }
    }
}

void shares_learn(bonus_shares *self, const puzzle *game, const row_set *matches, size_t row)
{
    const size_t count = game->column_count;
    uint32_t *blame = self->blame[row];
    uint32_t missing = 0;
    for (size_t i = 0; i < count; i++) {
        missing += !rows_have(matches[i], row);
    }
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        blame[i] += rows_have(matches[i], row) ? 0 : BLAME_PER_MISS / missing;
        total += blame[i];
    }
    /* Rounding the running sum keeps the whole bonus. */
    uint64_t so_far = 0;
    uint64_t paid = 0;
    for (size_t i = 0; i < count; i++) {
        so_far += blame[i];
        const uint64_t due = BONUS * count * so_far / total;
        self->paid[row][i] = (int16_t)(due - paid);
        paid = due;
    }
}

int32_t shares_paid(const bonus_shares *self, const puzzle *game, const row_set *matches,
                    size_t row)
{
    int32_t paid = 0;
    for (size_t i = 0; i < game->column_count; i++) {
        paid += self->paid[row][i] * rows_have(matches[i], row);
    }
    return paid;
}
