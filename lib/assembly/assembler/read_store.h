/* A sample's trimmed reads, at two bits a base, each with its mate. */
#pragma once

#include "core/memory.h"
#include "io/sheet.h"
#include "kmer/trim.h"

#include <bioopt/assembler.h>

enum { UNKNOWN_BASE = 4, LONGEST_READ = BIOOPT_ASSEMBLE_MAX_READ_LENGTH };
#define NO_MATE UINT32_MAX

typedef struct {
    uint32_t start; /* of its bases in `packed`; the places of its unknown ones follow them */
    uint16_t length;
    uint16_t unknown;
    uint32_t mate;
} stored_read;

/* A zeroed one is empty. */
typedef struct {
    bioopt_buffer packed;
    stored_read *reads;
    size_t count;
    size_t capacity;
    uint64_t *names; /* until mates are found: a hash of each read's name, and its number */
    size_t name_capacity;
    uint64_t bases;
    size_t paired;
} read_store;

/* A read as numbers: A, C, G and T are 0 to 3. */
typedef struct {
    size_t length;
    uint8_t bases[LONGEST_READ + 3];
} read_bases;

CHECKED bioopt_status refuse_many_bases(const char *origin);

/* Messages call the batch's file `origin`. */
CHECKED bioopt_status read_store_add(read_store *self, const read_batch *batch, const char *origin);

/* Pairs the reads that share a name with just one other, wherever they came in the files. */
CHECKED bioopt_status read_store_pair(read_store *self);
void read_store_clear(read_store *self);

void read_store_get(const read_store *self, size_t index, read_bases *read);

void read_store_shorten(read_store *self, size_t index, size_t length);

/* Turns a read into its reverse complement. */
void read_turn(read_bases *read);

/* Calls `visit` for every read, on up to `threads` threads, each with its own `worker` number. */
typedef bioopt_status read_visitor(void *context, size_t index, size_t worker);

typedef struct {
    const read_store *store;
    size_t threads;
    const bioopt_run *run; /* whose cancellation cuts a pass short */
} read_pass;

CHECKED bioopt_status visit_reads(read_pass pass, read_visitor *visit, void *context);
