/* Entries gather until there are twice as many as are wanted, and then the worse half goes. That
 * is constant time for each, and kinder to the cache than a heap. */
#include "gecko/features/top_list.h"

#include "core/memory.h"
#include "core/random.h"
#include "core/sort.h"

bioopt_status top_list_init(top_list *list, size_t most)
{
    list->most = most;
    atomic_init(&list->bar, UINT64_MAX);
    return ALLOC(list->entries, 2 * most);
}

void top_list_clear(top_list *list)
{
    memory_free(list->entries);
    *list = (top_list){0};
}

static void swap(uint64_t *a, uint64_t *b)
{
    const uint64_t first = *a;
    *a = *b;
    *b = first;
}

/* Quickselect, on entries that all differ: puts the one of rank `place` there, after its betters.
 */
static void select_entry(uint64_t *entries, size_t count, size_t place)
{
    rng random = {count};
    for (size_t low = 0, high = count; high - low > 1;) {
        swap(&entries[low + rng_below(&random, high - low)], &entries[high - 1]);
        const uint64_t pivot = entries[high - 1];
        size_t middle = low;
        for (size_t i = low; i < high - 1; i++) {
            swap(&entries[i], &entries[middle]);
            middle += entries[middle] < pivot;
        }
        swap(&entries[middle], &entries[high - 1]);
        low = middle <= place ? middle + (middle < place) : low;
        high = middle >= place ? middle : high;
    }
}

static void drop_worst(top_list *list)
{
    select_entry(list->entries, list->count, list->most - 1);
    list->count = list->most;
    atomic_store_explicit(&list->bar, list->entries[list->most - 1], memory_order_relaxed);
}

void top_list_add(top_list *list, uint64_t entry)
{
    list->entries[list->count++] = entry;
    if (list->count == 2 * list->most) {
        drop_worst(list);
    }
}

void top_list_finish(top_list *list)
{
    if (list->count > list->most) {
        drop_worst(list);
    }
    sort_words(list->entries, list->entries + list->most, list->count);
}
