#include "assembly/assembler/drafts.h"

#include <stdlib.h>

/* An end is cut off where its depth is below this share of the depth just within. */
enum { CLIFF = 50 };

void drafts_clear(draft_list *self)
{
    memory_free(self->items);
    buffer_clear(&self->bases);
    *self = (draft_list){0};
}

/* Appends the first base of each of a strand's words, or else the bases after those. */
static void spell_strand(draft_list *self, const unitig_graph *graph, uint32_t strand, bool tail)
{
    const size_t words = graph_unitig(graph, strand)->length;
    for (size_t i = tail ? words : 0; i < (tail ? words + WORD - 1 : words); i++) {
        buffer_append(&self->bases, &(uint8_t){graph_base(graph, strand, i)}, 1);
    }
}

/* The words at a strand's dead end that only a few stray reads added to a deep sequence. */
static size_t stray_words(const unitig_graph *graph, uint32_t last)
{
    if (graph_after(graph, last).count > 0) {
        return 0;
    }
    const size_t reach = MIN(graph->read_length, graph_unitig(graph, last)->length / 2);
    word_pair word = graph_strand(graph, last ^ 1)->first;
    uint64_t deepest = words_find(&graph->words, word)->count;
    size_t stray = 0;
    for (size_t i = 1; i < reach; i++) {
        word = word_extend(word, graph_base(graph, last ^ 1, i + WORD - 1));
        const uint64_t count = words_find(&graph->words, word)->count;
        stray = count > CLIFF * deepest ? i : stray;
        deepest = MAX(deepest, count);
    }
    return stray;
}

static uint32_t first_of_chain(const bridge_plan *plan, uint32_t strand)
{
    uint32_t back = strand ^ 1;
    while (bridges_next(plan, back) != NO_STRAND && bridges_next(plan, back) != (strand ^ 1)) {
        back = bridges_next(plan, back);
    }
    return back ^ 1;
}

static bioopt_status spell_chain(draft_list *self, const unitig_graph *graph,
                                 const bridge_plan *plan, uint32_t first, bool *used)
{
    contig_draft draft = {.start = self->bases.size, .ends[1] = first ^ 1};
    uint32_t at = first;
    for (; at != NO_STRAND && !used[at / 2]; at = bridges_next(plan, at)) {
        used[at / 2] = true;
        draft.ends[0] = at;
        draft.word_counts +=
            (uint64_t)(graph_unitig(graph, at)->depth * (float)graph_unitig(graph, at)->length);
        spell_strand(self, graph, at, false);
        for (size_t i = 0; i + 1 < plan->ways[at].bridge; i++) {
            spell_strand(self, graph, plan->steps[plan->ways[at].first + i], false);
        }
    }
    draft.circular = at == first;
    if (!draft.circular) {
        spell_strand(self, graph, draft.ends[0], true);
    }
    draft.start += stray_words(graph, draft.ends[1]);
    draft.length = self->bases.size - draft.start - stray_words(graph, draft.ends[0]);
    draft.is_link = !draft.circular && graph_after(graph, draft.ends[0]).count > 0 &&
                    graph_after(graph, draft.ends[1]).count > 0;
    TRY(GROW(self->items, self->capacity, self->count + 1));
    self->items[self->count] = draft;
    /* A repeat whose every copy is within other contigs is no contig itself. */
    self->count +=
        !bridges_cover(plan, graph, draft.ends[0]) || !bridges_cover(plan, graph, draft.ends[1]);
    return buffer_status(&self->bases);
}

static int longer_first(const void *a, const void *b)
{
    const contig_draft *one = a;
    const contig_draft *other = b;
    if (one->length != other->length) {
        return one->length > other->length ? -1 : 1;
    }
    return (one->start > other->start) - (one->start < other->start);
}

bioopt_status drafts_spell(draft_list *self, const unitig_graph *graph, const bridge_plan *plan)
{
    bool *used = NULL;
    TRY(ALLOC(used, graph->count));
    bioopt_status status = BIOOPT_OK;
    for (uint32_t i = 0; i < graph->count && status == BIOOPT_OK; i++) {
        if (!used[i]) {
            status = spell_chain(self, graph, plan, first_of_chain(plan, 2 * i), used);
        }
    }
    memory_free(used);
    if (self->count > 1) {
        qsort(self->items, self->count, sizeof *self->items, longer_first);
    }
    return status;
}
