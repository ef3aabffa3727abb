/* The decoder and the losses, against a list of every legal board. */
#include "msa/board.h"
#include "msa/players/decoder.h"
#include "support/support.h"

#include <math.h>
#include <string.h>

enum { COLUMNS = 3, ROWS = 5, MOST_LOGITS = COLUMNS * ROWS * (LOGIT_FIRST_LIFT + 3), CASES = 60 };

typedef struct {
    puzzle game;
    float values[MOST_LOGITS];
    board_logits logits;
    size_t count;
    decoder paths;
} example;

/* Lifts are sometimes too few for the board, and tokens for its room. */
static void draw_example(example *self, uint64_t seed)
{
    static const char *const guides[ROWS] = {"A-", "CG", "T-", "AC", "G-"};
    rng random = {seed};
    const char *sequences[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++) {
        sequences[i] = &"ACGTA"[rng_below(&random, ROWS)];
    }
    const puzzle_text text = {sequences, COLUMNS, guides, ROWS, rng_below(&random, 7), NAN};
    assert_ok(puzzle_init(&self->game, &text));
    self->logits = (board_logits){&self->game, rng_below(&random, 4), self->values};
    self->count = logits_per_cell(self->logits.lifts) * COLUMNS * ROWS;
    for (size_t i = 0; i < self->count; i++) {
        self->values[i] = (float)(2 * rng_normal(&random));
    }
}

static bool is_legal(const puzzle *game, const row_set *board)
{
    for (size_t i = 0; i < game->column_count; i++) {
        if ((size_t)rows_count(board[i]) != game->columns[i].length ||
            rows_highest(board[i]) >= game->rows) {
            return false;
        }
    }
    return board_gaps(game, board) <= game->tokens;
}

static double worth_of(const example *self, const row_set *board)
{
    const size_t lifts = self->logits.lifts;
    double worth = 0;
    for (size_t i = 0; i < COLUMNS; i++) {
        size_t gaps = 0;
        for (size_t row = 0; row <= rows_highest(board[i]); row++) {
            const float *cell = self->values + (i * ROWS + row) * logits_per_cell(lifts);
            if (!rows_have(board[i], row)) {
                worth += cell[LOGIT_GAP];
                gaps++;
            } else if (gaps < lifts) {
                worth += cell[LOGIT_FIRST_LIFT + gaps];
            }
        }
    }
    return worth;
}

static void test_decoding_and_likelihood_agree_with_enumeration(void **state)
{
    example *self = *state;
    for (uint64_t seed = 0; seed < CASES; seed++) {
        draw_example(self, seed);
        double best = -INFINITY;
        double total = 0;
        for (row_set code = 0; code < 1 << COLUMNS * ROWS; code++) {
            const row_set all = rows_below(ROWS);
            const row_set board[COLUMNS] = {code & all, code >> ROWS & all, code >> 2 * ROWS};
            if (is_legal(&self->game, board)) {
                best = fmax(best, worth_of(self, board));
                total += exp(worth_of(self, board));
            }
        }
        row_set found[COLUMNS];
        decoder_best_board(&self->paths, &self->logits, found);
        assert_true(is_legal(&self->game, found));
        assert_near(worth_of(self, found), best, 1e-9);
        assert_near(decoder_board_loss(&self->paths, &self->logits, found, NULL), log(total) - best,
                    1e-5);
    }
}

static double loss_of(example *self, bool whole, const row_set *board, float *gradient)
{
    return whole ? decoder_board_loss(&self->paths, &self->logits, board, gradient)
                 : decoder_cell_loss(&self->logits, board, gradient);
}

static void test_gradients_agree_with_finite_differences(void **state)
{
    const float step = 0.01F;
    example *self = *state;
    for (uint64_t seed = 0; seed < CASES; seed++) {
        const bool whole = seed % 2;
        row_set board[COLUMNS];
        float gradient[MOST_LOGITS];
        draw_example(self, seed);
        decoder_best_board(&self->paths, &self->logits, board);
        loss_of(self, whole, board, gradient);
        for (size_t i = 0; i < self->count; i++) {
            self->values[i] += step;
            const double above = loss_of(self, whole, board, NULL);
            self->values[i] -= 2 * step;
            const double below = loss_of(self, whole, board, NULL);
            self->values[i] += step;
            assert_near(gradient[i], (above - below) / (2 * step), 1e-3);
        }
    }
}

static void test_without_lifts_a_cell_is_a_gap_or_not(void **state)
{
    example *self = *state;
    draw_example(self, 1);
    self->logits.lifts = 0;
    for (size_t i = 0; i < MOST_LOGITS; i++) {
        self->values[i] = logf(3); /* a gap has a probability of 3 / 4 */
    }
    const row_set two_gaps[COLUMNS] = {0x5, 0x2, 0x1};
    assert_near(decoder_cell_loss(&self->logits, two_gaps, NULL),
                -2 * log(0.75) - (COLUMNS * ROWS - 2) * log(0.25), 1e-4);
}

static void test_any_logits_give_a_legal_board(void **state)
{
    const float wild[] = {NAN, INFINITY, -INFINITY, 3e38F, 0};
    example *self = *state;
    rng random = {1};
    for (uint64_t seed = 0; seed < CASES; seed++) {
        draw_example(self, seed);
        for (size_t i = 0; i < self->count; i++) {
            self->values[i] = wild[rng_below(&random, LENGTH(wild))];
        }
        row_set board[COLUMNS];
        decoder_best_board(&self->paths, &self->logits, board);
        assert_true(is_legal(&self->game, board));
    }
}

int main(void)
{
    static example shared;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(test_decoding_and_likelihood_agree_with_enumeration, &shared),
        cmocka_unit_test_prestate(test_gradients_agree_with_finite_differences, &shared),
        cmocka_unit_test_prestate(test_without_lifts_a_cell_is_a_gap_or_not, &shared),
        cmocka_unit_test_prestate(test_any_logits_give_a_legal_board, &shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
