/* Trims a sample's reads, and brings them into a store. */
#pragma once

#include "assembly/assembler/read_store.h"

/* A zeroed one is empty. */
typedef struct {
    bioopt_sheet *sheet;
    const char *reference; /* borrowed from the options */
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
