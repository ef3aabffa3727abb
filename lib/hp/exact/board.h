/* The lattice as the exact search sees it: an array of cells, and the lines that cross it.
 *
 * Both wrap round, but too far away for the chain to meet itself. A residue is sticky if some
 * contact of its lowers the energy, as an H's does. */
#pragma once

#include "core/error.h"
#include "hp/lattice.h"

enum { MAX_AXES = MAX_NEIGHBOURS / 2 };

/* A cell counts its sticky neighbours and all its neighbours in four bits each. Above them are a
 * bit for being taken, and the kind of the residue that took it. */
enum { CELL_STICKY = 1, CELL_NEIGHBOUR = 1 << 4, CELL_TAKEN = 1 << 8, CELL_KIND = 1 << 9 };

typedef int16_t lanes __attribute__((vector_size(16)));

/* Free sites are tallied in lanes, by the contacts they offer: those with at least one, two and
 * three sticky neighbours, and then all neighbours beyond three. The next four lanes do the same
 * for nooks, which have one way in and so can take only the end of the chain. */
enum { LEVELS = 4 };

static inline int16_t share_of_level(size_t contacts, size_t level)
{
    const size_t above = contacts > level ? contacts - level : 0;
    return (int16_t)(level + 1 < LEVELS ? above > 0 : above);
}

/* For each axis, the number of the line through a site, and below it the place along that line. */
typedef struct {
    uint32_t on[MAX_AXES];
} line_marks;

enum { MARK_LINE = 1 << 9 };

/* The residues on the 64 places of a line that are nearest the origin. */
typedef struct {
    uint64_t sticky;
    uint64_t others;
} line_bits;

typedef struct {
    const lattice *grid;
    uint32_t cell_mask;
    uint32_t line_mask;
    line_marks origin;

    /* What each step does. */
    uint32_t cell_steps[MAX_NEIGHBOURS];
    line_marks mark_steps[MAX_NEIGHBOURS];
    lanes outward[MAX_NEIGHBOURS]; /* to linear measures whose greatest is the distance in steps */
    uint64_t fixers[MAX_NEIGHBOURS];   /* a bit for each symmetry that leaves the step as it is */
    uint64_t lowerers[MAX_NEIGHBOURS]; /* and for each that makes it an earlier one */

    /* The steps that may follow each one in a leap. They go axis by axis, and turn back only on the
     * first, which is enough to reach every site that a walk could. */
    uint16_t in_leap[MAX_NEIGHBOURS];

    lanes worth[CELL_KIND];     /* of a cell to the tally */
    lanes change[2][CELL_KIND]; /* in that, from one more neighbour: plain, or sticky */
} board_layout;

void board_lay_out(board_layout *layout, const lattice *grid, size_t length);

/* It is empty between searches. */
typedef struct {
    uint16_t *cells;
    line_bits *lines; /* of each axis in turn */
} search_board;

CHECKED bioopt_status search_board_init(const board_layout *layout, search_board *board);
void search_board_clear(search_board *board);
