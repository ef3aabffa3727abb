#include "assembly/assembler/words.h"

#include "core/sort.h"

bioopt_status refuse_large_genome(void)
{
    return FAIL(BIOOPT_ERROR_LIMIT,
                "the reads hold more than %d bases of different sequence. For a larger genome use "
                "SPAdes, and for a mixed sample MEGAHIT; or take out the host's reads first",
                BIOOPT_ASSEMBLE_MAX_GENOME);
}

bioopt_status words_add(word_table *self, word_entry entry)
{
    if (self->count + 1 == 1u << SLOT_NUMBER_BITS) {
        return refuse_large_genome();
    }
    TRY(GROW(self->entries, self->capacity, self->count + 1));
    self->entries[self->count++] = entry;
    return BIOOPT_OK;
}

bioopt_status words_index(word_table *self)
{
    enum { AHEAD = 16 };
    size_t live = 0;
    for (size_t i = 0; i < self->count; i++) {
        live += self->entries[i].count > 0;
    }
    memory_free(self->slots);
    self->bits = kmer_bit_length(2 * live + 1);
    TRY(ALLOC(self->slots, (size_t)1 << self->bits));
    uint32_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        const word_entry entry = self->entries[i];
        uint32_t *slot = entry.count > 0 ? words_slot(self, entry.key) : NULL;
        words_prefetch(self, self->entries[MIN(i + AHEAD, self->count - 1)].key);
        if (slot && *slot) {
            word_entry *earlier = &self->entries[slot_number(*slot) - 1];
            earlier->count += entry.count;
            earlier->repeated = true;
        } else if (slot) {
            self->entries[kept++] = entry;
            *slot = kept | slot_tag(entry.key);
        }
    }
    self->count = kept;
    return BIOOPT_OK;
}

void words_clear(word_table *self)
{
    memory_free(self->entries);
    memory_free(self->slots);
    *self = (word_table){0};
}

bioopt_status numbers_add(number_list *list, uint64_t number)
{
    TRY(GROW(list->items, list->capacity, list->count + 1));
    list->items[list->count++] = number;
    return BIOOPT_OK;
}

bioopt_status numbers_pool(number_list *lists, size_t count)
{
    for (number_list *list = lists + 1; list < lists + count; list++) {
        for (; list->count > 0; list->count--) {
            TRY(numbers_add(lists, list->items[list->count - 1]));
        }
    }
    uint64_t *spare = NULL;
    TRY(ALLOC(spare, lists->count));
    sort_words(lists->items, spare, lists->count);
    memory_free(spare);
    return BIOOPT_OK;
}

void numbers_destroy(number_list *lists, size_t count)
{
    for (size_t i = 0; lists && i < count; i++) {
        memory_free(lists[i].items);
    }
    memory_free(lists);
}
