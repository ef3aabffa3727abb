#include "support/support.h"

#include "core/random.h"
#include "ml/metrics.h"

#include <math.h>

enum { MOST = 300 };

/* Two classes, of which so many samples are called right. */
static accuracy_figures figures_for(const size_t sizes[2], const size_t right[2],
                                    uint64_t *confusion)
{
    double scores[2 * MOST] = {0};
    uint32_t truth[MOST] = {0};
    size_t count = 0;
    for (uint32_t c = 0; c < 2; c++) {
        for (size_t i = 0; i < sizes[c]; i++, count++) {
            truth[count] = c;
            scores[2 * count + (i < right[c] ? c : 1 - c)] = 1;
        }
    }
    accuracy_figures figures;
    assert_ok(measure_accuracy(scores, truth, count, 2, 1, confusion, &figures));
    return figures;
}

static void balanced_accuracy_ignores_class_sizes(void **state)
{
    (void)state;
    uint64_t confusion[4];
    const accuracy_figures figures = figures_for((size_t[]){90, 10}, (size_t[]){90, 2}, confusion);
    assert_memory_equal(confusion, ((uint64_t[]){90, 0, 8, 2}), sizeof confusion);
    assert_near(figures.accuracy, 0.92, 1e-12);
    assert_near(figures.balanced_accuracy, 0.6, 1e-12);
    assert_int_equal(figures.smallest_class, 10);
}

/* The example of 81 in 263 from Newcombe, Statistics in Medicine 17:857 (1998). */
static void one_class_has_the_wilson_interval_and_no_auc(void **state)
{
    (void)state;
    uint64_t confusion[4];
    const accuracy_figures figures = figures_for((size_t[]){263, 0}, (size_t[]){81, 0}, confusion);
    assert_near(figures.low, 0.2553, 1e-4);
    assert_near(figures.high, 0.3662, 1e-4);
    assert_true(isnan(figures.auc));
}

static void the_interval_covers_the_truth(void **state)
{
    (void)state;
    enum { TRIALS = 4000 };
    rng random = rng_stream(1, 0);
    double covered = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        uint64_t confusion[4];
        const size_t right[] = {rng_binomial(&random, 30, 0.9), rng_binomial(&random, 10, 0.7)};
        const accuracy_figures figures = figures_for((size_t[]){30, 10}, right, confusion);
        covered += figures.low <= 0.8 && 0.8 <= figures.high;
    }
    assert_between(covered / TRIALS, 0.93, 0.98);
}

static void auc_counts_pairs_and_skips_unlabelled_samples(void **state)
{
    (void)state;
    rng random = rng_stream(2, 0);
    double scores[2 * MOST];
    uint32_t truth[MOST];
    for (size_t i = 0; i < MOST; i++) {
        truth[i] = i % 3 == 2 ? LABEL_UNKNOWN : (uint32_t)(i % 3);
        scores[2 * i + 1] = round(rng_normal(&random) + (double)(i % 3));
        scores[2 * i] = -scores[2 * i + 1];
    }
    double wins = 0;
    for (size_t yes = 1; yes < MOST; yes += 3) {
        for (size_t no = 0; no < MOST; no += 3) {
            const double lead = scores[2 * yes + 1] - scores[2 * no + 1];
            wins += lead == 0 ? 0.5 : lead > 0;
        }
    }
    uint64_t confusion[4];
    accuracy_figures figures;
    assert_ok(measure_accuracy(scores, truth, MOST, 2, 1, confusion, &figures));
    assert_int_equal(figures.labelled, 200);
    assert_near(figures.auc, wins / (100 * 100), 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(balanced_accuracy_ignores_class_sizes),
        cmocka_unit_test(one_class_has_the_wilson_interval_and_no_auc),
        cmocka_unit_test(the_interval_covers_the_truth),
        cmocka_unit_test(auc_counts_pairs_and_skips_unlabelled_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
