/* Gaussian noise: its distribution, and what the scorer does with it. */
#include "support/support.h"

#include "core/sort.h"
#include "ml/batch.h"
#include "ml/inputs_kernel.h"

#include <stdlib.h>
#include <string.h>

enum { DRAWS = 50001, WIDTH = 3, SAMPLES = 400, FEATURES = 2, SETS = 19, SPLITS = 4 };

static double correlation(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum / (double)count;
}

/* Kolmogorov and Smirnov's distance from the standard normal. It sorts the draws. */
static double distance_from_normal(double *draws)
{
    double distance = 0;
    sort_reals(draws, DRAWS);
    for (size_t i = 0; i < DRAWS; i++) {
        const double below = erfc(-draws[i] / sqrt(2)) / 2;
        distance = fmax(distance, fabs(below - ((double)i + 0.5) / DRAWS));
    }
    return distance;
}

/* Feature j has the mean 100 and the deviation j + 1. */
static void noise_is_normal_and_independent_and_follows_each_deviation(void **state)
{
    (void)state;
    static _Alignas(MEMORY_ALIGNMENT) float x[DRAWS][WIDTH][4];
    static _Alignas(MEMORY_ALIGNMENT) float noisy[DRAWS][WIDTH][4];
    static uint32_t samples[DRAWS];
    static double z[2][2][DRAWS]; /* [feature][lane] */
    for (uint32_t i = 0; i < DRAWS; i++) {
        samples[i] = i;
        for (size_t lane = 0; lane < 4; lane++) {
            x[i][0][lane] = i % 2 ? 101 : 99;
            x[i][1][lane] = i % 2 ? 102 : 98;
            x[i][2][lane] = 1;
        }
    }
    const uint64_t seeds[] = {rng_split(1, 0), rng_split(1, 1), 0, 0};
    const noisy_part part = {samples, DRAWS, WIDTH - 1, 0.5F, seeds};
    inputs_kernel_baseline.add_noise(&part, x[0][0], noisy[0][0]);
    for (size_t i = 0; i < DRAWS; i++) {
        assert_true(noisy[i][2][0] == 1);
        for (size_t j = 0; j < 2; j++) {
            for (size_t lane = 0; lane < 2; lane++) {
                z[j][lane][i] = (noisy[i][j][lane] - x[i][j][lane]) / (0.5 * (double)(j + 1));
            }
        }
    }
    const double error = 1 / sqrt(DRAWS);
    assert_near(correlation(z[0][0], z[0][1], DRAWS), 0, 4 * error);
    assert_near(correlation(z[0][0], z[1][0], DRAWS), 0, 4 * error);
    assert_near(correlation(z[0][0], z[0][0] + 1, DRAWS - 1), 0, 4 * error);
    double distances = 0;
    for (size_t stream = 0; stream < 4; stream++) {
        double *draws = z[stream / 2][stream % 2];
        assert_near(correlation(draws, draws, DRAWS), 1, 6 * error);
        distances += distance_from_normal(draws) / error;
        assert_between(draws[DRAWS - 1], 3.5, 4.9);
    }
    assert_near(distances / 4, 0.87, 0.39); /* Kolmogorov's distribution, to 3 deviations */
}

typedef struct {
    set_score scores[SETS];
    float weights[SETS][SPLITS][FEATURES + 1];
} outcome;

/* Every set is the same: a feature that is 1 or -1 by class, and a constant. */
static outcome score(score_settings settings, uint64_t seed, const char *isa, size_t threads)
{
    uint32_t labels[SAMPLES];
    float table[FEATURES][SAMPLES] = {{0}};
    uint32_t sets[SETS][FEATURES] = {{0}};
    for (uint32_t i = 0; i < SAMPLES; i++) {
        labels[i] = i % 2;
        table[0][i] = i % 2 ? 1 : -1;
        sets[i % SETS][1] = 1;
    }
    labelling set = {0};
    split_set splits = {0};
    assert_ok(labelling_init(&set, labels, NULL, SAMPLES, 2));
    assert_ok(splits_init(&splits, &set, (split_rule){0.3, false, 1}, SPLITS));
    splits_draw(&splits, &(rng){1});
    outcome result = {0};
    const score_request request = {settings, seed,          &splits,
                                   table[0], FEATURES,      sets[0],
                                   SETS,     result.scores, result.weights[0][0]};
    scorer *judge = NULL;
    setenv("BIOOPT_ISA", isa, 1);
    assert_ok(scorer_create(threads, &judge));
    assert_ok(scorer_run(judge, &request, 1, NULL));
    scorer_destroy(judge);
    splits_clear(&splits);
    labelling_clear(&set);
    return result;
}

static double mean_accuracy(outcome result)
{
    double sum = 0;
    for (size_t i = 0; i < SETS; i++) {
        sum += result.scores[i].accuracy;
    }
    return sum / SETS;
}

static void noisy_tests_leave_the_accuracy_that_theory_gives(void **state)
{
    (void)state;
    score_settings settings = {.noise = 1, .svm.cost = 1};
    assert_near(mean_accuracy(score(settings, 1, "", 1)), 1, 0);
    settings.noisy_tests = true;
    assert_near(mean_accuracy(score(settings, 1, "", 1)), 0.8413, 0.015);
    settings.noise = 2;
    assert_near(mean_accuracy(score(settings, 1, "", 1)), 0.6915, 0.02);
}

static void each_set_and_seed_has_its_own_noise(void **state)
{
    (void)state;
    const score_settings settings = {.noise = 1, .svm.cost = 1};
    const outcome first = score(settings, 1, "", 1);
    const outcome second = score(settings, 2, "", 1);
    for (size_t i = 0; i < SETS; i++) {
        assert_true(first.scores[i].loss != second.scores[i].loss);
        assert_true(first.scores[i].loss != first.scores[(i + 1) % SETS].loss);
    }
}

static void the_kernel_fits_noisy_values_as_liblinear_does(void **state)
{
    (void)state;
    score_settings settings = {.noise = 1, .svm.cost = 1};
    const outcome fast = score(settings, 1, "", 1);
    settings.solver = SOLVER_LIBLINEAR;
    const outcome careful = score(settings, 1, "", 1);
    for (size_t i = 0; i < SETS; i++) {
        for (size_t split = 0; split < SPLITS; split++) {
            assert_between(fast.weights[i][split][0], 0.3, 1);
            assert_near(fast.weights[i][split][0], careful.weights[i][split][0], 1e-3);
        }
    }
}

static void every_instruction_set_and_thread_count_gives_the_same_bits(void **state)
{
    (void)state;
    for (classifier_kind kind = CLASSIFIER_SVM; kind <= CLASSIFIER_FOREST; kind++) {
        const score_settings settings = {.classifier = kind,
                                         .noise = 0.7,
                                         .noisy_tests = true,
                                         .svm.cost = 1,
                                         .forest = {.trees = 3, .leaf_size = 1}};
        const outcome expected = score(settings, 1, "baseline", 1);
        fingerprint("inputs_and_tree_kernel", &expected, sizeof expected);
        for (cpu_isa isa = ISA_BASELINE; isa < ISA_COUNT; isa++) {
            const outcome found = score(settings, 1, cpu_isa_name(isa), 3);
            assert_memory_equal(&found, &expected, sizeof found);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_is_normal_and_independent_and_follows_each_deviation),
        cmocka_unit_test(noisy_tests_leave_the_accuracy_that_theory_gives),
        cmocka_unit_test(each_set_and_seed_has_its_own_noise),
        cmocka_unit_test(the_kernel_fits_noisy_values_as_liblinear_does),
        cmocka_unit_test(every_instruction_set_and_thread_count_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
