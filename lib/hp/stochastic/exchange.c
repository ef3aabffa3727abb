/* Replica exchange. Each task is a whole ladder of replicas, which take turns on one walker and may
 * swap with the next colder after each turn. So swaps are frequent however long a round is. Ladders
 * open one by one as the effort grows, lest one core be spread too thin.
 *
 * No temperature is fixed. Each rung has a thermostat, which holds the share of uphill moves that
 * are taken at a level set by the rung's height. That serves for any lattice and any energies.
 *
 * The replicas of a long chain would differ too much in energy ever to swap. Its ladder has one
 * rung, whose height sinks from top to bottom again and again, each time more slowly. */
#include "core/memory.h"
#include "hp/stochastic/walker.h"

#include <math.h>

enum {
    LADDERS = 8,
    RUNGS = 4,
    TURN = 100,        /* ticks for each residue */
    OPENING = 3000,    /* ticks between ladders, for each square of the length */
    FIRST_COOLING = 32 /* turns */
};

/* The shares of uphill moves that are taken on the lowest and the highest rung. */
#define COLD_SHARE 0.003
#define HOT_SHARE 0.03

typedef struct {
    cell *cells;
    int32_t energy;
} replica;

typedef struct {
    _Alignas(MEMORY_ALIGNMENT) walker mover;
    cell *store;             /* of the replicas' cells */
    replica replicas[RUNGS]; /* from cold to hot */
    double temperatures[RUNGS];
    size_t rung;     /* whose turn it is */
    walk_spell turn; /* with the ticks that are left of it */
    size_t cooled;   /* turns of a long chain's present cooling */
    size_t cooling;  /* and how many it will take */
    uint64_t given;  /* ticks */
    int64_t credit;  /* ticks */
    int32_t lowest;  /* of its energies */
    int32_t earned;  /* the lowest that it did not merely take up */
} ladder;

typedef struct {
    ladder ladders[LADDERS];
    terrain ground;
    walk_rules rules;
    size_t length;
    size_t rungs;
    size_t open; /* ladders */
} exchange;

/* 0 for the lowest rung and 1 for the highest. A cooling ends lower still, to freeze the fold. */
static double height(const exchange *self, const ladder *set)
{
    if (self->rungs > 1) {
        return (double)set->rung / (double)(self->rungs - 1);
    }
    return 1 - 2 * (double)set->cooled / (double)set->cooling;
}

/* A replica is stuck unless strong contacts break, so moves that break only weak ones do not count.
 */
static void begin_turn(const exchange *self, ladder *set)
{
    const double climb = MAX(height(self, set), 0.5) * self->ground.strong;
    set->turn = (walk_spell){.temperature = set->temperatures[set->rung],
                             .ticks = (int64_t)(TURN * self->length),
                             .climb = (int32_t)ceil(climb)};
}

static void adjust_temperature(const exchange *self, ladder *set)
{
    const double share = COLD_SHARE * pow(HOT_SHARE / COLD_SHARE, height(self, set));
    const double wanted = share * (double)set->turn.climbs.offered;
    const double taken = (double)set->turn.climbs.taken;
    const double gain = self->rungs > 1 ? 0.02 : 0.3; /* a long turn's tally is less noisy */
    const double error = MAX((wanted - taken) / (wanted + 1), -2);
    const double strong = self->ground.strong;
    double *temperature = &set->temperatures[set->rung];
    *temperature = MIN(MAX(*temperature * (1 + gain * error / 2), strong / 64), strong * 4);
}

static void try_swap(ladder *set, size_t hotter)
{
    replica *pair = &set->replicas[hotter - 1];
    const double gap = 1 / set->temperatures[hotter - 1] - 1 / set->temperatures[hotter];
    if (gap * (pair[1].energy - pair[0].energy) < exponential(rng_next(&set->mover.random))) {
        const replica colder = pair[0];
        pair[0] = pair[1];
        pair[1] = colder;
    }
}

static void end_turn(const exchange *self, ladder *set)
{
    adjust_temperature(self, set);
    if (self->rungs > 1) {
        walker_save(&set->mover, set->replicas[set->rung].cells);
        set->replicas[set->rung].energy = set->mover.energy;
        if (set->rung > 0) {
            try_swap(set, set->rung);
        }
        set->rung = (set->rung + 1) % self->rungs;
        walker_load(&set->mover, set->replicas[set->rung].cells);
    } else if (++set->cooled == set->cooling) {
        set->cooled = 0;
        set->cooling *= 2;
    }
}

/* Goes on from a fold that is lower than any of the ladder's own. */
static void take_up(const exchange *self, ladder *set, const fold *best)
{
    cell *cells = set->replicas[set->rung].cells;
    set->lowest = best->energy;
    torus_trace(&self->ground.space, best->directions, self->length, cells);
    if (!walker_load(&set->mover, cells)) {
        torus_pack(&self->ground.space, self->ground.chain, cells);
        walker_load(&set->mover, cells);
    }
}

static void spend(const exchange *self, ladder *set, fold *found)
{
    const int64_t later = MAX(set->turn.ticks - set->credit, 0);
    set->turn.ticks -= later;
    set->credit -= set->turn.ticks;
    set->turn.record = MAX(found->energy, set->lowest);
    walker_run(&set->mover, &set->turn);
    set->credit += set->turn.ticks;
    set->turn.ticks += later;
    if (set->mover.energy < set->lowest) {
        set->lowest = set->earned = set->mover.energy;
    }
    terrain_offer(&self->ground, set->mover.cells + 1, set->mover.energy, found);
}

static void work(void *solver, const work_shift *shift)
{
    exchange *self = solver;
    ladder *set = &self->ladders[shift->task];
    if (shift->task >= self->open) {
        return;
    }
    const fold *best = &shift->known->best;
    set->credit += (int64_t)(shift->ticks * LADDERS / self->open);
    set->given += shift->ticks;
    while (set->credit > 0) {
        if (set->turn.ticks <= 0) {
            end_turn(self, set);
            if (shift->task == 0 && set->rung == 0 && best->energy < set->lowest) {
                take_up(self, set, best);
            }
            begin_turn(self, set);
        }
        spend(self, set, shift->found);
    }
}

static bioopt_status confer(void *solver, standing *known)
{
    (void)known;
    exchange *self = solver;
    const uint64_t ticks = self->ladders[0].given * LADDERS;
    self->open = MIN(1 + ticks / (OPENING * self->length * self->length), LADDERS);
    return BIOOPT_OK;
}

/* Growth is quicker on the square and cubic lattices, unless the chain is long. */
static double promise(const void *solver, const standing *known)
{
    const exchange *self = solver;
    int32_t lowest = 0;
    for (size_t i = 0; i < self->open; i++) {
        lowest = MIN(lowest, self->ladders[i].earned);
    }
    const bool outdone = self->rungs > 1 && self->ground.chain->grid->bipartite;
    return (outdone ? 0.6 : 1) * terrain_form(&self->ground, lowest, known);
}

static void destroy(void *solver)
{
    exchange *self = solver;
    if (!self) {
        return;
    }
    for (size_t i = 0; i < LADDERS; i++) {
        walker_clear(&self->ladders[i].mover);
        memory_free(self->ladders[i].store);
    }
    walk_rules_clear(&self->rules);
    terrain_clear(&self->ground);
    memory_free(self);
}

static bioopt_status make_ladder(const exchange *self, ladder *set, rng random)
{
    TRY(walker_init(&set->mover, &self->rules, random));
    TRY(ALLOC_ALIGNED(set->store, self->rungs * self->length));
    for (size_t rung = 0; rung < self->rungs; rung++) {
        set->replicas[rung].cells = set->store + rung * self->length;
        torus_pack(&self->ground.space, self->ground.chain, set->replicas[rung].cells);
        set->temperatures[rung] = (0.3 + 0.05 * (double)rung) * self->ground.strong;
    }
    set->cooling = FIRST_COOLING;
    walker_load(&set->mover, set->store);
    begin_turn(self, set);
    return BIOOPT_OK;
}

static bioopt_status create(const fold_order *order, void **solver)
{
    exchange *self = NULL;
    TRY(ALLOC_ALIGNED(self, 1));
    *solver = self;
    self->length = order->chain->length;
    self->rungs = self->length > LONG_CHAIN ? 1 : RUNGS;
    self->open = 1;
    TRY(terrain_init(&self->ground, order->chain));
    TRY(walk_rules_init(&self->rules, &self->ground));
    for (size_t i = 0; i < LADDERS; i++) {
        TRY(make_ladder(self, &self->ladders[i], rng_stream(order->seed, i)));
    }
    return BIOOPT_OK;
}

const fold_method exchange_method = {.tasks = LADDERS,
                                     .create = create,
                                     .destroy = destroy,
                                     .work = work,
                                     .confer = confer,
                                     .promise = promise};
