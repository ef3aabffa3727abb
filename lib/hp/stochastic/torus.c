#include "hp/stochastic/torus.h"

#include "core/memory.h"

#include <string.h>

enum { LEAST_SIDE = 8, CELLS_A_RESIDUE = 64 };

static size_t volume_of(size_t side, size_t dimensions)
{
    return dimensions == 2 ? side * side : side * side * side;
}

/* A short chain cannot reach round it at all. */
static size_t side_for(const lattice_chain *chain)
{
    const size_t dimensions = chain->grid->dimensions;
    const size_t roomy = MIN(chain->length + 4, dimensions == 2 ? 128 : 32);
    size_t side = LEAST_SIDE;
    while (side < roomy || volume_of(side, dimensions) < CELLS_A_RESIDUE * chain->length) {
        side *= 2;
    }
    return side;
}

/* Two steps that span the plane, and one that leaves it if any does. */
static void find_axes(torus *space, const lattice *grid)
{
    cell *axes = space->axes;
    for (size_t step = 0; step < grid->neighbours; step++) {
        const cell offset = space->offsets[step];
        if (grid->steps[step][2] != 0) {
            axes[2] = offset;
        } else if (axes[0] == 0) {
            axes[0] = offset;
        } else if (torus_next(space, axes[0], step) != 0) {
            axes[1] = offset;
        }
    }
}

bioopt_status torus_init(torus *space, const lattice_chain *chain)
{
    const lattice *grid = chain->grid;
    const size_t side = side_for(chain);
    const size_t cells = volume_of(side, grid->dimensions);
    *space = (torus){.mask = (cell)cells - 1};
    TRY(ALLOC(space->steps, cells));
    memset(space->steps, NO_STEP, cells);
    const int base = (int)side + 1; /* so that rows do not compete for the same lines of cache */
    for (size_t step = 0; step < grid->neighbours; step++) {
        const int *along = grid->steps[step];
        space->offsets[step] = (cell)(along[0] + base * (along[1] + base * along[2])) & space->mask;
        space->steps[space->offsets[step]] = (uint8_t)step;
    }
    find_axes(space, grid);
    return BIOOPT_OK;
}

void torus_clear(torus *space)
{
    memory_free(space->steps);
}

void torus_trace(const torus *space, const uint8_t *directions, size_t length, cell *cells)
{
    cells[0] = 0;
    for (size_t i = 1; i < length; i++) {
        cells[i] = torus_next(space, cells[i - 1], directions[i - 1]);
    }
}

void torus_directions(const torus *space, const cell *cells, size_t length, uint8_t *directions)
{
    for (size_t i = 1; i < length; i++) {
        directions[i - 1] = torus_step(space, cells[i - 1], cells[i]);
    }
}

void torus_pack(const torus *space, const lattice_chain *chain, cell *cells)
{
    cell axes[MAX_DIMENSIONS] = {space->axes[0], space->axes[1], space->axes[2]};
    size_t side = 1;
    while (volume_of(side, chain->grid->dimensions) < chain->length) {
        side++;
    }
    cells[0] = 0;
    for (size_t i = 1; i < chain->length; i++) {
        size_t axis = 0;
        for (size_t rest = i; rest % side == 0; rest /= side) {
            axes[axis] = -axes[axis];
            axis++;
        }
        cells[i] = (cells[i - 1] + axes[axis]) & space->mask;
    }
}
