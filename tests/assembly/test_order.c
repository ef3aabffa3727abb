/* Ordering reads, and the overlaps beneath it, against all pairs and all orders. */
#include "assembly/assembly.h"
#include "assembly/order/sparse.h"
#include "core/random.h"
#include "naive.h"
#include "orders.h"

#include <stdio.h>
#include <string.h>

enum { MOST = 1200, LONGEST = 120, FEW = 6, SETTINGS_SIZE = 100 };

typedef struct {
    size_t count;
    size_t percent;
    bool both;
    bool closed;
    char genome[8 * MOST + LONGEST + 1];
    char strands[2 * MOST][LONGEST + 1];
    const char *reads[MOST];
} sample;

static sample cut;

/* Reads of mixed lengths from a short genome of few letters: copies, contained reads and repeats.
 */
static void cut_reads(rng *random, size_t length, size_t letters, size_t shortest, size_t longest)
{
    for (size_t i = 0; i < length; i++) {
        cut.genome[i] = "ATCGN"[rng_below(random, letters)];
    }
    cut.genome[length] = '\0';
    for (size_t read = 0; read < cut.count; read++) {
        const size_t size = shortest + rng_below(random, longest - shortest + 1);
        const char *from = cut.genome + rng_below(random, length - size + 1);
        char *bases = cut.strands[2 * read];
        for (size_t i = 0; i < size; i++) {
            bases[i] = (char)(rng_below(random, 200) < cut.percent ? 'C' : from[i]);
        }
        bases[size] = '\0';
        naive_reverse(bases, cut.strands[2 * read + 1]);
        if (cut.both && rng_chance(random, 0.5)) {
            memcpy(bases, cut.strands[2 * read + 1], size);
            naive_reverse(bases, cut.strands[2 * read + 1]);
        }
        cut.reads[read] = bases;
    }
}

static const char *settings_of_cut(char *text)
{
    (void)snprintf(text, SETTINGS_SIZE, "mismatches=%zue-2 both_strands=%s%s", cut.percent,
                   cut.both ? "true" : "false", cut.closed ? " closed=true" : "");
    return text;
}

static size_t true_overlap(size_t strand, size_t next)
{
    return naive_overlap(cut.strands[strand], cut.strands[next], cut.percent);
}

static bioopt_ordering *finish(bioopt_run *run)
{
    bioopt_ordering *found = NULL;
    assert_ok(bioopt_run_finish(run));
    assert_ok(bioopt_order_result(run, &found));
    bioopt_run_destroy(run);
    return found;
}

static bioopt_ordering *order_reads(const char *const *reads, size_t count, const char *genome,
                                    const char *settings)
{
    bioopt_options *options = NULL;
    bioopt_run *run = NULL;
    assert_ok(bioopt_order_options_create(&options));
    set_options(options, settings);
    assert_ok(bioopt_order_start(reads, count, genome, options, &run));
    bioopt_options_destroy(options);
    return finish(run);
}

/* Checks that it has each read once, and the overlap that it claims. */
static size_t checked_overlap(const bioopt_ordering *found)
{
    int32_t order[MOST];
    int32_t strands[MOST];
    bool used[MOST] = {0};
    double claimed = 0;
    size_t sum = 0;
    assert_ok(bioopt_ordering_order(found, NULL, order, strands));
    assert_ok(bioopt_ordering_score(found, &claimed, NULL, NULL));
    for (size_t i = 0; i < cut.count; i++) {
        const size_t next = (i + 1) % cut.count;
        assert_false(used[order[i]]);
        used[order[i]] = true;
        if (next > 0 || (cut.closed && i > 0)) {
            sum += true_overlap(2 * (size_t)order[i] + (strands[i] < 0),
                                2 * (size_t)order[next] + (strands[next] < 0));
        }
    }
    assert_int_equal(sum, (size_t)claimed);
    return sum;
}

static void the_index_finds_what_all_pairs_do(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 420; seed++) {
        rng random = rng_stream(seed, 0);
        char settings[SETTINGS_SIZE];
        cut = (sample){.count = 12, .percent = seed % 21, .both = seed % 2};
        cut_reads(&random, 160, 2 + seed % 4, 1, LONGEST);
        bioopt_env *env = reads_env(cut.reads, cut.count, NULL, settings_of_cut(settings));
        const size_t actions = cut.count << cut.both;
        for (size_t pair = 0; pair < actions * actions; pair++) {
            const size_t a = pair / actions;
            const size_t b = pair % actions;
            size_t overlap = 0;
            assert_ok(bioopt_assembly_overlap(env, a, b, &overlap));
            assert_int_equal(overlap, true_overlap(a << !cut.both, b << !cut.both));
        }
        bioopt_env_destroy(env);
    }
}

/* The best of all orders that go on from `last`; `first` is where a closed one ends. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than there are reads */
static size_t enumerate(size_t overlaps[][2 * FEW], size_t first, size_t last, unsigned used)
{
    size_t best = cut.closed && used + 1 == 1U << cut.count && used > 1 ? overlaps[last][first] : 0;
    for (size_t next = 0; next < 2 * cut.count; next += cut.both ? 1 : 2) {
        if (!(used >> next / 2 & 1)) {
            const size_t sum =
                (used ? overlaps[last][next] : 0) +
                enumerate(overlaps, used ? first : next, next, used | 1U << next / 2);
            best = MAX(best, sum);
        }
    }
    return best;
}

static size_t optimum_of_cut(void)
{
    size_t overlaps[2 * FEW][2 * FEW] = {{0}};
    for (size_t a = 0; a < 2 * cut.count; a++) {
        for (size_t b = 0; b < 2 * cut.count; b++) {
            overlaps[a][b] = true_overlap(a, b);
        }
    }
    return enumerate(overlaps, 0, 0, 0);
}

static void few_reads_get_the_optimum_of_all_orders(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 320; seed++) {
        rng random = rng_stream(seed, 1);
        char settings[SETTINGS_SIZE];
        cut = (sample){.count = 1 + rng_below(&random, FEW),
                       .percent = seed & 1 ? 20 : 0,
                       .both = seed & 2,
                       .closed = seed & 4};
        cut_reads(&random, 16, 1 + rng_below(&random, 4), seed & 8 ? 1 : 10, 10);
        const size_t optimum = optimum_of_cut();
        bioopt_ordering *found = order_reads(cut.reads, cut.count, NULL, settings_of_cut(settings));
        int32_t proven = 0;
        assert_int_equal(checked_overlap(found), optimum);
        assert_ok(bioopt_ordering_score(found, NULL, NULL, &proven));
        assert_true(proven);
        bioopt_ordering_destroy(found);
        if (!cut.closed) {
            bioopt_env *env = reads_env(cut.reads, cut.count, NULL, settings);
            assert_true(bound_of(env) >= (double)optimum);
            bioopt_env_destroy(env);
        }
    }
}

/* Every pair, listed or not, must score at least its overlap. */
static void assert_relaxation(const read_set *set, const sparse_overlaps *sparse)
{
    size_t unlisted = 0;
    for (size_t a = 0; a < set->nodes.count; a += 7) {
        int32_t scores[2 * MOST] = {0};
        for (size_t i = sparse->starts[a]; i < sparse->starts[a + 1]; i++) {
            scores[sparse->links[i].to] = sparse->links[i].score;
        }
        for (size_t b = 0; b < set->nodes.count; b++) {
            const int32_t overlap = (int32_t)naive_overlap(
                sequences_at(&set->nodes, a), sequences_at(&set->nodes, b), cut.percent);
            const int32_t excess = overlap - sparse->leaving[a] - sparse->entering[b];
            assert_int_equal(scores[b], a >> cut.both == b >> cut.both ? 0 : MAX(excess, 0));
            unlisted += overlap > 0 && scores[b] == 0;
        }
    }
    assert_true(unlisted > 10 * set->nodes.count);
}

static void sparse_rows_never_understate_an_overlap(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 2; seed++) {
        rng random = rng_stream(seed, 2);
        cut = (sample){.count = MOST, .percent = 10 * seed, .both = seed};
        cut_reads(&random, 8 * (size_t)MOST, 4, 20, 30);
        read_set set = {.rules = {(double)cut.percent / 100, cut.both}};
        merging greedy;
        sparse_overlaps sparse;
        assert_ok(assembly_take_strings(&set.reads, NULL, cut.reads, cut.count, NULL));
        assert_ok(read_set_index(&set));
        assert_ok(merging_init(&greedy, &set));
        assert_true(merging_advance(&greedy, SIZE_MAX));
        assert_ok(sparse_init(&sparse, &greedy));
        assert_ok(sparse_advance(&sparse, SIZE_MAX));
        assert_relaxation(&set, &sparse);
        sparse_clear(&sparse);
        merging_clear(&greedy);
        read_set_clear(&set);
    }
}

static void many_reads_with_gaps_get_their_true_overlap(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 3; seed++) {
        rng random = rng_stream(seed, 3);
        char settings[SETTINGS_SIZE];
        char bounded[2 * SETTINGS_SIZE];
        cut = (sample){.count = MOST, .both = seed == 1, .closed = seed == 2};
        cut_reads(&random, 8 * (size_t)MOST, 4, 40, 40);
        (void)snprintf(bounded, sizeof bounded, "%s effort=2e7", settings_of_cut(settings));
        bioopt_ordering *found = order_reads(cut.reads, cut.count, NULL, bounded);
        const double overlap = (double)checked_overlap(found);
        double bound = 0;
        assert_ok(bioopt_ordering_score(found, NULL, &bound, NULL));
        assert_between(bound, overlap, 1.01 * overlap);
        bioopt_ordering_destroy(found);
    }
}

static void assert_spells(const char *const *reads, size_t count, const char *genome,
                          const char *settings, size_t sequences)
{
    bioopt_ordering *found = order_reads(reads, count, genome, settings);
    int32_t dm = 0;
    int32_t all = 0;
    size_t ties = 0;
    assert_ok(bioopt_ordering_ties(found, &ties, &all));
    assert_int_equal(ties, sequences);
    assert_true(all);
    assert_int_equal(bioopt_ordering_dm(found, &dm), genome ? BIOOPT_OK : BIOOPT_ERROR_STATE);
    assert_int_equal(dm, genome != NULL);
    bioopt_ordering_destroy(found);
}

#define READS(...) (const char *[]){__VA_ARGS__}, LENGTH(((const char *[]){__VA_ARGS__}))

static void ties_are_between_sequences(void **state)
{
    (void)state;
    assert_spells(READS("AAC", "GGT", "AAC"), NULL, "", 2);
    assert_spells(READS("ACGTA", "GTACC", "ACGTA", "GTACC"), "ACGTACC", "", 1);
    assert_spells(READS("AAACCCAG", "TCCTGGGT", "CTGGGTTT"), "TCCTGGGTTT", "both_strands=true", 1);
    assert_spells(READS("AACCGGT", "GGTTCAG", "CAGAACC"), "GTTCAGAACCG", "closed=true", 1);
}

static void errors_are_outvoted(void **state)
{
    (void)state;
    const char *genome = "ACGTTGCAAGGCTTAACCGATC";
    const char *reads[] = {"ACGTTGCAAGTCTTAACC", "GTTGCAAGGCTTAACCGA", "TGCAAGGCTTNACCGATC"};
    assert_spells(reads, 3, genome, "mismatches=0.1", 1);

    bioopt_env *env = reads_env(reads, 3, genome, "mismatches=0.1 both_strands=true");
    bioopt_episode *episode = play_order(env, (int32_t[]){5, 3, 1}, 3);
    assert_consensus(episode, "GATCGGTTAAGCCTTGCAACGT");
    assert_measures(episode, 1, 1);
    bioopt_episode_destroy(episode);
    bioopt_env_destroy(env);
}

static void only_given_overlaps_count_in_a_graph(void **state)
{
    (void)state;
    sequence_list contigs = {0};
    bioopt_env *env = NULL;
    bioopt_run *run = NULL;
    double overlap = 0;
    assert_ok(assembly_take_strings(&contigs, NULL, READS("AAACCG", "TTTCGG", "AACCGA"), NULL));
    assert_ok(assembly_from_graph(&contigs, &(given_overlap){0, 3, 3}, 1, "graph", NULL, &env));
    sequences_clear(&contigs);
    assert_ok(bioopt_order_env_start(env, NULL, &run));
    bioopt_env_destroy(env);
    bioopt_ordering *found = finish(run);
    assert_ok(bioopt_ordering_score(found, &overlap, NULL, NULL));
    assert_near(overlap, 3, 0);
    bioopt_ordering_destroy(found);
}

static bioopt_status order_and_report(void *options)
{
    bioopt_run *run = NULL;
    bioopt_ordering *found = NULL;
    bioopt_buffer *text = NULL;
    bioopt_status status =
        bioopt_order_start(READS("AACCGGTTAC", "GGTTACAG", "AACCGGTTAC"), "AC", options, &run);
    status = status ? status : bioopt_run_finish(run);
    status = status ? status : bioopt_order_result(run, &found);
    status = status ? status : bioopt_ordering_format(found, BIOOPT_FORMAT_TEXT, &text);
    bioopt_buffer_destroy(text);
    bioopt_ordering_destroy(found);
    bioopt_run_destroy(run);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    bioopt_options *options = NULL;
    assert_ok(bioopt_order_options_create(&options));
    fail_each_allocation(order_and_report, options);
    set_options(options, "both_strands=true mismatches=0.2");
    fail_each_allocation(order_and_report, options);
    bioopt_options_destroy(options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_index_finds_what_all_pairs_do),
        cmocka_unit_test(few_reads_get_the_optimum_of_all_orders),
        cmocka_unit_test(sparse_rows_never_understate_an_overlap),
        cmocka_unit_test(many_reads_with_gaps_get_their_true_overlap),
        cmocka_unit_test(ties_are_between_sequences),
        cmocka_unit_test(errors_are_outvoted),
        cmocka_unit_test(only_given_overlaps_count_in_a_graph),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
