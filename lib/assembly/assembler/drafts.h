/* Contigs as the graph spells them, on their way to being delivered. */
#pragma once

#include "assembly/assembler/bridges.h"
#include "assembly/contigs/contigs.h"

typedef struct {
    size_t start; /* in the bases of all */
    size_t length;
    uint32_t ends[2]; /* the last strand of the contig, and that of its reverse complement */
    bool circular;
    bool is_link; /* the graph goes on at both ends */
    bool dropped;
    uint64_t read_bases;  /* that lie on it */
    uint64_t word_counts; /* summed over its own unitigs */
} contig_draft;

/* A zeroed one is empty. */
typedef struct {
    contig_draft *items; /* longest first */
    size_t count;
    size_t capacity;
    bioopt_buffer bases; /* as numbers */
} draft_list;

CHECKED bioopt_status drafts_spell(draft_list *self, const unitig_graph *graph,
                                   const bridge_plan *plan);
void drafts_clear(draft_list *self);

static inline uint8_t *draft_bases(const draft_list *self, const contig_draft *draft)
{
    return (uint8_t *)self->bases.bytes + draft->start;
}

/* A read is laid on only one draft, so a very short one is better judged by its words. */
static inline double draft_depth(const contig_draft *draft)
{
    const size_t words = draft->circular ? draft->length : MAX(draft->length, WORD) - WORD + 1;
    return MAX((double)draft->read_bases / (double)draft->length,
               (double)draft->word_counts / (double)words);
}

/* polish.c: lays the reads on the drafts, gives each base their majority, and counts them. */
CHECKED bioopt_status drafts_polish(draft_list *self, read_pass reads, uint64_t *explained);

/* delivery.c: the first drops scraps, and copies from minor strains. It says whether there were
 * any. */
CHECKED bioopt_status drafts_sift(draft_list *self, size_t shortest, bool *dropped);
CHECKED bioopt_status drafts_deliver(const draft_list *self, const unitig_graph *graph,
                                     bioopt_contigs *contigs);
