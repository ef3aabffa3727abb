#include "hp/stochastic/terrain.h"

#include "core/memory.h"

#include <math.h>

/* The mean attraction of two residues. Each pair counts by its own strength, so that the weak do
 * not hide the strong. */
static int32_t strong_contact(const terrain *ground)
{
    double sum = 0;
    double squares = 0;
    for (size_t a = 1; a < ground->colours; a++) {
        for (size_t b = 1; b < ground->colours; b++) {
            const double pull = MAX(-ground->energies[a][b], 0);
            const double pairs = (double)(ground->counts[a] * ground->counts[b]);
            sum += pairs * pull;
            squares += pairs * pull * pull;
        }
    }
    return sum > 0 ? (int32_t)lround(squares / sum) : 1;
}

bioopt_status terrain_init(terrain *ground, const lattice_chain *chain)
{
    *ground = (terrain){.chain = chain, .colours = chain->contacts->kinds + 1};
    for (size_t i = 0; i < chain->length; i++) {
        ground->counts[terrain_colour(ground, i)]++;
    }
    for (size_t a = 1; a < ground->colours; a++) {
        for (size_t b = 1; b < ground->colours; b++) {
            ground->energies[a][b] = chain->contacts->energies[a - 1][b - 1];
        }
    }
    ground->strong = strong_contact(ground);
    return torus_init(&ground->space, chain);
}

void terrain_clear(terrain *ground)
{
    torus_clear(&ground->space);
}

void terrain_offer(const terrain *ground, const cell *cells, int32_t energy, fold *found)
{
    if (energy < found->energy) {
        found->energy = energy;
        torus_directions(&ground->space, cells, ground->chain->length, found->directions);
    }
}

double terrain_form(const terrain *ground, int32_t lowest, const standing *known)
{
    const double behind = MAX((double)lowest - known->best.energy, 0) / ground->strong;
    return MAX(1 / (1 + behind / 2), 0.25);
}
