/* Aligning and refining, on simulated families whose true alignment is known. */
#include "support/support.h"

#include "core/random.h"
#include "msa/aligner/job.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t count;
    size_t width;
    double changes; /* for each base */
    double gaps;    /* that open, for each base */
    bool fragments; /* two rows in three */
} family;

typedef bioopt_status starter(const bioopt_alignment *, const bioopt_options *, bioopt_run **);

static void descend(const family *kind, const char *root, char *row, rng *random)
{
    size_t gap = 0;
    for (size_t i = 0; i < kind->width; i++) {
        if (i > 0 && gap == 0 && rng_chance(random, kind->gaps)) {
            gap = 1 + rng_below(random, 6);
        }
        row[i] = root[i];
        if (gap > 0) {
            row[i] = '-';
            gap--;
        } else if (rng_chance(random, kind->changes)) {
            row[i] = "ACGT"[rng_below(random, 4)];
        }
    }
}

static bioopt_alignment *simulate(family kind, uint64_t seed)
{
    rng random = {seed};
    const size_t stride = kind.width + 1;
    char *text = calloc(kind.count + 1, stride);
    const char **rows = calloc(kind.count, sizeof *rows);
    assert_true(text && rows);
    for (size_t i = 0; i < kind.width; i++) {
        text[i] = "ACGT"[rng_below(&random, 4)];
    }
    for (size_t r = 0; r < kind.count; r++) {
        char *row = text + (r + 1) * stride;
        descend(&kind, text, row, &random);
        if (kind.fragments && r % 3 > 0) {
            const size_t start = rng_below(&random, kind.width * 4 / 5);
            memset(row, '-', start);
            memset(row + start + kind.width / 5, '-', kind.width - start - kind.width / 5);
        }
        rows[r] = row;
    }
    bioopt_alignment *truth = NULL;
    assert_ok(bioopt_alignment_create(rows, NULL, kind.count, &truth));
    free(rows);
    free(text);
    return truth;
}

/* Every row pushed to the left. */
static bioopt_alignment *without_gaps(const bioopt_alignment *truth)
{
    uint32_t *columns = calloc(truth->starts[truth->count], sizeof *columns);
    assert_non_null(columns);
    for (size_t s = 0; s < truth->count; s++) {
        for (uint32_t i = 0; i < alignment_length(truth, s); i++) {
            columns[truth->starts[s] + i] = i;
        }
    }
    bioopt_alignment *pushed = NULL;
    assert_ok(alignment_rearrange(truth, columns, truth->width, &pushed));
    free(columns);
    return pushed;
}

static bioopt_alignment *run_to_end(starter *start, const bioopt_alignment *input,
                                    const char *settings)
{
    bioopt_options *options = NULL;
    bioopt_run *run = NULL;
    bioopt_alignment *result = NULL;
    assert_ok(bioopt_align_options_create(&options));
    set_options(options, settings);
    assert_ok(start(input, options, &run));
    assert_ok(bioopt_run_finish(run));
    assert_ok(bioopt_align_result(run, &result));
    bioopt_run_destroy(run);
    bioopt_options_destroy(options);
    return result;
}

static double f1_of(const bioopt_alignment *result, const bioopt_alignment *truth)
{
    double f1 = 0;
    assert_ok(bioopt_alignment_accuracy(result, truth, NULL, NULL, &f1));
    return f1;
}

static void check_family(starter *start, family kind, double least)
{
    bioopt_alignment *truth = simulate(kind, 1);
    bioopt_alignment *input = without_gaps(truth);
    bioopt_alignment *result = run_to_end(start, input, "");
    assert_between(f1_of(input, truth), 0, 0.5);
    assert_between(f1_of(result, truth), least, 1);
    bioopt_alignment_destroy(result);
    bioopt_alignment_destroy(input);
    bioopt_alignment_destroy(truth);
}

static void align_finds_the_true_alignment(void **state)
{
    (void)state;
    check_family(bioopt_align_start, (family){60, 200, 0.2, 0.015, false}, 0.93);
    check_family(bioopt_align_start, (family){2, 2000, 0.05, 0.005, false}, 0.97);
    check_family(bioopt_align_start, (family){3, 12000, 0.05, 0.005, false}, 0.97);
    check_family(bioopt_align_start, (family){24, 1000, 0.08, 0.005, true}, 0.97);
}

static void refine_mends_a_bad_alignment(void **state)
{
    (void)state;
    check_family(bioopt_refine_start, (family){30, 300, 0.15, 0.015, false}, 0.93);
}

/* Both runs must give back an alignment that is plainly right. */
static void check_kept(const char *const *rows, size_t count)
{
    bioopt_alignment *truth = NULL;
    assert_ok(bioopt_alignment_create(rows, NULL, count, &truth));
    starter *const starters[] = {bioopt_align_start, bioopt_refine_start};
    for (size_t i = 0; i < LENGTH(starters); i++) {
        bioopt_alignment *result = run_to_end(starters[i], truth, "");
        assert_int_equal(result->width, truth->width);
        assert_between(f1_of(result, truth), 0.995, 1);
        bioopt_alignment_destroy(result);
    }
    bioopt_alignment_destroy(truth);
}

enum { GENOMES = 4, GENOME = 12000 };
static char genomes[GENOMES][GENOME + 1];
static const char *const genome_rows[GENOMES] = {genomes[0], genomes[1], genomes[2], genomes[3]};

static void simulate_genomes(double changes)
{
    bioopt_alignment *whole = simulate((family){GENOMES, GENOME, changes, 0, false}, 2);
    for (size_t r = 0; r < GENOMES; r++) {
        assert_ok(bioopt_alignment_row(whole, r, NULL, genomes[r]));
    }
    bioopt_alignment_destroy(whole);
}

/* The gap is far wider than any band. */
static void a_long_deletion_is_crossed(void **state)
{
    (void)state;
    simulate_genomes(0.05);
    memset(genomes[0] + 1000, '-', 2500);
    memset(genomes[1] + 4000, '-', 700);
    check_kept(genome_rows, GENOMES);
}

static void runs_of_n_need_no_gaps(void **state)
{
    (void)state;
    simulate_genomes(0.01);
    memset(genomes[0], 'N', 300);
    memset(genomes[1] + 5000, 'N', 900);
    memset(genomes[2] + 5500, 'n', 900);
    memset(genomes[3] + GENOME - 200, 'N', 200);
    check_kept(genome_rows, GENOMES);
}

static void short_reads_stay_whole_in_a_long_reference(void **state)
{
    (void)state;
    simulate_genomes(0.01);
    for (size_t r = 1; r < GENOMES; r++) {
        memset(genomes[r], '-', 3000 * r);
        memset(genomes[r] + 3000 * r + 120, '-', GENOME - 3000 * r - 120);
    }
    check_kept(genome_rows, GENOMES);
}

static void repeats_need_no_columns_of_their_own(void **state)
{
    (void)state;
    char rows[GENOMES][700] = {{0}};
    simulate_genomes(0);
    for (size_t r = 0; r < GENOMES; r++) {
        const size_t repeat = 3 * (17 + 24 * r);
        memcpy(rows[r], genomes[0], 200);
        for (size_t i = 0; i < repeat; i++) {
            rows[r][200 + i] = "CAG"[i % 3];
        }
        memcpy(rows[r] + 200 + repeat, genomes[0] + 200, 200);
    }
    bioopt_alignment *input = NULL;
    assert_ok(bioopt_alignment_create((const char *[]){rows[0], rows[1], rows[2], rows[3]}, NULL,
                                      GENOMES, &input));
    bioopt_alignment *result = run_to_end(bioopt_align_start, input, "");
    assert_int_equal(result->width, strlen(rows[GENOMES - 1]));
    bioopt_alignment_destroy(result);
    bioopt_alignment_destroy(input);
}

static void threads_and_instruction_sets_change_nothing(void **state)
{
    (void)state;
    bioopt_alignment *truth = simulate((family){70, 120, 0.3, 0.03, false}, 3);
    bioopt_alignment *first = run_to_end(bioopt_align_start, truth, "threads=1");
    const char *const sets[] = {"baseline", "avx2", "avx512"};
    for (size_t i = 0; i < LENGTH(sets); i++) {
        assert_int_equal(setenv("BIOOPT_ISA", sets[i], 1), 0);
        bioopt_alignment *again = run_to_end(bioopt_align_start, truth, "threads=3");
        assert_memory_equal(again->columns, first->columns,
                            truth->starts[truth->count] * sizeof *first->columns);
        bioopt_alignment_destroy(again);
    }
    assert_int_equal(unsetenv("BIOOPT_ISA"), 0);
    bioopt_alignment_destroy(first);
    bioopt_alignment_destroy(truth);
}

static void copies_come_out_alike_however_they_are_spelt(void **state)
{
    (void)state;
    const char *const rows[] = {"ACGTTTGCA--", "--acguuugca", "ACGTT-GCAAA", "-----------"};
    bioopt_alignment *input = NULL;
    assert_ok(bioopt_alignment_create(rows, NULL, LENGTH(rows), &input));
    bioopt_alignment *result = run_to_end(bioopt_refine_start, input, "");
    assert_memory_equal(result->columns, result->columns + 9, 9 * sizeof *result->columns);
    bioopt_alignment_destroy(result);
    bioopt_alignment_destroy(input);
}

static void unrelated_sequences_take_no_extra_passes(void **state)
{
    (void)state;
    bioopt_alignment *noise = simulate((family){12, 1000, 1, 0, false}, 6);
    bioopt_run *run = NULL;
    const align_job *job = NULL;
    assert_ok(bioopt_align_start(noise, NULL, &run));
    assert_ok(bioopt_run_finish(run));
    assert_ok(align_job_of(run, &job));
    assert_in_range(job->pass - 1, 2, 4);
    bioopt_run_destroy(run);
    bioopt_alignment_destroy(noise);
}

static void a_whole_genome_is_refused(void **state)
{
    (void)state;
    bioopt_alignment *genome = simulate((family){1, BIOOPT_ALIGN_MAX_LENGTH + 1, 0, 0, false}, 4);
    bioopt_run *run = NULL;
    assert_fails(bioopt_align_start(genome, NULL, &run), BIOOPT_ERROR_LIMIT,
                 "'seq1' has 250001 bases");
    bioopt_alignment_destroy(genome);
}

static bioopt_status align_and_report(void *input)
{
    bioopt_run *run = NULL;
    bioopt_alignment *result = NULL;
    bioopt_buffer *text = NULL;
    bioopt_status status = bioopt_align_start(input, NULL, &run);
    status = status ? status : bioopt_run_finish(run);
    status = status ? status : bioopt_align_result(run, &result);
    status = status ? status : bioopt_align_report(run, BIOOPT_FORMAT_TEXT, &text);
    bioopt_buffer_destroy(text);
    bioopt_alignment_destroy(result);
    bioopt_run_destroy(run);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    bioopt_alignment *input = simulate((family){4, 40, 0.1, 0.05, false}, 5);
    fail_each_allocation(align_and_report, input);
    bioopt_alignment_destroy(input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(align_finds_the_true_alignment),
        cmocka_unit_test(refine_mends_a_bad_alignment),
        cmocka_unit_test(a_long_deletion_is_crossed),
        cmocka_unit_test(runs_of_n_need_no_gaps),
        cmocka_unit_test(short_reads_stay_whole_in_a_long_reference),
        cmocka_unit_test(repeats_need_no_columns_of_their_own),
        cmocka_unit_test(threads_and_instruction_sets_change_nothing),
        cmocka_unit_test(copies_come_out_alike_however_they_are_spelt),
        cmocka_unit_test(unrelated_sequences_take_no_extra_passes),
        cmocka_unit_test(a_whole_genome_is_refused),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
