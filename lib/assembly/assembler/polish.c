/* A read is laid, without gaps, where one of its words is. Words that the drafts have twice are
 * used last, and such a read has no vote, as it may be from the other copy. */
#include "assembly/assembler/drafts.h"

#include <string.h>

enum { BASES_PER_MISMATCH = 8, MOST_TRIES = 3, PROBE_EVERY = 3 };

/* One thread's counts. */
typedef struct {
    _Alignas(MEMORY_ALIGNMENT) uint32_t (*votes)[4]; /* for each base of the drafts */
    uint64_t *read_bases;                            /* for each draft */
    uint64_t explained;
} pile;

typedef struct {
    draft_list *drafts;
    const read_store *store;
    word_table words;
    pile *piles;
} polisher;

/* The read's bases `first` to before `end` lie on the draft from its base `place` on. */
typedef struct {
    size_t draft;
    size_t first;
    size_t end;
    size_t place;
} berth;

static berth berth_at(const polisher *self, const word_entry *entry, size_t word, size_t length)
{
    const contig_draft *draft = &self->drafts->items[entry->strand / 2];
    if (draft->circular) {
        const size_t place = (entry->offset + draft->length - word % draft->length) % draft->length;
        return (berth){entry->strand / 2, 0, length, place};
    }
    const size_t first = word - MIN(word, entry->offset);
    const size_t place = entry->offset + first - word;
    return (berth){entry->strand / 2, first, MIN(length, first + draft->length - place), place};
}

static bool fits(const polisher *self, const read_bases *read, berth at)
{
    const contig_draft *draft = &self->drafts->items[at.draft];
    const uint8_t *bases = draft_bases(self->drafts, draft);
    size_t mismatches = 0;
    for (size_t i = at.first; i < at.end; at.place = 0) {
        const size_t run = MIN(at.end - i, draft->length - at.place);
        for (size_t j = 0; j < run; j++) {
            mismatches += read->bases[i + j] != bases[at.place + j];
        }
        i += run;
    }
    return mismatches * BASES_PER_MISMATCH <= at.end - at.first;
}

static void lay(const polisher *self, pile *counts, const read_bases *read, berth at, bool has_vote)
{
    const contig_draft *draft = &self->drafts->items[at.draft];
    counts->explained++;
    counts->read_bases[at.draft] += at.end - at.first;
    for (size_t i = at.first; has_vote && i < at.end; i++) {
        if (read->bases[i] != UNKNOWN_BASE) {
            counts->votes[draft->start + at.place][read->bases[i]]++;
        }
        at.place = at.place + 1 < draft->length ? at.place + 1 : 0;
    }
}

static bool try_words(const polisher *self, pile *counts, const read_bases *read, bool repeated)
{
    size_t tries = 0;
    word_cursor at = {.bases = read->bases, .length = read->length};
    for (size_t next = 0; tries < MOST_TRIES && cursor_next_word(&at);) {
        if (at.end < next) {
            continue;
        }
        next = at.end + PROBE_EVERY;
        const word_entry *entry = words_find(&self->words, at.word);
        if (!entry || entry->repeated != repeated) {
            continue;
        }
        const bool turn = (entry->strand ^ word_is_turned(at.word)) % 2;
        read_bases turned;
        if (turn) {
            turned.length = read->length;
            memcpy(turned.bases, read->bases, read->length);
            read_turn(&turned);
        }
        const berth place =
            berth_at(self, entry, turn ? read->length - at.end : at.end - WORD, read->length);
        if (fits(self, turn ? &turned : read, place)) {
            lay(self, counts, turn ? &turned : read, place, !repeated);
            return true;
        }
        tries++;
        next = at.end + read->length / MOST_TRIES;
    }
    return false;
}

static bioopt_status lay_read(void *context, size_t index, size_t worker)
{
    const polisher *self = context;
    read_bases read;
    read_store_get(self->store, index, &read);
    if (!try_words(self, &self->piles[worker], &read, false)) {
        try_words(self, &self->piles[worker], &read, true);
    }
    return BIOOPT_OK;
}

/* The bases that a draft shares with those that it is linked to stay as they are. */
static void take_majority(const polisher *self, size_t index, size_t threads)
{
    contig_draft *draft = &self->drafts->items[index];
    uint8_t *bases = draft_bases(self->drafts, draft);
    const size_t shared = draft->circular ? 0 : WORD - 1;
    draft->read_bases = 0;
    for (const pile *counts = self->piles; counts < self->piles + threads; counts++) {
        draft->read_bases += counts->read_bases[index];
    }
    for (size_t i = shared; i + shared < draft->length; i++) {
        uint64_t votes[4] = {0};
        for (size_t cell = 0; cell < 4 * threads; cell++) {
            votes[cell % 4] += self->piles[cell / 4].votes[draft->start + i][cell % 4];
        }
        for (size_t base = 0; base < 4; base++) {
            bases[i] = votes[base] > votes[bases[i]] ? (uint8_t)base : bases[i];
        }
    }
}

static bioopt_status polish(polisher *self, read_pass reads, uint64_t *explained)
{
    TRY(ALLOC_ALIGNED(self->piles, reads.threads));
    for (pile *counts = self->piles; counts < self->piles + reads.threads; counts++) {
        TRY(ALLOC(counts->votes, self->drafts->bases.size));
        TRY(ALLOC(counts->read_bases, self->drafts->count));
    }
    TRY(drafts_index(self->drafts, &self->words));
    TRY(visit_reads(reads, lay_read, self));
    for (size_t i = 0; i < self->drafts->count; i++) {
        take_majority(self, i, reads.threads);
    }
    *explained = 0;
    for (size_t i = 0; i < reads.threads; i++) {
        *explained += self->piles[i].explained;
    }
    return BIOOPT_OK;
}

bioopt_status drafts_polish(draft_list *self, read_pass reads, uint64_t *explained)
{
    enum { MOST_PILES = 8 };
    reads.threads = MIN(reads.threads, MOST_PILES);
    polisher work = {.drafts = self, .store = reads.store};
    const bioopt_status status = polish(&work, reads, explained);
    for (size_t i = 0; work.piles && i < reads.threads; i++) {
        memory_free(work.piles[i].votes);
        memory_free(work.piles[i].read_bases);
    }
    memory_free(work.piles);
    words_clear(&work.words);
    return status;
}
