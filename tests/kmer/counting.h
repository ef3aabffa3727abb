/* What the tests of counting share: simulated reads, a naive counter, and short ways to count. */
#pragma once

#include "support/support.h"

#include "core/buffer.h"

typedef struct {
    uint64_t seed;
    size_t reads;
    size_t length;
    size_t genome; /* bases from which the reads are drawn */
    bool odd;      /* with N, U, lower case, runs of one base and uneven lengths */
} read_recipe;

/* FASTQ text, with reads named r0, r1, ... */
bioopt_buffer simulate_reads(read_recipe recipe);

/* The dump of FASTQ text, by sorting every k-mer as a string. */
bioopt_buffer count_naively(const char *fastq, size_t k, bool stranded);

/* Each pair of arguments is a sample's name and the text of one of its files. NULL ends them. */
bioopt_sheet *sheet_of_texts(const char *const *pairs);
#define SHEET(...) sheet_of_texts((const char *const[]){__VA_ARGS__, NULL})

/* Adds the sample too, if it is new. */
void add_content(bioopt_sheet *sheet, const char *sample, const bioopt_buffer *content);
bioopt_sheet *sheet_of_file(const char *path);

/* Each destroys the sheet. `settings` is as for set_options(). */
bioopt_status try_count(bioopt_sheet *sheet, const char *settings, bioopt_matrix **matrix);
bioopt_matrix *count(bioopt_sheet *sheet, const char *settings);
#define assert_refused(sheet, settings, words)                                                     \
    assert_fails(try_count(sheet, settings, NULL), BIOOPT_ERROR_INPUT, words)

/* Each destroys the matrix. */
bioopt_buffer *dump_of(bioopt_matrix *matrix);
bioopt_buffer *bytes_of(bioopt_matrix *matrix);
void assert_dump(bioopt_matrix *matrix, const char *expected);

/* Destroys both buffers. */
void assert_same(bioopt_buffer *a, bioopt_buffer *b);
