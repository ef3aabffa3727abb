#include "msa/players/knapsack.h"

#include <string.h>

enum { GROUP = 8, TOO_DEAR = INT32_MIN / 2 };

/* Gives a column the fewest gaps that it can have, and shelves its better placements. */
static bool stock_column(knapsack *self, const placer *columns, size_t column)
{
    const size_t most = puzzle_most_lift(columns->game, column);
    size_t least = 0;
    while (placer_value(columns, column, least) < LEAST_VALUE) {
        if (++least > most) {
            return false;
        }
    }
    const int32_t worth = placer_value(columns, column, least);
    shelf *own = &self->shelves[self->shelf_count];
    size_t count = 0;
    int32_t best = 0;
    for (size_t gaps = least + 1; gaps <= most; gaps++) {
        const int32_t gain = placer_value(columns, column, gaps) - worth;
        own->upgrades[count] = (upgrade){(int16_t)(gaps - least), (int16_t)gain};
        count += gain > best;
        best = MAX(best, gain);
    }
    own->column = column;
    own->count = count;
    self->shelf_count += count > 0;
    self->least_gaps[column] = (uint8_t)least;
    self->fewest += least;
    self->most += least + (count > 0 ? (size_t)own->upgrades[count - 1].cost : 0);
    self->worth += worth;
    return true;
}

static void add_shelf(const shelf *own, const int32_t *restrict later, int32_t *restrict gains,
                      size_t size)
{
    for (size_t start = 0; start < size; start += GROUP) {
        int32_t best[GROUP];
        memcpy(best, later + start, sizeof best);
        for (const upgrade *each = own->upgrades; each < own->upgrades + own->count; each++) {
            const int32_t *rest = later + start - each->cost;
            for (size_t i = 0; i < GROUP; i++) {
                best[i] = MAX(best[i], rest[i] + each->gain);
            }
        }
        memcpy(gains + start, best, sizeof best);
    }
}

bool knapsack_fill(knapsack *self, const placer *columns, size_t tokens)
{
    self->fewest = self->most = self->shelf_count = self->work = 0;
    self->worth = 0;
    for (size_t i = 0; i < columns->count; i++) {
        if (!stock_column(self, columns, columns->first + i) || self->fewest > tokens) {
            return false;
        }
    }
    self->most = MIN(self->most, tokens);
    const size_t size = (self->most - self->fewest) / GROUP * GROUP + GROUP;
    memset(self->gains[self->shelf_count] + MOST_ROWS, 0, size * sizeof(int32_t));
    for (size_t i = self->shelf_count; i-- > 0;) {
        add_shelf(&self->shelves[i], self->gains[i + 1] + MOST_ROWS, self->gains[i] + MOST_ROWS,
                  size);
        self->work += self->shelves[i].count * size;
    }
    return true;
}

void knapsack_init(knapsack *self)
{
    for (size_t i = 0; i < LENGTH(self->gains); i++) {
        for (size_t margin = 0; margin < MOST_ROWS; margin++) {
            self->gains[i][margin] = TOO_DEAR;
        }
    }
}

size_t knapsack_trim(const knapsack *self, size_t tokens)
{
    const int32_t worth = knapsack_worth(self, tokens);
    while (tokens > self->fewest && knapsack_worth(self, tokens - 1) == worth) {
        tokens--;
    }
    return tokens;
}

void knapsack_share(const knapsack *self, size_t tokens, uint8_t *gaps)
{
    memcpy(gaps, self->least_gaps, sizeof self->least_gaps);
    size_t at = MOST_ROWS + tokens - self->fewest;
    for (size_t i = 0; i < self->shelf_count; i++) {
        const shelf *own = &self->shelves[i];
        upgrade taken = {0, 0};
        for (const upgrade *next = own->upgrades;
             self->gains[i + 1][at - (size_t)taken.cost] + taken.gain < self->gains[i][at];) {
            taken = *next++;
        }
        gaps[own->column] = (uint8_t)(gaps[own->column] + taken.cost);
        at -= (size_t)taken.cost;
    }
}
