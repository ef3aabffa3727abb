/* Folding from the inside out: find a core that would beat the best fold, and then a way for the
 * chain through it. This is the idea of constraint-based structure prediction (Backofen and Will),
 * with cores drawn at random in place of a list of them all. It proves nothing, but where the best
 * core is compact, as it mostly is in three dimensions, it finds in a moment what takes the moving
 * of a chain hours. */
#include "core/memory.h"
#include "hp/folding/method.h"
#include "hp/threading/threader.h"

#include <math.h>

enum {
    TASKS = 8,
    OPERATIONS_PER_TICK = 8,
    TICKS_PER_MOVE = 2,
    TICKS_PER_LOOP_STEP = 3,
    TICKS_PER_AIM = 200000
};

/* Of the walk through cores: 1 over its temperature, in contacts. */
static const double least_coldness = 3;
static const double coldness_range = 2;

typedef struct {
    rng random;
    int64_t credit;   /* in ticks */
    int64_t patience; /* ticks until it draws another aim */
    double modesty;   /* from 0 for the bound, to 1 for the least gain */
    double coldness;
    core_walk core;
    threader search;
} prospector;

typedef struct {
    const lattice_chain *chain;
    uint64_t seed;
    chain_motifs motifs;
    prospector *prospectors;
} threading;

static bioopt_status create(const fold_order *order, void **solver)
{
    threading *self = NULL;
    TRY(ALLOC(self, 1));
    *solver = self;
    self->chain = order->chain;
    self->seed = order->seed;
    motifs_init(&self->motifs, order->chain);
    return ALLOC(self->prospectors, TASKS);
}

static void destroy(void *solver)
{
    if (solver) {
        memory_free(((threading *)solver)->prospectors);
        memory_free(solver);
    }
}

/* One contact more is not always the easiest gain: the better the cores, the fewer and the more
 * compact they are. So every order of magnitude of distance from the bound is aimed at as often.
 */
static void draw_aim(prospector *self)
{
    self->modesty = rng_uniform(&self->random);
    self->coldness = least_coldness + coldness_range * rng_uniform(&self->random);
    self->patience = TICKS_PER_AIM;
}

static core_aim aim_of(const prospector *self, int32_t best, int32_t bound)
{
    const int energy = bound + (int)lround(pow(best - bound, self->modesty)) - 1;
    return (core_aim){self->core.motifs->h_bonds - energy, self->coldness};
}

static uint64_t ticks_of_search(const threader *search)
{
    return search->operations / OPERATIONS_PER_TICK + search->router.steps * TICKS_PER_LOOP_STEP;
}

/* Walks on to the next core, if there is one within `ticks`, and tries it. Gives the ticks spent.
 */
static int64_t prospect(prospector *self, int64_t ticks, int32_t bound, fold *found)
{
    const uint64_t allowed = (uint64_t)ticks / TICKS_PER_MOVE + 1;
    const uint64_t searched = ticks_of_search(&self->search);
    uint64_t unused = allowed;
    if (core_walk_seek(&self->core, aim_of(self, found->energy, bound), &self->random, &unused) &&
        threader_try(&self->search, found->directions)) {
        found->energy = self->core.motifs->h_bonds - self->core.pairs;
    }
    return (int64_t)((allowed - unused) * TICKS_PER_MOVE + ticks_of_search(&self->search) -
                     searched);
}

static void work(void *solver, const work_shift *shift)
{
    const threading *shared = solver;
    prospector *self = &shared->prospectors[shift->task];
    if (!self->core.motifs) {
        self->random = rng_stream(shared->seed, shift->task);
        core_walk_begin(&self->core, &shared->motifs, &self->random);
        threader_begin(&self->search, &self->core, &self->random);
    }
    self->credit += (int64_t)shift->ticks;
    while (self->credit > 0 && shift->found->energy > shift->known->bound) {
        if (self->patience <= 0) {
            draw_aim(self);
        }
        const int64_t spent =
            prospect(self, MIN(self->credit, self->patience), shift->known->bound, shift->found);
        self->credit -= spent;
        self->patience -= spent;
    }
}

/* In the plane, the best core is often ragged, and those are too many. And the chance of threading
 * a core within the nodes allowed falls steeply with the number of anchors. */
static double promise(const void *solver, const standing *known)
{
    const double anchors_at_half = 110;
    const threading *self = solver;
    const double size = (double)self->motifs.anchor_count / anchors_at_half;
    (void)known;
    return (self->chain->grid->dimensions == 2 ? 0.4 : 4) / (1 + pow(size, 12));
}

const fold_method threading_method = {
    .tasks = TASKS,
    .suits = motifs_fit,
    .create = create,
    .destroy = destroy,
    .work = work,
    .promise = promise,
};
