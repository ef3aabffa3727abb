/* The puzzle environment against oracles that work on the text of a puzzle alone. */
#include "support/problems.h"
#include "support/toys.h"

#include <math.h>
#include <string.h>

enum { TALLEST = 13, MOST_TOKENS = 30, SETS = 1 << TALLEST, UNREACHED = -1 };

/* The rows in which a sequence matches if its bricks are in the rows `bricks`. */
static unsigned matching_rows(const bioopt_env *env, const char *sequence, unsigned bricks)
{
    unsigned matches = 0;
    for (size_t row = 0; bricks >> row; row++) {
        const char *guide = NULL;
        assert_ok(bioopt_puzzle_guide(env, row, &guide));
        if (bricks >> row & 1) {
            matches |= (unsigned)(strchr(guide, *sequence++) != NULL) << row;
        }
    }
    return matches;
}

/* The most matches, for each number of gaps and each set of rows that are full so far. */
typedef struct {
    int matches[MOST_TOKENS + 1][SETS];
} frontier;

static void add_placement(const frontier *before, size_t tokens, size_t gaps, unsigned matches,
                          size_t rows, frontier *after)
{
    const int count = __builtin_popcount(matches);
    for (size_t used = 0; used + gaps <= tokens; used++) {
        for (unsigned full = 0; full < 1U << rows; full++) {
            const int so_far = before->matches[used][full];
            if (so_far != UNREACHED &&
                so_far + count > after->matches[used + gaps][full & matches]) {
                after->matches[used + gaps][full & matches] = so_far + count;
            }
        }
    }
}

/* Tries every placement of each sequence in turn. */
static double optimum_of(const bioopt_env *env)
{
    size_t count = 0;
    size_t rows = 0;
    size_t tokens = 0;
    assert_ok(bioopt_puzzle_shape(env, &count, &rows, &tokens, NULL));
    assert_true(rows <= TALLEST && tokens <= MOST_TOKENS);
    static frontier now;
    static frontier next;
    memset(&now, UNREACHED, sizeof now);
    now.matches[0][(1U << rows) - 1] = 0;
    for (size_t i = 0; i < count; i++, now = next) {
        const char *sequence = NULL;
        assert_ok(bioopt_puzzle_sequence(env, i, &sequence));
        memset(&next, UNREACHED, sizeof next);
        for (unsigned bricks = 1; bricks < 1U << rows; bricks++) {
            if ((size_t)__builtin_popcount(bricks) == strlen(sequence)) {
                const size_t gaps = (size_t)(32 - __builtin_clz(bricks)) - strlen(sequence);
                add_placement(&now, tokens, gaps, matching_rows(env, sequence, bricks), rows,
                              &next);
            }
        }
    }
    double best = 0;
    for (size_t used = 0; used <= tokens; used++) {
        for (unsigned full = 0; full < 1U << rows; full++) {
            const int matches = now.matches[used][full];
            const double bonus = 0.15 * (double)count * __builtin_popcount(full);
            best = matches == UNREACHED ? best : fmax(best, matches + bonus);
        }
    }
    return best;
}

static void test_standard_optima_are_proven(void **state)
{
    (void)state;
    const char *name = NULL;
    size_t index = 0;
    for (; bioopt_puzzle_standard_name(index, &name) == BIOOPT_OK && name; index++) {
        bioopt_env *env = NULL;
        double bound = 0;
        double best_known = 0;
        int32_t proven = 0;
        assert_ok(bioopt_puzzle_standard(name, NULL, &env));
        assert_ok(bioopt_env_objective(env, NULL, &bound, &best_known, &proven));
        assert_near(best_known, optimum_of(env), 1e-9);
        assert_true(proven && bound >= best_known);
        assert_true(learn_with(env, "").best == best_known);
        bioopt_env_destroy(env);
    }
    assert_int_equal(index, 7);
}

static void test_both_encodings_reach_the_optimum_and_no_more(void **state)
{
    (void)state;
    for (size_t seed = 0; seed < 120; seed++) {
        bioopt_options *options = NULL;
        bioopt_env *generator = NULL;
        bioopt_env *env = NULL;
        double bound = 0;
        assert_ok(bioopt_puzzle_options_create(&options));
        set_options(options, seed % 2 ? "encoding=game" : "encoding=bricks");
        assert_ok(bioopt_puzzle_generator(1 + seed / 2 % 4, 3, 6, seed % 5, options, &generator));
        assert_ok(bioopt_env_draw(generator, seed, &env));
        assert_ok(bioopt_env_objective(env, NULL, &bound, NULL, NULL));
        const double optimum = optimum_of(env);
        assert_near(enumerated_optimum(env), optimum, 1e-9);
        assert_true(bound >= optimum - 1e-9);
        bioopt_env_destroy(env);
        bioopt_env_destroy(generator);
        bioopt_options_destroy(options);
    }
}

static void test_a_beam_that_merges_proves_only_the_optimum(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        bioopt_env *env = family_instance(&families[FAMILY_PUZZLE], SIZE_MEDIUM, "", seed);
        const lesson_facts facts = learn_with(env, "learner=beam");
        assert_true(facts.proven);
        assert_near(facts.best, optimum_of(env), 1e-9);
        bioopt_env_destroy(env);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_standard_optima_are_proven),
        cmocka_unit_test(test_both_encodings_reach_the_optimum_and_no_more),
        cmocka_unit_test(test_a_beam_that_merges_proves_only_the_optimum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
