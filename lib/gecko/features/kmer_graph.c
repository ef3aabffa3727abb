#include "gecko/features/kmer_graph.h"

#include "core/memory.h"

static size_t next_slot(const kmer_graph *graph, size_t slot)
{
    return (slot + 1) & (((size_t)1 << graph->slot_bits) - 1);
}

bioopt_status kmer_graph_init(kmer_graph *graph, kmer_spec spec, const kmer *kmers, size_t count)
{
    graph->spec = spec;
    graph->count = count;
    /* Most searches find nothing, and a sparse table ends those at once. */
    graph->slot_bits = kmer_bit_length(count) + 2;
    TRY(ALLOC(graph->keys, count));
    TRY(ALLOC(graph->slots, (size_t)1 << graph->slot_bits));
    for (size_t place = 0; place < count; place++) {
        graph->keys[place] = kmer_key(kmers[place], &spec);
    }
    for (size_t place = 0; place < count; place++) {
        size_t slot = kmer_hash(graph->keys[place], graph->slot_bits);
        while (graph->slots[slot] != 0) {
            slot = next_slot(graph, slot);
        }
        graph->slots[slot] = (uint32_t)place + 1;
    }
    return BIOOPT_OK;
}

void kmer_graph_clear(kmer_graph *graph)
{
    memory_free(graph->keys);
    memory_free(graph->slots);
    *graph = (kmer_graph){0};
}

size_t kmer_graph_neighbours(const kmer_graph *graph, kmer bases, kmer_side side,
                             neighbour found[MOST_NEIGHBOURS])
{
    kmer next[BASES];
    kmer keys[BASES];
    /* The time goes in waiting for memory, so all four slots are asked for at once. */
    for (size_t base = 0; base < BASES; base++) {
        next[base] = kmer_step(bases, graph->spec.k, side, base);
        keys[base] = kmer_key(next[base], &graph->spec);
        __builtin_prefetch(&graph->slots[kmer_hash(keys[base], graph->slot_bits)]);
    }
    size_t count = 0;
    for (size_t base = 0; base < BASES; base++) {
        for (size_t slot = kmer_hash(keys[base], graph->slot_bits); graph->slots[slot] != 0;
             slot = next_slot(graph, slot)) {
            const uint32_t place = graph->slots[slot] - 1;
            if (graph->keys[place] == keys[base] && count < MOST_NEIGHBOURS) {
                found[count++] = (neighbour){next[base], place};
            }
        }
    }
    return count;
}
