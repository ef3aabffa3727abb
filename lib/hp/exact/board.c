#include "hp/exact/board.h"

#include "core/memory.h"

#include <string.h>

static int dot(const int *a, const int *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Reads coordinates as the digits of one number, leaving out the axis `skipped`. */
static uint32_t flatten(const int *coordinates, size_t skipped, size_t side)
{
    uint32_t number = 0;
    for (size_t axis = MAX_DIMENSIONS; axis-- > 0;) {
        number = axis == skipped ? number : number * (uint32_t)side + (uint32_t)coordinates[axis];
    }
    return number;
}

static uint32_t mask_for(size_t side, size_t dimensions)
{
    size_t count = 1;
    for (size_t axis = 0; axis < dimensions; axis++) {
        count *= side;
    }
    return UINT32_MAX >> __builtin_clz((uint32_t)count);
}

/* A site's place along a line is its `lead` coordinate, which the line's step raises by 1. The line
 * is named by the site where that is 0. */
static void mark_axis(board_layout *layout, size_t axis, const int *along, size_t lead, size_t side)
{
    for (size_t step = 0; step < layout->grid->neighbours; step++) {
        const int *move = layout->grid->steps[step];
        int foot[MAX_DIMENSIONS];
        for (size_t i = 0; i < MAX_DIMENSIONS; i++) {
            foot[i] = move[i] - move[lead] * along[i];
        }
        layout->mark_steps[step].on[axis] =
            flatten(foot, lead, side) * MARK_LINE + (uint32_t)move[lead];
    }
    layout->origin.on[axis] = MARK_LINE / 2;
}

static void mark_lines(board_layout *layout, size_t length)
{
    const size_t side = 2 * length + 1; /* a step may cross two lines */
    layout->line_mask = mask_for(side, layout->grid->dimensions - 1);
    size_t axes = 0;
    for (size_t step = 0; step < layout->grid->neighbours; step++) {
        const int *along = layout->grid->steps[step];
        size_t lead = 0;
        while (along[lead] == 0) {
            lead++;
        }
        if (along[lead] > 0) {
            mark_axis(layout, axes++, along, lead, side);
        }
    }
}

/* Whether no step passes the plane where this measure is 1, and enough end on it to span it. */
static bool is_facet(const lattice *grid, const int *measure)
{
    size_t on = 0;
    for (size_t step = 0; step < grid->neighbours; step++) {
        const int height = dot(grid->steps[step], measure);
        if (height > 1) {
            return false;
        }
        on += height == 1;
    }
    return on >= grid->dimensions;
}

static void find_facets(board_layout *layout)
{
    const lattice *grid = layout->grid;
    size_t lane = 0;
    for (int code = 0; code < (grid->dimensions == 2 ? 9 : 27); code++) {
        const int measure[] = {code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1};
        if (is_facet(grid, measure)) {
            for (size_t step = 0; step < grid->neighbours; step++) {
                layout->outward[step][lane] = (int16_t)dot(grid->steps[step], measure);
            }
            lane++;
        }
    }
}

static void sort_symmetries(board_layout *layout)
{
    uint8_t images[MAX_SYMMETRIES][MAX_NEIGHBOURS];
    const size_t count = lattice_symmetries(layout->grid, images);
    for (size_t i = 0; i < count; i++) {
        for (size_t step = 0; step < layout->grid->neighbours; step++) {
            layout->fixers[step] |= (uint64_t)(images[i][step] == step) << i;
            layout->lowerers[step] |= (uint64_t)(images[i][step] < step) << i;
        }
    }
}

static void order_leaps(board_layout *layout)
{
    const lattice *grid = layout->grid;
    unsigned later = (1u << grid->neighbours) - 1;
    for (size_t step = 0; step < grid->neighbours; step++) {
        const size_t back = lattice_direction(grid, -lattice_offset(grid, step));
        if (step < back) {
            layout->in_leap[step] = (uint16_t)(step == 0 ? later : later & ~(1u << back));
            later &= ~(1u << step);
            layout->in_leap[back] = (uint16_t)later;
            later &= ~(1u << back);
        }
    }
}

static void value_cells(board_layout *layout)
{
    const size_t sides = layout->grid->neighbours;
    for (size_t cell = 0; cell < sides * CELL_NEIGHBOUR; cell++) {
        const size_t first = cell / CELL_NEIGHBOUR + 1 == sides ? LEVELS : 0;
        for (size_t level = 0; level < LEVELS; level++) {
            layout->worth[cell][first + level] = share_of_level(cell % CELL_NEIGHBOUR, level);
        }
    }
    for (size_t cell = 0; cell < sides * CELL_NEIGHBOUR; cell++) {
        for (size_t sticky = 0; sticky < 2; sticky++) {
            layout->change[sticky][cell] =
                layout->worth[cell + CELL_NEIGHBOUR + sticky] - layout->worth[cell];
        }
    }
}

void board_lay_out(board_layout *layout, const lattice *grid, size_t length)
{
    const size_t side = length + 2;
    memset(layout, 0, sizeof *layout);
    layout->grid = grid;
    layout->cell_mask = mask_for(side, grid->dimensions);
    for (size_t step = 0; step < grid->neighbours; step++) {
        layout->cell_steps[step] = flatten(grid->steps[step], MAX_DIMENSIONS, side);
    }
    mark_lines(layout, length);
    find_facets(layout);
    sort_symmetries(layout);
    order_leaps(layout);
    value_cells(layout);
}

bioopt_status search_board_init(const board_layout *layout, search_board *board)
{
    TRY(ALLOC(board->cells, (size_t)layout->cell_mask + 1));
    return ALLOC(board->lines, ((size_t)layout->line_mask + 1) * (layout->grid->neighbours / 2));
}

void search_board_clear(search_board *board)
{
    memory_free(board->cells);
    memory_free(board->lines);
}
