/* Who takes part in a comparison: the players and clones that were asked for, and those in the
 * records. */
#pragma once

#include "core/names.h"
#include "msa/analysis/groups.h"
#include "msa/players/clone.h"
#include "msa/players/player.h"

#define NO_SOLUTION NAME_ABSENT

enum { MOST_CLONES = 16 };

typedef struct {
    player_id players[PLAYERS];
    size_t player_count;
    bioopt_clone *clones[MOST_CLONES];
    name_list clone_names;
    name_list recorded; /* the names that go with the records' solutions */
    size_t *author;     /* of each record's solution, in `recorded`; or NO_SOLUTION */
    puzzle_groups groups;
    bool any_source;
    bool recorded_reference; /* or else it is the exact solver */
    size_t reference;        /* in `recorded`, or NAME_ABSENT for all of them */
} lineup;

/* Clones are added to a zeroed lineup, before lineup_init(). */
CHECKED bioopt_status lineup_add_clone(lineup *self, const bioopt_clone *clone, const char *name);

/* `players` and `reference` are the options of those names, or NULL. */
CHECKED bioopt_status lineup_init(lineup *self, const bioopt_puzzles *list, const char *players,
                                  const char *reference);
void lineup_clear(lineup *self);

/* The players and then the clones. */
static inline size_t lineup_playing(const lineup *self)
{
    return self->player_count + self->clone_names.count;
}

static inline bool lineup_is_reference(const lineup *self, size_t record)
{
    return self->recorded_reference && self->author[record] != NO_SOLUTION &&
           (self->reference == NAME_ABSENT || self->reference == self->author[record]);
}
