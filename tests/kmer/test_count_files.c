/* Samples that are given as BAM or as counts, in place of FASTQ. */
#include "kmer/counting.h"

#include "core/memory.h"

#include <htslib/sam.h>
#include <stdio.h>
#include <unistd.h>

static void a_bam_file_gives_the_counts_of_its_fastq(void **state)
{
    (void)state;
    static const struct {
        uint16_t flags;
        const char *stored;
    } records[] = {
        {BAM_FPAIRED | BAM_FREAD1, "AAACCG"},
        {BAM_FPAIRED | BAM_FREAD1 | BAM_FSECONDARY, "AAACCG"},
        {BAM_FPAIRED | BAM_FREAD2 | BAM_FREVERSE, "CCGTAT"},
        {BAM_FREVERSE, "GGGGAT"},
        {BAM_FSUPPLEMENTARY, "GGGGAT"},
    };
    const char *fasta = ">a/1\nAAACCG\n>a/2\nATACGG\n>b\nATCCCC\n";
    const char *path = scratch_path("reads.bam");
    samFile *file = sam_open(path, "wb");
    sam_hdr_t *header = sam_hdr_init();
    bam1_t *record = bam_init1();
    assert_int_equal(sam_hdr_add_lines(header, "@SQ\tSN:c\tLN:99\n", 0), 0);
    assert_int_equal(sam_hdr_write(file, header), 0);
    for (size_t i = 0; i < LENGTH(records); i++) {
        const uint32_t cigar = bam_cigar_gen(6, BAM_CMATCH);
        assert_true(bam_set1(record, 1, "r", records[i].flags, 0, 0, 60, 1, &cigar, -1, -1, 0, 6,
                             records[i].stored, NULL, 0) > 0);
        assert_true(sam_write1(file, header, record) > 0);
    }
    bam_destroy1(record);
    sam_hdr_destroy(header);
    assert_int_equal(sam_close(file), 0);

    assert_same(bytes_of(count(sheet_of_file(path), "k=4")),
                bytes_of(count(SHEET("s", fasta), "k=4")));
    assert_same(bytes_of(count(sheet_of_file(path), "k=4 stranded=true")),
                bytes_of(count(SHEET("s", fasta), "k=4 stranded=true")));
}

static void count_files_give_the_matrix_of_their_reads_and_bring_their_k(void **state)
{
    (void)state;
    bioopt_buffer a = simulate_reads((read_recipe){1, 300, 90, 5000, true});
    bioopt_buffer b = simulate_reads((read_recipe){1, 500, 90, 5000, true});
    bioopt_buffer *file = bytes_of(count(SHEET("other", b.bytes), "k=40"));
    bioopt_sheet *sheet = SHEET("a", a.bytes, "b", a.bytes);
    add_content(sheet, "b", file);
    assert_same(bytes_of(count(sheet, "")),
                bytes_of(count(SHEET("a", a.bytes, "b", a.bytes, "b", b.bytes), "k=40")));
    bioopt_buffer_destroy(file);
    buffer_clear(&a);
    buffer_clear(&b);
}

static void refuse_count_file(bioopt_matrix *counts, const char *settings, const char *words)
{
    bioopt_buffer *file = bytes_of(counts);
    bioopt_sheet *sheet = SHEET(NULL);
    add_content(sheet, "s", file);
    assert_refused(sheet, settings, words);
    bioopt_buffer_destroy(file);
}

static void count_files_that_would_mislead_are_refused(void **state)
{
    (void)state;
    const char *read = ">r\nAAAACC\n";
    refuse_count_file(count(SHEET("s", read), "k=3 min_count=2"), "", "again with min_count=1");
    refuse_count_file(count(SHEET("s", read), "k=3"), "k=4", "canonical 3-mers, but canonical 4");
    refuse_count_file(count(SHEET("s", read), "k=3 stranded=true"), "", "of stranded 3-mers");
    refuse_count_file(count(SHEET("a", read, "b", read), "k=3"), "", "a matrix of 2 samples");
    assert_refused(SHEET("a", "AAA\t1\n", "b", "AAAA\t1\n"), "", "sample 'b'");
}

static void text_counts_are_read_as_programs_and_people_write_them(void **state)
{
    (void)state;
    const char *expected = "AAC\t12\nCCG\t3\n";
    assert_dump(count(SHEET("s", "CCG\t3\nAAC\t12\n"), ""), expected);
    assert_dump(count(SHEET("s", "\xEF\xBB\xBFguu 5\r\n\r\nCGG  3 \r\nACA 0\r\nAAC 7"), ""),
                expected);
    assert_dump(count(SHEET("s", ">3\nCCG\n>1\nAAC\n>1\nAAC\n>2\nAAC\n>2\nAAC\n>2\nAAC\n>2\nAAC\n"
                                 ">2\nAAC\n"),
                      ""),
                expected);
    assert_dump(count(SHEET("s", ">1\nAAC\n>2\nAAC\n>3\nAAC\n>4\nAAC\n>5\nAAC\n>6\nAAC\n>7\nAAC\n"
                                 ">8\nAAC\n"),
                      "k=3"),
                "AAC\t8\n");
}

static void a_long_dump_reads_back(void **state)
{
    (void)state;
    bioopt_buffer reads = simulate_reads((read_recipe){1, 9000, 150, 9000000, false});
    bioopt_buffer *dump = dump_of(count(SHEET("s", reads.bytes), "k=16"));
    assert_true(dump->size / 19 > 1100000); /* lines for more than one part */
    assert_dump(count(SHEET("s", dump->bytes), "threads=2"), dump->bytes);
    assert_refused(SHEET("s", dump->bytes), "stranded=true", "its k-mers are canonical");
    bioopt_buffer_destroy(dump);
    buffer_clear(&reads);
}

static void a_stated_library_size_applies_to_text_counts_alone(void **state)
{
    (void)state;
    bioopt_sheet *sheet = SHEET("text", "AAA 5\n", "reads", ">r\nAAAA\n");
    assert_ok(bioopt_sheet_set(sheet, "text", "library_size", "900"));
    assert_ok(bioopt_sheet_set(sheet, "reads", "library_size", "900"));
    bioopt_matrix *matrix = count(sheet, "");
    for (size_t s = 0; s < 2; s++) {
        uint64_t size = 0;
        assert_ok(bioopt_matrix_sample(matrix, s, NULL, NULL, NULL, &size));
        assert_int_equal(size, s == 0 ? 900 : 2);
    }
    bioopt_matrix_destroy(matrix);
}

static void text_counts_are_read_however_they_were_saved(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "AAA 5\rAAC 100000\r",
        "\xef\xbb\xbfkmer;count\r\n\r\nAAA;5;\r\n;;\r\nAAC;100000;",
        "\"kmer\",\"n\"\n\"AAA\",5\n\"AAC\",1e+05\n",
        "Counts\nAAA 5\nAAC 100000\n",
        "Sample 12;\nrun of May 2024;\n;\nkmer;count\nAAA;5\nAAC;100000\n",
        "\n  AAA\t5.0\nAAC\t100000.0\n",
    };
    for (size_t i = 0; i < LENGTH(forms); i++) {
        assert_dump(count(SHEET("s", forms[i]), ""), "AAA\t5\nAAC\t100000\n");
    }
}

static void a_bad_line_of_text_counts_is_named(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "AAA 1\nAAAA 1\n",    "AAA 1\nANA 1\n",     "AAA 1\nAAC 1.5\n",
        "AAA 1\nAAC 1.000\n", "AAA,1\nAAC,1,000\n", "AAA,1\nAAC,\n",
        "AAA 1\nAAC\n",       "AAA 1\nAAC -1\n",    "AAA 1\nAAC 99999999999999999999\n",
    };
    for (size_t i = 0; i < LENGTH(texts); i++) {
        assert_refused(SHEET("s", texts[i]), "", ":2: expected a k-mer of 3 bases");
    }
    assert_refused(SHEET("s", "no k-mer 5\nAAC 1\n"), "", ":1: expected a k-mer of 3 bases");
    assert_refused(SHEET("s", "AAA NA\nAAC 1\n"), "", ":1: expected a k-mer of 3 bases");
    assert_fails(try_count(SHEET("s", "AAA 9223372036854775807\nAAC 1\n"), "", NULL),
                 BIOOPT_ERROR_LIMIT, "more than 2^63");
}

static void a_pipe_is_read_once_and_brings_its_k(void **state)
{
    (void)state;
    int ends[2];
    char path[32];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], "AAC 4\n", 6), 6);
    close(ends[1]);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    assert_dump(count(sheet_of_file(path), "threads=2"), "AAC\t4\n");
    close(ends[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bam_file_gives_the_counts_of_its_fastq),
        cmocka_unit_test(count_files_give_the_matrix_of_their_reads_and_bring_their_k),
        cmocka_unit_test(count_files_that_would_mislead_are_refused),
        cmocka_unit_test(text_counts_are_read_as_programs_and_people_write_them),
        cmocka_unit_test(a_long_dump_reads_back),
        cmocka_unit_test(a_stated_library_size_applies_to_text_counts_alone),
        cmocka_unit_test(text_counts_are_read_however_they_were_saved),
        cmocka_unit_test(a_bad_line_of_text_counts_is_named),
        cmocka_unit_test(a_pipe_is_read_once_and_brings_its_k),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
