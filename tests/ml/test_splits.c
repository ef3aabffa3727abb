#include "support/support.h"

#include "ml/splits.h"

enum { SAMPLES = 31, CLASSES = 3, DRAWS = 2000 };

/* Classes of 19, 9 and 3. */
static void make_set(labelling *set)
{
    uint32_t labels[SAMPLES];
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const uint32_t place = i * 7 % SAMPLES;
        labels[i] = (uint32_t)(place >= 19) + (uint32_t)(place >= 28);
    }
    assert_ok(labelling_init(set, labels, NULL, SAMPLES, CLASSES));
}

static void check_rule(split_rule rule, const size_t *expected)
{
    labelling set;
    split_set splits;
    rng random = rng_stream(1, 0);
    make_set(&set);
    assert_ok(splits_init(&splits, &set, rule, DRAWS));
    splits_draw(&splits, &random);
    double times_tested[SAMPLES] = {0};
    for (size_t split = 0; split < DRAWS; split++) {
        const uint32_t *order = splits_order(&splits, split);
        uint32_t seen = 0;
        size_t tested[CLASSES] = {0};
        for (size_t i = 0; i < SAMPLES; i++) {
            seen |= 1U << order[i];
            tested[set.labels[order[i]]] += i >= splits.train_sizes[split];
            times_tested[order[i]] += i >= splits.train_sizes[split];
        }
        assert_int_equal(seen, (1U << SAMPLES) - 1);
        assert_memory_equal(tested, expected, sizeof tested);
    }
    for (size_t i = 0; i < SAMPLES; i++) {
        const size_t class = set.labels[i];
        assert_near(times_tested[i] / DRAWS, (double)expected[class] / (double)set.sizes[class],
                    0.05);
    }
    splits_clear(&splits);
    labelling_clear(&set);
}

static void splits_are_stratified_and_uniform(void **state)
{
    (void)state;
    check_rule((split_rule){0.3, false, 1}, (const size_t[]){6, 3, 1});
    check_rule((split_rule){0.3333, true, 1}, (const size_t[]){1, 1, 1});
    check_rule((split_rule){0.01, false, 1}, (const size_t[]){1, 1, 1});
    check_rule((split_rule){0.9, false, 2}, (const size_t[]){17, 7, 1});
}

static void folds_spread_every_class_evenly(void **state)
{
    (void)state;
    enum { FOLDS = 5 };
    labelling set;
    rng random = rng_stream(1, 0);
    uint32_t fold_of[SAMPLES];
    size_t counts[FOLDS][CLASSES] = {{0}};
    make_set(&set);
    assert_ok(folds_deal(&set, FOLDS, &random, fold_of));
    for (size_t i = 0; i < SAMPLES; i++) {
        counts[fold_of[i]][set.labels[i]]++;
    }
    for (size_t fold = 0; fold < FOLDS; fold++) {
        assert_in_range(counts[fold][0], 3, 4);
        assert_in_range(counts[fold][1], 1, 2);
        assert_in_range(counts[fold][2], 0, 1);
        assert_in_range(counts[fold][0] + counts[fold][1] + counts[fold][2], 6, 7);
    }
    labelling_clear(&set);
}

/* Groups of one to five samples, of which some span classes. */
static void make_grouped_set(labelling *set, uint64_t seed)
{
    uint32_t labels[60];
    uint32_t groups[60];
    rng random = rng_stream(seed, 1);
    for (uint32_t i = 0, group = 0; i < 60; i++) {
        group += i % 5 == 0 || rng_chance(&random, 0.3);
        groups[i] = group;
        labels[i] = i / 20;
        labels[i] = rng_chance(&random, 0.1) ? (labels[i] + 1) % CLASSES : labels[i];
    }
    assert_ok(labelling_init(set, labels, NULL, 60, CLASSES));
    assert_ok(labelling_group(set, groups, NULL, 61));
}

static void assert_groups_are_whole(const labelling *set, const uint32_t *side_of)
{
    for (size_t i = 1; i < set->samples; i++) {
        assert_true(set->groups[i] != set->groups[i - 1] || side_of[i] == side_of[i - 1]);
    }
}

static void a_group_stays_on_one_side(void **state)
{
    (void)state;
    enum { SETS = 200 };
    double mean_tested = 0;
    for (uint64_t seed = 0; seed < SETS; seed++) {
        labelling set;
        split_set splits;
        rng random = rng_stream(seed, 0);
        uint32_t side_of[60] = {0};
        size_t tested[CLASSES] = {0};
        make_grouped_set(&set, seed);
        assert_ok(splits_init(&splits, &set, (split_rule){0.3, false, 1}, 1));
        splits_draw(&splits, &random);
        for (size_t i = splits.train_sizes[0]; i < set.samples; i++) {
            side_of[splits.order[i]] = 1;
            tested[set.labels[splits.order[i]]]++;
            mean_tested += 1.0 / (SETS * 60);
        }
        assert_groups_are_whole(&set, side_of);
        assert_memory_equal(tested, splits.test_sizes, sizeof tested);

        size_t fold_sizes[4] = {0};
        assert_ok(folds_deal(&set, 4, &random, side_of));
        assert_groups_are_whole(&set, side_of);
        for (size_t i = 0; i < set.samples; i++) {
            fold_sizes[side_of[i]]++;
        }
        for (size_t fold = 0; fold < 4; fold++) {
            assert_in_range(fold_sizes[fold], 10, 20);
        }
        splits_clear(&splits);
        labelling_clear(&set);
    }
    assert_near(mean_tested, 0.3, 0.03);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splits_are_stratified_and_uniform),
        cmocka_unit_test(a_group_stays_on_one_side),
        cmocka_unit_test(folds_spread_every_class_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
