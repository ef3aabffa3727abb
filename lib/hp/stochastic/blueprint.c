/* Energy alone is a poor guide to a growing chain: the start of a good fold often lies along a core
 * that is not there yet. So growth is steered by costs. They hold the energy, and also charge for
 * wasting a residue's sides on poor contacts, for shutting empty cells in, and for being on the
 * wrong side of the surface of an imagined core: an ellipsoid with room for the stickiest residues.
 * A core residue also pays for each empty side that faces outwards, where nothing is likely to
 * come. No one mixture suits every chain, so each blueprint has its own. */
#include "hp/stochastic/blueprint.h"

#include "core/memory.h"

#include <math.h>

enum {
    ZONES_A_STEP = 4,
    SURFACE_ZONE = ZONES / 2,
    DEAREST_CONTACT = 16, /* in strong ones */
    ONE_CORE = 200,       /* residues: a longer chain does better with many small cores */
    LAST_FEW = 6          /* residues, which may well fill a pocket */
};

static void sort_colours(growth_rules *rules)
{
    const terrain *ground = &rules->ground;
    double affinities[MAX_COLOURS] = {0}; /* for the rest of the chain */
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t a = 1; a < ground->colours; a++) {
        rules->inert[a] = true;
        for (size_t b = 1; b < ground->colours; b++) {
            const int32_t energy = ground->counts[b] > 0 ? ground->energies[a][b] : 0;
            rules->pulls[a] = MAX(rules->pulls[a], -energy);
            rules->inert[a] &= energy == 0;
            affinities[a] -= (double)ground->counts[b] * energy;
        }
        if (ground->counts[a] > 0) {
            least = MIN(least, affinities[a]);
            most = MAX(most, affinities[a]);
        }
    }
    for (size_t a = 1; a < ground->colours; a++) {
        rules->in_core[a] = affinities[a] >= (least + most) / 2;
    }
}

static void find_corners(growth_rules *rules)
{
    const torus *space = &rules->ground.space;
    corner *next = rules->corners;
    for (size_t a = 0; a < rules->ground.chain->grid->neighbours; a++) {
        for (size_t b = 0; b < a; b++) {
            const cell one = space->offsets[a];
            const cell other = space->offsets[b];
            const cell sum = torus_next(space, one, b);
            if (torus_adjacent(space, one, other)) {
                *next++ = (corner){{one, other, one}};
            } else if (sum != 0 && !torus_adjacent(space, 0, sum)) {
                *next++ = (corner){{one, other, sum}};
            }
        }
    }
}

/* Two axes are 60 degrees apart if their ends are neighbours. */
static void measure_core(growth_rules *rules)
{
    const terrain *ground = &rules->ground;
    const cell *axes = ground->space.axes;
    const size_t dimensions = ground->chain->grid->dimensions;
    double(*cosines)[MAX_DIMENSIONS] = rules->cosines;
    for (size_t a = 0; a < dimensions; a++) {
        for (size_t b = 0; b < dimensions; b++) {
            const int sign = torus_adjacent(&ground->space, axes[a], axes[b]) -
                             torus_adjacent(&ground->space, axes[a], -axes[b]);
            cosines[a][b] = a == b ? 1 : sign / 2.0;
        }
    }
    const double x = cosines[1][2];
    const double y = cosines[0][2];
    const double z = cosines[0][1];
    const double site_volume = sqrt(1 - x * x - y * y - z * z + 2 * x * y * z);
    double volume = 0;
    for (size_t a = 1; a < ground->colours; a++) {
        volume += rules->in_core[a] ? site_volume * (double)ground->counts[a] : 0;
    }
    rules->radius = dimensions == 2 ? sqrt(volume / M_PI) : cbrt(volume * 0.75 / M_PI);
    const size_t margin = MIN(dimensions == 2 ? 8U : 3U, ground->chain->length / 4);
    rules->reach = (int)(rules->radius * 1.3) + (int)margin;
}

bioopt_status growth_rules_init(growth_rules *rules, const lattice_chain *chain)
{
    *rules = (growth_rules){0};
    TRY(terrain_init(&rules->ground, chain));
    sort_colours(rules);
    measure_core(rules);
    if (chain->grid->dimensions == 2) {
        find_corners(rules);
    }
    return BIOOPT_OK;
}

void growth_rules_clear(growth_rules *rules)
{
    terrain_clear(&rules->ground);
}

bioopt_status blueprint_init(blueprint *plan, const growth_rules *rules)
{
    TRY(ALLOC(plan->stages, rules->ground.chain->length));
    return ALLOC(plan->zones, (size_t)rules->ground.space.mask + 1);
}

void blueprint_clear(blueprint *plan)
{
    memory_free(plan->stages);
    memory_free(plan->zones);
}

static double between(double low, double high, double trait)
{
    return low + (high - low) * trait;
}

static double ramp(double x, double most)
{
    return MIN(MAX(x, 0), most);
}

static uint8_t bonds_to_core(const growth_rules *rules, size_t residue, bool upwards)
{
    for (size_t bonds = 0; bonds < FAR_FROM_CORE; bonds++) {
        const size_t i = upwards ? residue + bonds : residue - bonds;
        if (i < rules->ground.chain->length && rules->in_core[terrain_colour(&rules->ground, i)]) {
            return (uint8_t)bonds;
        }
    }
    return FAR_FROM_CORE;
}

/* The ranges of the start and the leaning overshoot, so that growth is often from one end. */
static void order_stages(blueprint *plan, const growth_rules *rules, const double *traits,
                         rng *random)
{
    const terrain *ground = &rules->ground;
    const size_t last = ground->chain->length - 1;
    const double start = ramp(between(-1, 2, traits[TRAIT_START]), 1);
    const double leaning = between(-0.5, 1.5, traits[TRAIT_LEANING]);
    const int32_t split_cost = (int32_t)(between(0.5, 3, traits[TRAIT_SPLITTING]) * COST_UNIT);
    size_t low = plan->kept.count > 0 ? plan->kept.first : (size_t)(start * (double)last);
    size_t high = low;
    uint32_t ends[2] = {0, 0}; /* the stages of `low` and `high` */
    plan->stages[0] = (stage){(uint32_t)low, .colour = terrain_colour(ground, low),
                              .to_core = bonds_to_core(rules, low, low < last)};
    for (uint32_t i = 1; i <= last; i++) {
        const bool up =
            i < plan->kept.count || low == 0 || (high < last && rng_chance(random, leaning));
        const bool both_ends = up ? low > 0 : high < last;
        const size_t residue = up ? ++high : --low;
        const uint8_t colour = terrain_colour(ground, residue);
        plan->stages[i] = (stage){(uint32_t)residue,
                                  ends[up],
                                  ends[both_ends ? !up : up],
                                  colour,
                                  bonds_to_core(rules, residue, up),
                                  i + LAST_FEW <= last ? split_cost : 0,
                                  ground->energies[colour][plan->stages[ends[up]].colour]};
        ends[up] = i;
    }
}

static void price_contacts(blueprint *plan, const growth_rules *rules, const double *traits)
{
    const terrain *ground = &rules->ground;
    for (size_t a = 1; a < ground->colours; a++) {
        for (size_t b = 1; b < ground->colours; b++) {
            const int32_t energy = ground->energies[a][b];
            const double waste = 2.0 * energy + rules->pulls[a] + rules->pulls[b];
            const double cost =
                (energy + between(0, 0.8, traits[TRAIT_WASTE]) * waste) / ground->strong;
            const double bounded = MIN(MAX(cost, -DEAREST_CONTACT), DEAREST_CONTACT);
            plan->contacts[a][b] = (contact_worth){(int32_t)(bounded * COST_UNIT), energy};
        }
    }
}

/* A residue strays if the next core residue could not get back in time. A chain with no long runs
 * of either sort cannot form one core, so the whole idea is sometimes played down or dropped. */
static void price_zones(blueprint *plan, size_t length, const double *traits)
{
    const double fading = MIN(ONE_CORE / (double)length, 1);
    const double unit =
        ramp(between(-0.4, 2.4, traits[TRAIT_CORE]), 1) * fading * fading * COST_UNIT;
    const double straying = unit * between(0, 1.2, traits[TRAIT_STRAYING]);
    const double intruding = unit * between(0.4, 1.6, traits[TRAIT_INTRUDING]);
    const double exposure = unit * between(0.2, 1.2, traits[TRAIT_EXPOSURE]);
    const double outer = between(0.2, 1.5, traits[TRAIT_OUTER]);
    const double inner = between(-0.7, 0.8, traits[TRAIT_INNER]);
    const double edge = between(-1.2, 1, traits[TRAIT_EDGE]);
    for (int zone = 0; zone < ZONES; zone++) {
        const double height = (double)(SURFACE_ZONE - zone) / ZONES_A_STEP;
        plan->exposures[zone] = (int32_t)(exposure * ramp((height - edge) / 2, 1));
        for (int bonds = 0; bonds <= FAR_FROM_CORE; bonds++) {
            const double out = bonds < FAR_FROM_CORE ? MAX(height - outer - 0.85 * bonds, 0) : 0;
            const double in = bonds > 0 ? ramp(-height - inner, 1.5) : 0;
            plan->zone_costs[bonds][zone] = (int32_t)(straying * out + intruding * in);
        }
    }
}

static cell cell_at(const torus *space, const int along[MAX_DIMENSIONS])
{
    cell place = 0;
    for (size_t axis = 0; axis < MAX_DIMENSIONS; axis++) {
        place += (cell)along[axis] * space->axes[axis];
    }
    return place & space->mask;
}

static uint8_t zone_at(const growth_rules *rules, const double from_centre[MAX_DIMENSIONS])
{
    double square = 0;
    for (size_t a = 0; a < MAX_DIMENSIONS; a++) {
        for (size_t b = 0; b < MAX_DIMENSIONS; b++) {
            square += from_centre[a] * from_centre[b] * rules->cosines[a][b];
        }
    }
    const double zone = SURFACE_ZONE + 0.5 - (sqrt(square) - rules->radius) * ZONES_A_STEP;
    return (uint8_t)ramp(zone, ZONES - 1);
}

/* Returns the number of cells. */
static int64_t lay_zones(blueprint *plan, const growth_rules *rules, const double *traits,
                         rng *random)
{
    const int reach = rules->reach;
    const int depth = rules->ground.chain->grid->dimensions == 3 ? reach : 0;
    const double oblong = between(1, 1.4, traits[TRAIT_OBLONG]);
    const double slant = between(-0.35, 0.35, traits[TRAIT_SLANT]);
    double centre[MAX_DIMENSIONS];
    for (size_t axis = 0; axis < MAX_DIMENSIONS; axis++) {
        centre[axis] = rng_uniform(random) - 0.5;
    }
    for (int z = -depth; z <= depth; z++) {
        for (int y = -reach; y <= reach; y++) {
            for (int x = -reach; x <= reach; x++) {
                const double from_centre[] = {(x - centre[0] + slant * y) * oblong,
                                              (y - centre[1]) / oblong, z - centre[2]};
                plan->zones[cell_at(&rules->ground.space, (int[]){x, y, z})] =
                    zone_at(rules, from_centre);
            }
        }
    }
    return (int64_t)(2 * reach + 1) * (2 * reach + 1) * (2 * depth + 1);
}

int64_t blueprint_draw(blueprint *plan, const growth_rules *rules, const double traits[TRAITS],
                       stump kept, rng *random)
{
    plan->kept = kept;
    plan->temperature = (float)(between(0.03, 0.22, traits[TRAIT_HEAT]) * COST_UNIT);
    plan->forgetting = (unsigned)between(2, 7, traits[TRAIT_FORGETTING]);
    order_stages(plan, rules, traits, random);
    price_contacts(plan, rules, traits);
    price_zones(plan, rules->ground.chain->length, traits);
    const int64_t cells = kept.count > 0 ? 0 : lay_zones(plan, rules, traits, random);
    return ZONES * FAR_FROM_CORE / 2 + 2 * (int64_t)rules->ground.chain->length + cells;
}

/* The core is nearly symmetric, so one of its quarters or eighths will do. */
cell blueprint_start(const growth_rules *rules, rng *random)
{
    int along[MAX_DIMENSIONS] = {0};
    for (size_t axis = 0; axis < rules->ground.chain->grid->dimensions; axis++) {
        along[axis] = (int)(rng_uniform(random) * (rules->radius + 1.5));
    }
    return cell_at(&rules->ground.space, along);
}
