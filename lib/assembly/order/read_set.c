#include "assembly/order/read_set.h"

#include "core/memory.h"
#include "core/names.h"

#include <string.h>

/* The alphabetically first of a read's strands. */
static uint32_t leading_strand(const read_set *set, uint32_t read)
{
    if (!set->rules.both_strands) {
        return read;
    }
    const char *forward = sequences_at(&set->strands, 2 * (size_t)read);
    return 2 * read + (strcmp(sequences_at(&set->strands, 2 * (size_t)read + 1), forward) < 0);
}

static bioopt_status add_item(read_set *set, uint32_t strand)
{
    set->first_copy[set->item_count++] = strand;
    for (uint32_t side = 0; side <= set->rules.both_strands; side++) {
        TRY(sequences_add(&set->nodes, "reads", sequences_at(&set->strands, strand ^ side),
                          sequences_length(&set->strands, strand)));
    }
    return BIOOPT_OK;
}

static bioopt_status merge_copies(read_set *set, name_list *seen, uint32_t *last_copy)
{
    for (uint32_t read = 0; read < set->read_count; read++) {
        const uint32_t strand = leading_strand(set, read);
        size_t item = 0;
        TRY(names_add(seen, sequences_at(&set->strands, strand), &item));
        if (item == set->item_count) {
            TRY(add_item(set, strand));
        } else {
            set->next_copy[last_copy[item]] = strand;
            set->copied_bases += sequences_length(&set->strands, strand);
        }
        last_copy[item] = read;
    }
    return BIOOPT_OK;
}

static bioopt_status make_items(read_set *set)
{
    if (set->table || set->rules.mismatches > 0) {
        for (uint32_t read = 0; read < set->read_count; read++) {
            TRY(add_item(set, read << set->rules.both_strands));
        }
        return BIOOPT_OK;
    }
    name_list seen = {0};
    uint32_t *last_copy = NULL;
    TRY(ALLOC(last_copy, set->read_count));
    const bioopt_status status = merge_copies(set, &seen, last_copy);
    names_clear(&seen);
    memory_free(last_copy);
    return status;
}

bioopt_status read_set_index(read_set *set)
{
    set->read_count = set->reads.count;
    TRY(sequences_add_strands(&set->strands, &set->reads, set->rules.both_strands));
    sequences_clear(&set->reads);
    TRY(ALLOC(set->first_copy, set->read_count));
    TRY(ALLOC(set->next_copy, set->read_count));
    TRY(make_items(set));
    return overlap_finder_create(&set->nodes, set->rules.mismatches, set->table, &set->finder);
}

void read_set_clear(read_set *set)
{
    sequences_clear(&set->reads);
    sequences_clear(&set->strands);
    sequences_clear(&set->nodes);
    memory_free(set->first_copy);
    memory_free(set->next_copy);
    overlap_finder_destroy(set->finder);
}

uint64_t read_set_lay_out(const read_set *set, const uint32_t *order, placed_read *placed)
{
    const bool both = set->rules.both_strands;
    uint64_t sum = set->copied_bases;
    for (size_t i = 0; i < set->item_count; i++) {
        const uint32_t node = order[i];
        const uint32_t before = order[(i > 0 ? i : set->item_count) - 1];
        const bool follows = i > 0 || (set->closed && set->read_count > 1);
        size_t overlap = follows ? overlap_between(set->finder, before, node) : 0;
        sum += overlap;
        uint32_t copy = set->first_copy[node >> both];
        do {
            *placed++ = (placed_read){copy ^ (node & both), (uint32_t)overlap};
            overlap = sequences_length(&set->nodes, node);
            copy = set->next_copy[copy >> both];
        } while (copy != 0);
    }
    return sum;
}
