/* A tour grows one chain from nothing. Where the weight that it is about to have is above a
 * threshold, it branches into several different places; where it is below a fifth of that, it is
 * dropped half the time. The thresholds follow the weights seen so far, and keep every stage about
 * as busy as the first. A place is chosen by its Boltzmann factor and by the room round it. */
#include "hp/stochastic/perm.h"

#include "core/memory.h"

#include <math.h>

#define TEMPERATURE (0.35F * COST_UNIT)

/* A long chain's weights would leave the range of a double. */
#define HEAVIEST 1e100
#define STEEPEST 30.0F

bioopt_status perm_init(perm *self, const lattice_chain *chain)
{
    TRY(ALLOC(self->levels, chain->length));
    return ALLOC(self->branches, chain->length * chain->grid->neighbours);
}

void perm_clear(perm *self)
{
    memory_free(self->levels);
    memory_free(self->branches);
}

void perm_sow(perm *self, const lattice_chain *chain, int64_t ticks)
{
    memset(self->levels, 0, chain->length * sizeof *self->levels);
    self->depth = 0;
    self->tours = 0;
    self->left = ticks;
}

/* How many of `count` places to take, on average. */
static double copies_for(const perm *self, perm_level *level, double predicted, size_t count)
{
    level->total += predicted;
    const double crowding = (level->visits + 1) / self->tours;
    const double ratio = predicted / (level->total / self->tours * crowding * crowding);
    return ratio < 0.2 ? 0.5 : MIN(ceil(ratio), (double)count);
}

/* Lists the branches of the chain in hand, by systematic sampling. */
static void branch_out(perm *self, seedbed *bed, branch from)
{
    const size_t neighbours = bed->rules->ground.chain->grid->neighbours;
    perm_level *level = &self->levels[self->depth];
    bud buds[MAX_NEIGHBOURS];
    const size_t count = seedbed_buds(bed, neighbours, self->depth, buds);
    if (count == 0) {
        return;
    }
    double weights[MAX_NEIGHBOURS];
    double predicted = 0;
    double merit = 0;
    for (size_t i = 0; i < count; i++) {
        const float exponent = (float)-buds[i].cost / TEMPERATURE;
        weights[i] = from.weight * expf(MIN(MAX(exponent, -STEEPEST), STEEPEST));
        predicted += weights[i];
        merit += weights[i] * (buds[i].room + 0.5);
    }
    level->scale = level->scale > 0 ? level->scale : 1 / predicted;
    const double copies = copies_for(self, level, predicted * level->scale, count);
    branch *branches = self->branches + self->depth * neighbours;
    double mark = rng_uniform(&bed->random);
    for (size_t i = 0; i < count; i++) {
        const double share = weights[i] * (buds[i].room + 0.5) / merit;
        const double chance = copies == (double)count ? 1 : MIN(copies * share, 1);
        mark -= chance;
        if (mark < 0) {
            mark++;
            const double weight = weights[i] * level->scale / chance;
            branches[level->waiting++] = (branch){buds[i].place, from.energy + buds[i].energy,
                                                  MIN(MAX(weight, 1 / HEAVIEST), HEAVIEST)};
        }
    }
    level->visits += (double)level->waiting;
    bed->credit -= 2 + (int64_t)count;
}

static void step(perm *self, seedbed *bed)
{
    const lattice_chain *chain = bed->rules->ground.chain;
    perm_level *level = &self->levels[self->depth];
    if (level->waiting > 0) {
        const branch next =
            self->branches[self->depth * chain->grid->neighbours + --level->waiting];
        if (self->depth + 1 == chain->length) {
            seedbed_reap(bed, next.place, next.energy);
        } else {
            seedbed_put(bed, self->depth++, next.place);
            branch_out(self, bed, next);
        }
    } else if (self->depth > 0) {
        bed->paint[bed->cells[--self->depth]] = 0;
    } else {
        self->tours++;
        branch_out(self, bed, (branch){.weight = 1});
    }
}

bool perm_grow(perm *self, seedbed *bed)
{
    const int64_t floor = MAX(bed->credit - self->left, 0);
    self->left -= bed->credit;
    while (bed->credit > floor) {
        step(self, bed);
    }
    self->left += bed->credit;
    return self->left <= 0;
}
