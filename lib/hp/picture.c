/* A fold for a person to look at, and for a program to read. */
#include "env/episode.h"
#include "hp/environment.h"
#include "io/json.h"

#include <bioopt/hp.h>

#include <string.h>

/* A fold that needs more characters than this is given by its moves alone. */
enum { LARGEST_PICTURE = 1 << 18 };

/* Characters from one site to the next, across and down. */
enum { SITE_WIDTH = 2, SITE_HEIGHT = 2 };

typedef struct {
    int low[MAX_DIMENSIONS];
    int high[MAX_DIMENSIONS];
    size_t width; /* with the newline */
    size_t height;
} frame;

static frame frame_of(const hp_state *state)
{
    frame box = {0};
    for (size_t number = 1; number <= state->placed; number++) {
        for (size_t axis = 0; axis < MAX_DIMENSIONS; axis++) {
            const int coordinate = site_coordinate(residue_site(state, number), axis);
            box.low[axis] = MIN(box.low[axis], coordinate);
            box.high[axis] = MAX(box.high[axis], coordinate);
        }
    }
    box.width = SITE_WIDTH * (size_t)(box.high[0] - box.low[0]) + 2;
    box.height = SITE_HEIGHT * (size_t)(box.high[1] - box.low[1]) + 1;
    return box;
}

static size_t spot_of(const frame *box, site place)
{
    return SITE_HEIGHT * (size_t)(box->high[1] - site_coordinate(place, 1)) * box->width +
           SITE_WIDTH * (size_t)(site_coordinate(place, 0) - box->low[0]);
}

static void draw_layer(const hp_problem *self, const hp_state *state, const frame *box, int z,
                       char *canvas)
{
    memset(canvas, ' ', box->width * box->height);
    for (size_t number = 1; number <= state->placed; number++) {
        const site place = residue_site(state, number);
        if (site_coordinate(place, 2) != z) {
            continue;
        }
        const size_t spot = spot_of(box, place);
        canvas[spot] = (char)(canvas[spot] == ' ' ? self->sequence[number - 1] : '*');
        const site before = residue_site(state, number - 1);
        if (number > 1 && site_coordinate(before, 2) == z) {
            const bool level = site_coordinate(before, 1) == site_coordinate(place, 1);
            canvas[(spot + spot_of(box, before)) / 2] = level ? '-' : '|';
        }
    }
}

static void print_canvas(const frame *box, const char *canvas, bioopt_buffer *text)
{
    for (const char *row = canvas; row < canvas + box->height * box->width; row += box->width) {
        size_t used = box->width;
        while (used > 0 && row[used - 1] == ' ') {
            used--;
        }
        buffer_append(text, row, used);
        buffer_puts(text, "\n");
    }
}

static bioopt_status draw(const hp_problem *self, const hp_state *state, bioopt_buffer *text)
{
    const frame box = frame_of(state);
    if (box.width * box.height * (size_t)(box.high[2] - box.low[2] + 1) > LARGEST_PICTURE) {
        return BIOOPT_OK;
    }
    char *canvas = NULL;
    TRY(ALLOC(canvas, box.width * box.height));
    for (int z = box.low[2]; z <= box.high[2]; z++) {
        if (self->grid->dimensions > 2) {
            buffer_printf(text, "z = %d\n", z);
        }
        draw_layer(self, state, &box, z, canvas);
        print_canvas(&box, canvas, text);
    }
    memory_free(canvas);
    return BIOOPT_OK;
}

static void spell_moves(const hp_problem *self, const hp_state *state, char *moves)
{
    for (size_t number = 1; number < state->placed; number++) {
        const site offset = residue_site(state, number + 1) - residue_site(state, number);
        *moves++ = self->grid->letters[lattice_direction(self->grid, offset)];
    }
    *moves = '\0';
}

bioopt_status hp_render(const void *problem, const void *bytes, bioopt_buffer *text)
{
    const hp_problem *self = problem;
    char moves[BIOOPT_HP_MAX_LENGTH];
    spell_moves(self, bytes, moves);
    TRY(draw(self, bytes, text));
    buffer_printf(text, "Moves (%s): %s\n", self->grid->legend, moves[0] ? moves : "none");
    return BIOOPT_OK;
}

bioopt_status hp_report(const void *problem, const void *bytes, json_writer *json)
{
    const hp_problem *self = problem;
    const hp_state *state = bytes;
    char moves[BIOOPT_HP_MAX_LENGTH];
    spell_moves(self, state, moves);
    json_put_text(json, "sequence", self->sequence);
    json_put_text(json, "lattice", self->grid->name);
    json_put_text(json, "moves", moves);
    json_put_text(json, "move_encoding", self->grid->legend);
    json_put_count(json, "overlaps", state->overlaps);
    json_open_array(json, "coordinates");
    for (size_t number = 1; number <= state->placed; number++) {
        json_open_array(json, NULL);
        for (size_t axis = 0; axis < self->grid->dimensions; axis++) {
            json_put_int(json, NULL, site_coordinate(residue_site(state, number), axis));
        }
        json_close(json);
    }
    json_close(json);
    return BIOOPT_OK;
}

bioopt_status bioopt_hp_coordinates(const bioopt_episode *episode, int32_t *coordinates,
                                    size_t *placed)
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
