/* Carving puzzles out of alignments, and writing their solutions back. */
#include "core/random.h"
#include "core/text.h"
#include "msa/alignment.h"
#include "msa/players/solver.h"
#include "msa/records.h"
#include "support/support.h"

#include <string.h>

enum { MOST_SEQUENCES = 30, WIDEST = 200, PATCHED_WIDEST = 20 * WIDEST };

typedef struct {
    size_t count;
    size_t width;
    const char *symbols;
    double change;  /* the chance that a letter is not the column's usual one */
    double gap;     /* or that it is a gap */
    double inserts; /* the share of columns that are nearly empty */
    size_t span;    /* of each sequence, if they are fragments */
} family;

static const family gappy = {30, 200, "ACGT", 0.2, 0.2, 0, 0};
static const family families[] = {
    {30, 200, "ACGT", 0.2, 0.2, 0, 0},
    {2, 10, "ACGT", 0.3, 0.1, 0, 0},
    {1, 60, "ACGT", 0, 0, 0, 0},
    {8, 60, "ACGT", 0, 0, 0, 0},
    {12, 90, "acguACGUNrX", 0.3, 0.1, 0, 0},
    {30, 200, "ACGT", 0.2, 0.1, 0, 25},
    {20, 200, "ACGU", 0.2, 0.05, 0.8, 0},
};

static bioopt_alignment *simulate(family kind)
{
    char rows[MOST_SEQUENCES][WIDEST + 1] = {0};
    const char *pointers[MOST_SEQUENCES];
    rng random = rng_stream(kind.count, kind.width);
    for (size_t column = 0; column < kind.width; column++) {
        const size_t usual = rng_below(&random, BASES);
        const double gap = rng_chance(&random, kind.inserts) ? 0.97 : kind.gap;
        for (size_t i = 0; i < kind.count; i++) {
            const size_t symbol =
                rng_chance(&random, kind.change) ? rng_below(&random, strlen(kind.symbols)) : usual;
            const bool is_read = !kind.span || column - 5 * i < kind.span;
            rows[i][column] =
                (char)(!is_read || rng_chance(&random, gap) ? '-' : kind.symbols[symbol]);
            pointers[i] = rows[i];
        }
    }
    bioopt_alignment *alignment = NULL;
    assert_ok(bioopt_alignment_create(pointers, NULL, kind.count, &alignment));
    return alignment;
}

static bioopt_status try_carve(const bioopt_alignment *from, const char *settings,
                               bioopt_puzzles **list)
{
    bioopt_options *options = NULL;
    assert_ok(bioopt_carve_options_create(&options));
    set_options(options, settings);
    const bioopt_status status = bioopt_alignment_carve(from, options, list);
    bioopt_options_destroy(options);
    return status;
}

static bioopt_puzzles *carve(const bioopt_alignment *from, const char *settings)
{
    bioopt_puzzles *list = NULL;
    assert_ok(try_carve(from, settings, &list));
    return list;
}

typedef struct {
    char rows[MOST_SEQUENCES][WIDEST + 1];
    size_t count;
} grid;

static char plain_symbol(char symbol)
{
    const char *found = strchr("acgtu-", text_lower(symbol));
    return (char)(!found          ? 'N'
                  : *found == '-' ? '-'
                                  : "ACGTT"[strcspn("acgtu", (char[]){*found, 0})]);
}

/* As the game would spell it, and with a space for a gap at either end. */
static void spell_grid(const bioopt_alignment *from, grid *cells)
{
    cells->count = from->count;
    for (size_t i = 0; i < from->count; i++) {
        char *row = cells->rows[i];
        assert_ok(bioopt_alignment_row(from, i, NULL, row));
        const size_t first = strspn(row, "-");
        bool ended = true;
        for (size_t column = from->width; column-- > 0;) {
            ended &= row[column] == '-';
            row[column] = (char)(ended || column < first ? ' ' : plain_symbol(row[column]));
        }
    }
}

static size_t count_in_column(const grid *cells, size_t column, char symbol)
{
    size_t count = 0;
    for (size_t i = 0; i < cells->count; i++) {
        count += cells->rows[i][column] == symbol;
    }
    return count;
}

static void check_guide(const grid *cells, size_t column, const char *guide)
{
    const size_t first = count_in_column(cells, column, guide[0]);
    const size_t second = count_in_column(cells, column, guide[1]);
    assert_true(first >= second && (second > 0 || guide[1] == '-'));
    for (const char *other = "ACGT-"; *other; other++) {
        const size_t most = guide[0] == guide[1] ? 0 : second;
        assert_true(strchr(guide, *other) || count_in_column(cells, column, *other) <= most);
    }
}

static void check_against_source(const grid *cells, const puzzle_record *record)
{
    const puzzle_origin *origin = &record->origin;
    for (size_t i = 0; i < record->game.column_count; i++) {
        char strip[MOST_ROWS + 1];
        column_spell(&record->game, i, record->source[i], strip);
        assert_true(strlen(strip) <= origin->width);
        for (size_t row = 0; strip[row]; row++) {
            const char cell = cells->rows[origin->sequences[i]][origin->columns[row]];
            assert_int_equal(strip[row], cell == ' ' ? '-' : cell);
        }
    }
    for (size_t row = 0; row < origin->width; row++) {
        check_guide(cells, origin->columns[row], record->game.guides[row]);
    }
}

static void test_puzzles_are_distinct_pieces_of_any_alignment(void **state)
{
    (void)state;
    for (size_t kind = 0; kind < LENGTH(families); kind++) {
        bioopt_alignment *from = simulate(families[kind]);
        bioopt_puzzles *list = carve(from, "count=150");
        assert_int_equal(list->count, 150);
        grid cells;
        spell_grid(from, &cells);
        uint64_t prints[150];
        for (size_t i = 0; i < list->count; i++) {
            puzzle_record record;
            records_get(list, i, &record);
            check_against_source(&cells, &record);
            prints[i] = puzzle_fingerprint(&record.game);
            for (size_t earlier = 0; earlier < i; earlier++) {
                assert_int_not_equal(prints[earlier], prints[i]);
            }
        }
        bioopt_puzzles_destroy(list);
        bioopt_alignment_destroy(from);
    }
}

static bool starts_with(const bioopt_puzzles *list, const bioopt_puzzles *start)
{
    return list->packed.size >= start->packed.size &&
           memcmp(list->packed.bytes, start->packed.bytes, start->packed.size) == 0;
}

static void test_seed_and_difficulty(void **state)
{
    (void)state;
    bioopt_alignment *from = simulate(gappy);
    bioopt_puzzles *lists[] = {carve(from, ""), carve(from, "count=9"), carve(from, "seed=2"),
                               carve(from, "difficulty=9 count=5")};
    assert_int_equal(lists[0]->count, 100);
    assert_true(starts_with(lists[0], lists[1]));
    assert_false(starts_with(lists[2], lists[1]));
    puzzle_record record;
    for (size_t i = 0; i < lists[0]->count; i++) {
        records_get(lists[0], i, &record);
        assert_int_equal(record.difficulty, i % HARDEST + 1);
    }
    records_get(lists[0], 0, &record);
    assert_true(record.game.column_count == 6 && record.game.rows == 8);
    for (size_t i = 0; i < lists[3]->count; i++) {
        records_get(lists[3], i, &record);
        assert_true(record.game.column_count == 19 && record.game.rows == 13);
        assert_in_range(record.game.tokens, 18, 30);
    }
    for (size_t i = 0; i < LENGTH(lists); i++) {
        bioopt_puzzles_destroy(lists[i]);
    }
    bioopt_alignment_destroy(from);
}

static bioopt_alignment *align(const char *first, const char *second)
{
    bioopt_alignment *alignment = NULL;
    assert_ok(bioopt_alignment_create((const char *[]){first, second}, NULL, 2, &alignment));
    return alignment;
}

static void test_identical_sequences_keep_the_size(void **state)
{
    (void)state;
    bioopt_alignment *from = simulate((family){.count = 8, .width = 60, .symbols = "ACGT"});
    bioopt_puzzles *list = carve(from, "difficulty=1");
    for (size_t i = 0; i < list->count; i++) {
        puzzle_record record;
        records_get(list, i, &record);
        assert_int_equal(record.game.column_count, 6);
    }
    bioopt_puzzles_destroy(list);
    bioopt_alignment_destroy(from);
}

static void test_too_little_to_carve(void **state)
{
    (void)state;
    bioopt_alignment *from = align("A", "-");
    bioopt_puzzles *list = carve(from, "difficulty=1");
    assert_int_equal(list->count, 6); /* one board, with 1 to 6 tokens */
    bioopt_puzzles_destroy(list);
    assert_fails(try_carve(from, "difficulty=1 count=7", &list), BIOOPT_ERROR_INPUT,
                 "7 distinct puzzles: it gave 6");
    bioopt_alignment_destroy(from);
    from = align("ACGT", "AC");
    assert_fails(try_carve(from, "", &list), BIOOPT_ERROR_INPUT, "not aligned");
    bioopt_alignment_destroy(from);
}

static void test_reference_alignments_give_puzzles_worth_playing(void **state)
{
    (void)state;
    static const char *const paths[] = {"msa/reference/crw-ssu-archaea.sto",
                                        "msa/reference/rfam-RF00005-tRNA.sto"};
    for (size_t file = 0; file < LENGTH(paths); file++) {
        bioopt_alignment *from = NULL;
        solver *exact = NULL;
        assert_ok(bioopt_alignment_read(data_path(paths[file]), &from));
        assert_ok(solver_create(&exact));
        bioopt_puzzles *list = carve(from, "count=270");
        double share = 0;
        for (size_t i = 0; i < list->count; i++) {
            puzzle_record record;
            records_get(list, i, &record);
            const puzzle *game = &record.game;
            const pareto_front *front = solver_solve(exact, game, SOLVE_FRONT, (solver_budget){0});
            const int32_t best = front->scores[game->tokens];
            row_set board[MOST_COLUMNS];
            board_start(game, board);
            board_play_greedily(game, NULL, board);
            assert_true(in_points(best) >= puzzle_par(game));
            share += board_score(game, board) / (double)best;
        }
        assert_between(share / (double)list->count, 0.90, 0.95);
        memory_free(exact);
        bioopt_puzzles_destroy(list);
        bioopt_alignment_destroy(from);
    }
}

/* Gives each puzzle its source's solution or, with `random`, one whose gaps are anywhere. */
static bioopt_puzzles *solve(const bioopt_puzzles *list, rng *random)
{
    bioopt_puzzles *solved = NULL;
    assert_ok(records_create(&solved));
    for (size_t index = 0; index < list->count; index++) {
        puzzle_record record;
        records_get(list, index, &record);
        row_set *board = record.solution.board;
        record.solution.present = true;
        board_start(&record.game, board);
        for (size_t i = 0; i < record.game.column_count; i++) {
            while (random && column_has_room(&record.game, board[i]) && rng_chance(random, 0.7)) {
                board[i] = column_lift(board[i], rng_below(random, record.game.rows), 1);
            }
            board[i] = random ? board[i] : record.source[i];
        }
        assert_ok(records_add(solved, &record));
    }
    return solved;
}

static void drop_gaps(char *row)
{
    char *kept = row;
    for (; *row; row++) {
        *kept = *row;
        kept += *row != '-';
    }
    *kept = '\0';
}

/* Says whether any letter moved. */
static bool check_patching(const bioopt_alignment *from, const bioopt_puzzles *list, rng *random)
{
    bioopt_puzzles *solved = solve(list, random);
    bioopt_alignment *patched = NULL;
    bioopt_alignment *compact = NULL;
    size_t applied = 0;
    assert_ok(bioopt_alignment_patch(from, solved, &applied, &patched));
    assert_ok(alignment_rearrange(from, from->columns, from->width, &compact));
    assert_in_range(applied, 1, list->count);
    assert_in_range(patched->width, 1, PATCHED_WIDEST);
    bool moved = false;
    for (size_t i = 0; i < from->count; i++) {
        char before[WIDEST + 1];
        char after[PATCHED_WIDEST + 1];
        assert_ok(bioopt_alignment_row(compact, i, NULL, before));
        assert_ok(bioopt_alignment_row(patched, i, NULL, after));
        moved |= strcmp(before, after) != 0;
        drop_gaps(before);
        drop_gaps(after);
        assert_string_equal(before, after);
    }
    bioopt_alignment_destroy(compact);
    bioopt_alignment_destroy(patched);
    bioopt_puzzles_destroy(solved);
    return moved;
}

static void test_patching_keeps_every_letter(void **state)
{
    (void)state;
    rng random = rng_stream(1, 0);
    for (size_t kind = 0; kind < LENGTH(families); kind++) {
        bioopt_alignment *from = simulate(families[kind]);
        bioopt_puzzles *list = carve(from, "");
        assert_false(check_patching(from, list, NULL));
        size_t moved = 0;
        for (size_t round = 0; round < 20; round++) {
            moved += check_patching(from, list, &random);
        }
        assert_true(moved > 0 || from->count == 1);
        bioopt_puzzles_destroy(list);
        bioopt_alignment_destroy(from);
    }
}

#define TOP_LEFT                                                                                   \
    "{\"sequences\": [\"AC\"], \"guides\": [\"A\", \"A\", \"A\", \"A\", \"A\"], \"tokens\": 3,"    \
    "\"source_solution\": [\"A-C\"], \"origin\": {\"rows\": [1], \"columns\": [1, 2, 3, 4]}"
#define MOVED(strip) TOP_LEFT ", \"solution\": [\"" strip "\"]}"

static bioopt_status patch(const char *top, const char *records, size_t *applied,
                           bioopt_alignment **patched)
{
    bioopt_alignment *from = align(top, &"TTTTTT"[6 - strlen(top)]);
    bioopt_puzzles *list = NULL;
    assert_ok(bioopt_puzzles_parse(records, strlen(records), &list));
    const bioopt_status status = bioopt_alignment_patch(from, list, applied, patched);
    bioopt_puzzles_destroy(list);
    bioopt_alignment_destroy(from);
    return status;
}

static void test_where_bricks_go(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        {"a-C-uG", MOVED("AC"), "aC--uG", "TTTTTT"},
        {"a-C-uG", MOVED("--AC"), "--aCuG", "TTTTTT"},
        {"a-C-uG", MOVED("A---C"), "a---CuG", "TTTT-TT"},   /* above the window */
        {"a-Cu-G", MOVED("---AC"), "---aCu-G", "TTT--TTT"}, /* up to the next letter */
        {"a-C-uG", TOP_LEFT "}" MOVED("-AC") MOVED("AC"), "-aC-uG", "TTTTTT"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        bioopt_alignment *patched = NULL;
        size_t applied = 0;
        assert_ok(patch(cases[i][0], cases[i][1], &applied, &patched));
        assert_int_equal(applied, 1);
        for (size_t sequence = 0; sequence < 2; sequence++) {
            char row[16];
            assert_ok(bioopt_alignment_row(patched, sequence, NULL, row));
            assert_string_equal(row, cases[i][2 + sequence]);
        }
        bioopt_alignment_destroy(patched);
    }
}

static void test_puzzles_that_do_not_belong(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"A-G-TG", MOVED("AC"), "row 1 does not have its AC in columns 1 to 4"},
        {"AC--TG", MOVED("AC"), "puzzle 1 was not carved from this alignment"},
        {"A-C", MOVED("AC"), "puzzle 1 was not carved from this alignment"},
        {"A-C-TG", TOP_LEFT "}", "none of the puzzles has a solution"},
        {"A-C-TG", MOVED("AC") "{\"sequences\": [\"A\"], \"guides\": [\"A\"], \"tokens\": 0}",
         "puzzle 2 has no 'origin'"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        bioopt_alignment *patched = NULL;
        assert_fails(patch(cases[i][0], cases[i][1], NULL, &patched), BIOOPT_ERROR_INPUT,
                     cases[i][2]);
        assert_null(patched);
    }
}

static bioopt_status carve_some(void *from)
{
    bioopt_puzzles *list = NULL;
    const bioopt_status status = bioopt_alignment_carve(from, NULL, &list);
    bioopt_puzzles_destroy(list);
    return status;
}

static bioopt_status read_and_patch(void *from)
{
    bioopt_puzzles *list = NULL;
    bioopt_alignment *patched = NULL;
    bioopt_status status = bioopt_puzzles_parse(MOVED("AC"), strlen(MOVED("AC")), &list);
    status = status ? status : bioopt_alignment_patch(from, list, NULL, &patched);
    bioopt_alignment_destroy(patched);
    bioopt_puzzles_destroy(list);
    return status;
}

static void test_running_out_of_memory(void **state)
{
    (void)state;
    bioopt_alignment *from = simulate(gappy);
    fail_each_allocation(carve_some, from);
    bioopt_alignment_destroy(from);
    from = align("A-CG", "ACGT");
    fail_each_allocation(read_and_patch, from);
    bioopt_alignment_destroy(from);
}
int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_puzzles_are_distinct_pieces_of_any_alignment),
        cmocka_unit_test(test_seed_and_difficulty),
        cmocka_unit_test(test_identical_sequences_keep_the_size),
        cmocka_unit_test(test_too_little_to_carve),
        cmocka_unit_test(test_reference_alignments_give_puzzles_worth_playing),
        cmocka_unit_test(test_patching_keeps_every_letter),
        cmocka_unit_test(test_where_bricks_go),
        cmocka_unit_test(test_puzzles_that_do_not_belong),
        cmocka_unit_test(test_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
