/* Overlaps, alignments and the bound, against the plainest code that could compute them. */
#include "core/memory.h"
#include "core/random.h"
#include "naive.h"
#include "orders.h"

#include <math.h>
#include <string.h>

enum { MOST = 8, LONGEST = 24, TRIALS = 600 };

typedef struct {
    size_t count;
    char bases[MOST][LONGEST + 1];
    bioopt_env *env;
} sample;

/* Few letters and short reads give copies, contained reads and periodic ones. */
static void make_sample(sample *made, uint64_t seed)
{
    rng random = rng_stream(seed, 0);
    const char *reads[MOST];
    const size_t letters = 1 + rng_below(&random, 4);
    const size_t longest = 1 + rng_below(&random, seed % 2 ? LONGEST : 5);
    *made = (sample){.count = 1 + rng_below(&random, MOST)};
    for (size_t read = 0; read < made->count; read++) {
        for (size_t i = 1 + rng_below(&random, longest); i-- > 0;) {
            made->bases[read][i] = "ACGT"[rng_below(&random, letters)];
        }
        reads[read] = made->bases[read];
    }
    made->env = reads_env(reads, made->count, NULL, "reward=seminal");
}

static double naive_alignment(const char *a, const char *b)
{
    double cells[LONGEST + 1][LONGEST + 1] = {{0}};
    double best = 0;
    for (size_t i = 0; a[i]; i++) {
        for (size_t j = 0; b[j]; j++) {
            const double paired = cells[i][j] + (a[i] == b[j] ? 1 : -0.33);
            const double gapped = fmax(cells[i][j + 1], cells[i + 1][j]) - 1.33;
            cells[i + 1][j + 1] = fmax(0, fmax(paired, gapped));
            best = fmax(best, cells[i + 1][j + 1]);
        }
    }
    return best;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than there are reads */
static size_t enumerate(const sample *reads, const char *last, unsigned used)
{
    size_t best = 0;
    for (size_t read = 0; read < reads->count; read++) {
        if (!(used >> read & 1)) {
            const char *next = reads->bases[read];
            const size_t sum =
                naive_overlap(last, next, 0) + enumerate(reads, next, used | 1U << read);
            best = MAX(best, sum);
        }
    }
    return best;
}

static void overlaps_match_naive_code(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        sample reads;
        make_sample(&reads, seed);
        for (size_t pair = 0; pair < reads.count * reads.count; pair++) {
            const size_t a = pair / reads.count;
            const size_t b = pair % reads.count;
            size_t overlap = 0;
            assert_ok(bioopt_assembly_overlap(reads.env, a, b, &overlap));
            assert_int_equal(overlap, naive_overlap(reads.bases[a], reads.bases[b], 0));
        }
        bioopt_env_destroy(reads.env);
    }
}

static void alignments_match_naive_code(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        sample reads;
        make_sample(&reads, seed);
        double expected = 0;
        for (size_t i = 1; i < reads.count; i++) {
            expected += naive_alignment(reads.bases[i - 1], reads.bases[i]);
        }
        bioopt_episode *episode =
            play_order(reads.env, (int32_t[]){0, 1, 2, 3, 4, 5, 6, 7}, reads.count);
        double pm = 0;
        double total = 0;
        assert_ok(bioopt_assembly_pm(episode, &pm, NULL));
        assert_ok(bioopt_episode_state(episode, NULL, &total, NULL));
        assert_near(pm, expected, 1e-9);
        assert_near(total, expected + 0.1 * (double)(reads.count - 1), 1e-9);
        bioopt_episode_destroy(episode);
        bioopt_env_destroy(reads.env);
    }
}

static void no_order_beats_the_bound_and_most_meet_it(void **state)
{
    (void)state;
    size_t tight = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        sample reads;
        make_sample(&reads, seed);
        const double optimum = (double)enumerate(&reads, "", 0);
        assert_true(bound_of(reads.env) >= optimum);
        tight += bound_of(reads.env) == optimum;
        bioopt_env_destroy(reads.env);
    }
    assert_true(tight > TRIALS * 3 / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlaps_match_naive_code),
        cmocka_unit_test(alignments_match_naive_code),
        cmocka_unit_test(no_order_beats_the_bound_and_most_meet_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
