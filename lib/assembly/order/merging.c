#include "assembly/order/merging.h"

#include "core/memory.h"

#define NO_NODE UINT32_MAX

enum { SHUT = UINT16_MAX };

static void wait_at(merging *self, uint32_t node, size_t level)
{
    self->next_waiting[node] = self->first_waiting[level];
    self->first_waiting[level] = node;
}

bioopt_status merging_init(merging *self, const read_set *set)
{
    const size_t count = set->nodes.count;
    *self = (merging){.set = set, .level = MIN(set->nodes.longest, UINT16_MAX)};
    TRY(ALLOC(self->leaving, count));
    TRY(ALLOC(self->entering, count));
    TRY(ALLOC(self->next, count));
    TRY(ALLOC(self->other_end, count));
    TRY(ALLOC(self->taken, count));
    TRY(ALLOC(self->next_waiting, count));
    TRY(ALLOC(self->first_waiting, self->level + 1));
    for (size_t level = 0; level <= self->level; level++) {
        self->first_waiting[level] = NO_NODE;
    }
    for (uint32_t node = (uint32_t)count; node-- > 0;) {
        self->next[node] = NO_NODE;
        self->other_end[node] = node;
        wait_at(self, node, MIN(sequences_length(&set->nodes, node), self->level));
    }
    return BIOOPT_OK;
}

void merging_clear(merging *self)
{
    memory_free(self->leaving);
    memory_free(self->entering);
    memory_free(self->next);
    memory_free(self->other_end);
    memory_free(self->taken);
    memory_free(self->first_waiting);
    memory_free(self->next_waiting);
}

static void join_chains(merging *self, uint32_t end, uint32_t start)
{
    const uint32_t first = self->other_end[end];
    const uint32_t last = self->other_end[start];
    self->other_end[first] = last;
    self->other_end[last] = first;
    self->next[end] = start;
    self->taken[start] = SHUT;
    self->leaving[end] = self->entering[start] = (uint16_t)self->level;
}

/* A chain may lead neither to its own start nor to that of its reverse. */
static overlap_row best_free_start(merging *self, uint32_t end)
{
    const uint32_t own = self->other_end[end];
    const uint32_t reverse = self->set->rules.both_strands ? end ^ 1 : own;
    self->taken[own] = self->taken[reverse] = SHUT;
    const overlap_query query = {.strand = end, .handicaps = self->taken, .ceiling = self->level};
    const overlap_row row = overlaps_after(self->set->finder, query);
    self->taken[own] = self->taken[reverse] = 0;
    return row;
}

static void serve_end(merging *self, uint32_t end)
{
    const overlap_row row = best_free_start(self, end);
    if (row.count == 0) {
        return;
    }
    const uint32_t start = row.strands[0];
    if (row.overlaps[start] < self->level) {
        wait_at(self, end, row.overlaps[start]);
        return;
    }
    join_chains(self, end, start);
    if (self->set->rules.both_strands) {
        join_chains(self, start ^ 1, end ^ 1);
    }
}

bool merging_advance(merging *self, size_t queries)
{
    while (self->level > 0 && queries > 0) {
        const uint32_t end = self->first_waiting[self->level];
        if (end == NO_NODE) {
            self->level--;
            continue;
        }
        self->first_waiting[self->level] = self->next_waiting[end];
        if (self->next[end] == NO_NODE) {
            serve_end(self, end);
            queries--;
        }
    }
    return self->level == 0;
}

void merging_finish(merging *self, uint32_t *order)
{
    for (uint32_t start = 0; start < self->set->nodes.count; start++) {
        if (self->taken[start]) {
            continue;
        }
        for (uint32_t node = start; node != NO_NODE; node = self->next[node]) {
            *order++ = node;
        }
        if (self->set->rules.both_strands) {
            self->taken[self->other_end[start] ^ 1] = SHUT;
        }
    }
}
