/* The measures, against cases worked on paper and against their plain definitions. */
#include "core/random.h"
#include "msa/analysis/measures.h"
#include "support/support.h"

#include <math.h>
#include <string.h>

enum { MOST_SOLUTIONS = 6, MOST_CELLS = MOST_COLUMNS * MOST_ROWS };

typedef struct {
    puzzle game;
    row_set boards[MOST_SOLUTIONS][MOST_COLUMNS];
    const row_set *solutions[MOST_SOLUTIONS];
    size_t count;
    consensus agreed;
} study;

static void make_puzzle(study *self, const char *const *sequences, size_t count, size_t rows)
{
    const char *guides[MOST_ROWS];
    for (size_t row = 0; row < rows; row++) {
        guides[row] = "AC";
    }
    assert_ok(puzzle_init(&self->game, &(puzzle_text){sequences, count, guides, rows, 200, NAN}));
    self->count = 0;
}

static row_set *add_board(study *self)
{
    self->solutions[self->count] = self->boards[self->count];
    return self->boards[self->count++];
}

static const row_set *add_pair(study *self, const char *first, const char *second)
{
    row_set *board = add_board(self);
    assert_ok(board_parse(&self->game, (const char *const[]){first, second}, 2, board));
    return board;
}

static void agree(study *self)
{
    assert_ok(consensus_build(&self->agreed, &self->game, self->solutions, self->count));
}

static void test_a_case_worked_on_paper(void **state)
{
    (void)state;
    study own = {0};
    make_puzzle(&own, (const char *const[]){"AC", "GT"}, 2, 4);
    add_pair(&own, "-AC", "GT");
    const row_set *centroid = add_pair(&own, "-AC", "G-T");
    add_pair(&own, "A-C", "G-T");
    agree(&own); /* the cells have 2 1 0 0 and 0 2 0 0 gaps */
    assert_ptr_equal(own.agreed.centroid, centroid);

    const likeness found = consensus_measure(&own.agreed, add_pair(&own, "--AC", "GT"));
    assert_near(found.cosine, 3 / (sqrt(2) * 3), 1e-12);
    assert_near(found.hamming, (3 + 5 + 5) / 24.0, 1e-12);
    assert_near(found.incompatibilities, (0 + 1 + 2) / 3.0, 1e-12);
    assert_near(found.levenshtein, 4, 0); /* from -AC-G-T- to --ACGT-- */
    const double own_side = 0.5 * log2(0.5 / 0.45) + 0.5 * log2(0.5 / 0.35);
    const double other_side = 0.4 * log2(0.4 / 0.45) + 0.2 * log2(0.2 / 0.35) + 0.4;
    assert_near(found.jensen_shannon, sqrt((own_side + other_side) / 2), 1e-12);
    consensus_clear(&own.agreed);
}

static void test_boards_without_gaps_resemble_only_each_other(void **state)
{
    (void)state;
    study own = {0};
    make_puzzle(&own, (const char *const[]){"AC", "GT"}, 2, 4);
    const row_set *bare = add_pair(&own, "AC", "GT");
    agree(&own);
    const row_set *gapped = add_pair(&own, "-AC", "GT");
    const likeness same = consensus_measure(&own.agreed, bare);
    const likeness other = consensus_measure(&own.agreed, gapped);
    assert_true(same.cosine == 1 && same.jensen_shannon == 0 && same.hamming == 0);
    assert_true(other.cosine == 0 && other.jensen_shannon == 1 && other.incompatibilities == 0);
    consensus_clear(&own.agreed);
}

static void draw_puzzle(study *self, rng *random)
{
    const size_t count = 1 + rng_below(random, 8);
    const size_t rows = 1 + rng_below(random, MOST_ROWS);
    char letters[MOST_COLUMNS][MOST_ROWS + 1] = {0};
    const char *sequences[MOST_COLUMNS];
    for (size_t column = 0; column < count; column++) {
        const size_t length = 1 + rng_below(random, rows);
        for (size_t i = 0; i < length; i++) {
            letters[column][i] = "AACGTN"[rng_below(random, 6)];
        }
        sequences[column] = letters[column];
    }
    make_puzzle(self, sequences, count, rows);
}

static const row_set *draw_board(study *self, rng *random)
{
    row_set *board = add_board(self);
    board_start(&self->game, board);
    for (size_t moves = rng_below(random, 30); moves > 0; moves--) {
        row_set *bricks = &board[rng_below(random, self->game.column_count)];
        if (column_has_room(&self->game, *bricks)) {
            *bricks = column_lift(*bricks, rng_below(random, rows_highest(*bricks) + 1), 1);
        }
    }
    return board;
}

static size_t spell(const puzzle *game, const row_set *board, char *text)
{
    memset(text, '-', game->column_count * game->rows);
    for (size_t column = 0; column < game->column_count; column++) {
        const char *letter = game->columns[column].letters;
        for (size_t row = 0; row < game->rows; row++) {
            if (rows_have(board[column], row)) {
                text[column * game->rows + row] = *letter++;
            }
        }
    }
    return game->column_count * game->rows;
}

static size_t edit_distance(const char *a, const char *b, size_t length)
{
    size_t table[2][MOST_CELLS + 1] = {0};
    for (size_t i = 0; i <= length; i++) {
        size_t *row = table[i % 2];
        const size_t *above = table[1 - i % 2];
        for (size_t j = 0; j <= length; j++) {
            row[j] = i == 0 || j == 0 ? i + j
                                      : MIN(above[j - 1] + (a[i - 1] != b[j - 1]),
                                            MIN(above[j], row[j - 1]) + 1);
        }
    }
    return table[length % 2][length];
}

static void test_levenshtein_equals_the_whole_table(void **state)
{
    (void)state;
    study own = {0};
    for (uint64_t trial = 0; trial < 300; trial++) {
        rng random = rng_stream(1, trial);
        draw_puzzle(&own, &random);
        char centroid[MOST_CELLS];
        char other[MOST_CELLS];
        const size_t length = spell(&own.game, draw_board(&own, &random), centroid);
        agree(&own);
        const row_set *board = draw_board(&own, &random);
        spell(&own.game, board, other);
        assert_int_equal(consensus_measure(&own.agreed, board).levenshtein,
                         edit_distance(centroid, other, length));
    }
    consensus_clear(&own.agreed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_case_worked_on_paper),
        cmocka_unit_test(test_boards_without_gaps_resemble_only_each_other),
        cmocka_unit_test(test_levenshtein_equals_the_whole_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
