/* Posterior match probabilities between one sequence and a panel of others, one in each lane.
 *
 * The panel is laid out in the columns of their alignment, and a lane passes over its own gaps. So
 * all lanes share one band, and their probabilities add up column by column.
 *
 * The model has a match state, and a short and a long gap state for either sequence. Weights are
 * odds against leaving a base unaligned, so a long gap costs nothing to extend and cannot
 * underflow.
 */
#pragma once

#include "core/cpu.h"
#include "msa/puzzle.h"

enum { PANEL = 16 };

typedef struct {
    _Alignas(MEMORY_ALIGNMENT) float of[PANEL];
} panel_floats;

/* Each array has an element for each column. */
typedef struct {
    size_t width;
    panel_floats *odds[BASES + 1]; /* of matching each base; 0 where a lane has a gap */
    /* Multiplies the weight of a gap that starts or ends just before, or after, the lane's base. */
    panel_floats *slack_before;
    panel_floats *slack_after;
    panel_floats say; /* the votes that each lane casts for a certain match */
} panel;

/* The columns that one base may match. Neither end falls from one base to the next, the first row
 * starts at 0, and the last ends at the width. */
typedef struct {
    uint32_t first;
    uint32_t end;
    size_t cell; /* the number of cells in earlier rows */
} band_row;

typedef struct {
    float short_open;
    float short_extend;
    float long_open;
    float overhang; /* at either end, of any length */
} gap_weights;

typedef struct {
    const uint8_t *bases;
    size_t length;
    const band_row *band;
    panel partners;
    gap_weights gaps;

    /* Base i's votes for panel column j are added to votes[ballots[i] + places[j]]. */
    int32_t *votes;
    const ptrdiff_t *ballots;
    const uint32_t *places;

    /* Scratch. */
    panel_floats *cells;  /* one for each cell of the band */
    panel_floats *states; /* three for each column */
    panel_floats *scales; /* one for each base */
} pair_task;

typedef void pair_hmm_function(const pair_task *task);

DECLARE_KERNELS(pair_hmm_function, pair_hmm_vote);
