/* Our counts beside those of Jellyfish and KMC. A test is skipped if its program is absent. */
#include "kmer/counting.h"

#include "core/text.h"
#include "io/source.h"

#include <stdlib.h>

/* A script that turns reads.fq into the sorted peer.txt, given $k and the option $strands. */
typedef struct {
    const char *program;
    const char *strand_options[2]; /* canonical, stranded */
    const char *script;
} peer;

static const peer jellyfish = {
    "jellyfish",
    {"-C", ""},
    "jellyfish count $strands -m $k -s 1M -o db.jf reads.fq && jellyfish dump -ct db.jf >raw.txt",
};

static const peer kmc = {
    "kmc",
    {"", "-b"},
    "kmc $strands -k$k -t1 -m2 -r -ci1 -cs4000000000 reads.fq db . && kmc_dump db raw.txt",
};

static bool run_in_scratch(const char *script)
{
    bioopt_buffer line = {0};
    buffer_printf(&line, "cd '%s' && (%s) >log 2>&1", scratch_path("."), script);
    const int status = system(line.bytes); /* NOLINT(cert-env33-c): the script is ours */
    buffer_clear(&line);
    return status == 0;
}

static void require(const peer *other)
{
    char script[64];
    text_format(script, sizeof script, "command -v %s", other->program);
    if (!run_in_scratch(script)) {
        skip();
    }
}

/* Takes over `fastq`. */
static void compare(const peer *other, bioopt_buffer fastq, int k, bool stranded)
{
    char script[256];
    char settings[64];
    text_format(script, sizeof script, "k=%d strands=%s; %s && LC_ALL=C sort raw.txt >peer.txt", k,
                other->strand_options[stranded], other->script);
    text_format(settings, sizeof settings, "k=%d stranded=%s threads=2", k,
                stranded ? "true" : "false");
    const char *reads = scratch_write("reads.fq", fastq.bytes, fastq.size);
    buffer_clear(&fastq);
    assert_true(run_in_scratch(script));
    bioopt_buffer expected = {0};
    assert_ok(source_read_all(source_file(scratch_path("peer.txt")), &expected));
    assert_dump(count(sheet_of_file(reads), settings), expected.bytes);
    assert_dump(count(sheet_of_file(scratch_path("raw.txt")), settings), expected.bytes);
    buffer_clear(&expected);
}

static void simulated_reads_agree(void **state)
{
    require(*state);
    compare(*state, simulate_reads((read_recipe){1, 3000, 100, 50000, false}), 31, true);
    compare(*state, simulate_reads((read_recipe){2, 3000, 100, 50000, false}), 64, false);
}

static void real_reads_agree(void **state)
{
    require(*state);
    const char *first = data_path("gecko/mouse_gut_16s/F3D0_F_filt.fastq.gz");
    const char *second = data_path("gecko/mouse_gut_16s/F3D0_R_filt.fastq.gz");
    bioopt_buffer fastq = {0};
    assert_ok(source_read_all(source_file(first), &fastq));
    assert_ok(source_read_all(source_file(second), &fastq));
    compare(*state, fastq, 30, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        {"simulated_reads_agree_with_jellyfish", simulated_reads_agree,
         .initial_state = (void *)&jellyfish},
        {"simulated_reads_agree_with_kmc", simulated_reads_agree, .initial_state = (void *)&kmc},
        {"real_reads_agree_with_jellyfish", real_reads_agree, .initial_state = (void *)&jellyfish},
        {"real_reads_agree_with_kmc", real_reads_agree, .initial_state = (void *)&kmc},
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
