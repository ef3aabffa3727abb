/* The genetic operators, and the learners ga and hybrid. */
#include "learn/ga_genes.h"
#include "learn/ga_links.h"
#include "support/toys.h"

#include <string.h>

enum { GENES = 12, TRIALS = 2000 };

static void fill_in_order(int32_t *genes)
{
    for (int32_t i = 0; i < GENES; i++) {
        genes[i] = i;
    }
}

static void shuffle(rng *random, int32_t *genes)
{
    fill_in_order(genes);
    rng_shuffle(random, (uint32_t *)genes, GENES);
}

static void assert_permutation(const int32_t *genes)
{
    unsigned seen = 0;
    for (size_t i = 0; i < GENES; i++) {
        seen |= 1U << genes[i];
    }
    assert_int_equal(seen, (1U << GENES) - 1);
}

/* The links of `a`, its two ends included, that `b` lacks. */
static size_t links_apart(const int32_t *a, const int32_t *b)
{
    size_t shared = (size_t)(a[0] == b[0]) + (a[GENES - 1] == b[GENES - 1]);
    for (size_t i = 1; i < GENES; i++) {
        for (size_t j = 1; j < GENES; j++) {
            shared += a[i - 1] == b[j - 1] && a[i] == b[j];
        }
    }
    return GENES + 1 - shared;
}

static void swapping_segments_changes_three_links_and_favours_poor_ones(void **state)
{
    (void)state;
    const float rewards[GENES] = {1, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1};
    size_t cuts_before[GENES] = {0};
    rng random = {1};
    for (size_t trial = 0; trial < TRIALS; trial++) {
        int32_t parent[GENES];
        int32_t child[GENES];
        int32_t scratch[GENES];
        fill_in_order(parent);
        fill_in_order(child);
        genes_swap_segments(&random, child, rewards, GENES, scratch);
        assert_permutation(child);
        assert_true(links_apart(child, parent) == 3 || links_apart(child, parent) == 0);
        for (size_t i = 0; i < GENES; i++) {
            cuts_before[child[i]] += i == 0 || child[i - 1] + 1 != child[i];
        }
    }
    assert_true(2 * cuts_before[4] > 3 * cuts_before[8]);
}

static void order_crossover_moves_genes_into_the_mates_order(void **state)
{
    (void)state;
    rng random = {2};
    size_t moved = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        int32_t parent[GENES];
        int32_t child[GENES];
        int32_t mate[GENES];
        int32_t scratch[GENES];
        shuffle(&random, parent);
        fill_in_order(mate);
        memcpy(child, parent, sizeof child);
        genes_cross_orders(&random, child, mate, GENES, scratch);
        assert_permutation(child);
        int32_t last = -1;
        for (size_t i = 0; i < GENES; i++) {
            if (child[i] != parent[i]) {
                assert_true(child[i] > last);
                last = child[i];
                moved++;
            }
        }
    }
    assert_true(moved > TRIALS);
}

static void an_episode_with_repeats_becomes_a_permutation(void **state)
{
    (void)state;
    const int32_t expected[] = {3, 1, 0, 2, 4};
    int32_t genes[5];
    int32_t scratch[5];
    genes_from_actions(genes, 5, (int32_t[]){3, 3, 1, 3}, 4, scratch);
    assert_memory_equal(genes, expected, sizeof genes);
}

static void positional_operators_change_one_run_of_genes(void **state)
{
    (void)state;
    rng random = {3};
    for (size_t trial = 0; trial < TRIALS; trial++) {
        int32_t genes[GENES] = {0};
        int32_t mate[GENES];
        memset(mate, 0xff, sizeof mate);
        if (trial % 2) {
            genes_blank(&random, genes, NULL, GENES);
        } else {
            genes_cross_places(&random, genes, mate, GENES);
        }
        size_t runs = 0;
        for (size_t i = 0; i < GENES; i++) {
            runs += genes[i] == GENE_BLANK && (i == 0 || genes[i - 1] == 0);
        }
        assert_int_equal(runs, 1);
    }
}

static bioopt_env *draw_reads(const char *settings)
{
    bioopt_options *options = NULL;
    bioopt_env *generator = NULL;
    bioopt_env *env = NULL;
    assert_ok(bioopt_assembly_options_create(&options));
    set_options(options, settings);
    assert_ok(bioopt_assembly_generator(NULL, 120, GENES, 20, options, &generator));
    assert_ok(bioopt_env_draw(generator, 1, &env));
    bioopt_env_destroy(generator);
    bioopt_options_destroy(options);
    return env;
}

static void measure_links(link_table *links, bioopt_env *env)
{
    learning study = {.env = env, .memory = 1 << 20};
    assert_ok(episode_init(&study.episode, env));
    assert_ok(moves_init(&study.moves, env));
    assert_ok(links_init(links, &study));
    while (!links_are_ready(links)) {
        assert_ok(links_measure(links, &study));
    }
    episode_clear(&study.episode);
    moves_clear(&study.moves);
}

static void link_operators_keep_a_permutation_and_approach_the_mate(void **state)
{
    (void)state;
    bioopt_env *env = draw_reads("");
    link_table links = {0};
    measure_links(&links, env);
    rng random = {4};
    int32_t best[GENES];
    assert_ok(bioopt_assembly_reference(env, NULL, best, NULL));
    for (size_t trial = 0; trial < TRIALS; trial++) {
        int32_t genes[GENES];
        shuffle(&random, genes);
        links_mutate(&links, &random, genes);
        assert_permutation(genes);
        for (size_t crosses = 0; links_cross(&links, &random, genes, best); crosses++) {
            assert_permutation(genes);
            assert_true(crosses < 100);
        }
        assert_memory_equal(genes, best, sizeof genes);
    }
    links_clear(&links);
    bioopt_env_destroy(env);
}

static void both_learners_order_reads_under_any_rules(void **state)
{
    (void)state;
    static const char *const rules[] = {"", "reward=seminal", "preset=paper", "repeats=true"};
    static const char *const settings[] = {
        "learner=ga", "learner=hybrid", "learner=ga preset=paper", "learner=hybrid preset=paper"};
    for (size_t i = 0; i < LENGTH(rules); i++) {
        bioopt_env *env = draw_reads(rules[i]);
        for (size_t j = 0; j < LENGTH(settings); j++) {
            assert_true(learn_with(env, settings[j]).proven);
        }
        bioopt_env_destroy(env);
    }
}

static void positional_genomes_find_the_best_path_of_a_tree(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 10; seed++) {
        tree user = {.seed = seed};
        uint64_t episodes = 0;
        const double optimum = tree_optimum(&user, &episodes);
        bioopt_env *env = tree_env(&user);
        const lesson_facts hybrid = learn_with(env, "learner=hybrid episodes=4000");
        assert_true(learn_with(env, "learner=ga episodes=4000").best == optimum);
        assert_true(hybrid.best == optimum);
        bioopt_env_destroy(env);
    }
}

static void the_hybrids_policy_plays_its_best_episode_whenever_it_stops(void **state)
{
    (void)state;
    static const char *const settings[] = {"episodes=1", "episodes=32", "episodes=60",
                                           "states=exact gamma=1 episodes=60"};
    bioopt_env *env = NULL;
    assert_ok(bioopt_assembly_standard("random_930_50_75", NULL, &env));
    for (size_t i = 0; i < LENGTH(settings); i++) {
        const lesson_facts facts = learn_with(env, settings[i]);
        assert_true(facts.greedy >= facts.best);
    }
    bioopt_env_destroy(env);
}

static void tables_respect_the_memory_limit(void **state)
{
    (void)state;
    bioopt_env *env = draw_reads("");
    bioopt_run *run = NULL;
    assert_fails(try_start_learning(env, NULL, "learner=ga memory=1K", &run), BIOOPT_ERROR_LIMIT,
                 "population");
    assert_fails(try_start_learning(env, NULL, "learner=ga memory=1K population=2", &run),
                 BIOOPT_ERROR_LIMIT, "guided=false");
    bioopt_env_destroy(env);
}

static bioopt_status start_hybrid(void *env)
{
    bioopt_run *run = NULL;
    const bioopt_status status = bioopt_learn_start(env, NULL, NULL, &run);
    bioopt_run_destroy(run);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    bioopt_env *env = draw_reads("");
    fail_each_allocation(start_hybrid, env);
    bioopt_env_destroy(env);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(swapping_segments_changes_three_links_and_favours_poor_ones),
        cmocka_unit_test(order_crossover_moves_genes_into_the_mates_order),
        cmocka_unit_test(an_episode_with_repeats_becomes_a_permutation),
        cmocka_unit_test(positional_operators_change_one_run_of_genes),
        cmocka_unit_test(link_operators_keep_a_permutation_and_approach_the_mate),
        cmocka_unit_test(both_learners_order_reads_under_any_rules),
        cmocka_unit_test(positional_genomes_find_the_best_path_of_a_tree),
        cmocka_unit_test(the_hybrids_policy_plays_its_best_episode_whenever_it_stops),
        cmocka_unit_test(tables_respect_the_memory_limit),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
