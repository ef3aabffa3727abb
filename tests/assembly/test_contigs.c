/* Files of contigs, and comparisons whose answers are known by construction. */
#include "support/support.h"

#include "core/buffer.h"
#include "core/memory.h"
#include "core/random.h"

#include <math.h>
#include <string.h>

enum { SIZE = 10000 };

static char genome[SIZE + 1];

static int make_genome(void **state)
{
    (void)state;
    rng random = rng_stream(1, 0);
    for (size_t i = 0; i < SIZE; i++) {
        genome[i] = "ACGT"[rng_next(&random) % 4];
    }
    return 0;
}

static bioopt_contigs *parsed(const char *text)
{
    bioopt_contigs *contigs = NULL;
    assert_ok(bioopt_contigs_parse(text, strlen(text), &contigs));
    return contigs;
}

/* A header, or else a stretch of the genome, which is turned round if it ends before it starts. */
typedef struct {
    const char *text;
    int from;
    int to;
} piece;

#define PIECES(...) spell((const piece[]){__VA_ARGS__, {0}})
#define CUT(start, end)                                                                            \
    {                                                                                              \
        .from = (start), .to = (end)                                                               \
    }
#define TEXT(words)                                                                                \
    {                                                                                              \
        .text = (words)                                                                            \
    }
#define LINE TEXT(">a\n")
#define CIRCLE TEXT(">a circular=true\n")
#define SECOND TEXT("\n>b\n")
#define WHOLE PIECES(LINE, CUT(0, SIZE))

static bioopt_contigs *spell(const piece *pieces)
{
    bioopt_buffer text = {0};
    for (; pieces->text || pieces->from != pieces->to; pieces++) {
        buffer_puts(&text, pieces->text ? pieces->text : "");
        for (int i = pieces->from; i < pieces->to; i++) {
            buffer_append(&text, &genome[i], 1);
        }
        for (int i = pieces->from; i-- > pieces->to;) {
            buffer_append(&text, &"TGCA"[strcspn("ACGT", (char[]){genome[i], '\0'})], 1);
        }
    }
    bioopt_contigs *contigs = parsed(text.bytes);
    buffer_clear(&text);
    return contigs;
}

typedef struct {
    double fraction;
    double identity;
    size_t misjoins;
    int32_t dm;
} verdict;

/* Destroys both. */
static verdict compared(bioopt_contigs *contigs, bioopt_contigs *reference)
{
    verdict found = {0};
    assert_ok(bioopt_contigs_compare(contigs, reference, &found.fraction, &found.identity,
                                     &found.misjoins, &found.dm));
    bioopt_contigs_destroy(contigs);
    bioopt_contigs_destroy(reference);
    return found;
}

static void dm_takes_either_strand_and_a_circle_at_any_rotation(void **state)
{
    (void)state;
    assert_true(compared(WHOLE, WHOLE).dm);
    assert_true(compared(PIECES(LINE, CUT(SIZE, 0)), WHOLE).dm);
    for (int turn = 3; turn < SIZE; turn += 3331) {
        assert_true(compared(PIECES(CIRCLE, CUT(turn, SIZE), CUT(0, turn)), WHOLE).dm);
        assert_true(compared(PIECES(CIRCLE, CUT(turn, 0), CUT(SIZE, turn)), WHOLE).dm);
        const verdict open = compared(PIECES(LINE, CUT(turn, SIZE), CUT(0, turn)), WHOLE);
        assert_true(!open.dm && open.fraction == 1 && open.misjoins == 0);
    }
    assert_false(compared(PIECES(LINE, CUT(1, SIZE)), WHOLE).dm);
    assert_false(compared(PIECES(CIRCLE, CUT(0, SIZE), CUT(0, 50)), WHOLE).dm);
    assert_false(compared(PIECES(LINE, CUT(0, SIZE), SECOND, CUT(0, 300)), WHOLE).dm);
}

static bioopt_contigs *two_segments(void)
{
    return PIECES(LINE, CUT(0, 3000), SECOND, CUT(3000, SIZE));
}

static void a_reference_may_have_several_sequences(void **state)
{
    (void)state;
    assert_true(compared(PIECES(LINE, CUT(SIZE, 3000), SECOND, CUT(0, 3000)), two_segments()).dm);
    const verdict twice =
        compared(PIECES(LINE, CUT(0, 3000), SECOND, CUT(0, 3000)), two_segments());
    assert_true(!twice.dm && twice.fraction == 0.3);
    assert_int_equal(compared(WHOLE, two_segments()).misjoins, 1);
}

static void identity_counts_mismatches_and_gaps_but_not_unknown_bases(void **state)
{
    (void)state;
    const verdict edited =
        compared(PIECES(LINE, CUT(0, 2000), TEXT("N"), CUT(2001, 5000), CUT(5003, 8000)), WHOLE);
    assert_near(edited.identity, 1 - 4 / 8000.0, 1e-12);
    assert_near(edited.fraction, 0.8, 1e-12);

    char unknown[501] = "";
    memset(unknown, 'N', 500);
    const verdict masked =
        compared(WHOLE, PIECES(LINE, CUT(0, 4000), TEXT(unknown), CUT(4500, SIZE)));
    assert_true(masked.identity == 1 && masked.fraction == 1 && masked.misjoins == 0);

    const verdict foreign = compared(PIECES(LINE, CUT(0, 5000)), PIECES(LINE, CUT(5000, SIZE)));
    assert_true(isnan(foreign.identity) && foreign.fraction == 0);
}

static size_t misjoins_of(bioopt_contigs *contigs)
{
    return compared(contigs, WHOLE).misjoins;
}

static void misjoins_are_counted(void **state)
{
    (void)state;
    assert_int_equal(misjoins_of(PIECES(LINE, CUT(0, 3000), CUT(3080, 6000))), 0);
    assert_int_equal(misjoins_of(PIECES(LINE, CUT(6000, 3080), CUT(3000, 0))), 0);
    assert_int_equal(misjoins_of(PIECES(LINE, CUT(0, 3000), CUT(3200, 6000))), 1);
    assert_int_equal(misjoins_of(PIECES(LINE, CUT(0, 3000), CUT(2700, 6000))), 1);
    assert_int_equal(misjoins_of(PIECES(LINE, CUT(0, 3000), CUT(8000, 8100))), 1);
    assert_int_equal(misjoins_of(PIECES(LINE, CUT(0, 3000), CUT(5000, 3000), CUT(5000, SIZE))), 2);
    assert_int_equal(misjoins_of(PIECES(CIRCLE, CUT(1000, 4000))), 1);
}

static bioopt_contigs *with_repeat(void)
{
    return PIECES(LINE, CUT(0, 2000), CUT(9000, SIZE), CUT(2000, 4000), CUT(9000, SIZE),
                  CUT(4000, 6000));
}

static void a_repeat_goes_to_the_copy_that_fits(void **state)
{
    (void)state;
    assert_true(compared(with_repeat(), with_repeat()).dm);
    const verdict right = compared(PIECES(LINE, CUT(3900, 4000), CUT(9000, SIZE)), with_repeat());
    assert_true(right.misjoins == 0 && right.fraction == 1100 / 8000.0);
    bioopt_contigs *collapsed = PIECES(LINE, CUT(0, 2000), CUT(9000, SIZE), CUT(4000, 6000));
    assert_int_equal(compared(collapsed, with_repeat()).misjoins, 1);
}

static bioopt_contigs *after_a_microsatellite(void)
{
    char units[601] = "";
    for (size_t i = 0; i < 600; i++) {
        units[i] = "CAG"[i % 3];
    }
    return PIECES(LINE, TEXT(units), CUT(0, 1000));
}

static void a_contig_may_start_with_common_words(void **state)
{
    (void)state;
    assert_true(compared(after_a_microsatellite(), after_a_microsatellite()).dm);
}

static const char graph[] = "H\tVN:Z:1.0\n"
                            "S\tring\tACGTT\tLN:i:5\tDP:f:12.5\n"
                            "S\tb\tGATTACAGG\tLN:i:9\n"
                            "S\tc\tTTCCT\tLN:i:5\n"
                            "L\tring\t+\tring\t+\t0M\n"
                            "L\tb\t+\tc\t-\t3M\n";

static void assert_written(const char *given, bioopt_format format, const char *expected)
{
    bioopt_contigs *contigs = parsed(given);
    bioopt_buffer *text = NULL;
    assert_ok(bioopt_contigs_format(contigs, format, &text));
    assert_string_equal(text->bytes, expected);
    bioopt_buffer_destroy(text);
    bioopt_contigs_destroy(contigs);
}

static void files_are_read_back(void **state)
{
    (void)state;
    const char fasta[] = ">ring length=5 depth=12.5 circular=true\nACGTT\n>b "
                         "length=9\nGATTACAGG\n>c length=5\nTTCCT\n";
    assert_written(graph, BIOOPT_FORMAT_GFA, graph);
    assert_written(graph, BIOOPT_FORMAT_FASTA, fasta);
    assert_written(fasta, BIOOPT_FORMAT_FASTA, fasta);
    assert_written("\xef\xbb\xbf\r\n>x some words\r\nacg u \r\n\r\nnn", BIOOPT_FORMAT_FASTA,
                   ">x length=6\nACGTNN\n");
    assert_written("# note\nL\ty\t-\tx\t+\t*\nS\tx\tAC\nS\ty\tGG\nP\tp\tx+\t*\n", BIOOPT_FORMAT_GFA,
                   "H\tVN:Z:1.0\nS\tx\tAC\tLN:i:2\nS\ty\tGG\tLN:i:2\nL\ty\t-\tx\t+\t0M\n");
}

static void facts_are_given(void **state)
{
    (void)state;
    bioopt_contigs *contigs = parsed(graph);
    size_t sizes[3] = {0};
    assert_ok(bioopt_contigs_shape(contigs, &sizes[0], &sizes[1], &sizes[2]));
    assert_memory_equal(sizes, ((size_t[]){3, 19, 5}), sizeof sizes);
    const char *bases = NULL;
    double depth = 0;
    int32_t circular = 0;
    const char *name = NULL;
    assert_ok(bioopt_contigs_sequence(contigs, 0, &name, &bases, &depth, &circular));
    assert_string_equal(name, "ring");
    assert_true(strcmp(bases, "ACGTT") == 0 && depth == 12.5 && circular);
    assert_fails(bioopt_contigs_sequence(contigs, 3, NULL, &bases, NULL, NULL),
                 BIOOPT_ERROR_ARGUMENT, "index");
    bioopt_contigs_destroy(contigs);
}

static void records_get_distinct_names(void **state)
{
    (void)state;
    const char *fasta = ">a\nAC-GT\n>empty\n>a\nAX\n>\nGG\n";
    bioopt_contigs *contigs = NULL;
    bioopt_buffer *text = NULL;
    assert_ok(bioopt_contigs_parse(fasta, strlen(fasta), &contigs));
    assert_ok(bioopt_contigs_format(contigs, BIOOPT_FORMAT_FASTA, &text));
    assert_string_equal(text->bytes,
                        ">a length=4\nACGT\n>a_2 length=2\nAN\n>contig_3 length=2\nGG\n");
    bioopt_buffer_destroy(text);
    bioopt_contigs_destroy(contigs);
}

static void bad_files_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {" \n", "there are no sequences"},
        {"@read\nACGT\n+\nFFFF\n", "contigs:1: this is neither FASTA nor GFA"},
        {"S\ta\tACGT\nS\ta\tAC\n", "contigs:2: two segments are called a"},
        {">a\n>b\n", "there are no sequences"},
        {">a\nMEEPQ\n", "contigs:2: 'E' is not a nucleotide: 'a' looks like protein"},
        {"S\ta\t*\tLN:i:4\n", "needs its bases"},
        {"S\ta\tAC\nL\ta\t+\tb\t+\t0M\n", "b, which is no segment"},
        {"S\ta\tAC\nL\ta\t+\ta\n", "contigs:2: a link needs two segments"},
        {"S\ta\tAC\nL\ta\t+\ta\t+\t1M1I\n", "number of matches"},
        {"S\ta\tAC\nL\ta\t+\ta\t+\t3M\n", "more than all of a"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        bioopt_contigs *contigs = NULL;
        assert_fails(bioopt_contigs_parse(cases[i][0], strlen(cases[i][0]), &contigs),
                     BIOOPT_ERROR_INPUT, cases[i][1]);
    }
}

static bioopt_status use_graph(void *reference)
{
    bioopt_contigs *contigs = NULL;
    bioopt_buffer *report = NULL;
    bioopt_env *env = NULL;
    TRY(bioopt_contigs_parse(graph, strlen(graph), &contigs));
    bioopt_status status = bioopt_contigs_report(reference, reference, BIOOPT_FORMAT_TEXT, &report);
    if (status == BIOOPT_OK) {
        status = bioopt_contigs_env(contigs, NULL, &env);
    }
    bioopt_env_destroy(env);
    bioopt_buffer_destroy(report);
    bioopt_contigs_destroy(contigs);
    return status;
}

static void running_out_of_memory_leaks_nothing(void **state)
{
    (void)state;
    bioopt_contigs *reference = PIECES(LINE, CUT(0, 300));
    fail_each_allocation(use_graph, reference);
    bioopt_contigs_destroy(reference);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dm_takes_either_strand_and_a_circle_at_any_rotation),
        cmocka_unit_test(a_reference_may_have_several_sequences),
        cmocka_unit_test(identity_counts_mismatches_and_gaps_but_not_unknown_bases),
        cmocka_unit_test(misjoins_are_counted),
        cmocka_unit_test(a_repeat_goes_to_the_copy_that_fits),
        cmocka_unit_test(a_contig_may_start_with_common_words),
        cmocka_unit_test(files_are_read_back),
        cmocka_unit_test(facts_are_given),
        cmocka_unit_test(records_get_distinct_names),
        cmocka_unit_test(bad_files_are_refused),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, make_genome, NULL);
}
