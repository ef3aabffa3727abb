/* The two networks that play puzzles, and the board as they see it. */
#pragma once

#include "core/options.h"
#include "ml/network/network.h"
#include "msa/puzzle.h"

typedef enum { DESIGN_FCN, DESIGN_TRANSFORMER } design_kind;
typedef enum { POSITIONS_RELATIVE, POSITIONS_ABSOLUTE } design_positions;

typedef struct {
    design_kind kind;
    int64_t layers;
    int64_t channels;
    int64_t sight;
    int64_t kernel;
    int64_t heads;
    design_positions positions;
    int64_t lifts;
} clone_design;

/* These fill a clone_design, and are all that a model file needs beside its weights. */
enum { DESIGN_OPTIONS = 8 };
extern const option_group design_options;

/* The network gives the logits that decoder.h describes. */
CHECKED bioopt_status design_build(const clone_design *design, double dropout, uint64_t seed,
                                   network **net);

/* The input's channels. */
enum {
    PLANE_BASES,                        /* one for each base that a brick may be */
    PLANE_GUIDES = PLANE_BASES + BASES, /* and one for each that the row may accept */
    PLANE_BRICK = PLANE_GUIDES + BASES, /* which is all that shows an ambiguous base */
    PLANE_BOARD,                        /* always 1, which tells the board from the padding */
    PLANE_TOKENS,                       /* tokens / (tokens + columns) */
    PLANES
};

/* Draws the starting board. Each base is drawn as the one that `renaming` has for it, or as itself
 * if that is NULL. */
void design_draw(const puzzle *game, const uint32_t renaming[BASES], float *input);
