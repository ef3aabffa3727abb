/* Brings a sample's reads into a store, and its common words into a table. */
#pragma once

#include "assembly/assembler/words.h"

#include <bioopt/matrix.h>

/* A zeroed one is empty. */
typedef struct {
    bioopt_sheet *sheet; /* in which a pipe has become bytes, so that it can be read twice */
    trim_rules rules;
    trimmer cutter;
    size_t next_file;
    read_file *file;
    read_batch batch;
    uint64_t size; /* of all files, and of those that are finished */
    uint64_t finished;
} read_intake;

CHECKED bioopt_status intake_init(read_intake *self, const bioopt_sheet *sheet,
                                  const bioopt_options *options);
void intake_clear(read_intake *self);

/* Stores one batch, and says how much is done. After the last, the reads are paired. */
CHECKED bioopt_status intake_read(read_intake *self, read_store *store, double *fraction,
                                  bool *finished);

/* Makes a run that counts the same reads' words, in memory that suits `bases` of them. */
CHECKED bioopt_status intake_count(const read_intake *self, uint64_t bases, size_t threads,
                                   bioopt_run **run);

CHECKED bioopt_status intake_take_words(const bioopt_run *counted, word_table *words);
