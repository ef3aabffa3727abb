#include "kmer/counting.h"

#include "core/memory.h"
#include "core/text.h"
#include "kmer/counting/count.h"

#include <string.h>

static void every_k_matches_a_naive_count(void **state)
{
    (void)state;
    for (size_t k = 1; k <= 64; k++) {
        bioopt_buffer reads = simulate_reads((read_recipe){k, 150, 100, 2000, true});
        for (int stranded = 0; stranded < 2; stranded++) {
            char settings[64];
            text_format(settings, sizeof settings, "k=%zu stranded=%s", k,
                        stranded ? "true" : "false");
            bioopt_buffer expected = count_naively(reads.bytes, k, stranded);
            assert_dump(count(SHEET("s", reads.bytes), settings), expected.bytes);
            buffer_clear(&expected);
        }
        buffer_clear(&reads);
    }
}

static void a_sample_of_several_drains_is_right_on_any_threads(void **state)
{
    (void)state;
    bioopt_buffer reads = simulate_reads((read_recipe){1, 50000, 100, 300000, true});
    bioopt_buffer expected = count_naively(reads.bytes, 21, false);
    assert_dump(count(SHEET("s", reads.bytes), "k=21"), expected.bytes);
    assert_same(bytes_of(count(SHEET("s", reads.bytes), "k=21 threads=1")),
                bytes_of(count(SHEET("s", reads.bytes), "k=21 threads=2")));
    assert_same(bytes_of(count(SHEET("s", reads.bytes), "k=33 threads=1")),
                bytes_of(count(SHEET("s", reads.bytes), "k=33 threads=5")));
    buffer_clear(&expected);
    buffer_clear(&reads);
}

/* Samples of one genome, the later ones deeper. */
static bioopt_sheet *simulate_cohort(size_t samples, size_t reads_step)
{
    bioopt_sheet *sheet = SHEET(NULL);
    for (size_t s = 1; s <= samples; s++) {
        char name[32];
        text_format(name, sizeof name, "s%zu", s);
        bioopt_buffer reads = simulate_reads((read_recipe){7, s * reads_step, 80, 90000, true});
        add_content(sheet, name, &reads);
        buffer_clear(&reads);
    }
    return sheet;
}

static void each_column_of_a_cohort_is_its_samples_count(void **state)
{
    (void)state;
    enum { SAMPLES = 5 };
    bioopt_matrix *cohort = count(simulate_cohort(SAMPLES, 1000), "k=25 threads=2");
    size_t rows = 0;
    bioopt_buffer *names = NULL;
    assert_ok(bioopt_matrix_shape(cohort, &rows, NULL));
    double *values = test_malloc(rows * SAMPLES * sizeof(double));
    assert_ok(bioopt_matrix_rows(cohort, 0, rows, values, &names));
    for (size_t s = 0; s < SAMPLES; s++) {
        bioopt_buffer column = {0};
        for (size_t row = 0; row < rows; row++) {
            if (values[row * SAMPLES + s] > 0) {
                buffer_printf(&column, "%s\t%.0f\n", names->bytes + 26 * row,
                              values[row * SAMPLES + s]);
            }
        }
        bioopt_buffer reads = simulate_reads((read_recipe){7, (s + 1) * 1000, 80, 90000, true});
        assert_dump(count(SHEET("s", reads.bytes), "k=25"), column.bytes);
        buffer_clear(&reads);
        buffer_clear(&column);
    }
    test_free(values);
    bioopt_buffer_destroy(names);
    bioopt_matrix_destroy(cohort);
}

static void a_cohort_does_not_depend_on_threads(void **state)
{
    (void)state;
    assert_same(bytes_of(count(simulate_cohort(5, 1000), "threads=1")),
                bytes_of(count(simulate_cohort(5, 1000), "threads=2")));
    assert_same(bytes_of(count(simulate_cohort(150, 2), "k=9 threads=1")),
                bytes_of(count(simulate_cohort(150, 2), "k=9 threads=3")));
}

static void the_filter_chooses_rows_and_keeps_true_counts(void **state)
{
    (void)state;
    const char *a = ">r\nAAAACC\n";
    const char *b = ">r\nAAAGACCNACC\n";
    const char *header = "kmer\ta\tb\n";
    assert_dump(count(SHEET("a", a, "b", b), "k=3 min_count=2"),
                "kmer\ta\tb\nAAA\t2\t1\nACC\t1\t2\n");
    assert_dump(count(SHEET("a", a, "b", b), "k=3 min_count=2 min_samples=2"), header);
    assert_dump(count(SHEET("a", a), "k=3 min_count=2"), "AAA\t2\n");
    assert_fails(try_count(SHEET("a", a), "k=3 min_samples=2", NULL), BIOOPT_ERROR_OPTION,
                 "min_samples is 2");

    bioopt_matrix *matrix = count(SHEET("a", a), "k=3 min_count=2");
    uint64_t totals[3];
    assert_ok(bioopt_matrix_sample(matrix, 0, NULL, &totals[0], &totals[1], &totals[2]));
    assert_memory_equal(totals, ((uint64_t[]){1, 6, 4}), sizeof totals);
    bioopt_matrix_destroy(matrix);
}

static void second_mates_are_reverse_complemented_when_stranded(void **state)
{
    (void)state;
    const char *settings = "k=3 stranded=true";
    const char *paired = "AAC\t2\n";
    assert_dump(count(SHEET("s", ">r/1\nAAC\n>r/2\nGTT\n"), settings), paired);
    assert_refused(SHEET("s", ">r\nAAC\n", "s", ">r\nGTT\n"), settings, "may be a pair");
    assert_dump(count(SHEET("s", ">r 2:N:0:1\nGTT\n", "s", ">r 1:N:0:1\nAAC\n"), settings), paired);
    assert_dump(count(SHEET("s", ">r\nAAC\n", "s", ">q\nGTT\n"), settings), "AAC\t1\nGTT\t1\n");

    bioopt_sheet *sheet = SHEET("s", ">r\nAAC\n");
    assert_ok(bioopt_sheet_add_bytes(sheet, "s", ">q\nGTT\n", 7, BIOOPT_MATE_SECOND));
    assert_dump(count(sheet, settings), paired);

    assert_ok(bioopt_sheet_create(&sheet));
    assert_ok(bioopt_sheet_add_sample(sheet, "s", NULL));
    assert_ok(
        bioopt_sheet_add_file(sheet, "s", scratch_text("s_R1.fa", ">r\nAAC\n"), BIOOPT_MATE_AUTO));
    assert_ok(
        bioopt_sheet_add_file(sheet, "s", scratch_text("s_R2.fa", ">r\nGTT\n"), BIOOPT_MATE_AUTO));
    assert_dump(count(sheet, settings), paired);
}

static void samples_without_enough_kmers_are_refused(void **state)
{
    (void)state;
    bioopt_buffer reads = simulate_reads((read_recipe){1, 100, 22, 1000, false});
    assert_refused(SHEET("mirna", reads.bytes), "", "sample 'mirna': 100% of its reads are short");
    assert_refused(SHEET("mirna", reads.bytes), "", "use k=22 or less");
    assert_refused(SHEET("s", ">r\nACNGTNAC\n"), "k=3", "sample 's': it has no k-mers");
    assert_dump(count(SHEET("s", ">i\nAC\n", "s", ">r\nACG\n"), "k=3"), "ACG\t1\n");
    buffer_clear(&reads);
}

static void a_large_file_of_short_reads_is_refused_before_any_counting(void **state)
{
    (void)state;
    bioopt_buffer reads = simulate_reads((read_recipe){1, 160000, 22, 1000, false});
    bioopt_sheet *sheet = SHEET("mirna", reads.bytes);
    bioopt_run *run = NULL;
    assert_fails(bioopt_count_start(sheet, NULL, &run), BIOOPT_ERROR_INPUT, "use k=22");
    bioopt_sheet_destroy(sheet);
    buffer_clear(&reads);
}

static void progress_rises_through_both_stages(void **state)
{
    (void)state;
    bioopt_sheet *sheet = simulate_cohort(30, 200);
    bioopt_run *run = NULL;
    bioopt_matrix *matrix = NULL;
    assert_ok(bioopt_count_start(sheet, NULL, &run));
    bioopt_sheet_destroy(sheet);
    double reached[2] = {0};
    size_t rounds[2] = {0};
    for (bioopt_stop stop = BIOOPT_STOP_NONE; stop == BIOOPT_STOP_NONE;) {
        const char *stage = NULL;
        double fraction = 0;
        assert_fails(bioopt_count_result(run, &matrix), BIOOPT_ERROR_STATE, "no result");
        assert_ok(bioopt_run_advance(run, 0, &stop));
        assert_ok(bioopt_run_state(run, NULL, &stage, &fraction, NULL, NULL));
        const bool merging = strcmp(stage, "merging") == 0;
        assert_between(fraction, reached[merging], 1);
        reached[merging] = fraction;
        rounds[merging]++;
    }
    assert_true(rounds[0] > 2 && rounds[1] > 1);
    assert_near(reached[0], 1, 1e-9);
    bioopt_run_destroy(run);
}

static void counting_only_some_kmers_keeps_their_counts_and_the_library_size(void **state)
{
    (void)state;
    name_list only = {0};
    size_t index = 0;
    assert_ok(names_add(&only, "TTT", &index));
    assert_ok(names_add(&only, "CGC", &index));
    const count_config config = {.kmers = {.k = 3}, .filter = {2, 2}, .only = &only};
    bioopt_sheet *sheet = SHEET("a", ">r\nAAAACC\n", "b", "AAA 7\nACC 1\n", "c", ">r\nACC\n");
    bioopt_buffer *file = bytes_of(count(SHEET("s", ">r\nTTTG\n"), "k=3"));
    add_content(sheet, "d", file);
    bioopt_run *run = NULL;
    bioopt_matrix *matrix = NULL;
    assert_ok(count_start(sheet, &config, &run));
    names_clear(&only);
    assert_ok(bioopt_run_finish(run));
    assert_ok(bioopt_count_result(run, &matrix));

    double values[4];
    assert_ok(bioopt_matrix_lookup(matrix, "TTT", values));
    assert_memory_equal(values, ((double[]){2, 7, 0, 1}), sizeof values);
    assert_ok(bioopt_matrix_lookup(matrix, "CGC", values));
    assert_memory_equal(values, ((double[]){0, 0, 0, 0}), sizeof values);
    assert_fails(bioopt_matrix_lookup(matrix, "ACC", values), BIOOPT_ERROR_INPUT, "not among");
    for (size_t s = 0; s < 4; s++) {
        assert_near(matrix_samples(matrix)->samples[s].library_size, ((int[]){4, 8, 1, 2})[s], 0);
    }
    assert_dump(matrix, "kmer\ta\tb\tc\td\nAAA\t2\t7\t0\t1\n");
    bioopt_buffer_destroy(file);
    bioopt_run_destroy(run);
    bioopt_sheet_destroy(sheet);
}

static bioopt_status count_sheet(void *sheet)
{
    bioopt_run *run = NULL;
    bioopt_status status = bioopt_count_start(sheet, NULL, &run);
    if (status == BIOOPT_OK) {
        status = bioopt_run_finish(run);
    }
    bioopt_run_destroy(run);
    return status;
}

static void counting_survives_any_failed_allocation(void **state)
{
    (void)state;
    bioopt_sheet *sheet = SHEET("a", ">r\nAAAACC\n", "a", ">r\nGGTCA\n", "b", "AAA 7\nACC 1\n");
    bioopt_buffer *file = bytes_of(count(SHEET("s", ">r\nTTTG\n"), "k=3"));
    add_content(sheet, "c", file);
    fail_each_allocation(count_sheet, sheet);
    bioopt_buffer_destroy(file);
    bioopt_sheet_destroy(sheet);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_k_matches_a_naive_count),
        cmocka_unit_test(a_sample_of_several_drains_is_right_on_any_threads),
        cmocka_unit_test(each_column_of_a_cohort_is_its_samples_count),
        cmocka_unit_test(a_cohort_does_not_depend_on_threads),
        cmocka_unit_test(the_filter_chooses_rows_and_keeps_true_counts),
        cmocka_unit_test(second_mates_are_reverse_complemented_when_stranded),
        cmocka_unit_test(samples_without_enough_kmers_are_refused),
        cmocka_unit_test(a_large_file_of_short_reads_is_refused_before_any_counting),
        cmocka_unit_test(progress_rises_through_both_stages),
        cmocka_unit_test(counting_only_some_kmers_keeps_their_counts_and_the_library_size),
        cmocka_unit_test(counting_survives_any_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
