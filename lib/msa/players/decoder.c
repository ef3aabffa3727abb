/* A column is placed along a path through nodes (bricks placed, gaps so far): each step fills the
 * next row with a brick or a gap. A knapsack then shares the tokens among the columns. Where two
 * ways meet, decoding keeps the greater worth, and the likelihood adds their exponentials. Going
 * back through the tables gives the best board, or each logit's chance of being used.
 *
 * The other players' placer and knapsack work on small whole numbers that depend only on a row and
 * a base, and drop what cannot be best, so they serve neither purpose. */
#include "msa/players/decoder.h"

#include "ml/network/training.h"

#include <math.h>
#include <string.h>

typedef enum { KEEP_BEST, ADD_ALL } meeting;

/* What a cell holds if no logit stands for it. */
#define NO_LOGIT SIZE_MAX

static double meet(meeting rule, double a, double b)
{
    const double negligible = 17; /* a float cannot add e^-17 to 1 */
    const double apart = fabs(a - b);
    const double best = MAX(a, b);
    return rule == KEEP_BEST || apart > negligible ? best : best + logf(1 + expf((float)-apart));
}

static size_t lift_logit(const board_logits *logits, size_t lift)
{
    return lift < logits->lifts ? LOGIT_FIRST_LIFT + lift : NO_LOGIT;
}

typedef struct {
    const board_logits *logits;
    size_t start; /* of its logits */
    size_t length;
    size_t width; /* one more than the most gaps */
    double *nodes;
} column_paths;

static column_paths paths_of(decoder *self, const board_logits *logits, size_t column)
{
    const puzzle *game = logits->game;
    const size_t length = game->columns[column].length;
    return (column_paths){logits, column * game->rows * logits_per_cell(logits->lifts), length,
                          length ? puzzle_most_lift(game, column) + 1 : 1, self->nodes[column]};
}

static double *node(const column_paths *paths, size_t bricks, size_t gaps)
{
    return &paths->nodes[bricks * paths->width + gaps];
}

static size_t logit_at(const column_paths *paths, size_t row, size_t logit)
{
    return paths->start + row * logits_per_cell(paths->logits->lifts) + logit;
}

static double worth_at(const column_paths *paths, size_t row, size_t logit)
{
    return logit == NO_LOGIT ? 0 : paths->logits->values[logit_at(paths, row, logit)];
}

static double by_brick(const column_paths *paths, size_t bricks, size_t gaps)
{
    return *node(paths, bricks - 1, gaps) +
           worth_at(paths, bricks + gaps - 1, lift_logit(paths->logits, gaps));
}

static double by_gap(const column_paths *paths, size_t bricks, size_t gaps)
{
    return *node(paths, bricks, gaps - 1) + worth_at(paths, bricks + gaps - 1, LOGIT_GAP);
}

/* No gap lies above the top brick. */
static bool may_end_in_gap(const column_paths *paths, size_t bricks, size_t gaps)
{
    return gaps > 0 && bricks < paths->length;
}

static void fill_column(const column_paths *paths, meeting rule)
{
    *node(paths, 0, 0) = 0;
    for (size_t gaps = 1; gaps < paths->width; gaps++) {
        *node(paths, 0, gaps) = by_gap(paths, 0, gaps);
    }
    for (size_t bricks = 1; bricks <= paths->length; bricks++) {
        for (size_t gaps = 0; gaps < paths->width; gaps++) {
            const double worth = by_brick(paths, bricks, gaps);
            *node(paths, bricks, gaps) = may_end_in_gap(paths, bricks, gaps)
                                             ? meet(rule, worth, by_gap(paths, bricks, gaps))
                                             : worth;
        }
    }
}

/* The worth of the columns up to this one with at most `tokens`, if it has `gaps` of them. */
static double by_column(const double *before, const column_paths *paths, size_t tokens, size_t gaps)
{
    return before[tokens - gaps] + *node(paths, paths->length, gaps);
}

static size_t most_gaps(const column_paths *paths, size_t tokens)
{
    return MIN(paths->width - 1, tokens);
}

/* Gives the worth of the whole board. */
static double fill(decoder *self, const board_logits *logits, meeting rule)
{
    const puzzle *game = logits->game;
    memset(self->totals[0], 0, (game->tokens + 1) * sizeof(double));
    for (size_t column = 0; column < game->column_count; column++) {
        const column_paths paths = paths_of(self, logits, column);
        const double *before = self->totals[column];
        fill_column(&paths, rule);
        for (size_t tokens = 0; tokens <= game->tokens; tokens++) {
            double total = by_column(before, &paths, tokens, 0);
            for (size_t gaps = 1; gaps <= most_gaps(&paths, tokens); gaps++) {
                total = meet(rule, total, by_column(before, &paths, tokens, gaps));
            }
            self->totals[column + 1][tokens] = total;
        }
    }
    return self->totals[game->column_count][game->tokens];
}

static row_set trace_column(const column_paths *paths, size_t gaps)
{
    row_set placed = 0;
    for (size_t bricks = paths->length; bricks > 0;) {
        if (may_end_in_gap(paths, bricks, gaps) &&
            by_gap(paths, bricks, gaps) >= by_brick(paths, bricks, gaps)) {
            gaps--;
        } else {
            placed |= (row_set)1 << (--bricks + gaps);
        }
    }
    return placed;
}

void decoder_best_board(decoder *self, const board_logits *logits, row_set *board)
{
    fill(self, logits, KEEP_BEST);
    size_t tokens = logits->game->tokens;
    for (size_t column = logits->game->column_count; column-- > 0;) {
        const column_paths paths = paths_of(self, logits, column);
        const double *before = self->totals[column];
        size_t best = 0;
        for (size_t gaps = 1; gaps <= most_gaps(&paths, tokens); gaps++) {
            if (by_column(before, &paths, tokens, gaps) > by_column(before, &paths, tokens, best)) {
                best = gaps;
            }
        }
        board[column] = trace_column(&paths, best);
        tokens -= best;
    }
}

static void add_at(const column_paths *paths, size_t row, size_t logit, float amount,
                   float *gradient)
{
    if (logit != NO_LOGIT) {
        gradient[logit_at(paths, row, logit)] += amount;
    }
}

/* Less likely than this, a way adds nothing to a gradient, and would only make subnormal numbers.
 */
static const float least_chance = 1e-12F;

/* Adds each logit's chance of being used. `chances` starts with that of each number of gaps. */
static void spread_column(const column_paths *paths, float *chances, float *gradient)
{
    for (size_t bricks = paths->length + 1; bricks-- > 0;) {
        for (size_t gaps = paths->width; gaps-- > 0 && bricks + gaps > 0;) {
            const size_t row = bricks + gaps - 1;
            if (chances[gaps] < least_chance) {
                chances[gaps] = 0;
            } else if (may_end_in_gap(paths, bricks, gaps)) {
                const double odds = by_gap(paths, bricks, gaps) - *node(paths, bricks, gaps);
                const float of_gap = chances[gaps] * expf((float)odds);
                add_at(paths, row, LOGIT_GAP, of_gap, gradient);
                chances[gaps - 1] += of_gap;
                chances[gaps] -= of_gap;
            }
            add_at(paths, row, lift_logit(paths->logits, gaps), chances[gaps], gradient);
        }
    }
}

static void spread(decoder *self, const board_logits *logits, float *gradient)
{
    const puzzle *game = logits->game;
    float of_tokens[MOST_TOKENS + 1] = {0}; /* being left for the columns up to this one */
    of_tokens[game->tokens] = 1;
    for (size_t column = game->column_count; column-- > 0;) {
        const column_paths paths = paths_of(self, logits, column);
        float of_gaps[MOST_ROWS] = {0};
        for (size_t tokens = 0; tokens <= game->tokens; tokens++) {
            const float chance = of_tokens[tokens];
            of_tokens[tokens] = 0;
            for (size_t gaps = 0; chance >= least_chance && gaps <= most_gaps(&paths, tokens);
                 gaps++) {
                const double odds = by_column(self->totals[column], &paths, tokens, gaps) -
                                    self->totals[column + 1][tokens];
                const float share = chance * expf((float)odds);
                of_gaps[gaps] += share;
                of_tokens[tokens - gaps] += share;
            }
        }
        spread_column(&paths, of_gaps, gradient);
    }
}

/* The logit that stands for what a column has in a row. */
static size_t label_of(const board_logits *logits, row_set bricks, size_t row)
{
    if (rows_have(bricks, row)) {
        return lift_logit(logits, row - (size_t)rows_count(bricks & rows_below(row)));
    }
    return bricks >> row ? LOGIT_GAP : NO_LOGIT;
}

double decoder_board_loss(decoder *self, const board_logits *logits, const row_set *board,
                          float *gradient)
{
    const puzzle *game = logits->game;
    double loss = fill(self, logits, ADD_ALL);
    if (gradient) {
        memset(gradient, 0,
               game->column_count * game->rows * logits_per_cell(logits->lifts) * sizeof *gradient);
        spread(self, logits, gradient);
    }
    for (size_t column = 0; column < game->column_count; column++) {
        const column_paths paths = paths_of(self, logits, column);
        for (size_t row = 0; row < game->rows; row++) {
            const size_t label = label_of(logits, board[column], row);
            loss -= worth_at(&paths, row, label);
            if (gradient) {
                add_at(&paths, row, label, -1, gradient);
            }
        }
    }
    return loss;
}

double decoder_cell_loss(const board_logits *logits, const row_set *board, float *gradient)
{
    enum { MOST_CHOICES = LOGIT_FIRST_LIFT + MOST_LIFTS + 1 }; /* the last is worth 0 */
    const size_t rows = logits->game->rows;
    const size_t count = logits_per_cell(logits->lifts);
    double loss = 0;
    for (size_t cell = 0; cell < logits->game->column_count * rows; cell++) {
        float choices[MOST_CHOICES] = {0};
        float targets[MOST_CHOICES] = {0};
        float slopes[MOST_CHOICES];
        const size_t label = label_of(logits, board[cell / rows], cell % rows);
        memcpy(choices, logits->values + cell * count, count * sizeof *choices);
        targets[MIN(label, count)] = 1;
        loss += loss_cross_entropy(choices, targets, NULL, count + 1, slopes);
        if (gradient) {
            memcpy(gradient + cell * count, slopes, count * sizeof *slopes);
        }
    }
    return loss;
}
