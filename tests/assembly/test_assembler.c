/* The assembler, on reads cut from genomes that the tests make. */
#include "support/support.h"

#include "assembly/assembler/misreads.h"
#include "assembly/contigs/contigs.h"
#include "core/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 8000, READ = 100, FRAGMENT = 300 };

typedef struct {
    size_t depth;
    double errors;
    bool circular;
    bool single;
    bool tapered; /* so that a linear genome's ends are not crowded */
} library;

static void draw_bases(char *bases, size_t length, uint64_t seed)
{
    rng random = {seed};
    for (size_t i = 0; i < length; i++) {
        bases[i] = "ACGT"[rng_below(&random, 4)];
    }
    bases[length] = '\0';
}

static char complement_of(char base)
{
    static const char bases[] = "ACGT";
    return bases[3 - (strchr(bases, base) - bases)];
}

static void add_read(bioopt_buffer *text, const char *genome, size_t start, bool turned,
                     double errors, rng *random)
{
    const size_t length = strlen(genome);
    for (size_t i = 0; i < READ; i++) {
        char base = genome[(start + (turned ? READ - 1 - i : i)) % length];
        if (rng_chance(random, errors)) {
            base = "ACGT"[rng_below(random, 4)];
        }
        buffer_append(text, &(char){(char)(turned ? complement_of(base) : base)}, 1);
    }
    buffer_puts(text, "\n");
}

/* Interleaved pairs. Those of a linear genome crowd its ends, so that all of it is read. */
static void add_reads(bioopt_buffer *text, const char *genome, library kind)
{
    const size_t length = strlen(genome);
    rng random = {text->size + 1};
    for (size_t pair = 0; pair < kind.depth * length / READ / 2; pair++) {
        const size_t size = FRAGMENT - 20 + rng_below(&random, 41);
        const size_t drawn = rng_below(&random, length);
        const size_t start = kind.circular  ? drawn
                             : kind.tapered ? drawn % (length - size + 1)
                                            : MIN(MAX(drawn, size / 2) - size / 2, length - size);
        const size_t name = text->size;
        buffer_printf(text, ">%zu/1\n", name);
        add_read(text, genome, start, false, kind.errors, &random);
        buffer_printf(text, ">%zu/2\n", name + kind.single);
        add_read(text, genome, start + size - READ, true, kind.errors, &random);
    }
}

typedef struct {
    const bioopt_buffer *reads;
    const bioopt_options *options;
    bioopt_contigs *contigs;
} attempt;

static bioopt_status try_to_assemble(void *context)
{
    attempt *self = context;
    bioopt_sheet *sheet = NULL;
    bioopt_run *run = NULL;
    bioopt_status status = bioopt_sheet_create(&sheet);
    status = status ? status : bioopt_sheet_add_sample(sheet, "s", NULL);
    status = status ? status
                    : bioopt_sheet_add_bytes(sheet, "s", self->reads->bytes, self->reads->size,
                                             BIOOPT_MATE_AUTO);
    status = status ? status : bioopt_assemble_start(sheet, self->options, &run);
    status = status ? status : bioopt_run_finish(run);
    status = status ? status : bioopt_assemble_result(run, &self->contigs);
    bioopt_run_destroy(run);
    bioopt_sheet_destroy(sheet);
    return status;
}

static bioopt_contigs *assemble(const char *genome, library kind, const char *settings)
{
    bioopt_buffer reads = {0};
    bioopt_options *options = NULL;
    add_reads(&reads, genome, kind);
    assert_ok(bioopt_assemble_options_create(&options));
    set_options(options, settings);
    attempt one = {&reads, .options = options};
    assert_ok(try_to_assemble(&one));
    bioopt_options_destroy(options);
    buffer_clear(&reads);
    return one.contigs;
}

static bool lies_in(const char *genome, const char *contig)
{
    static char turned[2 * LONGEST + 1];
    const size_t length = strlen(contig);
    for (size_t i = 0; i < length; i++) {
        turned[i] = complement_of(contig[length - 1 - i]);
    }
    turned[length] = '\0';
    return strstr(genome, contig) || strstr(genome, turned);
}

static void assert_whole(bioopt_contigs *contigs, const char *genome)
{
    assert_int_equal(contigs->sequences.count, 1);
    assert_false(contigs->facts->circular);
    assert_int_equal(contigs->sequences.longest, strlen(genome));
    assert_true(lies_in(genome, sequences_at(&contigs->sequences, 0)));
    bioopt_contigs_destroy(contigs);
}

static char genome[LONGEST + 1];

static void reads_with_errors_give_the_genome(void **state)
{
    (void)state;
    draw_bases(genome, 3000, 1);
    bioopt_contigs *contigs = assemble(genome, (library){60, .errors = 0.02}, "");
    assert_near(contigs->facts->depth, 60, 1);
    assert_near(contigs->fragment_length, FRAGMENT, 3);
    assert_whole(contigs, genome);
}

static void a_circle_is_closed_without_a_repeat(void **state)
{
    (void)state;
    draw_bases(genome, 3000, 2);
    bioopt_contigs *contigs = assemble(genome, (library){40, 0.01, .circular = true}, "");
    assert_int_equal(contigs->sequences.count, 1);
    assert_true(contigs->facts->circular);
    assert_int_equal(contigs->sequences.longest, 3000);
    memcpy(genome + 3000, genome, 3000);
    genome[6000] = '\0';
    assert_true(lies_in(genome, sequences_at(&contigs->sequences, 0)));
    bioopt_contigs_destroy(contigs);
}

/* One of 20 has no word of its own, one of 180 needs pairs, and no fragment is as long as 600. */
static void a_terminal_repeat_closes_no_circle(void **state)
{
    (void)state;
    const size_t lengths[] = {20, 21, 60, 180, 600};
    for (size_t i = 0; i < LENGTH(lengths); i++) {
        draw_bases(genome, 3000, 10 + i);
        memcpy(genome + 3000 - lengths[i], genome, lengths[i]);
        assert_whole(assemble(genome, (library){50, .errors = 0.005}, ""), genome);
        assert_whole(assemble(genome, (library){50, 0.005, .single = true}, ""), genome);
    }
}

/* Molecules of 1,500 bases, each of which starts with the last 80 of the one before. */
static bioopt_contigs *assemble_tiles(size_t count, library kind)
{
    draw_bases(genome, 1420 * count + 80, 11);
    bioopt_buffer reads = {0};
    for (size_t i = 0; i < count; i++) {
        char molecule[1501] = "";
        memcpy(molecule, genome + 1420 * i, 1500);
        add_reads(&reads, molecule, kind);
    }
    attempt one = {.reads = &reads};
    assert_ok(try_to_assemble(&one));
    buffer_clear(&reads);
    return one.contigs;
}

static void two_molecules_that_share_an_end_stay_apart(void **state)
{
    (void)state;
    for (int tapered = 0; tapered < 2; tapered++) {
        bioopt_contigs *contigs = assemble_tiles(2, (library){60, 0.005, .tapered = tapered});
        assert_int_equal(contigs->sequences.count, 2);
        assert_int_equal(contigs->link_count, 0);
        for (size_t i = 0; i < 2; i++) {
            assert_in_range(sequences_length(&contigs->sequences, i), 1470, 1500);
            assert_true(lies_in(genome, sequences_at(&contigs->sequences, i)));
            assert_near(contigs->facts[i].depth, 60, 4);
        }
        bioopt_contigs_destroy(contigs);
    }
}

static void tiled_amplicons_are_joined(void **state)
{
    (void)state;
    assert_whole(assemble_tiles(4, (library){60, .errors = 0.005}), genome);
}

static void plant_repeat(size_t length)
{
    draw_bases(genome, LONGEST, 3);
    memcpy(genome + 3500, genome + 1000, length);
    memcpy(genome + 6000, genome + 1000, length);
}

/* A repeat of 20 has no word of its own. One of 180 needs pairs. */
static void short_repeats_are_crossed(void **state)
{
    (void)state;
    const size_t lengths[] = {20, 21, 60, 180};
    for (size_t i = 0; i < LENGTH(lengths); i++) {
        plant_repeat(lengths[i]);
        assert_whole(assemble(genome, (library){50, .errors = 0.005}, ""), genome);
    }
}

/* Few fragments can be placed across a repeat, which must not be taken for two molecules' ends. */
static void a_lone_repeat_is_no_seam(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        draw_bases(genome, 3000, seed);
        memcpy(genome + 1500, genome + 150, 180);
        assert_whole(assemble(genome, (library){60, .errors = 0.005}, ""), genome);
    }
}

static void assert_broken_at_repeats(bioopt_contigs *contigs)
{
    size_t long_ones = 0;
    for (size_t i = 0; i < contigs->sequences.count; i++) {
        assert_true(lies_in(genome, sequences_at(&contigs->sequences, i)));
        long_ones += sequences_length(&contigs->sequences, i) > 900;
    }
    assert_int_equal(long_ones, 4);
    assert_int_equal(contigs->sequences.count, 5);
    assert_int_equal(contigs->link_count, 6);
    bioopt_contigs_destroy(contigs);
}

static void a_repeat_that_nothing_spans_ends_contigs(void **state)
{
    (void)state;
    plant_repeat(500);
    assert_broken_at_repeats(assemble(genome, (library){50, .errors = 0.005}, ""));
    plant_repeat(180);
    bioopt_contigs *contigs = assemble(genome, (library){50, 0.005, .single = true}, "");
    assert_true(isnan(contigs->fragment_length));
    assert_broken_at_repeats(contigs);
}

/* Unrelated stretches between copies of a repeat look alike if they are nearly all A and T. */
static void a_genome_of_a_and_t_loses_nothing(void **state)
{
    (void)state;
    rng random = {9};
    for (size_t i = 0; i < LONGEST; i++) {
        genome[i] = "AAAATTTTCG"[rng_below(&random, 10)];
    }
    memcpy(genome + 3500, genome + 1000, 500);
    memcpy(genome + 6000, genome + 1000, 500);
    assert_broken_at_repeats(assemble(genome, (library){50, .errors = 0.005}, ""));
}

static void microsatellites_are_counted_by_reads(void **state)
{
    (void)state;
    const char *const units[] = {"A", "CA", "TTA", "GATA"};
    draw_bases(genome, LONGEST, 7);
    for (size_t site = 0; site < 16; site++) {
        const char *unit = units[site % LENGTH(units)];
        for (size_t i = 0; i < 26 + 2 * site; i++) {
            genome[400 + 450 * site + i] = unit[i % strlen(unit)];
        }
    }
    assert_whole(assemble(genome, (library){80, .errors = 0.002}, ""), genome);
}

static void an_unknown_adapter_is_cut_where_mates_overlap(void **state)
{
    (void)state;
    enum { AMPLICON = 70 };
    char molecule[2 * READ - AMPLICON + 1];
    draw_bases(molecule, sizeof molecule - 1, 8);
    bioopt_buffer reads = {0};
    rng random = {1};
    for (size_t pair = 0; pair < 50; pair++) {
        buffer_printf(&reads, ">%zu/1\n", pair);
        add_read(&reads, molecule, READ - AMPLICON, false, 0, &random);
        buffer_printf(&reads, ">%zu/2\n", pair);
        add_read(&reads, molecule, 0, true, 0, &random);
    }
    bioopt_options *options = NULL;
    assert_ok(bioopt_assemble_options_create(&options));
    set_options(options, "min_length=50");
    attempt one = {&reads, .options = options};
    assert_ok(try_to_assemble(&one));
    molecule[READ] = '\0';
    assert_whole(one.contigs, molecule + READ - AMPLICON);
    bioopt_options_destroy(options);
    buffer_clear(&reads);
}

static void the_major_strain_wins(void **state)
{
    (void)state;
    static char minor[LONGEST + 1];
    draw_bases(genome, 3000, 4);
    memcpy(minor, genome, sizeof minor);
    for (size_t i = 17; i < 3000; i += 37 + i % 30) {
        minor[i] = complement_of(minor[i]);
    }
    memmove(minor + 1500, minor + 1506, 1495);
    bioopt_buffer reads = {0};
    add_reads(&reads, genome, (library){150, .errors = 0.005});
    add_reads(&reads, minor, (library){50, .errors = 0.005});
    attempt one = {.reads = &reads};
    assert_ok(try_to_assemble(&one));
    assert_whole(one.contigs, genome);
    buffer_clear(&reads);
}

static void threads_change_nothing(void **state)
{
    (void)state;
    plant_repeat(400);
    const library kind = {60, .errors = 0.03};
    bioopt_contigs *one = assemble(genome, kind, "threads=1");
    bioopt_contigs *many = assemble(genome, kind, "threads=3");
    assert_int_equal(one->sequences.text.size, many->sequences.text.size);
    assert_memory_equal(one->sequences.text.bytes, many->sequences.text.bytes,
                        one->sequences.text.size);
    assert_int_equal(one->explained_reads, many->explained_reads);
    bioopt_contigs_destroy(one);
    bioopt_contigs_destroy(many);
}

static void long_reads_are_refused(void **state)
{
    (void)state;
    draw_bases(genome, 5000, 5);
    bioopt_buffer reads = {0};
    buffer_printf(&reads, ">long\n%s\n", genome);
    assert_fails(try_to_assemble(&(attempt){.reads = &reads}), BIOOPT_ERROR_LIMIT, "Flye");
    buffer_clear(&reads);
}

/* Each read is there twice, since a word that occurs once is taken for an error. */
static void a_large_genome_is_refused(void **state)
{
    (void)state;
    bioopt_buffer reads = {0};
    for (size_t i = 0; i < 2 * 1200; i++) {
        draw_bases(genome, BIOOPT_ASSEMBLE_MAX_READ_LENGTH, 100 + i / 2);
        buffer_printf(&reads, ">%zu\n%s\n", i, genome);
    }
    assert_fails(try_to_assemble(&(attempt){.reads = &reads}), BIOOPT_ERROR_LIMIT, "SPAdes");
    buffer_clear(&reads);
}

static bool has_word(const number_list *words, uint64_t word)
{
    size_t i = 0;
    while (i < words->count && words->items[i] != word) {
        i++;
    }
    return i < words->count;
}

/* Unrelated rare words make the list long enough to be worth sifting. */
static void only_far_rarer_likenesses_are_misreads(void **state)
{
    (void)state;
    const uint64_t deep = 0x1B2D4E6C93A;
    const uint64_t turned = word_of_key(deep).reverse;
    const uint64_t kept[] = {counted(deep, 2000000), counted(deep ^ 1, 50000),
                             counted(deep ^ 0x11, 3000), counted(deep ^ 0x1110000, 2)};
    const uint64_t dropped[] = {counted(deep ^ 2, 30000), counted(turned ^ 3, 2),
                                counted(deep ^ 0x10001, 1000)};
    number_list words = {0};
    rng random = {1};
    for (size_t i = 0; i < 200000; i++) {
        assert_ok(numbers_add(&words, counted(rng_below(&random, WORD_MASK), 2)));
    }
    for (size_t i = 0; i < LENGTH(kept) + LENGTH(dropped); i++) {
        assert_ok(numbers_add(&words, i < LENGTH(kept) ? kept[i] : dropped[i - LENGTH(kept)]));
    }
    assert_ok(drop_misreads(&words));
    assert_int_equal(words.count, 200000 + LENGTH(kept));
    for (size_t i = 0; i < LENGTH(kept); i++) {
        assert_true(has_word(&words, kept[i]));
    }
    memory_free(words.items);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    draw_bases(genome, 1200, 6);
    memcpy(genome + 400, genome + 200, 40);
    memcpy(genome + 1150, genome, 50);
    bioopt_buffer reads = {0};
    add_reads(&reads, genome, (library){25, .errors = 0.01});
    attempt one = {.reads = &reads};
    fail_each_allocation(try_to_assemble, &one);
    assert_whole(one.contigs, genome);
    buffer_clear(&reads);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_with_errors_give_the_genome),
        cmocka_unit_test(a_circle_is_closed_without_a_repeat),
        cmocka_unit_test(a_terminal_repeat_closes_no_circle),
        cmocka_unit_test(two_molecules_that_share_an_end_stay_apart),
        cmocka_unit_test(tiled_amplicons_are_joined),
        cmocka_unit_test(short_repeats_are_crossed),
        cmocka_unit_test(a_lone_repeat_is_no_seam),
        cmocka_unit_test(a_repeat_that_nothing_spans_ends_contigs),
        cmocka_unit_test(a_genome_of_a_and_t_loses_nothing),
        cmocka_unit_test(microsatellites_are_counted_by_reads),
        cmocka_unit_test(an_unknown_adapter_is_cut_where_mates_overlap),
        cmocka_unit_test(the_major_strain_wins),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(long_reads_are_refused),
        cmocka_unit_test(a_large_genome_is_refused),
        cmocka_unit_test(only_far_rarer_likenesses_are_misreads),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
