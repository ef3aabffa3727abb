/* With the reads in alphabetical order, those that start with a given suffix are one range, which
 * binary search finds. So pairs that do not overlap cost nothing. */
#include "assembly/overlaps.h"

#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MATCH = 100, MISMATCH = -33, GAP = -133 };

typedef struct {
    const char *bases;
    size_t read;
} entry;

typedef struct {
    size_t first;
    size_t end;
} range;

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const entry *)a)->bases, ((const entry *)b)->bases);
}

/* The first entry whose start compares with `prefix` as `least` or more. */
static size_t first_reaching(const entry *sorted, range within, const char *prefix, size_t length,
                             int least)
{
    while (within.first < within.end) {
        const size_t middle = (within.first + within.end) / 2;
        if (strncmp(sorted[middle].bases, prefix, length) < least) {
            within.first = middle + 1;
        } else {
            within.end = middle;
        }
    }
    return within.first;
}

static range starting_with(const entry *sorted, size_t count, const char *prefix, size_t length)
{
    const size_t first = first_reaching(sorted, (range){0, count}, prefix, length, 0);
    if (first == count || strncmp(sorted[first].bases, prefix, length) != 0) {
        return (range){first, first};
    }
    return (range){first, first_reaching(sorted, (range){first, count}, prefix, length, 1)};
}

/* Longer suffixes come first. A read of low complexity finds much the same range again and again,
 * so the last one is skipped. */
static void fill_row(const entry *sorted, size_t count, const char *bases, size_t length,
                     uint16_t *row)
{
    range last = {0, 0};
    for (size_t size = length; size > 0; size--) {
        const range found = starting_with(sorted, count, bases + length - size, size);
        for (size_t i = found.first; i < found.end; i++) {
            if (i >= last.first && i < last.end) {
                i = last.end - 1;
            } else if (row[sorted[i].read] == 0) {
                row[sorted[i].read] = (uint16_t)size;
            }
        }
        last = found.first < found.end ? found : last;
    }
}

bioopt_status overlaps_find(const sequence_list *reads, uint16_t *overlaps)
{
    const size_t count = reads->count;
    entry *sorted = NULL;
    TRY(ALLOC(sorted, count));
    for (size_t read = 0; read < count; read++) {
        sorted[read] = (entry){sequences_at(reads, read), read};
    }
    qsort(sorted, count, sizeof *sorted, compare_entries);
    for (size_t read = 0; read < count; read++) {
        fill_row(sorted, count, sequences_at(reads, read), sequences_length(reads, read),
                 overlaps + read * count);
    }
    memory_free(sorted);
    return BIOOPT_OK;
}

/* Cells on one antidiagonal do not depend on each other, so the inner loop vectorises. Each is kept
 * at its row, and the three that are needed take turns in `scratch`. */
int32_t alignment_score(const sequence_list *reads, size_t a, size_t b, int32_t *scratch)
{
    const char *down = sequences_at(reads, a);
    const char *across = sequences_at(reads, b);
    const size_t rows = sequences_length(reads, a);
    const size_t columns = sequences_length(reads, b);
    int32_t best = 0;
    memset(scratch, 0, 3 * (rows + 1) * sizeof *scratch);
    for (size_t sum = 2; sum <= rows + columns; sum++) {
        int32_t *restrict cells = scratch + sum % 3 * (rows + 1);
        const int32_t *previous = scratch + (sum - 1) % 3 * (rows + 1);
        const int32_t *earlier = scratch + (sum - 2) % 3 * (rows + 1);
        const size_t last_row = MIN(rows, sum - 1);
        for (size_t row = sum > columns ? sum - columns : 1; row <= last_row; row++) {
            const int32_t paired =
                earlier[row - 1] + (down[row - 1] == across[sum - row - 1] ? MATCH : MISMATCH);
            const int32_t gapped = MAX(previous[row - 1], previous[row]) + GAP;
            const int32_t better = MAX(paired, gapped);
            cells[row] = MAX(better, 0);
            best = MAX(best, better);
        }
    }
    return best;
}
