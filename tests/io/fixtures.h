/* Files and checks that several of these tests need. */
#pragma once

#include "io/reads.h"
#include "support/support.h"

/* Text that must be refused, and words that the message must contain. */
typedef struct {
    const char *text;
    const char *words;
} refusal;

source text_source(const char *text);

/* Appends `bytes` to `packed` as one gzip member. */
void gzip_member(bioopt_buffer *packed, const void *bytes, size_t size);

/* Appends every read and a space, with "/2" after a second mate. */
bioopt_status list_reads(source from, const char *reference, bioopt_buffer *list);
void assert_reads(source from, const char *reference, const char *expected);
bioopt_status skim_reads(source from, const char *reference);

/* Appends "name=class;" for each sample. */
void list_samples(const bioopt_sheet *sheet, bioopt_buffer *list);

/* Makes standard input a pipe that holds these bytes, which must be few. */
void feed_standard_input(const void *bytes, size_t size);
