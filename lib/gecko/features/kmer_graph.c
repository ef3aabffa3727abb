#include "gecko/features/kmer_graph.h"

#include "core/memory.h"

static size_t next_slot(const kmer_graph *graph, size_t slot)
{
    return (slot + 1) & (((size_t)1 << graph->slot_bits) - 1);
}

/* A k-mer is filed by its middle: all but its first and last base. The four that may follow a k-mer
 * have one middle, so a single search finds them all. */
static size_t first_slot(const kmer_graph *graph, kmer bases, kmer opposite)
{
    const kmer mask = kmer_mask(2 * (size_t)MAX(graph->spec.k - 2, 0));
    return kmer_hash(MIN(bases >> 2 & mask, opposite >> 2 & mask), graph->slot_bits);
}

/* Stranded k-mers are never turned round. */
static kmer opposite_of(const kmer_graph *graph, kmer bases)
{
    return graph->spec.stranded ? bases : kmer_opposite(bases, graph->spec.k);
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
        size_t slot = first_slot(graph, kmers[place], opposite_of(graph, kmers[place]));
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

static void insert_in_order(neighbour *found, size_t count, neighbour added)
{
    for (; count > 0 && found[count - 1].bases > added.bases; count--) {
        found[count] = found[count - 1];
    }
    found[count] = added;
}

size_t kmer_graph_neighbours(const kmer_graph *graph, kmer bases, kmer_side side,
                             neighbour found[MOST_NEIGHBOURS])
{
    const int64_t k = graph->spec.k;
    const kmer next = kmer_step(bases, k, side, 0);
    const kmer shared = ~kmer_step(0, k, side, BASES - 1); /* the bits of all but the new base */
    size_t count = 0;
    for (size_t slot = first_slot(graph, next, opposite_of(graph, next));
         graph->slots[slot] != 0 && count < MOST_NEIGHBOURS; slot = next_slot(graph, slot)) {
        const uint32_t place = graph->slots[slot] - 1;
        const kmer strands[] = {graph->keys[place], opposite_of(graph, graph->keys[place])};
        for (size_t i = 0; i < (strands[0] == strands[1] ? 1 : 2); i++) {
            if ((strands[i] & shared) == next && count < MOST_NEIGHBOURS) {
                insert_in_order(found, count++, (neighbour){strands[i], place});
            }
        }
    }
    return count;
}
