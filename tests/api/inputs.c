/* The smallest inputs with which every job has work to do. Their numbers have decimal points. */
#include "api/trial.h"

#include "core/buffer.h"
#include "core/memory.h"
#include "core/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_INPUTS = 128, SAMPLES = 8, GENOME = 300, READ = 50 };

static input inputs[MOST_INPUTS];
static size_t input_count;

static const char *const texts[][2] = {
    {"reads.fa", ">a\nACGTAC\n>b\nGTACCA\n>c\nCCATTG\n"},
    {"genome.fa", ">g\nACGTACCATTG\n"},
    {"scores.csv", "0,1.5,2\n3.25,0,1\n2,4.5,0\n"},
    {"cities.tsp", "NAME: four\nTYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\n"
                   "NODE_COORD_SECTION\n1 0.5 0.5\n2 9.9 0.5\n3 9.9 7.5\n4 0.5 7.25\nEOF\n"},
    {"graph.gfa", "S\ta\tACGTACCA\tDP:f:2.5\nS\tb\tCCATTGAC\tDP:f:3.5\nL\ta\t+\tb\t+\t3M\n"},
    {"energies.tsv", "\tH\tP\nH\t-2.3\t-1.5\nP\t-1.5\t0\n"},
    {"chains.fa", ">a\nHPHPPH\n>b\nHHPPHH\n"},
    {"ga.conf", "pathData=table.tsv\npathLog=log\nkillRatio=0.25\nkmer=2\ngeneration=1\n"
                "individuals=4\noutterRate=0.25\n"},
    {"puzzle.json", "{\"sequences\": [\"ACGT\", \"CGT\", \"AGT\"], \"tokens\": 3, \"par\": 10.5,"
                    " \"guides\": [\"A-\", \"C-\", \"GA\", \"TC\", \"-G\"]}"},
};

void input_add(const char *name, const char *bytes, size_t size)
{
    assert_true(input_count < MOST_INPUTS);
    scratch_write(name, size ? bytes : "", size);
    inputs[input_count++] = (input){memory_string(name), memory_copy(bytes, size, 1), size};
}

const input *input_named(const char *name)
{
    for (size_t i = 0; i < input_count; i++) {
        if (strcmp(inputs[i].name, name) == 0) {
            return &inputs[i];
        }
    }
    fail_msg("there is no input %s", name);
    return inputs;
}

static void add_and_clear(const char *name, bioopt_buffer *text)
{
    input_add(name, text->bytes, text->size);
    buffer_clear(text);
}

static void add_reads(const char *name, const char *genome, size_t length, size_t step)
{
    bioopt_buffer text = {0};
    for (size_t start = 0; start + READ <= length; start += step) {
        buffer_printf(&text, ">r%zu\n%.*s\n", start, READ, genome + start);
    }
    add_and_clear(name, &text);
}

/* Odd samples are of class b. They have more of the genome, and higher values of feature f0. */
static void add_cohort(const char *genome, rng *random)
{
    bioopt_buffer sheet = {0};
    bioopt_buffer table = {0};
    buffer_puts(&sheet, "sample\tclass\tbatch\tfiles\n");
    buffer_puts(&table, "feature");
    for (int s = 0; s < SAMPLES; s++) {
        char name[16];
        (void)snprintf(name, sizeof name, "s%d.fa", s);
        add_reads(name, genome, s % 2 ? READ + 8 : READ + 4, 2);
        buffer_printf(&sheet, "s%d\t%c\t%d\t%s\n", s, "ab"[s % 2], s / 4, name);
        buffer_printf(&table, "\ts%d", s);
    }
    for (int f = 0; f < 4; f++) {
        buffer_printf(&table, "\nf%d", f);
        for (int s = 0; s < SAMPLES; s++) {
            buffer_printf(&table, "\t%.3f", rng_uniform(random) + (f == 0 ? s % 2 : 0) - 0.5);
        }
    }
    add_and_clear("sheet.tsv", &sheet);
    add_and_clear("table.tsv", &table);
}

static void add_alignment(const char *genome, rng *random)
{
    bioopt_buffer text = {0};
    for (int s = 0; s < 10; s++) {
        buffer_printf(&text, ">seq%d\n", s);
        for (size_t i = 0; i < 24; i++) {
            buffer_append(
                &text, rng_chance(random, 0.2) ? &"ACGT----"[rng_below(random, 8)] : &genome[i], 1);
        }
        buffer_puts(&text, "\n");
    }
    add_and_clear("family.fa", &text);
}

void inputs_open(void)
{
    assert_int_equal(chdir(scratch_path(".")), 0);
    for (size_t i = 0; i < LENGTH(texts); i++) {
        input_add(texts[i][0], texts[i][1], strlen(texts[i][1]));
    }
    rng random = {1};
    char genome[GENOME];
    for (size_t i = 0; i < GENOME; i++) {
        genome[i] = "ACGT"[rng_below(&random, 4)];
    }
    add_reads("shotgun.fa", genome, GENOME, 3);
    add_cohort(genome, &random);
    add_alignment(genome, &random);
}

void inputs_close(void)
{
    for (; input_count > 0; input_count--) {
        free((char *)inputs[input_count - 1].name);
        free(inputs[input_count - 1].bytes);
    }
}
