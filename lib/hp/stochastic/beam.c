/* Every chain is extended in every way, and the population is then cut back to its width by
 * priority sampling: a chain's chance is in proportion to its Boltzmann weight, and one that
 * survives by luck has its weight raised to the threshold. Of chains whose last several residues
 * lie alike, inert ones apart, just the cheapest is kept. Otherwise the variants of a loose loop,
 * or of a start that is long buried, would fill the beam.
 *
 * The chains form a tree and are visited in its order. So one grid serves for all: to go from one
 * to the next, only the residues since their fork are repainted. */
#include "hp/stochastic/beam.h"

#include "core/memory.h"

enum { RANKS = 512, SLOTS_A_TIP = 8, MOST_STARTS = 64 };

static size_t slots_for(size_t tips)
{
    size_t slots = SLOTS_A_TIP;
    while (slots < SLOTS_A_TIP * tips) {
        slots *= 2;
    }
    return slots;
}

bioopt_status beam_init(beam *self, const lattice_chain *chain, size_t widest)
{
    TRY(ALLOC(self->tree, chain->length * widest));
    TRY(ALLOC(self->tips, widest + 1));
    TRY(ALLOC(self->shoots, widest * chain->grid->neighbours));
    TRY(ALLOC(self->seen, slots_for(widest)));
    return ALLOC(self->held, chain->length);
}

void beam_clear(beam *self)
{
    memory_free(self->tree);
    memory_free(self->tips);
    memory_free(self->shoots);
    memory_free(self->seen);
    memory_free(self->held);
}

void beam_sow(beam *self, size_t width)
{
    self->width = width;
    self->depth = 0;
    self->count = MIN(width, MOST_STARTS);
    memset(self->tips, 0, self->count * sizeof *self->tips);
}

/* Puts the chain that ends in a tip into the bed. */
SPECIALISED void hold(beam *self, seedbed *bed, uint32_t index)
{
    size_t fork = self->depth;
    for (; fork > 0 && self->held[fork - 1] != index; fork--) {
        const twig at = self->tree[(fork - 1) * self->width + index];
        bed->paint[bed->cells[fork - 1]] = 0;
        bed->cells[fork - 1] = at.place;
        self->held[fork - 1] = index;
        index = at.parent;
    }
    for (size_t i = fork; i < self->depth; i++) {
        seedbed_put(bed, i, bed->cells[i]);
    }
    bed->credit -= (int64_t)(self->depth - fork) / 2;
}

SPECIALISED uint32_t hash_with(uint32_t hash, uint32_t more)
{
    return (uint32_t)mix_bits((uint64_t)hash << 32 | more);
}

/* Until the cull, a shoot's rank is a hash of all that matters to its future. Returns the count. */
SPECIALISED size_t add_shoot(beam *self, size_t count, size_t mask, shoot new)
{
    uint32_t *slot = &self->seen[(uint32_t) new.rank &mask];
    if (*slot != 0 && self->shoots[*slot - 1].rank == new.rank) {
        shoot *twin = &self->shoots[*slot - 1];
        *twin = new.cost < twin->cost ? new : *twin;
        return count;
    }
    self->shoots[count] = new;
    *slot = (uint32_t)count + 1;
    return count + 1;
}

/* Returns the number of shoots. */
SPECIALISED size_t extend(beam *self, seedbed *bed, size_t neighbours)
{
    const stage *next = &bed->plan.stages[self->depth];
    const bool is_last = self->depth + 1 == bed->rules->ground.chain->length;
    const bool inert = bed->rules->inert[next->colour];
    const size_t slots = slots_for(self->count);
    memset(self->seen, 0, slots * sizeof *self->seen);
    size_t count = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        hold(self, bed, i);
        const shoot tip = self->tips[i];
        const cell other_end = next->other_end != next->anchor ? bed->cells[next->other_end] : 0;
        bud buds[MAX_NEIGHBOURS];
        const size_t bud_count = seedbed_buds(bed, neighbours, self->depth, buds);
        for (const bud *at = buds; at < buds + bud_count; at++) {
            if (is_last) {
                seedbed_reap(bed, at->place, tip.energy + at->energy);
                continue;
            }
            const uint32_t shape =
                (tip.shape << bed->plan.forgetting) + hash_with(next->colour, at->place);
            count = add_shoot(self, count, slots - 1,
                              (shoot){{at->place, i},
                                      tip.cost + at->cost,
                                      tip.energy + at->energy,
                                      inert ? tip.shape : shape,
                                      (int32_t)hash_with(shape, at->place + (other_end << 12))});
        }
    }
    return count;
}

/* Ranks the shoots from 0, by their costs less some luck. Returns the cost that is rank 0. */
static int32_t rank_shoots(shoot *shoots, size_t count, seedbed *bed, uint32_t tally[RANKS])
{
    const float temperature = bed->plan.temperature;
    int32_t least = INT32_MAX;
    for (size_t i = 0; i < count; i++) {
        const float luck = temperature * exponential(rng_next(&bed->random));
        shoots[i].rank = shoots[i].cost - (int32_t)luck;
        least = MIN(least, shoots[i].rank);
    }
    for (size_t i = 0; i < count; i++) {
        shoots[i].rank = MIN(shoots[i].rank - least, RANKS - 1);
        tally[shoots[i].rank]++;
    }
    return least;
}

/* Makes tips of as many shoots as there is room for. */
static void cull(beam *self, seedbed *bed, size_t count)
{
    uint32_t tally[RANKS] = {0};
    const int32_t least = rank_shoots(self->shoots, count, bed, tally);
    size_t room = self->width; /* for those of the threshold's rank */
    int32_t threshold = 0;
    while (threshold < RANKS - 1 && tally[threshold] < room) {
        room -= tally[threshold++];
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        shoot next = self->shoots[i];
        const bool ties = (next.rank == threshold) & (room > 0);
        room -= ties;
        next.cost = MIN(next.cost - least, threshold);
        self->tips[kept] = next;
        kept += (next.rank < threshold) | ties;
    }
    self->count = kept;
    bed->credit -= RANKS / 32 + (int64_t)count / 2;
}

/* The new row of the tree is begun with the first tip, so that `hold` has something to replace. */
static void next_stage(beam *self, seedbed *bed)
{
    for (size_t i = 0; i < self->count; i++) {
        self->tree[self->depth * self->width + i] = self->tips[i].end;
    }
    hold(self, bed, self->tips[0].end.parent);
    seedbed_put(bed, self->depth, self->tips[0].end.place);
    self->held[self->depth++] = 0;
}

bool beam_grow(beam *self, seedbed *bed)
{
    const size_t neighbours = bed->rules->ground.chain->grid->neighbours;
    while (bed->credit > 0) {
        size_t count = 0;
        switch (neighbours) {
        case 4:
            count = extend(self, bed, 4);
            break;
        case 6:
            count = extend(self, bed, 6);
            break;
        default:
            count = extend(self, bed, neighbours);
        }
        if (count == 0) {
            return true;
        }
        if (count > self->width) {
            cull(self, bed, count);
        } else {
            memcpy(self->tips, self->shoots, count * sizeof *self->tips);
            self->count = count;
        }
        next_stage(self, bed);
    }
    return false;
}
