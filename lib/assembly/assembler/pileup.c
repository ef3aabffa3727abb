/* A fragment is measured between exact words, so it is never taken to reach further than it does.
 */
#include "assembly/assembler/pileup.h"

#include "core/run.h"

typedef struct {
    const pileup *piles;
    const read_store *store;
    word_table words;
    bool use_pairs;
} piler;

void pileup_clear(pileup *self)
{
    memory_free(self->drafts);
    memory_free(self->sites);
    *self = (pileup){0};
}

/* A read's first word that the drafts have just once. The offset is on the forward strand. */
static word_place find_anchor(const piler *self, const read_bases *read)
{
    for (word_cursor at = {.bases = read->bases, .length = read->length}; cursor_next_word(&at);) {
        const word_entry *entry = words_find(&self->words, at.word);
        if (entry && !entry->repeated) {
            return (word_place){entry->strand ^ word_is_turned(at.word), entry->offset};
        }
    }
    return (word_place){NO_STRAND, 0};
}

/* Notes the fragment between two anchors, if they face each other and are near enough. A single
 * read shows only the end at `one`. */
static bool note_fragment(const pileup *piles, word_place one, word_place other, bool paired)
{
    if (one.strand != (other.strand ^ 1)) {
        return false;
    }
    draft_pileup *pile = &piles->drafts[one.strand / 2];
    const size_t start = one.strand % 2 ? other.offset : one.offset;
    const size_t last = one.strand % 2 ? one.offset : other.offset;
    const size_t length = last + (last < start ? pile->length : 0) - start + WORD;
    if (length > MIN(piles->longest, pile->length) || (last < start && !pile->circular)) {
        return false;
    }
    site *first = site_at(pile, start);
    first->longest = MAX(first->longest, (uint16_t)length);
    first->starts += paired || one.strand % 2 == 0;
    site_at(pile, start + length - 1)->ends += paired || one.strand % 2 == 1;
    first->depth++;
    site_at(pile, start + length)->depth--;
    pile->sites->depth += start + length >= pile->length;
    pile->fragments++;
    pile->bases += length;
    return true;
}

static void note_mates(const piler *self, size_t index)
{
    const size_t numbers[2] = {index, self->store->reads[index].mate};
    const size_t count = numbers[1] == NO_MATE ? 1 : 2;
    read_bases reads[2];
    word_place anchors[2];
    for (size_t i = 0; i < count; i++) {
        read_store_get(self->store, numbers[i], &reads[i]);
        anchors[i] = find_anchor(self, &reads[i]);
    }
    if (count == 2 && self->use_pairs && note_fragment(self->piles, anchors[0], anchors[1], true)) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (anchors[i].strand != NO_STRAND) {
            read_turn(&reads[i]);
            note_fragment(self->piles, anchors[i], find_anchor(self, &reads[i]), false);
        }
    }
}

static void mark_repeats(const piler *self, const uint8_t *bases, const draft_pileup *pile)
{
    for (word_cursor at = {.bases = bases, .length = pile->length}; cursor_next_word(&at);) {
        pile->sites[at.end - WORD].repeated = words_find(&self->words, at.word)->repeated;
    }
}

/* Until now, each site's depth has been its change from the site before. */
static void sum_depths(const draft_pileup *pile)
{
    uint32_t depth = 0;
    for (size_t place = 0; place < pile->length; place++) {
        site *here = &pile->sites[place];
        depth += here->depth;
        here->depth = depth;
        for (size_t i = 0; i < here->longest; i++) {
            site_at(pile, place + i)->distinct++;
        }
    }
}

bioopt_status pileup_collect(pileup *self, const draft_list *drafts, const sightings *seen,
                             read_pass reads)
{
    const read_store *store = reads.store;
    self->longest =
        MAX((size_t)(seen->fragment + seen->tolerance), 2 * store->bases / store->count);
    TRY(ALLOC(self->sites, drafts->bases.size));
    TRY(ALLOC(self->drafts, drafts->count));
    for (size_t i = 0; i < drafts->count; i++) {
        const contig_draft *draft = &drafts->items[i];
        self->drafts[i] =
            (draft_pileup){self->sites + draft->start, draft->length, .circular = draft->circular};
    }
    piler work = {self, store, .use_pairs = seen->fragment > 0};
    const bioopt_status status = drafts_index(drafts, &work.words);
    for (size_t i = 0; status == BIOOPT_OK && i < store->count && !run_cancelled(reads.run); i++) {
        if (store->reads[i].mate > i) {
            note_mates(&work, i);
        }
    }
    for (size_t i = 0; status == BIOOPT_OK && i < drafts->count; i++) {
        mark_repeats(&work, draft_bases(drafts, &drafts->items[i]), &self->drafts[i]);
        sum_depths(&self->drafts[i]);
    }
    words_clear(&work.words);
    return status;
}
