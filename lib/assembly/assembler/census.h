/* Counts the words of the stored reads, and keeps those that belong in the first graph. */
#pragma once

#include "assembly/assembler/words.h"

enum { TALLIED_COUNTS = 256 };

/* A zeroed one is ready to begin. */
typedef struct {
    number_list found;                 /* counted words */
    uint64_t spectrum[TALLIED_COUNTS]; /* how many have each count; the last is for greater too */
    uint64_t occurrences;              /* the sum of their counts */
    uint64_t done;                     /* the words whose hash is lower have been counted */
    uint64_t width;                    /* the range of hashes for the next pass */
} word_census;

/* Makes one pass over the reads, and says what share of the words is counted: 1 after the last. */
CHECKED bioopt_status census_count(word_census *self, read_pass reads, double *share);

/* Adds them to an empty table, in alphabetical order. */
CHECKED bioopt_status census_deliver(word_census *self, word_table *words);
void census_clear(word_census *self);
