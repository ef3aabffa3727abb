/* Where a chain grows, and the one step that both ways of growing it share. */
#pragma once

#include "hp/stochastic/blueprint.h"

typedef struct {
    const growth_rules *rules;
    blueprint plan;
    rng random;
    cell *cells; /* of each stage of the chain in hand */
    uint8_t *paint;
    int64_t credit; /* ticks */
    cell *harvest;  /* of each residue, in the lowest fold that was grown to this blueprint */
    int32_t lowest; /* its energy, or NO_FOLD */
} seedbed;

CHECKED bioopt_status seedbed_init(seedbed *bed, const growth_rules *rules, rng random);
void seedbed_clear(seedbed *bed);

/* Removes the chain in hand, and forgets the harvest. */
void seedbed_uproot(seedbed *bed);

/* Notes the fold that the chain in hand makes with one last residue. */
void seedbed_reap(seedbed *bed, cell last, int32_t energy);

/* A place for the next residue, and what it would add. */
typedef struct {
    cell place;
    int32_t cost;
    int32_t energy;
    int32_t room; /* empty neighbours */
} bud;

SPECIALISED void seedbed_put(seedbed *bed, size_t depth, cell place)
{
    bed->cells[depth] = place;
    bed->paint[place] = bed->plan.stages[depth].colour;
}

/* On a plane, a residue shuts some empty cells in if those round it form more than one arc. */
SPECIALISED bool splits_plane(const seedbed *bed, size_t neighbours, const bud *tip)
{
    const cell mask = bed->rules->ground.space.mask;
    int32_t arcs = tip->room;
#pragma GCC unroll 6
    for (size_t k = 0; k < neighbours; k++) {
        const cell *offsets = bed->rules->corners[k].offsets;
        arcs -= !(bed->paint[(tip->place + offsets[0]) & mask] |
                  bed->paint[(tip->place + offsets[1]) & mask] |
                  bed->paint[(tip->place + offsets[2]) & mask]);
    }
    return arcs > 1;
}

SPECIALISED bud appraise(const seedbed *bed, size_t neighbours, const stage *next, cell place)
{
    const terrain *ground = &bed->rules->ground;
    const contact_worth *contacts = bed->plan.contacts[next->colour];
    const uint8_t zone = bed->plan.zones[place];
    bud tip = {place, bed->plan.zone_costs[next->to_core][zone], -next->bond, 0};
    int32_t exposed = 0;
    int32_t covered = 0; /* sides of core residues */
#pragma GCC unroll 12
    for (size_t step = 0; step < neighbours; step++) {
        const cell beside = torus_next(&ground->space, place, step);
        const uint8_t colour = bed->paint[beside];
        exposed += !colour * bed->plan.exposures[bed->plan.zones[beside]];
        covered += bed->rules->in_core[colour];
        tip.cost += contacts[colour].cost;
        tip.energy += contacts[colour].energy;
        tip.room += !colour;
    }
    tip.cost += (next->to_core == 0) * exposed - covered * bed->plan.exposures[zone];
    if (neighbours <= MOST_CORNERS && ground->chain->grid->dimensions == 2) {
        tip.cost += splits_plane(bed, neighbours, &tip) * next->split_cost;
    }
    return tip;
}

/* The places for stage `depth`, when all before it are in hand. There are none if the chain's other
 * end is walled in. */
SPECIALISED size_t seedbed_buds(seedbed *bed, size_t neighbours, size_t depth,
                                bud buds[MAX_NEIGHBOURS])
{
    const torus *space = &bed->rules->ground.space;
    const stage *next = &bed->plan.stages[depth];
    cell places[MAX_NEIGHBOURS] = {0};
    size_t count = 0;
    if (depth < bed->plan.kept.count) {
        places[count++] = bed->plan.kept.cells[next->residue];
    } else if (depth == 0) {
        places[count++] = blueprint_start(bed->rules, &bed->random);
    } else {
        bool alive = false;
#pragma GCC unroll 12
        for (size_t step = 0; step < neighbours; step++) {
            places[count] = torus_next(space, bed->cells[next->anchor], step);
            count += !bed->paint[places[count]];
            alive |= !bed->paint[torus_next(space, bed->cells[next->other_end], step)];
        }
        count = alive ? count : 0;
    }
    for (size_t i = 0; i < count; i++) {
        buds[i] = appraise(bed, neighbours, next, places[i]);
    }
    bed->credit -= 2 + (int64_t)(count * (neighbours + 5) / 4);
    return count;
}
