/* The assembler's k-mers, which it calls words: a table of them, and a way along a read's. */
#pragma once

#include "assembly/assembler/read_store.h"
#include "kmer/kmer.h"

/* Short enough to bridge thin coverage and many errors. Reads and pairs settle the repeats that it
 * leaves. It is odd, so that no word is its own reverse complement. */
enum { WORD = 21 };
#define WORD_MASK (((uint64_t)1 << 2 * WORD) - 1)

/* A word as one strand reads it, and as the other does. */
typedef struct {
    uint64_t forward;
    uint64_t reverse;
} word_pair;

static inline word_pair word_extend(word_pair word, uint64_t base)
{
    return (word_pair){(word.forward << 2 | base) & WORD_MASK,
                       word.reverse >> 2 | (base ^ 3) << 2 * (WORD - 1)};
}

static inline word_pair word_turn(word_pair word)
{
    return (word_pair){word.reverse, word.forward};
}

/* Whether the table holds it as the other strand reads it. */
static inline bool word_is_turned(word_pair word)
{
    return word.reverse < word.forward;
}

static inline uint64_t word_key(word_pair word)
{
    return MIN(word.forward, word.reverse);
}

static inline word_pair word_of_key(uint64_t key)
{
    return (word_pair){key, (uint64_t)kmer_opposite(key, WORD)};
}

/* A counted word is its key and its count in one number. */
enum { COUNT_BITS = 64 - 2 * WORD };

static inline uint64_t counted(uint64_t key, uint32_t times)
{
    return key << COUNT_BITS | times;
}

static inline uint64_t counted_key(uint64_t word)
{
    return word >> COUNT_BITS;
}

static inline uint32_t counted_times(uint64_t word)
{
    return word % (1u << COUNT_BITS);
}

/* A strand is twice the number of a sequence, plus 1 for its reverse complement. */
#define NO_STRAND UINT32_MAX

typedef struct {
    uint64_t key;
    uint32_t count;
    uint32_t strand; /* that reads as the key does */
    uint32_t offset; /* of the word in that strand's sequence, counted on its forward strand */
    uint8_t absent;  /* a bit for each word that is known not to follow it, and then its turn */
    bool repeated;
} word_entry;

/* A zeroed one is empty. */
typedef struct {
    word_entry *entries;
    size_t count;
    size_t capacity;
    uint32_t *slots; /* open addressing: an entry's number plus 1, and a tag */
    unsigned bits;
} word_table;

CHECKED bioopt_status refuse_large_genome(void);

/* Appends an entry, which cannot be found until the table is indexed again. */
CHECKED bioopt_status words_add(word_table *self, word_entry entry);

/* Drops the entries whose count is 0, and folds each repeat of a key into its first entry. */
CHECKED bioopt_status words_index(word_table *self);
void words_clear(word_table *self);

/* A slot's top bits are more of the key's hash, so a search seldom has to look at a wrong entry. */
enum { SLOT_NUMBER_BITS = 25 };

static inline uint32_t slot_number(uint32_t slot)
{
    return slot % (1u << SLOT_NUMBER_BITS);
}

static inline uint32_t slot_tag(uint64_t key)
{
    return (uint32_t)(key * 0xD6E8FEB86659FD93 >> (32 + SLOT_NUMBER_BITS)) << SLOT_NUMBER_BITS;
}

static inline uint32_t *words_slot(const word_table *self, uint64_t key)
{
    const uint32_t tag = slot_tag(key);
    for (size_t at = kmer_hash(key, self->bits);; at = (at + 1) & (((size_t)1 << self->bits) - 1)) {
        const uint32_t number = self->slots[at] ^ tag;
        if (self->slots[at] == 0 ||
            (number == slot_number(number) && self->entries[number - 1].key == key)) {
            return &self->slots[at];
        }
    }
}

static inline void words_prefetch(const word_table *self, uint64_t key)
{
    __builtin_prefetch(&self->slots[kmer_hash(key, self->bits)]);
}

static inline word_entry *words_find(const word_table *self, word_pair word)
{
    const uint32_t slot = self->entries ? *words_slot(self, word_key(word)) : 0;
    return slot ? &self->entries[slot_number(slot) - 1] : NULL;
}

/* Set `bases` and `length`, and zero the rest. */
typedef struct {
    const uint8_t *bases;
    size_t length;
    size_t end; /* of the present word */
    size_t known;
    word_pair word;
} word_cursor;

/* Moves to the next word that has no unknown base; false if there is none. */
static inline bool cursor_next_word(word_cursor *self)
{
    while (self->end < self->length) {
        const uint8_t base = self->bases[self->end++];
        self->word = word_extend(self->word, base & 3);
        self->known = base == UNKNOWN_BASE ? 0 : self->known + 1;
        if (self->known >= WORD) {
            return true;
        }
    }
    return false;
}

/* Lists of numbers that threads fill, one each. A zeroed one is empty. */
typedef struct {
    _Alignas(MEMORY_ALIGNMENT) uint64_t *items;
    size_t count;
    size_t capacity;
} number_list;

CHECKED bioopt_status numbers_add(number_list *list, uint64_t number);

/* Moves all into the first, in rising order, so that it does not matter who found which. */
CHECKED bioopt_status numbers_pool(number_list *lists, size_t count);
void numbers_destroy(number_list *lists, size_t count);
