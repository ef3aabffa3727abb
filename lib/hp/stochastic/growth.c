/* Chain growth. Each task grows the chain again and again, each time to a new blueprint, and with
 * more effort as the run goes on. Most blueprints vary one that has done well.
 *
 * A chain's first residues are placed knowing least. So a fold from nothing is followed by tries
 * that keep one stretch of it and grow the rest again, until several in a row gain nothing. */
#include "core/memory.h"
#include "hp/stochastic/beam.h"
#include "hp/stochastic/perm.h"

enum {
    GROWERS = 8,
    NARROWEST = 16,
    WIDEST = 4096,
    MOST_TWIGS = 1 << 19,
    PART_OF_EFFORT = 24, /* so far, that one try may take */
    RESIDUES_A_TRY = 64  /* at growing a fold again, without gain */
};

/* Traits, and the energy that they reached from nothing. */
typedef struct {
    double traits[TRAITS];
    int32_t energy;
} strain;

typedef struct {
    _Alignas(MEMORY_ALIGNMENT) seedbed bed;
    beam population;
    perm tours;
    bool depth_first;
    bool busy;
    uint64_t given; /* ticks */

    strain present;
    strain best;

    cell *stock; /* the fold that is being grown again */
    int32_t stock_energy;
    size_t tries_left;

    int32_t lowest; /* of all its tries */
} grower;

typedef struct {
    grower growers[GROWERS];
    strain parents[GROWERS]; /* each grower's best, as the round began */
    growth_rules rules;
    size_t length;
    size_t widest;
} growth;

static void choose_traits(const growth *self, grower *own)
{
    rng *random = &own->bed.random;
    const strain *one = &self->parents[rng_below(random, GROWERS)];
    const strain *other = &self->parents[rng_below(random, GROWERS)];
    const strain *parent = one->energy < other->energy ? one : other;
    const bool varies = parent->energy < 0 && rng_chance(random, 0.7);
    for (size_t i = 0; i < TRAITS; i++) {
        const bool inherits = varies && rng_chance(random, 0.75);
        own->present.traits[i] = inherits ? parent->traits[i] : rng_uniform(random);
    }
}

/* The stump often reaches an end of the chain. */
static stump choose_stump(const growth *self, grower *own)
{
    rng *random = &own->bed.random;
    const double length = (double)self->length;
    const size_t count = 1 + (size_t)(length * (0.15 + 0.5 * rng_uniform(random)));
    const double drawn = 3 * rng_uniform(random) - 1;
    const double along = MIN(MAX(drawn, 0), 1);
    return (stump){own->stock, (size_t)(along * (double)(self->length - count)), count};
}

static void sow(const growth *self, grower *own)
{
    seedbed *bed = &own->bed;
    const lattice_chain *chain = self->rules.ground.chain;
    seedbed_uproot(bed);
    choose_traits(self, own);
    const stump kept = own->tries_left > 0 ? choose_stump(self, own) : (stump){0};
    bed->credit -=
        blueprint_draw(&bed->plan, &self->rules, own->present.traits, kept, &bed->random);
    const size_t ticks_a_chain = 2 * self->length * chain->grid->neighbours;
    const size_t affordable = own->given / PART_OF_EFFORT / ticks_a_chain;
    const size_t width = MIN(NARROWEST + affordable, self->widest);
    /* The beam is usually the better, but nPERMis can reach folds that its merging loses. */
    own->depth_first = kept.count == 0 && rng_chance(&bed->random, 0.1);
    if (own->depth_first) {
        perm_sow(&own->tours, chain, (int64_t)(width * ticks_a_chain));
    } else {
        beam_sow(&own->population, width);
    }
    own->busy = true;
}

/* Learns from a try that has ended. A fold far above the best is not worth growing again. */
static void review(const growth *self, grower *own)
{
    const seedbed *bed = &own->bed;
    const bool from_nothing = bed->plan.kept.count == 0;
    const size_t patience = 1 + self->length / RESIDUES_A_TRY;
    own->busy = false;
    if (from_nothing) {
        own->present.energy = bed->lowest;
        own->best = bed->lowest <= own->best.energy ? own->present : own->best;
        const bool hopeful = bed->lowest <= own->best.energy * 0.95;
        own->tries_left = hopeful ? patience : 0;
    } else {
        own->tries_left = bed->lowest < own->stock_energy ? patience : own->tries_left - 1;
    }
    if (from_nothing || bed->lowest <= own->stock_energy) {
        own->stock_energy = bed->lowest;
        memcpy(own->stock, bed->harvest, self->length * sizeof *own->stock);
    }
}

static void work(void *solver, const work_shift *shift)
{
    growth *self = solver;
    grower *own = &self->growers[shift->task];
    seedbed *bed = &own->bed;
    own->given += shift->ticks;
    bed->credit += (int64_t)shift->ticks;
    while (bed->credit > 0) {
        if (!own->busy) {
            sow(self, own);
        }
        const bool ended =
            own->depth_first ? perm_grow(&own->tours, bed) : beam_grow(&own->population, bed);
        own->lowest = MIN(own->lowest, bed->lowest);
        terrain_offer(&self->rules.ground, bed->harvest, bed->lowest, shift->found);
        if (ended) {
            review(self, own);
        }
    }
}

static bioopt_status confer(void *solver, standing *known)
{
    (void)known;
    growth *self = solver;
    for (size_t i = 0; i < GROWERS; i++) {
        self->parents[i] = self->growers[i].best;
    }
    return BIOOPT_OK;
}

/* On the square lattice, where moves are mostly blocked, growth is much the stronger. It loses its
 * lead with more neighbours, and on a long chain in space it falls behind. */
static double promise(const void *solver, const standing *known)
{
    const growth *self = solver;
    int32_t lowest = 0;
    for (size_t i = 0; i < GROWERS; i++) {
        lowest = MIN(lowest, self->growers[i].lowest);
    }
    const lattice *grid = self->rules.ground.chain->grid;
    const bool outdone = grid->dimensions == 3 && (!grid->bipartite || self->length > LONG_CHAIN);
    const double usual = grid->neighbours == 4 ? 2 : 1;
    return (outdone ? 0.4 : usual) * terrain_form(&self->rules.ground, lowest, known);
}

static void destroy(void *solver)
{
    growth *self = solver;
    if (!self) {
        return;
    }
    for (grower *own = self->growers; own < self->growers + GROWERS; own++) {
        seedbed_clear(&own->bed);
        beam_clear(&own->population);
        perm_clear(&own->tours);
        memory_free(own->stock);
    }
    growth_rules_clear(&self->rules);
    memory_free(self);
}

static bioopt_status make_grower(const growth *self, grower *own, rng random)
{
    const terrain *ground = &self->rules.ground;
    TRY(seedbed_init(&own->bed, &self->rules, random));
    TRY(beam_init(&own->population, ground->chain, self->widest));
    TRY(perm_init(&own->tours, ground->chain));
    return ALLOC(own->stock, self->length);
}

static bioopt_status create(const fold_order *order, void **solver)
{
    growth *self = NULL;
    TRY(ALLOC_ALIGNED(self, 1));
    *solver = self;
    const size_t length = self->length = order->chain->length;
    self->widest = MIN(MIN(length * length / 2, WIDEST), MOST_TWIGS / length);
    TRY(growth_rules_init(&self->rules, order->chain));
    for (size_t i = 0; i < GROWERS; i++) {
        TRY(make_grower(self, &self->growers[i], rng_stream(order->seed, i)));
    }
    return BIOOPT_OK;
}

const fold_method growth_method = {.tasks = GROWERS,
                                   .create = create,
                                   .destroy = destroy,
                                   .work = work,
                                   .confer = confer,
                                   .promise = promise};
