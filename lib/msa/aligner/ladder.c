#include "msa/aligner/ladder.h"

#include <string.h>

bioopt_status ladder_begin(ladder *self, size_t places)
{
    TRY(GROW(self->rungs, self->capacity, 1));
    TRY(GROW(self->tree, self->tree_capacity, places + 1));
    memset(self->tree, 0, (places + 1) * sizeof *self->tree);
    self->rungs[0] = (rung){0};
    self->count = 1;
    self->places = places;
    return BIOOPT_OK;
}

void ladder_clear(ladder *self)
{
    memory_free(self->rungs);
    memory_free(self->tree);
    *self = (ladder){0};
}

static uint32_t heavier(const ladder *self, uint32_t a, uint32_t b)
{
    return self->rungs[b].weight > self->rungs[a].weight ? b : a;
}

static uint32_t best_below(const ladder *self, size_t place)
{
    uint32_t best = 0;
    for (; place > 0; place &= place - 1) {
        best = heavier(self, best, self->tree[place]);
    }
    return best;
}

bioopt_status ladder_offer(ladder *self, size_t base, size_t place, int64_t weight)
{
    TRY(GROW(self->rungs, self->capacity, self->count + 1));
    const uint32_t before = best_below(self, place);
    const uint32_t added = (uint32_t)self->count++;
    self->rungs[added] =
        (rung){(uint32_t)base, (uint32_t)place, before, self->rungs[before].weight + weight};
    for (size_t node = place + 1; node <= self->places; node += node & -node) {
        self->tree[node] = heavier(self, self->tree[node], added);
    }
    return BIOOPT_OK;
}

const rung *ladder_last(const ladder *self)
{
    const uint32_t best = best_below(self, self->places);
    return best ? &self->rungs[best] : NULL;
}
