/* Finds the k-mers of a list that overlap a given one by k - 1 bases: a de Bruijn graph whose edges
 * are looked up when they are needed. A k-mer is known by its place in the list. */
#pragma once

#include "kmer/kmer.h"

/* A zeroed one is empty. */
typedef struct {
    kmer_spec spec;
    size_t count;
    kmer *keys;      /* canonical, unless stranded */
    uint32_t *slots; /* open addressing: a place plus 1 */
    unsigned slot_bits;
} kmer_graph;

typedef enum { SIDE_LEFT, SIDE_RIGHT } kmer_side;

/* Four bases may follow, and a table may list each of those k-mers on both strands. */
enum { BASES = 4, MOST_NEIGHBOURS = 2 * BASES };

/* The k-mer that adds a base on one side, and loses one on the other. */
static inline kmer kmer_step(kmer bases, int64_t k, kmer_side side, size_t base)
{
    const size_t bits = 2 * (size_t)k;
    return side == SIDE_RIGHT ? (bases << 2 | base) & kmer_mask(bits)
                              : bases >> 2 | (kmer)base << (bits - 2);
}

/* The k-mer under which these bases are counted. */
static inline kmer kmer_key(kmer bases, const kmer_spec *spec)
{
    return spec->stranded ? bases : kmer_canonical(bases, spec->k);
}

typedef struct {
    kmer bases; /* on the strand of the k-mer that it overlaps */
    uint32_t place;
} neighbour;

CHECKED bioopt_status kmer_graph_init(kmer_graph *graph, kmer_spec spec, const kmer *kmers,
                                      size_t count);
void kmer_graph_clear(kmer_graph *graph);

/* Fills `found` with the k-mers that add one base to a side of `bases`, and gives their number. */
size_t kmer_graph_neighbours(const kmer_graph *graph, kmer bases, kmer_side side,
                             neighbour found[MOST_NEIGHBOURS]);
