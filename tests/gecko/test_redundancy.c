/* Absorbing overlapping k-mers, and the contigs that they spell, in tables cut from known loci. */
#include "studies.h"

#include "gecko/features/kmer_graph.h"

enum { K = 21, LOCUS = 40, IN_LOCUS = LOCUS - K + 1, SAMPLES = 40, MOST_KMERS = 200 };

typedef struct {
    study_table table; /* has room for MOST_KMERS */
    size_t count;
    char names[MOST_KMERS][K + 1];
} kmer_table;

static void random_bases(rng *random, char *bases, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        bases[i] = "ACGT"[rng_below(random, 4)];
    }
    bases[length] = '\0';
}

/* Adds a sequence's k-mers, every other one turned round. They share one noisy level, which is
 * higher by `shift` in the second class. */
static void add_locus(kmer_table *self, const char *bases, double shift)
{
    double level[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        level[i] = rng_normal(&self->table.random) + shift * (double)(i % 2);
    }
    for (size_t at = 0; at + K <= strlen(bases); at++, self->count++) {
        memcpy(self->names[self->count], bases + at, K);
        if (at % 2) {
            turn_round(bases + at, K, self->names[self->count]);
        }
        double *values = table_row(&self->table, self->count);
        for (size_t i = 0; i < SAMPLES; i++) {
            values[i] = level[i] + 0.1 * values[i];
        }
    }
}

static void add_random_locus(kmer_table *self, char *bases, size_t length, double shift)
{
    random_bases(&self->table.random, bases, length);
    add_locus(self, bases, shift);
}

static kmer_table empty_table(void)
{
    return (kmer_table){.table = table_of_noise(MOST_KMERS, SAMPLES, 2, 1)};
}

static bioopt_selection *select_in(const kmer_table *self, const char *settings)
{
    const char *names[MOST_KMERS];
    for (size_t i = 0; i < self->count; i++) {
        names[i] = self->names[i];
    }
    bioopt_matrix *matrix = NULL;
    assert_ok(bioopt_matrix_create(self->table.values, self->count, SAMPLES, SAMPLES, 1, names,
                                   NULL, &matrix));
    bioopt_run *run = start_gecko(self->table.labels, matrix, settings);
    bioopt_matrix_destroy(matrix);
    return finish_gecko(run);
}

/* Counts the k-mers that a feature stands for, which must all lie in `locus`. */
static size_t count_redundant(const bioopt_selection *selection, size_t feature, const char *locus)
{
    for (size_t count = 0;; count++) {
        const char *name = NULL;
        assert_ok(bioopt_selection_redundant(selection, feature, count, &name));
        if (!name) {
            return count;
        }
        assert_true(lies_in(name, locus));
        assert_false(signature_has(selection, name));
    }
}

static void assert_spells(const bioopt_selection *selection, size_t feature, const char *locus)
{
    assert_true(lies_in(contig_at(selection, feature), locus));
    assert_int_equal(strlen(contig_at(selection, feature)), strlen(locus));
}

static void each_locus_gives_one_kmer_and_its_whole_contig(void **state)
{
    (void)state;
    kmer_table kmers = empty_table();
    char loci[3][LOCUS + 1];
    for (size_t i = 0; i < LENGTH(loci); i++) {
        add_random_locus(&kmers, loci[i], LOCUS, 8 - 3 * (double)i);
    }
    bioopt_selection *selection = select_in(&kmers, "size=3");
    assert_true(report_says(selection, "from 3 candidate"));
    for (size_t j = 0; j < LENGTH(loci); j++) {
        assert_spells(selection, j, loci[j]);
        assert_int_equal(count_redundant(selection, j, loci[j]), IN_LOCUS - 1);
    }
    bioopt_selection_destroy(selection);

    selection = select_in(&kmers, "size=3 generations=1 redundancy=keep");
    assert_true(report_says(selection, "from 60 candidate"));
    bioopt_selection_destroy(selection);
    study_table_clear(&kmers.table);
}

/* The locus separates the classes, so all its k-mers have the same levels. */
static void the_paper_keeps_the_first_of_kmers_that_are_alike(void **state)
{
    (void)state;
    kmer_table kmers = empty_table();
    char locus[LOCUS + 1];
    add_random_locus(&kmers, locus, LOCUS, 20);
    bioopt_selection *selection = select_in(&kmers, "size=1 preset=paper");
    assert_true(signature_has(selection, kmers.names[0]));
    assert_int_equal(count_redundant(selection, 0, locus), IN_LOCUS - 1);
    assert_spells(selection, 0, locus);
    bioopt_selection_destroy(selection);
    study_table_clear(&kmers.table);
}

static void a_branch_that_varies_otherwise_is_left_alone(void **state)
{
    (void)state;
    kmer_table kmers = empty_table();
    char locus[LOCUS + 1];
    char branch[LOCUS + 1];
    add_random_locus(&kmers, locus, LOCUS, 6);
    random_bases(&kmers.table.random, branch, LOCUS);
    memcpy(branch, locus + 10, K - 1);
    branch[K - 1] = locus[10 + K - 1] == 'A' ? 'C' : 'A';
    add_locus(&kmers, branch, 0);
    bioopt_selection *selection = select_in(&kmers, "size=2");
    assert_spells(selection, 0, locus);
    assert_spells(selection, 1, branch);
    assert_int_equal(count_redundant(selection, 0, locus), IN_LOCUS - 1);
    bioopt_selection_destroy(selection);
    study_table_clear(&kmers.table);
}

static void the_kmers_of_a_long_locus_share_a_contig_but_no_base(void **state)
{
    (void)state;
    kmer_table kmers = empty_table();
    char locus[MOST_KMERS + 1];
    add_random_locus(&kmers, locus, MOST_KMERS, 4);
    bioopt_selection *selection = select_in(&kmers, "size=4 generations=5");
    bool covered[MOST_KMERS] = {0};
    for (size_t at = 0; at < kmers.count; at++) {
        if (signature_has(selection, kmers.names[at])) {
            assert_false(covered[at]);
            memset(covered + at, true, K);
        }
    }
    assert_spells(selection, 0, locus);
    assert_true(report_says(selection, ">contig_1 kmer_1 kmer_2 kmer_3 kmer_4\n"));
    bioopt_selection_destroy(selection);
    study_table_clear(&kmers.table);
}

static void one_short_locus_still_fills_a_signature(void **state)
{
    (void)state;
    kmer_table kmers = empty_table();
    char locus[LOCUS + 1];
    add_random_locus(&kmers, locus, LOCUS, 4);
    bioopt_selection *selection = select_in(&kmers, "size=5");
    assert_true(report_says(selection, "from 5 candidate"));
    size_t absorbed = 0;
    for (size_t feature = 0; feature < 5; feature++) {
        absorbed += count_redundant(selection, feature, locus);
    }
    assert_int_equal(absorbed, IN_LOCUS - 5);
    bioopt_selection_destroy(selection);
    study_table_clear(&kmers.table);
}

static void a_tandem_repeat_is_spelled_once_round(void **state)
{
    (void)state;
    kmer_table kmers = empty_table();
    add_locus(&kmers, "AACAGAACAGAACAGAACAGAACAG", 4);
    bioopt_selection *selection = select_in(&kmers, "size=1");
    assert_int_equal(strlen(contig_at(selection, 0)), K + 4);
    bioopt_selection_destroy(selection);
    study_table_clear(&kmers.table);
}

static void test_samples_have_no_say(void **state)
{
    (void)state;
    enum { TESTED = 10 };
    kmer_table kmers = empty_table();
    char locus[LOCUS + 1];
    add_random_locus(&kmers, locus, LOCUS, 4);
    for (size_t i = 0; i < TESTED; i++) {
        assert_ok(bioopt_sheet_set(kmers.table.labels, sample_name(i), "split", "test"));
        for (size_t row = 0; row < kmers.count; row++) {
            table_row(&kmers.table, row)[i] = 100 * rng_normal(&kmers.table.random);
        }
    }
    bioopt_selection *selection = select_in(&kmers, "size=1");
    assert_spells(selection, 0, locus);
    assert_int_equal(count_redundant(selection, 0, locus), IN_LOCUS - 1);
    bioopt_selection_destroy(selection);
    study_table_clear(&kmers.table);
}

static void one_other_name_makes_it_an_ordinary_table(void **state)
{
    (void)state;
    kmer_table kmers = empty_table();
    char locus[LOCUS + 1];
    add_random_locus(&kmers, locus, LOCUS, 4);
    kmers.names[IN_LOCUS - 1][3] = 'N';
    bioopt_selection *selection = select_in(&kmers, "size=1");
    assert_true(report_says(selection, "from 20 candidate"));
    assert_false(report_says(selection, "contig"));
    assert_null(contig_at(selection, 0));
    assert_int_equal(count_redundant(selection, 0, locus), 0);
    bioopt_selection_destroy(selection);
    study_table_clear(&kmers.table);
}

/* Lists three k-mers in a row, the last of them turned round, and looks from the middle one. */
static void check_neighbours(kmer_spec spec)
{
    const size_t k = (size_t)spec.k;
    rng random = rng_stream(1, k);
    char bases[KMER_MAX_K + 3];
    char turned[KMER_MAX_K + 1];
    random_bases(&random, bases, k + 2);
    turn_round(bases + 2, k, turned);
    kmer kmers[3];
    assert_true(kmer_parse(bases, k, spec.k, &kmers[0]));
    assert_true(kmer_parse(bases + 1, k, spec.k, &kmers[1]));
    assert_true(kmer_parse(turned, k, spec.k, &kmers[2]));
    kmer_graph graph = {0};
    neighbour found[MOST_NEIGHBOURS];
    assert_ok(kmer_graph_init(&graph, spec, kmers, 3));
    assert_int_equal(kmer_graph_neighbours(&graph, kmers[1], SIDE_LEFT, found), 1);
    assert_true(found[0].place == 0 && found[0].bases == kmers[0]);
    assert_int_equal(kmer_graph_neighbours(&graph, kmers[1], SIDE_RIGHT, found), !spec.stranded);
    kmer_graph_clear(&graph);
}

static void only_unstranded_kmers_overlap_on_the_other_strand(void **state)
{
    (void)state;
    for (int64_t k = 15; k <= KMER_MAX_K; k++) {
        check_neighbours((kmer_spec){.k = k, .stranded = false});
        check_neighbours((kmer_spec){.k = k, .stranded = true});
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_locus_gives_one_kmer_and_its_whole_contig),
        cmocka_unit_test(the_paper_keeps_the_first_of_kmers_that_are_alike),
        cmocka_unit_test(a_branch_that_varies_otherwise_is_left_alone),
        cmocka_unit_test(the_kmers_of_a_long_locus_share_a_contig_but_no_base),
        cmocka_unit_test(one_short_locus_still_fills_a_signature),
        cmocka_unit_test(a_tandem_repeat_is_spelled_once_round),
        cmocka_unit_test(test_samples_have_no_say),
        cmocka_unit_test(one_other_name_makes_it_an_ordinary_table),
        cmocka_unit_test(only_unstranded_kmers_overlap_on_the_other_strand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
