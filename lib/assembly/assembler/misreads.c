/* Two words that differ in at most two bases agree in one of their thirds. So the deep words are
 * filed by each third in turn, and a rare word is compared only with those in its own file. */
#include "assembly/assembler/misreads.h"

#include <string.h>

enum {
    MANY_WORDS = 200000, /* fewer make a small graph anyway */
    DEEP = 500,
    THIRD_BITS = 2 * WORD / 3,
    FILES = 1 << THIRD_BITS,
    ONE_BASE_RATIO = 50,
    TWO_BASE_RATIO = 1000
};

typedef struct {
    number_list deep; /* on both strands */
    uint32_t usual;   /* the count in the middle of all the words of the reads, if it is deep */
    uint64_t *filed;
    uint32_t *starts; /* of each file, and then the end of the last */
} deep_words;

static bioopt_status find_deep_words(deep_words *self, const number_list *words)
{
    uint64_t total = 0;
    for (size_t i = 0; i < words->count; i++) {
        const uint32_t times = counted_times(words->items[i]);
        total += times;
        TRY(times >= DEEP ? numbers_add(&self->deep, times) : BIOOPT_OK);
    }
    TRY(numbers_pool(&self->deep, 1));
    for (uint64_t above = 0; self->deep.count > 0 && !self->usual;) {
        const uint64_t times = self->deep.items[--self->deep.count];
        above += times;
        self->usual = 2 * above >= total ? (uint32_t)times : 0;
    }
    self->deep.count = 0;
    /* A microsatellite gathers the depth of all its units, so no word counts as deeper than usual.
     */
    for (size_t i = 0; i < words->count; i++) {
        const uint32_t times = MIN(counted_times(words->items[i]), self->usual);
        if (times >= DEEP) {
            const word_pair word = word_of_key(counted_key(words->items[i]));
            TRY(numbers_add(&self->deep, counted(word.forward, times)));
            TRY(numbers_add(&self->deep, counted(word.reverse, times)));
        }
    }
    return BIOOPT_OK;
}

static size_t file_of(uint64_t word, unsigned third)
{
    return (counted_key(word) >> third * THIRD_BITS) % FILES;
}

static void file_by(const deep_words *self, unsigned third)
{
    memset(self->starts, 0, (FILES + 1) * sizeof *self->starts);
    for (size_t i = 0; i < self->deep.count; i++) {
        self->starts[file_of(self->deep.items[i], third)]++;
    }
    for (size_t file = 1; file <= FILES; file++) {
        self->starts[file] += self->starts[file - 1];
    }
    for (size_t i = 0; i < self->deep.count; i++) {
        self->filed[--self->starts[file_of(self->deep.items[i], third)]] = self->deep.items[i];
    }
}

static bool is_misread(const deep_words *self, uint64_t word, size_t file)
{
    const uint64_t times = counted_times(word);
    for (size_t i = self->starts[file]; i < self->starts[file + 1]; i++) {
        const uint64_t bits = counted_key(word ^ self->filed[i]);
        const uint64_t bases = (bits | bits >> 1) & 0x5555555555555555;
        const uint64_t others = bases & (bases - 1);
        if ((others & (others - 1)) == 0 &&
            times * (others ? TWO_BASE_RATIO : ONE_BASE_RATIO) <= counted_times(self->filed[i])) {
            return true;
        }
    }
    return false;
}

static bioopt_status sift_words(deep_words *self, number_list *words)
{
    TRY(find_deep_words(self, words));
    TRY(ALLOC(self->filed, self->deep.count));
    TRY(ALLOC(self->starts, FILES + 1));
    for (unsigned third = 0; third < 3; third++) {
        file_by(self, third);
        size_t kept = 0;
        for (size_t i = 0; i < words->count; i++) {
            const uint64_t word = words->items[i];
            words->items[kept] = word;
            kept += counted_times(word) * ONE_BASE_RATIO > self->usual ||
                    !is_misread(self, word, file_of(word, third));
        }
        words->count = kept;
    }
    return BIOOPT_OK;
}

bioopt_status drop_misreads(number_list *words)
{
    deep_words work = {0};
    const bioopt_status status = words->count >= MANY_WORDS ? sift_words(&work, words) : BIOOPT_OK;
    memory_free(work.deep.items);
    memory_free(work.filed);
    memory_free(work.starts);
    return status;
}
