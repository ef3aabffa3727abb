/* Sample moments must lie within five standard errors of the true ones. */
#include "support/support.h"

#include "core/memory.h"
#include "core/random.h"

#include <math.h>

enum { DRAWS = 100000 };

typedef struct {
    double sum;
    double squares; /* about the true mean */
} moments;

static void add_draw(moments *seen, double draw, double mean)
{
    seen->sum += draw - mean;
    seen->squares += (draw - mean) * (draw - mean);
}

static void check_moments(moments seen, double variance, double kurtosis)
{
    assert_near(seen.sum / DRAWS, 0, 5 * sqrt(variance / DRAWS));
    assert_near(seen.squares / DRAWS, variance, 5 * variance * sqrt((kurtosis - 1) / DRAWS));
}

static void check_equally_often(const size_t *counts, size_t outcomes)
{
    const double expected = (double)DRAWS / (double)outcomes;
    for (size_t i = 0; i < outcomes; i++) {
        assert_near((double)counts[i], expected, 5 * sqrt(expected));
    }
}

static void the_generator_gives_the_published_splitmix64_values(void **state)
{
    (void)state;
    const uint64_t published[] = {6457827717110365317U, 3203168211198807973U, 9817491932198370423U,
                                  4593380528125082431U, 16408922859458223821U};
    rng stream = {1234567};
    for (size_t i = 0; i < LENGTH(published); i++) {
        assert_int_equal(rng_next(&stream), published[i]);
    }
}

static void uniform_and_normal_draws_have_their_moments(void **state)
{
    (void)state;
    rng stream = rng_stream(1, 0);
    moments uniform = {0};
    moments normal = {0};
    for (size_t i = 0; i < DRAWS; i++) {
        add_draw(&uniform, rng_uniform(&stream), 0.5);
        add_draw(&normal, rng_normal(&stream), 0);
    }
    check_moments(uniform, 1.0 / 12, 1.8);
    check_moments(normal, 1, 3);
}

static void binomial_draws_have_their_moments(void **state)
{
    (void)state;
    const struct {
        uint64_t trials;
        double p;
    } cases[] = {{1, 0.3}, {20, 0.9}, {63, 0.5}, {1000, 0.2}, {1000000000, 1e-8}};
    rng stream = rng_stream(2, 0);
    for (size_t c = 0; c < LENGTH(cases); c++) {
        const double mean = (double)cases[c].trials * cases[c].p;
        const double variance = mean * (1 - cases[c].p);
        moments seen = {0};
        for (size_t i = 0; i < DRAWS; i++) {
            add_draw(&seen, (double)rng_binomial(&stream, cases[c].trials, cases[c].p), mean);
        }
        check_moments(seen, variance, 3 + (1 - 6 * cases[c].p * (1 - cases[c].p)) / variance);
    }
    assert_int_equal(rng_binomial(&stream, 50, 0), 0);
    assert_int_equal(rng_binomial(&stream, 50, 1), 50);
    assert_int_equal(rng_binomial(&stream, 0, 0.5), 0);
}

static void neighbouring_streams_are_unrelated(void **state)
{
    (void)state;
    size_t by_index[16] = {0};
    size_t by_seed[16] = {0};
    for (uint64_t i = 0; i < DRAWS; i++) {
        rng streams[] = {rng_stream(i, 0), rng_stream(i, 1), rng_stream(i + 1, 0)};
        const size_t first = rng_below(&streams[0], 4);
        by_index[4 * first + rng_below(&streams[1], 4)]++;
        by_seed[4 * first + rng_below(&streams[2], 4)]++;
    }
    check_equally_often(by_index, LENGTH(by_index));
    check_equally_often(by_seed, LENGTH(by_seed));
}

static void every_order_is_equally_likely(void **state)
{
    (void)state;
    rng stream = rng_stream(3, 0);
    size_t orders[6] = {0};
    for (size_t i = 0; i < DRAWS; i++) {
        uint32_t items[] = {0, 1, 2};
        rng_shuffle(&stream, items, LENGTH(items));
        assert_int_equal(1U << items[0] | 1U << items[1] | 1U << items[2], 7);
        orders[2 * items[0] + (items[1] > items[2])]++;
    }
    check_equally_often(orders, LENGTH(orders));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_generator_gives_the_published_splitmix64_values),
        cmocka_unit_test(uniform_and_normal_draws_have_their_moments),
        cmocka_unit_test(binomial_draws_have_their_moments),
        cmocka_unit_test(neighbouring_streams_are_unrelated),
        cmocka_unit_test(every_order_is_equally_likely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
