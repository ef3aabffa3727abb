#include "learn/ga_genes.h"

#include "core/memory.h"

#include <string.h>

static const double whole_tail = 0.1;
static const double one_more_gene = 0.7;

typedef struct {
    size_t first;
    size_t end;
} segment;

static segment choose_segment(rng *random, size_t count)
{
    const size_t a = rng_below(random, count);
    const size_t b = rng_below(random, count);
    return (segment){MIN(a, b), MAX(a, b) + 1};
}

/* A place from 0 to `places` - 1, before a gene or at the end. An end breaks nothing, so it counts
 * as the poorest step. */
static size_t choose_cut(rng *random, const float *rewards, size_t count, size_t places)
{
    const size_t one = rng_below(random, places);
    if (!rewards || one == count) {
        return one;
    }
    const size_t other = rng_below(random, places);
    return other == count || rewards[other] < rewards[one] ? other : one;
}

void genes_swap_segments(rng *random, int32_t *genes, const float *rewards, size_t count,
                         int32_t *scratch)
{
    const size_t a = choose_cut(random, rewards, count, count + 1);
    const size_t b = choose_cut(random, rewards, count, count + 1);
    const size_t c = choose_cut(random, rewards, count, count + 1);
    const size_t first = MIN(a, MIN(b, c));
    const size_t end = MAX(a, MAX(b, c));
    const size_t middle = a + b + c - first - end;
    memcpy(scratch, genes + first, (middle - first) * sizeof *genes);
    memmove(genes + first, genes + middle, (end - middle) * sizeof *genes);
    memcpy(genes + first + (end - middle), scratch, (middle - first) * sizeof *genes);
}

void genes_cross_orders(rng *random, int32_t *genes, const int32_t *mate, size_t count,
                        int32_t *scratch)
{
    const segment kept = choose_segment(random, count);
    int32_t *is_kept = memset(scratch, 0, count * sizeof *scratch);
    for (size_t i = kept.first; i < kept.end; i++) {
        is_kept[genes[i]] = true;
    }
    size_t place = 0;
    for (size_t i = 0; i < count; i++) {
        place = place == kept.first ? kept.end : place;
        if (!is_kept[mate[i]]) {
            genes[place++] = mate[i];
        }
    }
}

void genes_from_actions(int32_t *genes, size_t count, const int32_t *actions, size_t steps,
                        int32_t *scratch)
{
    int32_t *is_placed = memset(scratch, 0, count * sizeof *scratch);
    for (size_t i = 0, placed = 0; placed < count; i++) {
        const int32_t action = i < steps ? actions[i] : (int32_t)(i - steps);
        if (!is_placed[action]) {
            is_placed[action] = true;
            genes[placed++] = action;
        }
    }
}

void genes_cross_places(rng *random, int32_t *genes, const int32_t *mate, size_t count)
{
    const segment taken = choose_segment(random, count);
    memcpy(genes + taken.first, mate + taken.first, (taken.end - taken.first) * sizeof *genes);
}

void genes_blank(rng *random, int32_t *genes, const float *rewards, size_t count)
{
    const bool to_the_end = rng_chance(random, whole_tail);
    size_t place = choose_cut(random, rewards, count, count);
    do {
        genes[place++] = GENE_BLANK;
    } while (place < count && (to_the_end || rng_chance(random, one_more_gene)));
}
