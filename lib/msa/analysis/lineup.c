#include "msa/analysis/lineup.h"

#include "core/text.h"

#include <string.h>

static bioopt_status survey_record(void *context, size_t index, const puzzle_record *record)
{
    lineup *self = context;
    self->any_source |= record->has_source;
    self->author[index] = NO_SOLUTION;
    if (!record->solution.present) {
        return BIOOPT_OK;
    }
    const char *name = record->solution.player;
    return names_add(&self->recorded, name ? name : "unnamed", &self->author[index]);
}

static bioopt_status add_player(lineup *self, const char *name)
{
    const player_id player = player_named(name);
    if (player == PLAYERS) {
        return FAIL(BIOOPT_ERROR_OPTION, "players has '%s', but each must be one of %s", name,
                    PLAYER_NAMES);
    }
    if (player == PLAYER_SOURCE && !self->any_source) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "the player source needs an alignment's own solution, and no puzzle has one");
    }
    for (size_t i = 0; i < self->player_count; i++) {
        if (self->players[i] == player) {
            return FAIL(BIOOPT_ERROR_OPTION, "players has '%s' twice", name);
        }
    }
    self->players[self->player_count++] = player;
    return BIOOPT_OK;
}

static bioopt_status add_listed(lineup *self, const char *list)
{
    static const char separators[] = ", ";
    for (list += strspn(list, separators); *list; list += strspn(list, separators)) {
        const size_t length = strcspn(list, separators);
        char name[40];
        text_format(name, sizeof name, "%.*s", (int)MIN(length, sizeof name), list);
        TRY(add_player(self, name));
        list += length;
    }
    return BIOOPT_OK;
}

static bioopt_status choose_players(lineup *self, const char *list)
{
    if (list) {
        return strcmp(list, "none") == 0 ? BIOOPT_OK : add_listed(self, list);
    }
    for (player_id player = 0; player < PLAYERS; player++) {
        if (player != PLAYER_SOURCE || self->any_source) {
            self->players[self->player_count++] = player;
        }
    }
    return BIOOPT_OK;
}

static bioopt_status choose_reference(lineup *self, const char *name)
{
    self->reference = name ? names_find(&self->recorded, name) : NAME_ABSENT;
    self->recorded_reference = name ? self->reference != NAME_ABSENT : self->recorded.count > 0;
    if (name && !self->recorded_reference && player_named(name) != PLAYER_EXACT) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "the solutions to compare with must be exact's or a recorded player's, and no "
                    "record has the player '%.100s'",
                    name);
    }
    return BIOOPT_OK;
}

bioopt_status lineup_add_clone(lineup *self, const bioopt_clone *clone, const char *name)
{
    if (self->clone_names.count == MOST_CLONES) {
        return FAIL(BIOOPT_ERROR_INPUT, "at most %d models can be compared at once", MOST_CLONES);
    }
    if (names_find(&self->clone_names, name) != NAME_ABSENT) {
        return FAIL(BIOOPT_ERROR_INPUT, "two models have the name '%.100s'", name);
    }
    size_t index = 0;
    TRY(names_add(&self->clone_names, name, &index));
    self->clones[index] = clone_retain(clone);
    return BIOOPT_OK;
}

bioopt_status lineup_init(lineup *self, const bioopt_puzzles *list, const char *players,
                          const char *reference)
{
    TRY(ALLOC(self->author, list->count));
    TRY(groups_find(list, TOKENS_APART, survey_record, self, &self->groups));
    TRY(choose_players(self, players));
    if (lineup_playing(self) + self->recorded.count == 0) {
        return FAIL(
            BIOOPT_ERROR_INPUT,
            "there is nothing to compare: no player is listed, and no record has a solution");
    }
    return choose_reference(self, reference);
}

void lineup_clear(lineup *self)
{
    for (size_t i = 0; i < self->clone_names.count; i++) {
        bioopt_clone_destroy(self->clones[i]);
    }
    names_clear(&self->clone_names);
    names_clear(&self->recorded);
    memory_free(self->author);
    groups_clear(&self->groups);
}
