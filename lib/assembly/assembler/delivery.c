/* Chooses the drafts that are worth having, and makes contigs of them. */
#include "assembly/assembler/drafts.h"

enum {
    SEED = 16,
    SEED_BITS = 26, /* of its hash */
    SCRAP_LENGTH = 400,
    SCRAP_WORDS = 2000, /* in all its reads */
    SCRAP_DEPTH = 20,   /* a scrap is this many times shallower than the main sequence */
};

/* Strains that differ in 8% of their bases share this many of their seeds. */
static const double copy_share = 0.26;

/* The depth of the draft on which the most reads lie. */
static double main_depth(const draft_list *self)
{
    const contig_draft *most = self->items;
    for (const contig_draft *draft = self->items; draft < self->items + self->count; draft++) {
        most = draft->word_counts > most->word_counts ? draft : most;
    }
    return draft_depth(most);
}

/* Gives the share of a draft's seeds that are in the set, and adds them if asked. */
static double share_seen(const draft_list *self, const contig_draft *draft, uint8_t *seen, bool add)
{
    size_t shared = 0;
    word_cursor at = {.bases = draft_bases(self, draft), .length = draft->length};
    while (cursor_next_word(&at)) {
        const uint64_t word =
            MIN(at.word.forward % ((uint64_t)1 << 2 * SEED), at.word.reverse >> 2 * (WORD - SEED));
        const size_t seed = kmer_hash(word, SEED_BITS);
        shared += seen[seed / 8] >> seed % 8 & 1;
        seen[seed / 8] |= (uint8_t)((unsigned)add << seed % 8);
    }
    return (double)shared / (double)draft->length;
}

/* A short draft is kept if the graph needs it: that is, unless its neighbours overlap each other.
 */
static bool is_scrap(const contig_draft *draft, size_t shortest, double depth)
{
    return (draft->length < shortest && (!draft->is_link || draft->length < 2 * WORD - 1)) ||
           ((draft->length < SCRAP_LENGTH || draft->word_counts < SCRAP_WORDS) &&
            SCRAP_DEPTH * draft_depth(draft) < depth);
}

bioopt_status drafts_sift(draft_list *self, size_t shortest)
{
    if (self->count == 0) {
        return BIOOPT_OK;
    }
    uint8_t *seen = NULL;
    TRY(ALLOC(seen, (1u << SEED_BITS) / 8));
    const double depth = main_depth(self);
    for (contig_draft *draft = self->items; draft < self->items + self->count; draft++) {
        draft->dropped = is_scrap(draft, shortest, depth);
        if (!draft->dropped && 2 * draft_depth(draft) >= depth) {
            share_seen(self, draft, seen, true);
        }
    }
    for (contig_draft *draft = self->items; draft < self->items + self->count; draft++) {
        draft->dropped |= 2 * draft_depth(draft) < depth && !draft->is_link &&
                          share_seen(self, draft, seen, false) >= copy_share;
    }
    memory_free(seen);
    return BIOOPT_OK;
}

static bioopt_status add_contig(const draft_list *self, const contig_draft *draft, char *letters,
                                bioopt_contigs *contigs)
{
    for (size_t i = 0; i < draft->length; i++) {
        letters[i] = "ACGT"[draft_bases(self, draft)[i]];
    }
    /* A read is laid on only one draft, so a very short one is better judged by its words. */
    const double depth = MAX((double)draft->read_bases / (double)draft->length, draft_depth(draft));
    contigs->facts[contigs->sequences.count] = (contig_facts){depth, draft->circular};
    TRY(contigs_add_name(contigs, ""));
    return sequences_add(&contigs->sequences, "the contigs", letters, draft->length);
}

/* Links the contig that ends with a strand to those that overlap it. `enders` has, for each strand
 * of the graph, the strand of a contig that it ends, plus 1. */
static bioopt_status add_links(const unitig_graph *graph, const uint32_t *enders, uint32_t from,
                               bioopt_contigs *contigs)
{
    struct lead {
        uint32_t strand;
        uint32_t overlap;
    } open[4 * WORD] = {{from, WORD - 1}};
    for (size_t count = 1; count > 0;) {
        const struct lead at = open[--count];
        const strand_list after = graph_after(graph, at.strand);
        for (size_t i = 0; i < after.count; i++) {
            const uint32_t facing = enders[after.strands[i] ^ 1];
            const uint32_t length = graph_unitig(graph, after.strands[i])->length;
            if (facing >= enders[from]) {
                TRY(GROW(contigs->links, contigs->link_capacity, contigs->link_count + 1));
                contigs->links[contigs->link_count++] =
                    (contig_link){enders[from] - 1, (facing - 1) ^ 1, at.overlap};
            } else if (!facing && length <= at.overlap) {
                open[count++] = (struct lead){after.strands[i], at.overlap - length};
            }
        }
    }
    return BIOOPT_OK;
}

static bioopt_status deliver(const draft_list *self, const unitig_graph *graph, char *letters,
                             uint32_t *enders, bioopt_contigs *contigs)
{
    TRY(ALLOC(contigs->facts, self->count));
    for (const contig_draft *draft = self->items; draft < self->items + self->count; draft++) {
        for (uint32_t side = 0; side < 2 && !draft->dropped && !draft->circular; side++) {
            if (draft->ends[side] != NO_STRAND) {
                enders[draft->ends[side]] = (uint32_t)(2 * contigs->sequences.count) + side + 1;
            }
        }
        TRY(draft->dropped ? BIOOPT_OK : add_contig(self, draft, letters, contigs));
    }
    for (uint32_t strand = 0; strand < 2 * graph->count; strand++) {
        TRY(enders[strand] ? add_links(graph, enders, strand, contigs) : BIOOPT_OK);
    }
    return BIOOPT_OK;
}

bioopt_status drafts_deliver(const draft_list *self, const unitig_graph *graph,
                             bioopt_contigs *contigs)
{
    char *letters = NULL;
    uint32_t *enders = NULL;
    TRY(ALLOC(letters, self->bases.size));
    bioopt_status status = ALLOC(enders, 2 * graph->count);
    status = status == BIOOPT_OK ? deliver(self, graph, letters, enders, contigs) : status;
    memory_free(enders);
    memory_free(letters);
    return status;
}
