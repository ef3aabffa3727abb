/* Metropolis moves on a fold: pulls, and the rebridging of bonds. */
#pragma once

#include "core/random.h"
#include "hp/stochastic/terrain.h"

/* What the walkers of one chain share. Here residues count from 1, and 0 is for an empty cell. */
typedef struct {
    torus space; /* the terrain's */
    int length;
    size_t neighbours;
    uint8_t *kinds; /* of each residue, as colours */
    size_t colours;
    int32_t *changes; /* [old][new][neighbour]: what a cell's new kind does to one contact */
    int64_t bonded;   /* the energy that the bonds would have as contacts */
    int64_t slack;    /* the most that the rest of a move is likely to win back */
} walk_rules;

CHECKED bioopt_status walk_rules_init(walk_rules *rules, const terrain *ground);
void walk_rules_clear(walk_rules *rules);

typedef struct {
    walk_rules rules; /* borrowed */
    rng random;
    int32_t energy;
    cell *cells;        /* of each residue */
    uint16_t *residues; /* in each cell */
    uint8_t *paint;     /* the kind in each cell, which a move changes while it is on trial */
} walker;

CHECKED bioopt_status walker_init(walker *self, const walk_rules *rules, rng random);
void walker_clear(walker *self);

/* Puts a fold in the place of the walker's own, or copies that out. These cells count from 0.
 * A fold that meets itself on the torus is refused, and another must be loaded. */
bool walker_load(walker *self, const cell *cells);
void walker_save(const walker *self, cell *cells);

typedef struct {
    uint64_t offered;
    uint64_t taken;
} move_tally;

/* A spell of moves at one temperature. */
typedef struct {
    double temperature;
    int64_t ticks;     /* left; it may end a little below 0 */
    int32_t record;    /* the spell breaks off at any lower energy */
    int32_t climb;     /* the least rise in energy that is tallied */
    move_tally climbs; /* is added to */
} walk_spell;

void walker_run(walker *self, walk_spell *spell);
