/* What the growing end of a chain sees, in its own frame. It has the same size for every chain, and
 * like situations look alike wherever they are, so a network can carry what it learns to other
 * chains. It is not Markov: far sites and far residues are left out.
 *
 * In order: for each near site, whether it is taken; for each, what a contact there is worth to the
 * next residue of the core; for each coming residue, 1 in the core, -1 outside it and 0 past the
 * end; for each action, how far the core's centre lies that way; and the totals. */
#include "hp/environment.h"

#include <string.h>

enum { COMING_RESIDUES = 16 };
enum { TOTAL_LEFT, TOTAL_CORE_LEFT, TOTAL_CORE_PLACED, TOTAL_GAIN, TOTALS };

/* These bring counts and distances to about 1. */
static const float per_residue = 1.0F / 16;
static const float per_step = 1.0F / 2;

/* The pose's steps: its actions and then, if they are turns, the way back. */
static void list_steps(const hp_problem *self, const pose *facing, site steps[MAX_NEIGHBOURS])
{
    memcpy(steps, facing->offsets, sizeof facing->offsets);
    if (self->rules.actions == ACTIONS_RELATIVE) {
        steps[self->steer.action_count] = 0 - facing->offsets[self->steer.forward];
    }
}

static bool is_among(const site *sites, size_t count, site wanted)
{
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found |= sites[i] == wanted;
    }
    return found;
}

/* A breadth-first search, cut back to the last shell that fits whole. */
void hp_survey(hp_problem *self)
{
    site steps[MAX_NEIGHBOURS];
    site sites[1 + MOST_NEAR_SITES] = {0};
    list_steps(self, &self->steer.poses[0], steps);
    size_t found = 0;
    for (size_t from = 0;; from++) {
        self->near_count = from > self->near_count ? found : self->near_count;
        for (size_t step = 0; step < self->grid->neighbours; step++) {
            const site place = sites[from] + steps[step];
            if (is_among(sites, 1 + found, place)) {
                continue;
            }
            if (found == MOST_NEAR_SITES) {
                return;
            }
            self->near[found] = (near_site){(uint8_t)from, (uint8_t)step};
            sites[++found] = place;
        }
    }
}

size_t hp_surroundings_size(const hp_problem *self)
{
    return 2 * self->near_count + COMING_RESIDUES + self->steer.action_count + TOTALS;
}

static void see_sites(const hp_problem *self, const hp_state *state, float *taken, float *worths)
{
    size_t viewer = MIN(state->placed + 1, self->length);
    while (viewer < self->length && !self->in_core[viewer]) {
        viewer++;
    }
    const tally *view = view_of(self, viewer);
    site steps[MAX_NEIGHBOURS];
    site sites[1 + MOST_NEAR_SITES];
    list_steps(self, &self->steer.poses[state->pose], steps);
    sites[0] = residue_site(state, state->placed);
    for (size_t i = 0; i < self->near_count; i++) {
        sites[i + 1] = sites[self->near[i].from] + steps[self->near[i].step];
        const tally found = tally_at(self, state, view, sites[i + 1]);
        taken[i] = (float)(found != 0);
        worths[i] = (float)tally_gain(found) * self->per_gain;
    }
}

/* Gives the number of the core's residues that are placed. */
static size_t see_core(const hp_problem *self, const hp_state *state, float *leanings)
{
    const site head = residue_site(state, state->placed);
    int64_t pull[MAX_DIMENSIONS] = {0};
    size_t count = 0;
    for (size_t number = 1; number <= state->placed; number++) {
        const site place = self->in_core[number] ? residue_site(state, number) : head;
        count += self->in_core[number];
        for (size_t axis = 0; axis < MAX_DIMENSIONS; axis++) {
            pull[axis] += site_coordinate(place, axis) - site_coordinate(head, axis);
        }
    }
    const float scale = per_step / (float)MAX(count, 1);
    for (size_t action = 0; action < self->steer.action_count; action++) {
        const site step = ORIGIN + self->steer.poses[state->pose].offsets[action];
        const int64_t x = site_coordinate(step, 0);
        const int64_t y = site_coordinate(step, 1);
        const int64_t along = pull[0] * x + pull[1] * y + pull[2] * site_coordinate(step, 2);
        const int64_t across = pull[0] * y + pull[1] * x;
        leanings[action] = scale * ((float)along + self->axes_slant / 2 * (float)across);
    }
    return count;
}

bioopt_status hp_perceive(const void *problem, const void *bytes, float *seen)
{
    const hp_problem *self = problem;
    const hp_state *state = bytes;
    float *coming = seen + 2 * self->near_count;
    float *leanings = coming + COMING_RESIDUES;
    float *totals = leanings + self->steer.action_count;
    see_sites(self, state, seen, seen + self->near_count);
    for (size_t i = 0; i < COMING_RESIDUES; i++) {
        const size_t number = state->placed + 1 + i;
        coming[i] = number > self->length ? 0 : (float)(2 * self->in_core[number] - 1);
    }
    const size_t core_placed = see_core(self, state, leanings);
    totals[TOTAL_LEFT] = per_residue * (float)(self->length - state->placed);
    totals[TOTAL_CORE_LEFT] = per_residue * (float)(self->core_count - core_placed);
    totals[TOTAL_CORE_PLACED] = per_residue * (float)core_placed;
    totals[TOTAL_GAIN] = per_residue * self->per_gain * (float)state->gain;
    return BIOOPT_OK;
}
