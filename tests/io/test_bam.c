#include "core/memory.h"
#include "io/fixtures.h"

#include <htslib/sam.h>
#include <stdio.h>
#include <stdlib.h>

static const char genome[] = ">one\nAACCGGTTACGTAAACCCGG\n>two\nttgacagattacaggcat\n";
static const char other_genome[] = ">one\nAACCGGTTACGTAAACCCGG\n>two\nCCCCCCCCCCCCCCCCCC\n";

static const char alignments[] = "@HD\tVN:1.6\n@SQ\tSN:one\tLN:20\n@SQ\tSN:two\tLN:18\n"
                                 "a\t65\tone\t1\t60\t6M\t*\t0\t0\tAACCGG\tIIIIII\n"
                                 "a\t145\tone\t9\t60\t7M\t*\t0\t0\tACGTARA\tIIIIIII\n"
                                 "a\t321\tone\t11\t0\t4M\t*\t0\t0\tGTAA\tIIII\n"
                                 "b\t2048\tone\t13\t0\t2H4M\t*\t0\t0\tAAAC\tIIII\n"
                                 "b\t0\ttwo\t3\t60\t6M\t*\t0\t0\tGACAGA\tIIIIII\n"
                                 "c\t4\t*\t0\t0\t*\t*\t0\t0\tTTTN\tIIII\n";
static const char as_sequenced[] = "AACCGG TYTACGT/2 GACAGA TTTN ";

/* The bytes of `alignments` in another format, as htslib names it: "bam", or "cram,no_ref=1". */
static bioopt_buffer convert(const char *options)
{
    const char *path = scratch_path("converted");
    htsFormat format = {0};
    assert_int_equal(hts_parse_format(&format, options), 0);
    samFile *in = sam_open(scratch_text("in.sam", alignments), "r");
    samFile *out = sam_open_format(path, "w", &format);
    assert_int_equal(hts_set_fai_filename(out, scratch_text("genome.fa", genome)), 0);
    sam_hdr_t *header = sam_hdr_read(in);
    assert_int_equal(sam_hdr_write(out, header), 0);
    bam1_t *record = bam_init1();
    while (sam_read1(in, header, record) >= 0) {
        assert_true(sam_write1(out, header, record) >= 0);
    }
    assert_int_equal(sam_close(out) | sam_close(in), 0);
    bam_destroy1(record);
    sam_hdr_destroy(header);
    hts_opt_free(format.specific);

    bioopt_buffer bytes = {0};
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    buffer_commit(&bytes, fread(buffer_reserve(&bytes, 1 << 16), 1, 1 << 16, file));
    fclose(file);
    return bytes;
}

static source whole(const bioopt_buffer *bytes)
{
    return source_memory("in", bytes->bytes, bytes->size);
}

static void gives_the_reads_as_they_were_sequenced(void **state)
{
    (void)state;
    assert_reads(text_source(alignments), NULL, as_sequenced);
    bioopt_buffer files[] = {convert("bam"), convert("cram"),
                             convert("cram,multi_seq_per_slice=1")};
    const char *reference = scratch_path("genome.fa");
    for (size_t i = 0; i < LENGTH(files); i++) {
        assert_reads(whole(&files[i]), reference, as_sequenced);
        assert_reads(source_file(scratch_write("reads.fq", files[i].bytes, files[i].size)),
                     reference, as_sequenced);
        feed_standard_input(files[i].bytes, files[i].size);
        assert_reads(source_file("-"), reference, as_sequenced);
        buffer_clear(&files[i]);
    }
}

static void refuses_a_file_that_is_cut_anywhere(void **state)
{
    (void)state;
    bioopt_buffer files[] = {convert("bam"), convert("cram,no_ref=1")};
    for (size_t i = 0; i < LENGTH(files); i++) {
        assert_reads(whole(&files[i]), NULL, as_sequenced);
        for (size_t size = 4; size < files[i].size; size++) {
            assert_fails(skim_reads(source_memory("in", files[i].bytes, size), NULL),
                         BIOOPT_ERROR_INPUT, "truncated");
        }
        buffer_clear(&files[i]);
    }
}

static void refuses_a_malformed_record(void **state)
{
    (void)state;
    assert_fails(skim_reads(text_source("@HD\tVN:1.6\nr\t4\t*\n"), NULL), BIOOPT_ERROR_INPUT,
                 "in: record 1 is malformed");
}

/* The header's UR tags lead to the genome, and htslib would follow them if it were left to. */
static void never_looks_for_a_reference(void **state)
{
    (void)state;
    bioopt_buffer file = convert("cram");
    assert_fails(skim_reads(whole(&file), NULL), BIOOPT_ERROR_INPUT, "set the option reference");
    bioopt_buffer url = {0};
    buffer_printf(&url, "file://%s", scratch_path("genome.fa"));
    assert_fails(skim_reads(whole(&file), url.bytes), BIOOPT_ERROR_FILE, "the option reference");
    buffer_clear(&url);
    buffer_clear(&file);
}

static void refuses_the_wrong_reference(void **state)
{
    (void)state;
    bioopt_buffer files[] = {convert("cram"), convert("cram,multi_seq_per_slice=1")};
    const char *wrong[] = {scratch_text("other.fa", other_genome),
                           scratch_text("renamed.fa", ">chr1\nACGT\n"),
                           scratch_text("notes.txt", "not FASTA\n")};
    for (size_t i = 0; i < LENGTH(files); i++) {
        for (size_t j = 0; j < LENGTH(wrong); j++) {
            assert_fails(skim_reads(whole(&files[i]), wrong[j]), BIOOPT_ERROR_INPUT,
                         "the option reference");
        }
        buffer_clear(&files[i]);
    }
}

typedef struct {
    bioopt_buffer file;
    const char *reference;
} reading;

static bioopt_status skim(void *context)
{
    const reading *job = context;
    return skim_reads(whole(&job->file), job->reference);
}

static void survives_each_failed_allocation(void **state)
{
    (void)state;
    reading jobs[] = {{convert("bam"), NULL}, {convert("cram"), scratch_path("genome.fa")}};
    for (size_t i = 0; i < LENGTH(jobs); i++) {
        fail_each_allocation(skim, &jobs[i]);
        buffer_clear(&jobs[i].file);
    }
}

int main(void)
{
    /* Should a lookup ever happen, it must stay on this machine. */
    setenv("REF_PATH", "/nonexistent/%s", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_reads_as_they_were_sequenced),
        cmocka_unit_test(refuses_a_file_that_is_cut_anywhere),
        cmocka_unit_test(refuses_a_malformed_record),
        cmocka_unit_test(never_looks_for_a_reference),
        cmocka_unit_test(refuses_the_wrong_reference),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
