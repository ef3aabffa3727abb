/* Alignment files, and accuracy against a plain count of pairs. */
#include "core/random.h"
#include "core/text.h"
#include "io/alignment/rows.h"
#include "msa/alignment.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STOCKHOLM "# STOCKHOLM 1.0\n"
#define CLUSTAL "CLUSTAL W (1.81) multiple sequence alignment\n\n"

static const char annotated[] = STOCKHOLM "#=GF ID  toy\n#=GS b DE second\n#=GS b DE one\n"
                                          "#=GS a AC X1\n\n"
                                          "#=GR a SS <.\na G.\n#=GR a PP 9.\nb GA\n#=GC RF xy\n\n"
                                          "b C\na C\n#=GR a SS >\n#=GR a PP 8\n#=GC RF z\n//\n";

static bioopt_alignment *parse(const char *text)
{
    bioopt_alignment *alignment;
    assert_ok(bioopt_alignment_parse(text, strlen(text), &alignment));
    return alignment;
}

static void assert_written(const bioopt_alignment *alignment, bioopt_format format,
                           const char *expected)
{
    bioopt_buffer *text;
    assert_ok(bioopt_alignment_format(alignment, format, &text));
    assert_string_equal(text->bytes, expected);
    bioopt_buffer_destroy(text);
}

static void assert_fasta(bioopt_alignment *alignment, const char *expected)
{
    assert_written(alignment, BIOOPT_FORMAT_FASTA, expected);
    bioopt_alignment_destroy(alignment);
}

static bioopt_alignment *through(const bioopt_alignment *alignment, bioopt_format format)
{
    bioopt_buffer *text;
    assert_ok(bioopt_alignment_format(alignment, format, &text));
    bioopt_alignment *back = parse(text->bytes);
    bioopt_buffer_destroy(text);
    return back;
}

static void test_files_as_people_save_them(void **state)
{
    (void)state;
    static const char *const texts[] = {
        ">a\nAc-Un\n>b\n-RX?t",
        "\xef\xbb\xbf>a\r\nAc.\r\nUn\r\n\r\n> b \r\n~RX?t\r\n",
        ">a\rAc-Un\r>b\r-RX?t\r",
        "My multiple sequence alignment\n\n>a\n; a remark\n Ac- Un\t\n>b\n-RX?t\n# end\n",
        "A title\n" STOCKHOLM "# a remark\na\tAc.\nb ~RX\n\nb ?t\na Un\n//\n\n",
        STOCKHOLM "\na Ac-Un\n\nb -RX?t\n\n//",
        CLUSTAL "a  Ac- 2\nb  -RX 2\n    :\n\na  Un 4\nb  ?t 4\n   *.\n",
        "Kalign (2.0) alignment in ClustalW format\n\na Ac-\n\nb -RX\n\na Un\n\nb ?t\n",
    };
    for (size_t i = 0; i < LENGTH(texts); i++) {
        assert_fasta(parse(texts[i]), ">a\nAc-Un\n>b\n-RX?t\n");
    }
    assert_fasta(parse(">a b\tc\n>\nAC\n>a b\tc\nG\n"), ">a b\tc\n\n>\nAC\n>a b\tc\nG\n");
    assert_fasta(parse(CLUSTAL "cut A\ncut C\n\ncut G\ncut T\n"), ">cut\nAG\n>cut\nCT\n");
}

static void test_bad_files_are_refused_with_place_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "no sequences"},
        {">a\n--\n>b\n", "every sequence is empty"},
        {"ACGTACGTACGT\n>b\nACGT\n", ":1: these bases have no name"},
        {"@r\nACGT\n+\n>III\n", ":1: not FASTA, Stockholm or Clustal: it looks like FASTQ"},
        {"a,b\n1,2\n", ":1: not FASTA"},
        {">a\nAC\nG 10\n", ":3: '1' is not allowed in the sequence of 'a'"},
        {">a\nAC>b\nGG\n", ":2: '>' is not allowed"},
        {">caf\xe9\nAC\n", ":1: a sequence name is not UTF-8"},
        {">a\nACGT\n>b\nM-KLV*\n", "'b' looks like protein: its letter 3 is 'L'"},
        {">a\nMKVHSAW\n", "'a' looks like protein: its letter 1 is 'M', and most"},
        {">a\nAC\n" STOCKHOLM "a AC\n//\n", ":3: a Stockholm alignment follows"},
        {STOCKHOLM "a AC\n", ":2: the alignment is truncated"},
        {STOCKHOLM "a AC\n//\n" STOCKHOLM "a AC\n//\n", ":4: a second alignment"},
        {STOCKHOLM "a AC\n//\nb AC\n", ":4: 'b AC' comes after"},
        {STOCKHOLM "a AC\na AC\n//\n", ":3: 'a' is also on line 2"},
        {STOCKHOLM "seq A AC\n//\n", ":2: expected a name without spaces"},
        {STOCKHOLM "a AC\nb A\n//\n", ":3: 'b' ends after 1 columns, but 'a' has 2"},
        {STOCKHOLM "a AC\n#=GR a SS <\n//\n", ":3: the annotation 'SS' has 1 columns"},
        {STOCKHOLM "a AC\n#=GC RF\n//\n", ":3: the annotation 'RF' has 0 columns"},
        {STOCKHOLM "#=GS b AC X\na AC\n//\n", ":2: 'b' has annotation but no sequence"},
        {CLUSTAL, "no sequences"},
        {CLUSTAL "a AC\nb AC\n\na AC\nc AC\n", ":7: expected 'b'"},
        {CLUSTAL "a AC\nb AC\n\na AC\n", ":4: 'b' ends after 2 columns"},
        {CLUSTAL "a AC\n\n" CLUSTAL "a AC\n", ":5: a second alignment"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        bioopt_alignment *alignment;
        assert_fails(bioopt_alignment_parse(cases[i][0], strlen(cases[i][0]), &alignment),
                     BIOOPT_ERROR_INPUT, cases[i][1]);
        assert_null(alignment);
    }
}

static void check_public_file(const char *name, bool valid, size_t count, size_t letters,
                              bool protein)
{
    char path[256];
    text_format(path, sizeof path, "formats/%s", name);
    bioopt_alignment *alignment;
    const bioopt_status status = bioopt_alignment_read(data_path(path), &alignment);
    if (!valid || protein) {
        assert_fails(status, BIOOPT_ERROR_INPUT, name);
        assert_int_equal(strstr(bioopt_last_error(), "protein") != NULL, protein);
        return;
    }
    assert_ok(status);
    assert_int_equal(alignment->count, count);
    assert_int_equal(alignment->starts[count], letters);
    bioopt_alignment_destroy(alignment);
}

static void test_public_files(void **state)
{
    (void)state;
    FILE *table = fopen(data_path("formats/expected.tsv"), "r");
    assert_non_null(table);
    size_t checked = 0;
    char cells[5][100];
    while (fscanf(table, "%99s %99s %99s %99s %99s", cells[0], cells[1], cells[2], cells[3],
                  cells[4]) == 5) {
        if (strchr(cells[0], '/') && strncmp(cells[0], "fastq/", 6) != 0) {
            check_public_file(cells[0], strcmp(cells[1], "yes") == 0, strtoul(cells[2], NULL, 10),
                              strtoul(cells[3], NULL, 10), strcmp(cells[4], "protein") == 0);
            checked++;
        }
    }
    fclose(table);
    assert_true(checked >= 32);
}

static void test_input_past_a_limit_is_refused(void **state)
{
    (void)state;
    char *text = calloc(ALIGNMENT_MOST_COLUMNS + 2, 1);
    assert_non_null(text);
    memset(text, '-', ALIGNMENT_MOST_COLUMNS + 1);
    bioopt_alignment *alignment;
    assert_fails(bioopt_alignment_create((const char *[]){text}, NULL, 1, &alignment),
                 BIOOPT_ERROR_LIMIT, "'seq1' is longer than the limit");
    const size_t size = 2 * ((size_t)ALIGNMENT_MOST_ROWS + 1);
    for (size_t at = 0; at < size; at++) {
        text[at] = ">\n"[at % 2];
    }
    assert_fails(bioopt_alignment_parse(text, size, &alignment), BIOOPT_ERROR_LIMIT,
                 ":1000001: there are more sequences");
    free(text);
}

static void test_names_become_distinct_words(void **state)
{
    (void)state;
    bioopt_alignment *alignment = parse(">AB1 E. coli\nA\n>H sap\nC\n>H ere\nG\n>x\nT\n>x\n-\n"
                                        ">x_5\nA\n>#=GC y\nC\n>//\nG\n>\nT\n>CLUSTAL\nA\n");
    assert_fasta(through(alignment, BIOOPT_FORMAT_STOCKHOLM),
                 ">AB1 E. coli\nA\n>H_sap\nC\n>H_ere\nG\n>x\nT\n>x_5_5\n-\n"
                 ">x_5\nA\n>_#=GC y\nC\n>_//\nG\n>_\nT\n>_CLUSTAL\nA\n");
    assert_fasta(through(alignment, BIOOPT_FORMAT_CLUSTAL),
                 ">AB1\nA\n>H_sap\nC\n>H_ere\nG\n>x\nT\n>x_5_5\n-\n"
                 ">x_5\nA\n>_#=GC\nC\n>_//\nG\n>_\nT\n>_CLUSTAL\nA\n");
    bioopt_alignment_destroy(alignment);
    assert_fails(
        bioopt_alignment_create((const char *[]){"A"}, (const char *[]){"a\n>b"}, 1, &alignment),
        BIOOPT_ERROR_INPUT, "line break");
}

static void test_annotation_is_written_only_while_it_holds(void **state)
{
    (void)state;
    bioopt_alignment *alignment = parse(annotated);
#define NOTES STOCKHOLM "#=GF ID  toy\n#=GS a AC X1\n#=GS b DE second one\n\n"
    assert_written(alignment, BIOOPT_FORMAT_STOCKHOLM,
                   NOTES "a         G-C\n#=GR a SS <.>\n#=GR a PP 9.8\nb         GAC\n"
                         "#=GC RF   xyz\n//\n");
    bioopt_alignment *moved;
    assert_ok(alignment_rearrange(alignment, (uint32_t[]){2, 5, 0, 2, 7}, 9, &moved));
    bioopt_alignment_destroy(alignment);
    assert_written(moved, BIOOPT_FORMAT_STOCKHOLM,
                   NOTES "a         -GC-\n#=GR a SS .<>.\nb         GA-C\n//\n");
    assert_fails(alignment_rearrange(moved, (uint32_t[]){1, 1, 0, 1, 2}, 3, &alignment),
                 BIOOPT_ERROR_ARGUMENT, "columns");
    bioopt_alignment_destroy(moved);
}

static void test_clustal_marks_conserved_columns(void **state)
{
    (void)state;
    bioopt_alignment *alignment = parse(">a\nAc-GT\n>bb\nAC-A-\n");
    assert_written(alignment, BIOOPT_FORMAT_CLUSTAL,
                   "CLUSTAL format multiple sequence alignment by bioopt\n\n\n"
                   "a       Ac-GT\nbb      AC-A-\n        **   \n");
    bioopt_alignment_destroy(alignment);
}

static void test_unaligned_rows_are_only_fasta(void **state)
{
    (void)state;
    bioopt_alignment *alignment = parse(">a\nACG-\n>b\nAC\n");
    size_t width;
    int32_t aligned;
    assert_ok(bioopt_alignment_shape(alignment, NULL, &width, &aligned));
    assert_true(width == 4 && !aligned);
    bioopt_buffer *text;
    assert_fails(bioopt_alignment_format(alignment, BIOOPT_FORMAT_CLUSTAL, &text),
                 BIOOPT_ERROR_INPUT, "'a' has 4 columns, but 'b' has 2");
    assert_fasta(alignment, ">a\nACG-\n>b\nAC\n");
}

static void test_a_format_is_chosen_by_name_and_then_by_extension(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        const char *path;
        bioopt_format format;
    } cases[] = {{NULL, NULL, BIOOPT_FORMAT_FASTA},
                 {NULL, "a.sto/out", BIOOPT_FORMAT_FASTA},
                 {NULL, "a.aln.STO", BIOOPT_FORMAT_STOCKHOLM},
                 {"Clustal", "a.sto", BIOOPT_FORMAT_CLUSTAL}};
    bioopt_format format;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_ok(bioopt_alignment_choose_format(cases[i].name, cases[i].path, &format));
        assert_int_equal(format, cases[i].format);
    }
    assert_fails(bioopt_alignment_choose_format("msf", NULL, &format), BIOOPT_ERROR_OPTION, "msf");
}

enum { MOST_SEQUENCES = 7, WIDEST = 130 };

/* Row i has lengths[i] letters, which depend only on their place in it. */
static bioopt_alignment *scatter(rng *random, const size_t *lengths, size_t count, size_t width)
{
    char rows[MOST_SEQUENCES][WIDEST + 1] = {0};
    const char *pointers[MOST_SEQUENCES];
    for (size_t i = 0; i < count; i++) {
        for (size_t at = 0, left = lengths[i]; at < width; at++) {
            rows[i][at] = (char)(rng_below(random, width - at) < left ? "ACgu"[--left % 4] : '-');
        }
        pointers[i] = rows[i];
    }
    bioopt_alignment *alignment;
    assert_ok(bioopt_alignment_create(pointers, NULL, count, &alignment));
    return alignment;
}

static void check_accuracy(const bioopt_alignment *tested, const bioopt_alignment *reference)
{
    double ours = 0;
    double theirs = 0;
    double both = 0;
    for (size_t a = 0; a < tested->starts[tested->count]; a++) {
        for (size_t b = 0; b < a; b++) {
            const bool in_ours = tested->columns[a] == tested->columns[b];
            const bool in_theirs = reference->columns[a] == reference->columns[b];
            ours += in_ours;
            theirs += in_theirs;
            both += in_ours && in_theirs;
        }
    }
    double precision;
    double recall;
    double f1;
    assert_ok(bioopt_alignment_accuracy(tested, reference, &precision, &recall, &f1));
    assert_near(precision, ours > 0 ? both / ours : 1, 1e-12);
    assert_near(recall, theirs > 0 ? both / theirs : 1, 1e-12);
    assert_near(f1, ours + theirs > 0 ? 2 * both / (ours + theirs) : 1, 1e-12);
}

static void check_round_trips(const bioopt_alignment *alignment)
{
    bioopt_buffer *fasta;
    assert_ok(bioopt_alignment_format(alignment, BIOOPT_FORMAT_FASTA, &fasta));
    for (bioopt_format format = BIOOPT_FORMAT_FASTA; format <= BIOOPT_FORMAT_CLUSTAL; format++) {
        assert_fasta(through(alignment, format), fasta->bytes);
    }
    bioopt_buffer_destroy(fasta);
}

static void test_random_alignments_score_as_their_pairs_and_read_back(void **state)
{
    (void)state;
    for (uint64_t trial = 0; trial < 300; trial++) {
        rng random = rng_stream(7, trial);
        const size_t count = 1 + rng_below(&random, MOST_SEQUENCES);
        const size_t width = 1 + rng_below(&random, WIDEST - 3);
        size_t lengths[MOST_SEQUENCES] = {width};
        for (size_t i = 1; i < count; i++) {
            lengths[i] = rng_below(&random, width + 1);
        }
        bioopt_alignment *tested = scatter(&random, lengths, 1 + rng_below(&random, count), width);
        bioopt_alignment *reference = scatter(&random, lengths, count, width + trial % 4);
        check_accuracy(tested, reference);
        check_round_trips(reference);
        bioopt_alignment_destroy(tested);
        bioopt_alignment_destroy(reference);
    }
}

static bioopt_status score(const char *tested, const char *reference, double *f1)
{
    bioopt_alignment *pair[] = {parse(tested), parse(reference)};
    const bioopt_status status = bioopt_alignment_accuracy(pair[0], pair[1], NULL, NULL, f1);
    bioopt_alignment_destroy(pair[0]);
    bioopt_alignment_destroy(pair[1]);
    return status;
}

static void test_accuracy_finds_sequences_by_name(void **state)
{
    (void)state;
    const char *reference = ">H ere\nGGG\n>H sap\nAC-\n>b its story\nACT\n";
    double f1;
    assert_ok(score(">b\nacu\n>H sap\nA-C\n", reference, &f1));
    assert_near(f1, 0.5, 0);
    assert_fails(score(">c\nACT\n", reference, &f1), BIOOPT_ERROR_INPUT, "no sequence named 'c'");
    assert_fails(score(">b\nACG\n", reference, &f1), BIOOPT_ERROR_INPUT, "'b' has other bases");
    assert_fails(score(">b\nACT\n>H sap\nAC\n", reference, &f1), BIOOPT_ERROR_INPUT, "not aligned");
    assert_ok(score(">b\nACT\n>H sap\nAC\n", reference, NULL));
}

static bioopt_status write_every_format(const bioopt_alignment *alignment)
{
    for (bioopt_format format = BIOOPT_FORMAT_FASTA; format <= BIOOPT_FORMAT_CLUSTAL; format++) {
        bioopt_buffer *text;
        TRY(bioopt_alignment_format(alignment, format, &text));
        bioopt_buffer_destroy(text);
    }
    return bioopt_alignment_accuracy(alignment, alignment, NULL, NULL, NULL);
}

static bioopt_status read_move_and_write(void *text)
{
    bioopt_alignment *alignment;
    TRY(bioopt_alignment_parse(text, strlen(text), &alignment));
    bioopt_alignment *moved;
    bioopt_status status = alignment_rearrange(alignment, alignment->columns, 3, &moved);
    bioopt_alignment_destroy(alignment);
    status = status == BIOOPT_OK ? write_every_format(moved) : status;
    bioopt_alignment_destroy(moved);
    return status;
}

static void test_running_out_of_memory(void **state)
{
    (void)state;
    fail_each_allocation(read_move_and_write, (void *)annotated);
    fail_each_allocation(read_move_and_write, CLUSTAL "a AC\na A-\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_files_as_people_save_them),
        cmocka_unit_test(test_bad_files_are_refused_with_place_and_cause),
        cmocka_unit_test(test_public_files),
        cmocka_unit_test(test_input_past_a_limit_is_refused),
        cmocka_unit_test(test_names_become_distinct_words),
        cmocka_unit_test(test_annotation_is_written_only_while_it_holds),
        cmocka_unit_test(test_clustal_marks_conserved_columns),
        cmocka_unit_test(test_unaligned_rows_are_only_fasta),
        cmocka_unit_test(test_a_format_is_chosen_by_name_and_then_by_extension),
        cmocka_unit_test(test_random_alignments_score_as_their_pairs_and_read_back),
        cmocka_unit_test(test_accuracy_finds_sequences_by_name),
        cmocka_unit_test(test_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
