#include "assembly/assembler/unitigs.h"

void graph_clear(unitig_graph *self)
{
    words_clear(&self->words);
    memory_free(self->unitigs);
    buffer_clear(&self->bases);
    *self = (unitig_graph){0};
}

static unsigned absent_shift(word_pair word)
{
    return word_is_turned(word) ? 4 : 0;
}

/* A build leaves each unitig's words side by side, so the next one is mostly found without a
 * search. */
static word_entry *find_beside(const word_table *words, word_entry *entry, word_pair word)
{
    if (entry + 1 < words->entries + words->count && entry[1].key == word_key(word)) {
        return entry + 1;
    }
    return entry > words->entries && entry[-1].key == word_key(word) ? entry - 1
                                                                     : words_find(words, word);
}

static word_pair neighbour(word_pair word, unsigned way)
{
    return word_extend(way < 4 ? word : word_turn(word), way % 4);
}

/* The marks last from build to build, so few neighbours need a second look. */
static void mark_absent(const word_table *words, word_entry *entry)
{
    const word_pair word = word_of_key(entry->key);
    for (unsigned way = 0; way < 8 && entry->absent == 0; way++) {
        words_prefetch(words, word_key(neighbour(word, way)));
    }
    for (unsigned ways = (uint8_t)~entry->absent; ways; ways &= ways - 1) {
        if (!find_beside(words, entry, neighbour(word, (unsigned)__builtin_ctz(ways)))) {
            entry->absent |= (uint8_t)(ways & -ways);
        }
    }
}

bioopt_status graph_add_word(unitig_graph *self, uint64_t key)
{
    for (unsigned way = 0; way < 8; way++) {
        word_entry *beside = words_find(&self->words, neighbour(word_of_key(key), way));
        if (beside) {
            beside->absent = 0;
        }
    }
    return words_add(&self->words, (word_entry){key, 1, .strand = NO_STRAND});
}

typedef struct {
    word_entry *entry;
    word_pair word;
} visit;

/* The one base that may follow, or 4. */
static unsigned only_base(visit at)
{
    const unsigned present = ~(unsigned)at.entry->absent >> absent_shift(at.word) & 15;
    return present && !(present & (present - 1)) ? (unsigned)__builtin_ctz(present) : 4;
}

/* Moves to the next word, if neither has another neighbour on that side. */
static bool step_on(const word_table *words, visit *at)
{
    const unsigned base = only_base(*at);
    if (base == 4) {
        return false;
    }
    const word_pair word = word_extend(at->word, base);
    word_entry *entry = find_beside(words, at->entry, word);
    if (!entry || entry == at->entry || only_base((visit){entry, word_turn(word)}) == 4) {
        return false;
    }
    *at = (visit){entry, word};
    return true;
}

/* A ring starts at its seed. */
static visit find_start(const word_table *words, word_entry *seed)
{
    const word_pair word = word_of_key(seed->key);
    visit at = {seed, word_turn(word)};
    while (step_on(words, &at)) {
        if (at.entry == seed) {
            return (visit){seed, word};
        }
    }
    return (visit){at.entry, word_turn(at.word)};
}

static void append_base(unitig_graph *self, uint64_t bits)
{
    buffer_append(&self->bases, &(uint8_t){bits & 3}, 1);
}

static bioopt_status add_unitig(unitig_graph *self, word_entry *seed)
{
    TRY(GROW(self->unitigs, self->capacity, self->count + 1));
    const uint32_t strand = (uint32_t)(2 * self->count);
    unitig *piece = &self->unitigs[self->count++];
    visit at = find_start(&self->words, seed);
    *piece = (unitig){.strands[0].first = at.word, .start = self->bases.size};
    for (size_t i = WORD - 1; i > 0; i--) {
        append_base(self, at.word.forward >> 2 * i);
    }
    do {
        at.entry->strand = strand + word_is_turned(at.word);
        at.entry->offset = piece->length++;
        piece->strands[1].first = word_turn(at.word);
        append_base(self, at.word.forward);
    } while (step_on(&self->words, &at) && at.entry->strand == NO_STRAND);
    return buffer_status(&self->bases);
}

static void measure_depths(const unitig_graph *self)
{
    for (size_t i = 0; i < self->words.count; i++) {
        const word_entry *entry = &self->words.entries[i];
        unitig *piece = graph_unitig(self, entry->strand);
        const uint32_t few = MIN(piece->length, WORD / 2);
        const float share = (float)entry->count / (float)few;
        piece->depth += (float)entry->count / (float)piece->length;
        piece->strands[0].entry_depth += entry->offset < few ? share : 0;
        piece->strands[1].entry_depth += entry->offset >= piece->length - few ? share : 0;
    }
}

static void link_strand(const unitig_graph *self, uint32_t strand)
{
    const word_pair last = word_turn(graph_strand(self, strand ^ 1)->first);
    const unsigned absent = (unsigned)words_find(&self->words, last)->absent >> absent_shift(last);
    for (unsigned base = 0; base < 4; base++) {
        const word_pair word = word_extend(last, base);
        graph_unitig(self, strand)->strands[strand % 2].next[base] =
            absent >> base & 1 ? NO_STRAND
                               : words_find(&self->words, word)->strand ^ word_is_turned(word);
    }
}

/* Drops the words of removed unitigs, and leaves in each other word's `offset` its new place: in
 * the order of the unitigs, with new words last. `firsts` has room for each unitig's first place.
 */
static void drop_words(unitig_graph *self, uint32_t *firsts)
{
    uint32_t next = 0;
    for (size_t i = 0; i < self->count; i++) {
        const unitig *piece = &self->unitigs[i];
        firsts[i] = next;
        next += piece->removed && !piece->spared ? 0 : piece->length;
    }
    word_table *words = &self->words;
    size_t kept = 0;
    for (size_t i = 0; i < words->count; i++) {
        word_entry entry = words->entries[i];
        const unitig *piece = entry.strand == NO_STRAND ? NULL : graph_unitig(self, entry.strand);
        if (piece && piece->spared && (entry.offset == 0 || entry.offset + 1 == piece->length)) {
            entry.count = 0;
        }
        if (!piece || !piece->removed || piece->spared) {
            entry.offset = piece ? firsts[entry.strand / 2] + entry.offset : next++;
            entry.strand = NO_STRAND;
            words->entries[kept++] = entry;
        }
    }
    words->count = kept;
}

static bioopt_status keep_words(unitig_graph *self)
{
    uint32_t *firsts = NULL;
    TRY(ALLOC(firsts, self->count));
    drop_words(self, firsts);
    memory_free(firsts);
    word_entry *entries = self->words.entries;
    for (size_t i = 0; i < self->words.count; i++) {
        while (entries[i].offset != i) {
            const word_entry moved = entries[i];
            entries[i] = entries[moved.offset];
            entries[moved.offset] = moved;
        }
    }
    return BIOOPT_OK;
}

bioopt_status graph_build(unitig_graph *self)
{
    word_table *words = &self->words;
    TRY(keep_words(self));
    TRY(words_index(words));
    for (word_entry *entry = words->entries; entry < words->entries + words->count; entry++) {
        mark_absent(words, entry);
    }
    self->count = 0;
    buffer_rewind(&self->bases);
    for (word_entry *entry = words->entries; entry < words->entries + words->count; entry++) {
        if (entry->strand == NO_STRAND) {
            TRY(add_unitig(self, entry));
        }
    }
    measure_depths(self);
    for (uint32_t strand = 0; strand < 2 * self->count; strand++) {
        link_strand(self, strand);
    }
    return BIOOPT_OK;
}

strand_list graph_after(const unitig_graph *self, uint32_t strand)
{
    strand_list list = {0};
    for (size_t base = 0; base < 4; base++) {
        const uint32_t next = graph_strand(self, strand)->next[base];
        if (next != NO_STRAND && !graph_unitig(self, next)->removed) {
            list.strands[list.count++] = next;
        }
    }
    return list;
}

/* All that precede a strand end in the same WORD - 1 bases, so the same strands follow each. */
strand_list graph_siblings(const unitig_graph *self, uint32_t strand)
{
    const strand_list before = graph_after(self, strand ^ 1);
    const strand_list all = before.count ? graph_after(self, before.strands[0] ^ 1) : before;
    strand_list others = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (all.strands[i] != strand) {
            others.strands[others.count++] = all.strands[i];
        }
    }
    return others;
}
