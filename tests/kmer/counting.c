#include "kmer/counting.h"

#include "core/random.h"
#include "io/sheet.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static char odd_letter(rng *random, char base)
{
    const size_t roll = rng_below(random, 400);
    if (roll < 2) {
        return "NR"[roll];
    }
    const int letter = base == 'T' && roll % 5 == 0 ? 'U' : base;
    return (char)(roll < 100 ? tolower(letter) : letter);
}

static void add_read(bioopt_buffer *fastq, read_recipe recipe, const char *genome, rng *random)
{
    const bool uneven = recipe.odd && rng_below(random, 4) == 0;
    const size_t length = uneven ? 1 + rng_below(random, recipe.length) : recipe.length;
    const size_t run = recipe.odd ? rng_below(random, 40) : 4;
    const char *origin = genome + rng_below(random, recipe.genome);
    char *text = buffer_reserve(fastq, 2 * length + 4);
    for (size_t i = 0; i < length; i++) {
        text[i] = *(run < 4 ? &"ACGT"[run] : &origin[i]);
        if (rng_below(random, 200) == 0) {
            text[i] = "ACGT"[rng_below(random, 4)];
        }
        if (recipe.odd) {
            text[i] = odd_letter(random, text[i]);
        }
    }
    buffer_commit(fastq, length);
    buffer_puts(fastq, "\n+\n");
    memset(buffer_reserve(fastq, length), 'I', length);
    buffer_commit(fastq, length);
}

bioopt_buffer simulate_reads(read_recipe recipe)
{
    rng random = rng_stream(recipe.seed, 0);
    char *genome = test_malloc(recipe.genome + recipe.length);
    for (size_t i = 0; i < recipe.genome + recipe.length; i++) {
        genome[i] = "ACGT"[rng_below(&random, 4)];
    }
    bioopt_buffer fastq = {0};
    for (size_t i = 0; i < recipe.reads; i++) {
        buffer_printf(&fastq, "@r%zu\n", i);
        add_read(&fastq, recipe, genome, &random);
        buffer_puts(&fastq, "\n");
    }
    test_free(genome);
    return fastq;
}

static void add_window(bioopt_buffer *list, const char *window, size_t k, bool stranded)
{
    static const char letters[] = "ACGTU";
    char forward[65] = {0};
    char reverse[65] = {0};
    for (size_t i = 0; i < k; i++) {
        const char *letter = strchr(letters, toupper(window[i]));
        if (!letter) {
            return;
        }
        forward[i] = "ACGTT"[letter - letters];
        reverse[k - 1 - i] = "TGCAA"[letter - letters];
    }
    buffer_append(list, stranded || strcmp(forward, reverse) < 0 ? forward : reverse, k + 1);
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(a, b);
}

bioopt_buffer count_naively(const char *fastq, size_t k, bool stranded)
{
    bioopt_buffer list = {0};
    buffer_puts(&list, "");
    for (size_t line = 0; *fastq; line++) {
        const size_t length = (size_t)(strchr(fastq, '\n') - fastq);
        for (size_t i = 0; line % 4 == 1 && i + k <= length; i++) {
            add_window(&list, fastq + i, k, stranded);
        }
        fastq += length + 1;
    }
    qsort(list.bytes, list.size / (k + 1), k + 1, compare_texts);
    bioopt_buffer dump = {0};
    size_t times = 1;
    for (const char *at = list.bytes; *at; at += k + 1, times++) {
        if (strcmp(at, at + k + 1) != 0) {
            buffer_printf(&dump, "%s\t%zu\n", at, times);
            times = 0;
        }
    }
    buffer_clear(&list);
    return dump;
}

void add_content(bioopt_sheet *sheet, const char *sample, const bioopt_buffer *content)
{
    if (names_find(&sheet->names, sample) == NAME_ABSENT) {
        assert_ok(bioopt_sheet_add_sample(sheet, sample, NULL));
    }
    assert_ok(
        bioopt_sheet_add_bytes(sheet, sample, content->bytes, content->size, BIOOPT_MATE_AUTO));
}

bioopt_sheet *sheet_of_texts(const char *const *pairs)
{
    bioopt_sheet *sheet = NULL;
    assert_ok(bioopt_sheet_create(&sheet));
    for (; pairs[0]; pairs += 2) {
        const bioopt_buffer text = {.bytes = (char *)pairs[1], .size = strlen(pairs[1])};
        add_content(sheet, pairs[0], &text);
    }
    return sheet;
}

bioopt_sheet *sheet_of_file(const char *path)
{
    bioopt_sheet *sheet = SHEET(NULL);
    assert_ok(bioopt_sheet_add_sample(sheet, "s", NULL));
    assert_ok(bioopt_sheet_add_file(sheet, "s", path, BIOOPT_MATE_AUTO));
    return sheet;
}

bioopt_status try_count(bioopt_sheet *sheet, const char *settings, bioopt_matrix **matrix)
{
    bioopt_options *options = NULL;
    bioopt_run *run = NULL;
    assert_ok(bioopt_count_options_create(&options));
    set_options(options, settings);
    bioopt_status status = bioopt_count_start(sheet, options, &run);
    bioopt_options_destroy(options);
    bioopt_sheet_destroy(sheet);
    if (status == BIOOPT_OK) {
        status = bioopt_run_finish(run);
    }
    if (status == BIOOPT_OK && matrix) {
        status = bioopt_count_result(run, matrix);
    }
    bioopt_run_destroy(run);
    return status;
}

bioopt_matrix *count(bioopt_sheet *sheet, const char *settings)
{
    bioopt_matrix *matrix = NULL;
    assert_ok(try_count(sheet, settings, &matrix));
    return matrix;
}

bioopt_buffer *dump_of(bioopt_matrix *matrix)
{
    bioopt_buffer *text = NULL;
    assert_ok(bioopt_matrix_dump(matrix, NULL, 0, SIZE_MAX, &text));
    bioopt_matrix_destroy(matrix);
    return text;
}

bioopt_buffer *bytes_of(bioopt_matrix *matrix)
{
    bioopt_buffer *bytes = NULL;
    assert_ok(bioopt_matrix_encode(matrix, &bytes));
    bioopt_matrix_destroy(matrix);
    return bytes;
}

void assert_dump(bioopt_matrix *matrix, const char *expected)
{
    bioopt_buffer *text = dump_of(matrix);
    const char *actual = NULL;
    assert_ok(bioopt_buffer_view(text, &actual, NULL));
    size_t at = 0;
    while (actual[at] && actual[at] == expected[at]) {
        at++;
    }
    if (actual[at] != expected[at]) {
        fail_msg("at byte %zu the dump has \"%.80s\", not \"%.80s\"", at, actual + at,
                 expected + at);
    }
    bioopt_buffer_destroy(text);
}

void assert_same(bioopt_buffer *a, bioopt_buffer *b)
{
    assert_true(a->size > 0);
    assert_int_equal(a->size, b->size);
    assert_true(memcmp(a->bytes, b->bytes, a->size) == 0);
    bioopt_buffer_destroy(a);
    bioopt_buffer_destroy(b);
}
