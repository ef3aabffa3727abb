/* Contigs as the graph spells them, on their way to being delivered. */
#pragma once

#include "assembly/assembler/bridges.h"
#include "assembly/contigs/contigs.h"

typedef struct {
    size_t start; /* in the bases of all */
    size_t length;
    uint32_t ends[2]; /* its last strand and its reverse complement's; NO_STRAND at a cut */
    bool circular;
    bool is_link; /* the graph goes on at both ends */
    bool dropped;
    uint64_t read_bases;  /* that lie on it */
    uint64_t word_counts; /* summed over its own unitigs */
} contig_draft;

/* A zeroed one is empty. */
typedef struct {
    contig_draft *items;
    size_t count;
    size_t capacity;
    bioopt_buffer bases; /* as numbers */
} draft_list;

CHECKED bioopt_status drafts_spell(draft_list *self, const unitig_graph *graph,
                                   const bridge_plan *plan);
void drafts_clear(draft_list *self);

/* Ends a draft before its base `end`, and starts it again at `start`. A circle is opened, and
 * otherwise the list gains a draft. The other drafts keep their numbers. */
CHECKED bioopt_status drafts_cut(draft_list *self, const unitig_graph *graph, size_t index,
                                 size_t start, size_t end);

/* Puts the longest first. */
void drafts_sort(draft_list *self);

/* Fills an empty table with the words of the drafts that are not dropped, and their places. */
CHECKED bioopt_status drafts_index(const draft_list *self, word_table *words);

static inline uint8_t *draft_bases(const draft_list *self, const contig_draft *draft)
{
    return (uint8_t *)self->bases.bytes + draft->start;
}

/* The mean count of its words, which is known before the reads are laid on it. */
static inline double draft_depth(const contig_draft *draft)
{
    const size_t words = draft->circular ? draft->length : MAX(draft->length, WORD) - WORD + 1;
    return (double)draft->word_counts / (double)words;
}

/* polish.c: lays the reads on the drafts, gives each base their majority, and counts them. */
CHECKED bioopt_status drafts_polish(draft_list *self, read_pass reads, uint64_t *explained);

/* delivery.c: the first drops scraps, and copies from minor strains. */
CHECKED bioopt_status drafts_sift(draft_list *self, size_t shortest);
CHECKED bioopt_status drafts_deliver(const draft_list *self, const unitig_graph *graph,
                                     bioopt_contigs *contigs);
