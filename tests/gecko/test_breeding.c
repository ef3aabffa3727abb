/* The genetic operators against the published formulas, and without the published defects. */
#include "studies.h"

#include "gecko/search/population.h"

static double rate_at(rate_rule rule, double fitness)
{
    const rate_constants k = {0.5, 0.1, 0.01};
    return adaptive_rate(rule, k, 2, (fitness_range){0.2, 0.6, 0.8}, fitness);
}

static void rates_follow_the_published_formulas(void **state)
{
    (void)state;
    assert_near(rate_at(RATES_IAGA, 0.3), (0.5 * (0.6 - 0.3) + 0.1 * (0.3 - 0.2)) / (0.6 - 0.2),
                1e-12);
    assert_near(rate_at(RATES_IAGA, 0.75), (0.1 * (0.8 - 0.75) + 0.01 * (0.75 - 0.6)) / (0.8 - 0.6),
                1e-12);
    assert_near(rate_at(RATES_AGA, 0.3), 0.5, 0);
    assert_near(rate_at(RATES_AGA, 0.75), 0.5 * (0.8 - 0.75) / (0.8 - 0.6), 1e-12);
    assert_near(rate_at(RATES_RAVINDRAN, 0.3), 0.5, 0);
    assert_near(rate_at(RATES_RAVINDRAN, 0.75), 0.1 / (1 + exp(2 * 0.75)), 1e-12);
    assert_near(rate_at(RATES_FIXED, 0.8), 0.5, 0);
    for (rate_rule rule = RATES_IAGA; rule <= RATES_FIXED; rule++) {
        const fitness_range flat = {1, 1, 1};
        assert_between(adaptive_rate(rule, (rate_constants){0.5, 0.1, 0.01}, 2, flat, 1), 0.01,
                       0.5);
    }
}

typedef struct {
    gecko_config config;
    candidate_pool pool;
    population herd;
    rng random;
} nursery;

/* A pool with no values will do, as nothing is scored. */
static void nursery_init(nursery *self, size_t features, const char *settings)
{
    bioopt_options *options = NULL;
    *self = (nursery){.random = rng_stream(1, 0)};
    assert_ok(bioopt_gecko_options_create(&options));
    set_options(options, settings);
    assert_ok(gecko_config_init(&self->config, options));
    bioopt_options_destroy(options);
    self->pool = (candidate_pool){
        .config = &self->config, .count = features, .rank_range = log1p((double)features / 10)};
    assert_ok(population_init(&self->herd, &self->pool, (size_t)self->config.size, &self->random));
}

static void nursery_clear(nursery *self)
{
    population_clear(&self->herd);
    gecko_config_clear(&self->config);
}

static uint64_t as_bits(const population *herd, size_t index)
{
    uint64_t bits = 0;
    for (size_t j = 0; j < herd->size; j++) {
        bits |= UINT64_C(1) << population_individual(herd, index)[j];
    }
    return bits;
}

static void assert_all_distinct(const population *herd)
{
    for (size_t i = 0; i < herd->count; i++) {
        assert_int_equal(__builtin_popcountll(as_bits(herd, i)), herd->size);
        for (size_t other = 0; other < i; other++) {
            assert_int_not_equal(as_bits(herd, i), as_bits(herd, other));
        }
    }
}

/* Fitness has three levels, so many tie for first place. 9 features give only 126 sets. */
static void the_elite_survive_and_nothing_repeats(void **state)
{
    (void)state;
    for (size_t features = 9; features <= 64; features += 55) {
        nursery self;
        nursery_init(&self, features, "size=4 elite=3");
        population *herd = &self.herd;
        for (size_t generation = 0; generation < 100; generation++) {
            for (size_t i = 0; i < herd->count; i++) {
                herd->fitness[i] = (float)rng_below(&self.random, 3);
            }
            assert_ok(population_rank(herd));
            uint64_t elite[3];
            for (size_t place = 0; place < 3; place++) {
                assert_near(herd->fitness[herd->order[place]], 2, 0);
                elite[place] = as_bits(herd, herd->order[place]);
            }
            population_breed(herd, &self.random);
            for (size_t place = 0; place < 3; place++) {
                assert_int_equal(as_bits(herd, herd->order[place]), elite[place]);
            }
            assert_all_distinct(herd);
        }
        nursery_clear(&self);
    }
}

static void the_risk_of_death_rises_with_rank(void **state)
{
    (void)state;
    enum { GENERATIONS = 2000, COUNT = 96 };
    nursery self;
    nursery_init(&self, 100000, "size=5");
    double deaths[COUNT] = {0};
    for (size_t i = 0; i < COUNT; i++) {
        self.herd.fitness[i] = -(float)(i * i);
    }
    assert_ok(population_rank(&self.herd));
    for (size_t generation = 0; generation < GENERATIONS; generation++) {
        population_breed(&self.herd, &self.random);
        for (size_t i = 0; i < COUNT; i++) {
            deaths[i] += self.herd.newborn[i] / (double)GENERATIONS;
        }
    }
    double weights = 0;
    for (size_t rank = 1; rank <= COUNT; rank++) {
        weights += 2.0 * (double)rank / (COUNT * (COUNT + 1));
        assert_near(deaths[rank - 1], rank <= 2 ? 0 : 2 * 0.4 * weights, 0.04);
    }
    nursery_clear(&self);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rates_follow_the_published_formulas),
        cmocka_unit_test(the_elite_survive_and_nothing_repeats),
        cmocka_unit_test(the_risk_of_death_rises_with_rank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
