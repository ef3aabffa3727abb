#include "assembly/assembler/read_store.h"

#include "core/parallel.h"
#include "core/run.h"
#include "core/sort.h"
#include "kmer/kmer.h"

#include <string.h>

enum { INDEX_BITS = 27, READS_IN_A_TASK = 2048 };

void read_store_clear(read_store *self)
{
    buffer_clear(&self->packed);
    memory_free(self->reads);
    memory_free(self->names);
    *self = (read_store){0};
}

static bioopt_status pack(read_store *self, const char *letters, stored_read *read)
{
    const size_t size = (read->length + 3u) / 4;
    uint8_t *bytes =
        (uint8_t *)buffer_reserve(&self->packed, size + read->length * sizeof(uint16_t));
    TRY(memory_status(bytes));
    memset(bytes, 0, size);
    for (uint16_t i = 0; i < read->length; i++) {
        const uint8_t code = kmer_base_codes[(uint8_t)letters[i]];
        bytes[i / 4] |= (uint8_t)((code & 3) << i % 4 * 2);
        if (code == 0) {
            memcpy(bytes + size + read->unknown++ * sizeof i, &i, sizeof i);
        }
    }
    buffer_commit(&self->packed, size + read->unknown * sizeof(uint16_t));
    return BIOOPT_OK;
}

bioopt_status refuse_many_bases(const char *origin)
{
    return FAIL(BIOOPT_ERROR_LIMIT,
                "%s: the reads have more than %d bases. Give a part of them or, for a large "
                "genome, use SPAdes or MEGAHIT",
                origin, BIOOPT_ASSEMBLE_MAX_BASES);
}

static bioopt_status check_size(const read_store *self, size_t length, const char *origin)
{
    if (length > LONGEST_READ) {
        return FAIL(
            BIOOPT_ERROR_LIMIT,
            "%s has a read of %zu bases, but the limit is %d. For long reads, use Flye or hifiasm",
            origin, length, LONGEST_READ);
    }
    if (self->bases + length > BIOOPT_ASSEMBLE_MAX_BASES || self->count >> INDEX_BITS ||
        self->packed.size > BIOOPT_ASSEMBLE_MAX_BASES) {
        return refuse_many_bases(origin);
    }
    return BIOOPT_OK;
}

bioopt_status read_store_add(read_store *self, const read_batch *batch, const char *origin)
{
    TRY(GROW(self->reads, self->capacity, self->count + batch->count));
    TRY(GROW(self->names, self->name_capacity, self->count + batch->count));
    for (const read_span *span = batch->reads; span < batch->reads + batch->count; span++) {
        TRY(check_size(self, span->length, origin));
        stored_read *read = &self->reads[self->count];
        *read = (stored_read){(uint32_t)self->packed.size, (uint16_t)span->length, .mate = NO_MATE};
        TRY(pack(self, batch->bases.bytes + span->start, read));
        self->names[self->count] = span->fragment << INDEX_BITS | self->count;
        self->count++;
        self->bases += span->length;
    }
    return BIOOPT_OK;
}

bioopt_status read_store_pair(read_store *self)
{
    uint64_t *names = self->names;
    uint64_t *spare = NULL;
    TRY(ALLOC(spare, self->count));
    sort_words(names, spare, self->count);
    memory_free(spare);
    for (size_t first = 0, end = 0; first < self->count; first = end) {
        while (end < self->count && names[end] >> INDEX_BITS == names[first] >> INDEX_BITS) {
            end++;
        }
        if (end - first == 2) {
            const uint32_t one = names[first] % (1u << INDEX_BITS);
            const uint32_t other = names[first + 1] % (1u << INDEX_BITS);
            self->reads[one].mate = other;
            self->reads[other].mate = one;
            self->paired += 2;
        }
    }
    memory_free(names);
    self->names = NULL;
    return BIOOPT_OK;
}

void read_store_get(const read_store *self, size_t index, read_bases *read)
{
    const stored_read stored = self->reads[index];
    const uint8_t *bytes = (const uint8_t *)self->packed.bytes + stored.start;
    const size_t size = (stored.length + 3u) / 4;
    read->length = stored.length;
    for (size_t i = 0; i < size; i++) {
        for (size_t part = 0; part < 4; part++) {
            read->bases[4 * i + part] = bytes[i] >> 2 * part & 3;
        }
    }
    for (size_t i = 0; i < stored.unknown; i++) {
        uint16_t place = 0;
        memcpy(&place, bytes + size + i * sizeof place, sizeof place);
        read->bases[place] = UNKNOWN_BASE;
    }
}

void read_store_shorten(read_store *self, size_t index, size_t length)
{
    stored_read *read = &self->reads[index];
    char *bytes = self->packed.bytes + read->start;
    char *places = bytes + (length + 3) / 4;
    memmove(places, bytes + (read->length + 3) / 4, read->unknown * sizeof(uint16_t));
    self->bases -= read->length - length;
    read->length = (uint16_t)length;
}

static uint8_t complement(uint8_t base)
{
    return base == UNKNOWN_BASE ? base : base ^ 3;
}

void read_turn(read_bases *read)
{
    for (size_t i = 0, j = read->length; i < j--; i++) {
        const uint8_t first = read->bases[i];
        read->bases[i] = complement(read->bases[j]);
        read->bases[j] = complement(first);
    }
}

typedef struct {
    read_pass pass;
    read_visitor *visit;
    void *context;
} visit_plan;

static bioopt_status visit_some(void *context, size_t task, size_t worker)
{
    const visit_plan *plan = context;
    const size_t end = MIN((task + 1) * READS_IN_A_TASK, plan->pass.store->count);
    for (size_t i = task * READS_IN_A_TASK; i < end && !run_cancelled(plan->pass.run); i++) {
        TRY(plan->visit(plan->context, i, worker));
    }
    return BIOOPT_OK;
}

bioopt_status visit_reads(read_pass pass, read_visitor *visit, void *context)
{
    const size_t tasks = (pass.store->count + READS_IN_A_TASK - 1) / READS_IN_A_TASK;
    return parallel_for(pass.threads, tasks, visit_some, &(visit_plan){pass, visit, context});
}
