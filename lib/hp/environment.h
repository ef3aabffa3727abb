/* The HP environment's problem and state.
 *
 * A grid with room for every fold would be far too large to copy. So a state holds the sites of the
 * residues, and a small grid that wraps round, whose cells list the residues that fall in them. A
 * compact fold seldom meets itself round the back, so a look-up is two loads and a comparison. */
#pragma once

#include "env/env.h"
#include "hp/chain.h"
#include "hp/steering.h"

/* Each in the order of its option's range. */
typedef enum { CRITERION_RIGID, CRITERION_FLEXIBLE } hp_criterion;
typedef enum { SPACE_FULL, SPACE_PARTIAL } hp_state_space;
typedef enum { ACTIONS_RELATIVE, ACTIONS_ABSOLUTE } hp_actions;
typedef enum { SYMMETRY_REMOVE, SYMMETRY_KEEP } hp_symmetry;
typedef enum { REWARD_DENSE, REWARD_TERMINAL } hp_reward;
typedef enum { OBSERVE_CHAIN, OBSERVE_SURROUNDINGS } hp_observation;

typedef struct {
    lattice_id lattice;
    hp_criterion criterion;
    hp_state_space state_space;
    hp_actions actions;
    hp_symmetry symmetry;
    hp_reward reward;
    hp_observation observation;
    double trap_penalty;
    double overlap_penalty;
    const char *energies; /* these two are borrowed, and so only good while the chain is read */
    const char *hydrophobic;
} hp_rules;

/* What the residues on some sites mean to another beside them, in one word so that tallies can be
 * added. From the lowest bits up: their gain, which is minus the energy of the contacts; their
 * number; and for hints, how much better those sides could have been used. */
typedef uint64_t tally;
enum { COUNT_SHIFT = 32, SPOILT_SHIFT = 46, SPOILT_UNIT = 256 };

static inline int32_t tally_gain(tally sum)
{
    return (int32_t)(uint32_t)sum;
}

static inline uint32_t tally_count(tally sum)
{
    return ((sum - (tally)tally_gain(sum)) >> COUNT_SHIFT) % (1U << (SPOILT_SHIFT - COUNT_SHIFT));
}

static inline float tally_spoilt(tally sum)
{
    return (float)(int32_t)((sum - (tally)tally_gain(sum)) >> SPOILT_SHIFT) / SPOILT_UNIT;
}

enum { LISTED_ACTIONS = 6, MOST_NEAR_SITES = 62 };

/* A site near the head: one step on from the head, which is 0, or from an earlier such site. */
typedef struct {
    uint8_t from;
    uint8_t step;
} near_site;

typedef struct {
    /* What the rules decide, which the chains of a generator have in common. */
    hp_rules rules;
    const lattice *grid;
    contact_table contacts;
    steering steer;
    uint8_t listed[1 << LISTED_ACTIONS][LISTED_ACTIONS + 2]; /* of a set: its size, then each */
    near_site near[MOST_NEAR_SITES];
    size_t near_count;

    size_t length;
    char *sequence;
    lattice_chain chain;
    /* For each kind, a view: what each residue, from 1, means to one of that kind. */
    tally *views;
    double trapped;    /* the return of a trapped chain */
    float *blank_rows; /* the observation with no residue placed */
    uint64_t wrap;     /* the multiplier that puts a site's cell in its top bits */
    size_t cell_mask;
    size_t cells_at; /* in a state, in bytes */

    /* For hints. */
    bool *in_core; /* of each residue, from 1: whether it is an H, or attracts as strongly */
    size_t core_count;
    float core_size;  /* about the square of the side of a block of those */
    float per_gain;   /* 1 over the greatest gain of one contact */
    float axes_slant; /* twice the cosine between the x and y axes */
} hp_problem;

static inline const tally *view_of(const hp_problem *self, size_t number)
{
    return self->views + self->chain.kinds[number - 1] * (self->length + 1);
}

/* An observation has a row for each residue: its kind, whether it is placed, and where. */
static inline size_t hp_row_width(const hp_problem *self)
{
    return 2 + self->grid->dimensions;
}

enum { LINK_SHIFT = MAX_DIMENSIONS * COORDINATE_BITS };

/* What a hint makes of each thing that it looks at; see hints.c. */
typedef struct {
    float contact;
    float spoilt;
    float spread;
    float buried;
} hint_weights;

/* The residues of the core that have been placed. */
typedef struct {
    uint32_t count;
    int32_t sums[MAX_DIMENSIONS]; /* of their coordinates */
    site_box box;
} hp_core;

typedef struct {
    hint_weights weights; /* these two only if the hints are `varied` */
    hp_core core;
    int64_t gain;
    uint32_t placed;
    uint32_t overlaps;
    action_set vacant; /* those that lead to an empty site */
    action_set legal;
    uint8_t pose;
    bool varied;
    /* From 1: a site, and above it the number of the last residue before it in the same cell. The
     * cells follow, each with the number of its last residue. */
    uint64_t residues[];
} hp_state;

extern const env_kind hp_kind;

static inline site residue_site(const hp_state *state, size_t number)
{
    return state->residues[number] & (((site)1 << LINK_SHIFT) - 1);
}

static inline uint16_t *cell_at(const hp_problem *self, const hp_state *state, site place)
{
    uint16_t *cells = (uint16_t *)((const char *)state + self->cells_at);
    return &cells[(place * self->wrap >> LINK_SHIFT) & self->cell_mask];
}

static inline tally tally_at(const hp_problem *self, const hp_state *state, const tally *view,
                             site place)
{
    tally found = 0;
    size_t number = *cell_at(self, state, place);
    do {
        const uint64_t entry = state->residues[number];
        found += view[number] & -(tally)((entry ^ place) << (64 - LINK_SHIFT) == 0);
        number = entry >> LINK_SHIFT;
    } while (__builtin_expect(number != 0, 0));
    return found;
}

/* Fills in the views, and what else hints need, once the problem has its chain. */
CHECKED bioopt_status hp_weigh_contacts(hp_problem *self);

/* Adds a residue to the state's core, if it belongs there. */
void hp_extend_core(const hp_problem *self, hp_state *state, size_t number);

/* On a flat lattice, a bit for each action that enters a pocket that seems too small for the
 * rest of the chain. Bits of actions that are not vacant mean nothing. */
unsigned hp_doomed_actions(const hp_problem *self, const hp_state *state);

/* Lists the near sites, once the problem has its steering. */
void hp_survey(hp_problem *self);
size_t hp_surroundings_size(const hp_problem *self);

/* For making many environments under the same rules. The first copies the options, even if it then
 * fails, and fills in the part of a zeroed problem that needs no chain. */
CHECKED bioopt_status hp_settle_rules(const bioopt_options *given, bioopt_options **settled,
                                      hp_problem *ruled);
CHECKED bioopt_status hp_create_from_text(const hp_problem *ruled, const char *text,
                                          const bioopt_options *options, bioopt_env **env);

/* A finished episode that makes the canonical image of a fold, which must not meet itself. */
CHECKED bioopt_status hp_play_fold(const bioopt_env *env, const uint8_t *directions,
                                   bioopt_episode **episode);

/* The parts of hp_kind that have files of their own. */
CHECKED bioopt_status hp_describe(const void *problem, const void *bytes, const int32_t *actions,
                                  size_t count, uint32_t *codes, float *hints);
void hp_vary_hints(const void *problem, void *bytes, uint64_t seed);
CHECKED bioopt_status hp_perceive(const void *problem, const void *bytes, float *seen);
CHECKED bioopt_status hp_render(const void *problem, const void *bytes, bioopt_buffer *text);
CHECKED bioopt_status hp_report(const void *problem, const void *bytes, struct json_writer *json);
