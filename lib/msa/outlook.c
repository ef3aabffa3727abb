#include "msa/outlook.h"

/* The fewest gaps that bring a matching brick of this column to the row; too many if none can. */
static size_t gaps_to_match(const puzzle *game, size_t column, size_t row)
{
    for (size_t gaps = 0; gaps <= MIN(row, puzzle_most_lift(game, column)); gaps++) {
        const size_t brick = row - gaps;
        if (brick < game->columns[column].length &&
            rows_have(puzzle_fits(game, column, brick), row)) {
            return gaps;
        }
    }
    return game->tokens + 1;
}

static row_set fillable_rows(const puzzle *game)
{
    row_set fillable = 0;
    for (size_t row = 0; row < game->rows; row++) {
        size_t gaps = 0;
        for (size_t i = 0; i < game->column_count && gaps <= game->tokens; i++) {
            gaps += gaps_to_match(game, i, row);
        }
        fillable |= (row_set)(gaps <= game->tokens) << row;
    }
    return fillable;
}

/* A brick either stays where it is, or takes one more gap and chooses again. */
static void fill_brick(const outlook *self, const puzzle *game, size_t column, size_t brick)
{
    const row_set fits = puzzle_fits(game, column, brick);
    const size_t most_lift = puzzle_most_lift(game, column);
    const size_t most_tokens = game->tokens;
    for (size_t lift = most_lift + 1; lift-- > 0;) {
        const int32_t worth = POINT * rows_have(fits, brick + lift) +
                              BONUS * rows_have(fits & self->fillable, brick + lift);
        const int32_t *next = outlook_from(self, game, column, brick + 1, lift);
        int32_t *values = outlook_from(self, game, column, brick, lift);
        for (size_t tokens = 0; tokens <= most_tokens; tokens++) {
            values[tokens] = worth + next[tokens];
        }
        if (lift < most_lift) {
            const int32_t *higher = outlook_from(self, game, column, brick, lift + 1);
            for (size_t tokens = 1; tokens <= most_tokens; tokens++) {
                values[tokens] = MAX(values[tokens], higher[tokens - 1]);
            }
        }
    }
}

bioopt_status outlook_init(outlook *self, const puzzle *game)
{
    const size_t width = game->tokens + 1;
    self->fillable = fillable_rows(game);
    for (size_t i = 0; i < game->column_count; i++) {
        const size_t places = game->columns[i].length * (puzzle_most_lift(game, i) + 1);
        self->starts[i + 1] = self->starts[i] + places * width;
    }
    TRY(ALLOC(self->values, self->starts[game->column_count] + width));
    for (size_t column = game->column_count; column-- > 0;) {
        for (size_t brick = game->columns[column].length; brick-- > 0;) {
            fill_brick(self, game, column, brick);
        }
    }
    return BIOOPT_OK;
}

void outlook_clear(outlook *self)
{
    memory_free(self->values);
    self->values = NULL;
}
