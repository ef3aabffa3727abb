/* The plan by which a chain is grown: the order of its residues, and what each place costs them. */
#pragma once

#include "core/random.h"
#include "hp/stochastic/terrain.h"

enum {
    COST_UNIT = 64, /* what a strong contact is worth */
    ZONES = 64,
    FAR_FROM_CORE = 8, /* bonds */
    MOST_CORNERS = 6
};

/* On a plane, two steps that follow each other round a site and the cell between them, if any. */
typedef struct {
    cell offsets[3];
} corner;

/* What all the blueprints of one chain share. */
typedef struct {
    terrain ground;
    int32_t pulls[MAX_COLOURS]; /* the most that each can gain from one contact */
    bool inert[MAX_COLOURS];    /* no contact of theirs has an energy */
    bool in_core[MAX_COLOURS];
    corner corners[MOST_CORNERS];
    double cosines[MAX_DIMENSIONS][MAX_DIMENSIONS]; /* between the torus's axes */
    double radius;                                  /* of a round core, in steps */
    int reach;                                      /* of the zones, along each axis */
} growth_rules;

CHECKED bioopt_status growth_rules_init(growth_rules *rules, const lattice_chain *chain);
void growth_rules_clear(growth_rules *rules);

/* The choices that make a blueprint, each from 0 to 1. */
enum {
    TRAIT_START,     /* where along the chain */
    TRAIT_LEANING,   /* towards one end or the other */
    TRAIT_WASTE,     /* the cost of a contact that is poorer than its residues could have had */
    TRAIT_SPLITTING, /* of cutting the empty cells in two */
    TRAIT_STRAYING,  /* of a core residue outside the core */
    TRAIT_INTRUDING, /* of any other inside it */
    TRAIT_EXPOSURE,  /* of an empty cell outside it, beside a core residue */
    TRAIT_OUTER,     /* the heights at which those three begin */
    TRAIT_INNER,
    TRAIT_EDGE,
    TRAIT_CORE,   /* how much they count at all */
    TRAIT_OBLONG, /* the core's shape */
    TRAIT_SLANT,
    TRAIT_HEAT,
    TRAIT_FORGETTING,
    TRAITS
};

/* The placing of one residue. The stages are numbered in their order. */
typedef struct {
    uint32_t residue;
    uint32_t anchor;    /* the stage that it is bonded to */
    uint32_t other_end; /* from which the chain has yet to grow the other way; or else `anchor` */
    uint8_t colour;
    uint8_t to_core; /* bonds onwards to a core residue, up to FAR_FROM_CORE */
    int32_t split_cost;
    int32_t bond; /* the energy that its bond would have as a contact */
} stage;

typedef struct {
    int32_t cost;
    int32_t energy;
} contact_worth;

/* The residues of an earlier fold that stay where they are. */
typedef struct {
    const cell *cells; /* of the whole fold */
    size_t first;
    size_t count; /* may be 0 */
} stump;

typedef struct {
    stage *stages;
    stump kept;     /* its residues are the first stages */
    uint8_t *zones; /* of each cell: 0 far from the core, and more towards its centre */
    int32_t zone_costs[FAR_FROM_CORE + 1][ZONES];
    int32_t exposures[ZONES];
    contact_worth contacts[MAX_COLOURS][MAX_COLOURS];
    float temperature;   /* in costs */
    unsigned forgetting; /* bits that a hash of a chain's shape loses with each residue */
} blueprint;

CHECKED bioopt_status blueprint_init(blueprint *plan, const growth_rules *rules);
void blueprint_clear(blueprint *plan);

/* Returns the ticks that it took. */
int64_t blueprint_draw(blueprint *plan, const growth_rules *rules, const double traits[TRAITS],
                       stump kept, rng *random);

/* A cell in or about the core, for the first stage. */
cell blueprint_start(const growth_rules *rules, rng *random);
