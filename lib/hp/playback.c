/* Between episodes and plain folds: an episode is shown as its fold, and a fold can be played. */
#include "env/episode.h"
#include "hp/environment.h"
#include "hp/picture.h"
#include "io/json.h"

#include <bioopt/hp.h>

#include <stdlib.h>
#include <string.h>

/* The part of the chain that is placed, and its fold. */
static lattice_chain placed_part(const hp_problem *self, const hp_state *state, uint8_t *directions)
{
    for (size_t number = 1; number < state->placed; number++) {
        const site offset = residue_site(state, number + 1) - residue_site(state, number);
        directions[number - 1] = (uint8_t)lattice_direction(self->grid, offset);
    }
    lattice_chain part = self->chain;
    part.length = state->placed;
    return part;
}

bioopt_status hp_render(const void *problem, const void *bytes, bioopt_buffer *text)
{
    uint8_t directions[BIOOPT_HP_MAX_LENGTH];
    const lattice_chain part = placed_part(problem, bytes, directions);
    return fold_draw(&part, directions, text);
}

bioopt_status hp_report(const void *problem, const void *bytes, json_writer *json)
{
    const hp_problem *self = problem;
    const hp_state *state = bytes;
    uint8_t directions[BIOOPT_HP_MAX_LENGTH];
    const lattice_chain part = placed_part(self, state, directions);
    chain_report(&self->chain, json);
    json_put_count(json, "overlaps", state->overlaps);
    fold_report(&part, directions, json);
    return BIOOPT_OK;
}

/* The canonical image is legal under all rules. */
static bioopt_status play(const hp_problem *self, const uint8_t *directions,
                          bioopt_episode *episode)
{
    uint8_t image[BIOOPT_HP_MAX_LENGTH];
    memcpy(image, directions, self->length - 1);
    lattice_canonicalise(self->grid, image, self->length - 1);
    const hp_state *state = episode->state;
    while (!episode_is_over(episode)) {
        const site *offsets = self->steer.poses[state->pose].offsets;
        const site wanted = lattice_offset(self->grid, image[state->placed - 1]);
        size_t action = 0;
        while (action + 1 < self->steer.action_count && offsets[action] != wanted) {
            action++;
        }
        TRY(episode_step(episode, (int32_t)action));
    }
    return BIOOPT_OK;
}

bioopt_status hp_play_fold(const bioopt_env *env, const uint8_t *directions,
                           bioopt_episode **episode)
{
    const void *problem = NULL;
    TRY(env_problem(env, &hp_kind, "hp", &problem));
    TRY(bioopt_episode_create(env, 0, episode));
    const bioopt_status status = play(problem, directions, *episode);
    if (status != BIOOPT_OK) {
        bioopt_episode_destroy(*episode);
        *episode = NULL;
    }
    return status;
}

bioopt_status bioopt_hp_coordinates(const bioopt_episode *episode, size_t *placed,
                                    int32_t *coordinates)
{
    REQUIRE(episode);
    const void *problem = NULL;
    TRY(env_problem(episode->env, &hp_kind, "hp", &problem));
    const hp_problem *self = problem;
    const hp_state *state = episode->state;
    for (size_t number = 1; coordinates && number <= state->placed; number++) {
        for (size_t axis = 0; axis < self->grid->dimensions; axis++) {
            *coordinates++ = site_coordinate(residue_site(state, number), axis);
        }
    }
    GIVE(placed, state->placed);
    return BIOOPT_OK;
}

bioopt_status bioopt_hp_positions(const bioopt_env *env, const int32_t *coordinates, size_t count,
                                  double *positions)
{
    REQUIRE(coordinates && count <= PTRDIFF_MAX && positions);
    const void *problem = NULL;
    TRY(env_problem(env, &hp_kind, "hp", &problem));
    const lattice *grid = ((const hp_problem *)problem)->grid;
    for (size_t at = 0; at < count * grid->dimensions; at += grid->dimensions) {
        lattice_position(grid, coordinates + at, positions + at);
    }
    return BIOOPT_OK;
}

/* The first residue from `other` on that is beside residue `number`, or one past the last. No step
 * changes a coordinate by more than 1, so those that are far away can be skipped. */
static size_t next_neighbour(const lattice *grid, const hp_state *state, size_t number,
                             size_t other)
{
    const site here = residue_site(state, number);
    while (other <= state->placed) {
        const site there = residue_site(state, other);
        int distance = 0;
        for (size_t axis = 0; axis < grid->dimensions; axis++) {
            distance =
                MAX(distance, abs(site_coordinate(here, axis) - site_coordinate(there, axis)));
        }
        for (size_t step = 0; distance == 1 && step < grid->neighbours; step++) {
            if (here + lattice_offset(grid, step) == there) {
                return other;
            }
        }
        other += (size_t)MAX(distance - 1, 1);
    }
    return state->placed + 1;
}

bioopt_status bioopt_hp_contacts(const bioopt_episode *episode, size_t *count, int32_t *pairs,
                                 double *energies)
{
    REQUIRE(episode);
    const void *problem = NULL;
    TRY(env_problem(episode->env, &hp_kind, "hp", &problem));
    const lattice_chain *chain = &((const hp_problem *)problem)->chain;
    const hp_state *state = episode->state;
    size_t found = 0;
    for (size_t a = 1; a <= state->placed; a++) {
        for (size_t b = a + 1;
             (b = next_neighbour(chain->grid, state, a, b + 1)) <= state->placed;) {
            const int32_t energy =
                chain->contacts->energies[chain->kinds[a - 1]][chain->kinds[b - 1]];
            if (energy != 0 && pairs) {
                pairs[2 * found] = (int32_t)a - 1;
                pairs[2 * found + 1] = (int32_t)b - 1;
            }
            if (energy != 0 && energies) {
                energies[found] = (double)energy / chain->contacts->scale;
            }
            found += energy != 0;
        }
    }
    GIVE(count, found);
    return BIOOPT_OK;
}
