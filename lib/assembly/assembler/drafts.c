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

void drafts_sort(draft_list *self)
{
    if (self->count > 1) {
        qsort(self->items, self->count, sizeof *self->items, longer_first);
    }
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
    return status;
}

/* Adds a linear draft with its own copy of some of another's bases, going round if need be. */
static bioopt_status add_part(draft_list *self, const unitig_graph *graph,
                              const contig_draft *whole, size_t start, size_t end)
{
    TRY(GROW(self->items, self->capacity, self->count + 1));
    contig_draft *part = &self->items[self->count++];
    *part = (contig_draft){.start = self->bases.size, .length = end - start};
    part->ends[0] = !whole->circular && end == whole->length ? whole->ends[0] : NO_STRAND;
    part->ends[1] = !whole->circular && start == 0 ? whole->ends[1] : NO_STRAND;
    for (size_t i = start; i < end; i++) {
        buffer_append(&self->bases, &(uint8_t){draft_bases(self, whole)[i % whole->length]}, 1);
    }
    TRY(buffer_status(&self->bases));
    for (word_cursor at = {.bases = draft_bases(self, part), .length = part->length};
         cursor_next_word(&at);) {
        part->word_counts += words_find(&graph->words, at.word)->count;
    }
    return BIOOPT_OK;
}

bioopt_status drafts_cut(draft_list *self, const unitig_graph *graph, size_t index, size_t start,
                         size_t end)
{
    const contig_draft whole = self->items[index];
    if (whole.circular) {
        TRY(add_part(self, graph, &whole, start, end + whole.length));
    } else {
        TRY(add_part(self, graph, &whole, 0, end));
        TRY(add_part(self, graph, &whole, start, whole.length));
    }
    self->items[index] = self->items[--self->count];
    return BIOOPT_OK;
}

/* Adds the words that end on one lap of a draft: the first, or else the start of a second. */
static bioopt_status index_lap(const draft_list *self, uint32_t index, word_cursor *at,
                               word_table *words)
{
    const size_t length = self->items[index].length;
    while (cursor_next_word(at)) {
        const size_t offset = at->end >= WORD ? at->end - WORD : at->end + length - WORD;
        TRY(words_add(words,
                      (word_entry){word_key(at->word), 1, 2 * index + word_is_turned(at->word),
                                   .offset = (uint32_t)offset}));
    }
    return BIOOPT_OK;
}

bioopt_status drafts_index(const draft_list *self, word_table *words)
{
    for (uint32_t i = 0; i < self->count; i++) {
        const contig_draft *draft = &self->items[i];
        word_cursor at = {.bases = draft_bases(self, draft),
                          .length = draft->dropped ? 0 : draft->length};
        TRY(index_lap(self, i, &at, words));
        at.length = draft->circular ? MIN(at.length, WORD - 1) : 0;
        at.end = 0;
        TRY(index_lap(self, i, &at, words));
    }
    return words_index(words);
}
