#include "hp/folding/tails.h"

#include "hp/site_index.h"

#include <string.h>

enum {
    STUMP = 16,           /* a good fold hardly ever has a cavity that holds as many */
    SITES_PER_RESIDUE = 8 /* that a search for a way out may visit */
};

static bool is_inert(const lattice_chain *chain, size_t residue)
{
    static const int32_t nothing[MAX_KINDS];
    return memcmp(chain->contacts->energies[chain->kinds[residue]], nothing,
                  chain->contacts->kinds * sizeof *nothing) == 0;
}

lattice_chain tails_cut(const lattice_chain *whole)
{
    size_t first = 0;
    size_t end = whole->length;
    while (first < end && is_inert(whole, first)) {
        first++;
    }
    while (first < end && is_inert(whole, end - 1)) {
        end--;
    }
    if (first == end) {
        return *whole;
    }
    first -= MIN(first, STUMP);
    end = MIN(end + STUMP, whole->length);
    return (lattice_chain){whole->grid, whole->contacts, whole->kinds + first, end - first};
}

typedef struct {
    const lattice_chain *whole;
    site *places;    /* by residue */
    site_index seen; /* the body, and every site that a tail has tried */
} tail_layer;

static int64_t remoteness(site place, site centre)
{
    int64_t sum = 0;
    for (size_t axis = 0; axis < MAX_DIMENSIONS; axis++) {
        const int64_t along = site_coordinate(place, axis) - site_coordinate(centre, axis);
        sum += along * along;
    }
    return sum;
}

/* 0 if every neighbour has been seen. */
static site way_outwards(const tail_layer *self, site from, site centre)
{
    site best = 0;
    for (size_t step = 0; step < self->whole->grid->neighbours; step++) {
        const site next = from + lattice_offset(self->whole->grid, step);
        if (*site_index_slot(&self->seen, next) == 0 &&
            (best == 0 || remoteness(next, centre) > remoteness(best, centre))) {
            best = next;
        }
    }
    return best;
}

/* Depth first, from the residue `root` to the residue `tip`. */
static bool lay_tail(tail_layer *self, size_t root, size_t tip, site centre)
{
    const size_t stride = tip > root ? 1 : SIZE_MAX;
    for (size_t at = root; at != tip;) {
        const site next = way_outwards(self, self->places[at], centre);
        if ((next == 0 && at == root) ||
            self->seen.count == SITES_PER_RESIDUE * self->whole->length) {
            return false;
        }
        at += next == 0 ? -stride : stride;
        if (next != 0) {
            self->places[at] = next;
            site_index_add(&self->seen, next);
        }
    }
    return true;
}

/* The stumps are left out, as they may have curled up on themselves. */
static bool lay_out(tail_layer *self, const lattice_chain *part, const uint8_t *part_directions)
{
    const lattice_chain *whole = self->whole;
    const size_t start = (size_t)(part->kinds - whole->kinds);
    const size_t end = start + part->length;
    const size_t first = start > 0 ? start + STUMP : 0;
    const size_t last = end < whole->length ? end - 1 - STUMP : end - 1;
    for (size_t i = first; i <= last; i++) {
        self->places[i] =
            i == first
                ? ORIGIN
                : self->places[i - 1] + lattice_offset(whole->grid, part_directions[i - 1 - start]);
        site_index_add(&self->seen, self->places[i]);
    }
    const site centre = self->places[(first + last) / 2];
    return lay_tail(self, first, 0, centre) && lay_tail(self, last, whole->length - 1, centre);
}

bioopt_status tails_restore(const lattice_chain *whole, const lattice_chain *part,
                            const uint8_t *part_directions, uint8_t *directions, bool *restored)
{
    tail_layer self = {.whole = whole};
    bioopt_status status = ALLOC(self.places, whole->length);
    if (status == BIOOPT_OK) {
        status = site_index_init(&self.seen, SITES_PER_RESIDUE * whole->length);
    }
    *restored = status == BIOOPT_OK && lay_out(&self, part, part_directions);
    for (size_t i = 0; *restored && i + 1 < whole->length; i++) {
        directions[i] =
            (uint8_t)lattice_direction(whole->grid, self.places[i + 1] - self.places[i]);
    }
    site_index_clear(&self.seen);
    memory_free(self.places);
    return status;
}
