/* Ranking and pools: against plain recomputation, and whatever the resources. */
#include "trainings.h"

#include "core/parallel.h"
#include "core/sort.h"
#include "gecko/features/contigs.h"
#include "gecko/features/top_list.h"
#include "ml/moments.h"

#include <stdlib.h>

enum { FEATURES = 900, SAMPLES = 24, CLASSES = 3 };

static const sequencing usual = {12, 300, 1500, 0.005, 1};

static void thinning_is_binomial(void **state)
{
    (void)state;
    enum { DRAWS = 40000 };
    const double shares[] = {0.004, 0.1, 0.5, 0.89};
    const float counts[] = {1, 2, 7, 16, 17, 65, 256, 257, 5000};
    for (size_t i = 0; i < LENGTH(shares) * LENGTH(counts); i++) {
        const double kept = shares[i % LENGTH(shares)];
        const float count = counts[i / LENGTH(shares)];
        const double variance = count * kept * (1 - kept);
        thinning table;
        thinning_init(&table, kept);
        double sum = 0;
        double squares = 0;
        for (uint64_t draw = 0; draw < DRAWS; draw++) {
            const float drawn = thinning_draw(&table, (rng){i * DRAWS + draw}, count);
            assert_true(drawn == thinning_draw_any(&table, (rng){i * DRAWS + draw}, count));
            sum += drawn - count * kept;
            squares += pow(drawn - count * kept, 2);
        }
        assert_near(sum / DRAWS, 0, 4 * sqrt(variance / DRAWS));
        assert_near(squares / DRAWS / variance, 1, 4 * sqrt((2 + 1 / variance) / DRAWS));
    }
}

static void a_top_list_keeps_the_best_and_the_earliest(void **state)
{
    (void)state;
    float scores[FEATURES];
    uint32_t order[FEATURES];
    for (size_t row = 0; row < FEATURES; row++) {
        scores[row] = (float)(rng_split(1, row) % 200);
    }
    assert_ok(order_by_falling_score(scores, FEATURES, order));
    for (size_t most = 1; most < 2 * FEATURES; most = 3 * most + 1) {
        top_list list = {0};
        assert_ok(top_list_init(&list, most));
        for (size_t row = FEATURES; row-- > 0;) {
            if (top_list_wants(&list, top_entry(scores[row], row))) {
                top_list_add(&list, top_entry(scores[row], row));
            }
        }
        top_list_finish(&list);
        assert_int_equal(list.count, MIN(most, FEATURES));
        for (size_t rank = 0; rank < list.count; rank++) {
            assert_int_equal((uint32_t)list.entries[rank], order[rank]);
        }
        top_list_clear(&list);
    }
}

static void stretch_ranks_over(float values[SAMPLES], size_t count)
{
    float ranks[SAMPLES] = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++) {
            ranks[i] += (float)((values[j] < values[i]) + (values[j] <= values[i]));
        }
    }
    const double stretch = moments_of(values, count).deviation / moments_of(ranks, count).deviation;
    for (size_t i = 0; i < count; i++) {
        values[i] = (float)(stretch * ranks[i]);
    }
}

/* Fills each class's distance from the centre, and gives the pooled deviation. */
static double plain_statistics(const training *train, size_t row, bool by_ranks,
                               float distances[][FEATURES])
{
    const labelling *set = &train->set;
    float values[SAMPLES];
    assert_ok(training_values(train, row, values));
    if (by_ranks) {
        stretch_ranks_over(values, set->samples);
    }
    double means[CLASSES] = {0};
    double centre = 0;
    for (size_t i = 0; i < set->samples; i++) {
        means[set->labels[i]] += values[i] / (double)set->sizes[set->labels[i]];
        centre += values[i] / (double)(set->sizes[set->labels[i]] * set->classes);
    }
    double squares = 0;
    for (size_t i = 0; i < set->samples; i++) {
        squares += pow(values[i] - means[set->labels[i]], 2);
        distances[set->labels[i]][row] = (float)fabs(means[set->labels[i]] - centre);
    }
    return sqrt(squares / (double)(set->samples - set->classes));
}

static void assert_ranked_plainly(const training *train, const uint32_t *rows, size_t length,
                                  bool by_ranks)
{
    float scores[CLASSES][FEATURES];
    double spreads[FEATURES];
    double sorted[FEATURES];
    for (size_t row = 0; row < FEATURES; row++) {
        sorted[row] = plain_statistics(train, row, false, scores);
        spreads[row] = plain_statistics(train, row, by_ranks, scores);
    }
    sort_reals(sorted, FEATURES);
    const size_t classes = train->set.classes;
    uint32_t orders[CLASSES][FEATURES];
    for (size_t c = 0; c < classes; c++) {
        for (size_t row = 0; row < FEATURES; row++) {
            scores[c][row] /= (float)spreads[row] + (float)sorted[(FEATURES - 1) / 2];
        }
        assert_ok(order_by_falling_score(scores[c], FEATURES, orders[c]));
    }
    for (size_t turn = 0, count = 0; count < length; turn++) {
        const uint32_t row = orders[turn % classes][turn / classes];
        if (!has_member(rows, count, row)) {
            assert_int_equal(rows[count++], row);
        }
    }
}

static void tables_are_ranked_by_the_formula(void **state)
{
    (void)state;
    for (size_t variant = 0; variant < 4; variant++) {
        const bool counts = variant % 2;
        study_table table = table_of_noise(FEATURES, SAMPLES, 2 + variant / 2, variant);
        for (size_t cell = 0; cell < FEATURES * SAMPLES; cell++) {
            const double depth = (double)(2 + cell % SAMPLES % 3);
            table.values[cell] =
                counts ? floor(depth * exp(2 * table.values[cell])) : 1e4 + table.values[cell];
        }
        prepared_study study;
        prepare(&study, table_matrix(&table), table.labels,
                counts ? "candidates=100 threads=3 values=counts" : "candidates=100 values=log");
        assert_ok(rank_together(&study, 5));
        for (size_t t = 0; t < TRAININGS; t++) {
            assert_int_equal(study.rankings[t].count, 100);
            assert_ranked_plainly(&study.trainings[t], study.rankings[t].rows, 100, false);
        }
        prepared_clear(&study);
        study_table_clear(&table);
    }
}

static void pools_are_reranked_and_emphasised(void **state)
{
    (void)state;
    study_table table = table_of_noise(FEATURES, SAMPLES, 3, 1);
    for (size_t cell = 0; cell < (size_t)FEATURES * SAMPLES; cell++) {
        table.values[cell] = exp(MAX(table.values[cell], -0.5)) - 1; /* skewed, and with ties */
    }
    prepared_study study;
    prepare(&study, table_matrix(&table), table.labels, "threads=3 values=log");
    assert_ok(rank_together(&study, 5));
    const training *train = study.trainings;
    candidate_pool pool = {0};
    assert_ok(
        candidates_init(&pool, train, study.rankings, &study.config, (pool_demand){5, 1}, NULL));
    assert_ranked_plainly(train, pool.rows, 100, true);
    for (size_t rank = 0; rank < pool.count; rank++) {
        float values[SAMPLES];
        assert_ok(training_values(train, pool.rows[rank], values));
        const double deviation = moments_of(values, SAMPLES).deviation;
        assert_near(moments_of(pool.values + rank * SAMPLES, SAMPLES).deviation,
                    MAX(0.5, deviation / (deviation + study.rankings[0].median_spread)), 1e-5);
    }
    candidates_clear(&pool);
    prepared_clear(&study);
    study_table_clear(&table);
}

/* The names and values of a training's pool, which is ranked alone or with the others. */
static bioopt_buffer pool_of(const bioopt_matrix *matrix, const char *settings, bool alone)
{
    prepared_study study;
    prepare(&study, matrix, NULL, settings);
    const training *train = &study.trainings[1];
    const pool_demand demand = {5, 1};
    assert_ok(alone ? rank_features(&train, 1, &study.config, demand, NULL, &study.rankings[1])
                    : rank_together(&study, demand.least));
    candidate_pool pool = {0};
    assert_ok(candidates_init(&pool, train, &study.rankings[1], &study.config, demand, NULL));
    assert_true(pool.count > 10);
    bioopt_buffer content = {0};
    for (size_t rank = 0; rank < pool.count; rank++) {
        assert_ok(matrix_feature_name(matrix, pool.rows[rank], &content));
    }
    buffer_append(&content, pool.values, pool.count * train->set.samples * sizeof *pool.values);
    candidates_clear(&pool);
    prepared_clear(&study);
    return content;
}

static void assert_same_pool(const bioopt_buffer *expected, bioopt_buffer found)
{
    assert_int_equal(found.size, expected->size);
    assert_memory_equal(found.bytes, expected->bytes, found.size);
    buffer_clear(&found);
}

/* It has enough k-mers for the median to be sampled, and for its file to be left on disk. */
static void pools_depend_on_neither_resources_nor_storage(void **state)
{
    (void)state;
    const sequencing large = {12, 4000, 60000, 0.02, 1};
    bioopt_matrix *whole = count_simulated(large, "");
    bioopt_matrix *filtered = count_simulated(large, "min_count=2 min_samples=2");
    bioopt_matrix *on_disk = NULL;
    assert_ok(bioopt_matrix_save(whole, scratch_path("large.kmx")));
    assert_ok(bioopt_matrix_read(scratch_path("large.kmx"), &on_disk));
    const char *const rules[] = {"candidates=3000 redundancy=overlap", "redundancy=paper"};
    for (size_t r = 0; r < LENGTH(rules); r++) {
        char small[100];
        snprintf(small, sizeof small, "%s threads=3 memory=64M", rules[r]);
        bioopt_buffer expected = pool_of(whole, rules[r], true);
        assert_same_pool(&expected, pool_of(on_disk, small, r > 0));
        assert_same_pool(&expected, pool_of(filtered, small, false));
        buffer_clear(&expected);
    }
    bioopt_matrix_destroy(whole);
    bioopt_matrix_destroy(filtered);
    bioopt_matrix_destroy(on_disk);
}

static bioopt_status try_ranking(study_table *table, unsigned long mebibytes,
                                 unsigned long candidates)
{
    char settings[100];
    snprintf(settings, sizeof settings, "memory=%luM candidates=%lu", mebibytes, candidates);
    prepared_study study;
    prepare(&study, table_matrix(table), table->labels, settings);
    const training *train = study.trainings;
    const bioopt_status status =
        rank_features(&train, 1, &study.config, (pool_demand){5, 100}, NULL, study.rankings);
    prepared_clear(&study);
    return status;
}

static unsigned long advised(const char *words)
{
    return strtoul(strstr(bioopt_last_error(), words) + strlen(words), NULL, 10);
}

static void a_refusal_names_options_that_would_do(void **state)
{
    (void)state;
    study_table table = table_of_noise(5000, SAMPLES, 2, 1);
    assert_fails(try_ranking(&table, 64, 5000), BIOOPT_ERROR_LIMIT, "set option candidates to");
    const unsigned long memory = advised("option memory to ");
    const unsigned long candidates = advised("option candidates to ");
    assert_ok(try_ranking(&table, memory, 5000));
    assert_ok(try_ranking(&table, 64, candidates));
    assert_fails(try_ranking(&table, 64, candidates + 1), BIOOPT_ERROR_LIMIT, "do not fit");
    study_table_clear(&table);
}

static void the_default_pools_fit_in_half_a_gigabyte(void **state)
{
    (void)state;
    const cohort data = {.kmers.k = 30, .sequences.k = 30, .rows = 1000000000};
    const gecko_config config = {.allowed.memory = 512 << 20};
    for (size_t samples = 4; samples <= 4000; samples++) {
        const training train = {.data = &data, .set = {.samples = samples, .classes = 4}};
        const training *list = &train;
        assert_ok(budget_check(&list, 1, &config, (pool_demand){10, 6}, data.rows));
    }
}

/* A pool, a subset of it, and the contigs of each. */
typedef struct {
    prepared_study study;
    candidate_pool pools[2];
    contig_set contigs[2];
} pool_uses;

static bioopt_status use_pools(pool_uses *made, const bioopt_matrix *matrix,
                               const bioopt_options *options)
{
    prepared_study *study = &made->study;
    const training *train = study->trainings;
    const pool_demand demand = {3, 1};
    TRY(prepare_trainings(study, matrix, NULL, options));
    TRY(rank_features(&train, 1, &study->config, demand, NULL, study->rankings));
    TRY(candidates_init(&made->pools[0], train, study->rankings, &study->config, demand, NULL));
    TRY(candidates_subset(&made->pools[1], &made->pools[0], (const uint32_t[]){2, 0}, 2));
    TRY(contigs_init(&made->contigs[0], &made->pools[0], (const uint32_t[]){0}, 1));
    return contigs_init(&made->contigs[1], &made->pools[1], (const uint32_t[]){1}, 1);
}

static void pool_uses_clear(pool_uses *made)
{
    for (size_t i = 0; i < 2; i++) {
        contigs_clear(&made->contigs[i]);
        candidates_clear(&made->pools[i]);
    }
    prepared_clear(&made->study);
}

enum { DRAW_TASKS = 4, DRAWS_PER_TASK = 2000 };

typedef struct {
    const candidate_pool *pool;
    uint64_t sums[DRAW_TASKS];
} draw_job;

static bioopt_status draw_many(void *context, size_t task, size_t worker)
{
    (void)worker;
    draw_job *job = context;
    rng random = {1};
    for (uint32_t draw = 0, last = 0; draw < DRAWS_PER_TASK; draw++) {
        last = candidates_draw(job->pool, &random, &last, 1);
        job->sums[task] = mix_bits(job->sums[task] + last);
    }
    return BIOOPT_OK;
}

static void a_pool_can_be_shared_and_narrowed(void **state)
{
    (void)state;
    bioopt_matrix *matrix = count_simulated(usual, "");
    bioopt_options *options = gecko_options("partner_rate=0.5");
    pool_uses made = {0};
    assert_ok(use_pools(&made, matrix, options));
    draw_job job = {.pool = &made.pools[0]};
    assert_ok(parallel_for(DRAW_TASKS, DRAW_TASKS, draw_many, &job));
    assert_memory_equal(job.sums, job.sums + 1, (DRAW_TASKS - 1) * sizeof *job.sums);

    const size_t samples = made.study.trainings[0].set.samples;
    assert_memory_equal(made.pools[1].values, made.pools[0].values + 2 * samples,
                        samples * sizeof(float));
    assert_near(made.pools[1].rank_costs[0], log(12), 1e-6);
    assert_true(in_genome(usual, contig_of(&made.contigs[0], 0)));
    assert_string_equal(contig_of(&made.contigs[0], 0), contig_of(&made.contigs[1], 0));
    assert_true(made.contigs[0].features[0].redundant.count > 0);
    assert_int_equal(made.contigs[0].features[0].redundant.count,
                     made.contigs[1].features[0].redundant.count);
    rng random = {1};
    double firsts = 0;
    for (size_t draw = 0; draw < DRAWS_PER_TASK; draw++) {
        firsts += candidates_draw(&made.pools[1], &random, NULL, 0) == 0;
    }
    assert_near(firsts / DRAWS_PER_TASK, 0.5, 0.04);
    pool_uses_clear(&made);
    bioopt_options_destroy(options);
    bioopt_matrix_destroy(matrix);
}

typedef struct {
    bioopt_matrix *matrix;
    bioopt_options *options;
} scenario;

static bioopt_status use_and_free_pools(void *context)
{
    const scenario *given = context;
    pool_uses made = {0};
    const bioopt_status status = use_pools(&made, given->matrix, given->options);
    pool_uses_clear(&made);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    const char *const settings[] = {"threads=1 size=3",
                                    "threads=1 size=3 redundancy=paper noise_floor=auto"};
    for (size_t i = 0; i < LENGTH(settings); i++) {
        scenario given = {count_simulated((sequencing){12, 4, 20, 0.002, 1}, ""),
                          gecko_options(settings[i])};
        fail_each_allocation(use_and_free_pools, &given);
        bioopt_options_destroy(given.options);
        bioopt_matrix_destroy(given.matrix);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thinning_is_binomial),
        cmocka_unit_test(a_top_list_keeps_the_best_and_the_earliest),
        cmocka_unit_test(tables_are_ranked_by_the_formula),
        cmocka_unit_test(pools_are_reranked_and_emphasised),
        cmocka_unit_test(pools_depend_on_neither_resources_nor_storage),
        cmocka_unit_test(a_refusal_names_options_that_would_do),
        cmocka_unit_test(the_default_pools_fit_in_half_a_gigabyte),
        cmocka_unit_test(a_pool_can_be_shared_and_narrowed),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
