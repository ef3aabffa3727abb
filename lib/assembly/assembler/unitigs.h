/* The de Bruijn graph of a table of words, with each unbranched path as one unitig. To change the
 * graph, change the words and build it again. */
#pragma once

#include "assembly/assembler/words.h"

typedef struct {
    uint32_t next[4];  /* the strand that follows with each base, or NO_STRAND */
    float entry_depth; /* the mean count of its first few words */
    word_pair first;
} unitig_strand;

typedef struct {
    unitig_strand strands[2];
    uint32_t length; /* in words */
    size_t start;    /* in the graph's bases */
    float depth;     /* the mean count */
    bool removed;
    bool spared; /* although removed: it loses only its first and last words */
} unitig;

/* A zeroed one is empty. */
typedef struct {
    word_table words;
    unitig *unitigs;
    size_t count;
    size_t capacity;
    bioopt_buffer bases; /* of each forward strand, as numbers */
    size_t read_length;  /* the mean */
} unitig_graph;

/* Drops the words of removed unitigs, and finds the unitigs anew. */
CHECKED bioopt_status graph_build(unitig_graph *self);
void graph_clear(unitig_graph *self);

/* Counts a word once, from the next build on. */
CHECKED bioopt_status graph_add_word(unitig_graph *self, uint64_t key);

static inline unitig *graph_unitig(const unitig_graph *self, uint32_t strand)
{
    return &self->unitigs[strand / 2];
}

static inline const unitig_strand *graph_strand(const unitig_graph *self, uint32_t strand)
{
    return &graph_unitig(self, strand)->strands[strand % 2];
}

static inline uint8_t graph_base(const unitig_graph *self, uint32_t strand, size_t place)
{
    const unitig *piece = graph_unitig(self, strand);
    const uint8_t *bases = (const uint8_t *)self->bases.bytes + piece->start;
    return strand % 2 ? bases[piece->length + WORD - 2 - place] ^ 3 : bases[place];
}

typedef struct {
    size_t count;
    uint32_t strands[4];
} strand_list;

/* These leave out removed unitigs. Siblings are the other strands that follow the same ones. */
strand_list graph_after(const unitig_graph *self, uint32_t strand);
strand_list graph_siblings(const unitig_graph *self, uint32_t strand);

/* A word's place on a strand, as the reader of the word sees it. */
typedef struct {
    uint32_t strand;
    uint32_t offset;
} word_place;

static inline word_place graph_place(const unitig_graph *self, const word_entry *entry,
                                     word_pair word)
{
    const uint32_t strand = entry->strand ^ word_is_turned(word);
    const uint32_t last = graph_unitig(self, strand)->length - 1;
    return (word_place){strand, strand % 2 ? last - entry->offset : entry->offset};
}
