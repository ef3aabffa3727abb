/* What each action does, as a small automaton, so that a step costs the same under every rule.
 *
 * A pose is all that the meaning of an action depends on: the direction of the last bond, which way
 * is up, and how many axes the chain has moved along. The first pose is that of a lone residue. */
#pragma once

#include "hp/lattice.h"

#include <stdbool.h>

enum { MAX_POSES = 64 };

typedef struct {
    site offsets[MAX_NEIGHBOURS]; /* by action */
    uint8_t next[MAX_NEIGHBOURS];
    uint8_t allowed; /* a bit for each action that symmetry does not rule out */
    uint8_t heading; /* the lattice's step that the last bond took */
    uint8_t up;
    uint8_t axes;
} pose;

typedef struct {
    size_t action_count;
    size_t pose_count;
    pose poses[MAX_POSES];
} steering;

/* The relative actions. The square lattice has the first three. */
enum { TURN_LEFT, TURN_FORWARD, TURN_RIGHT, TURN_UP, TURN_DOWN };

/* Unless `symmetric`, of the folds that are rotations or mirror images of each other only one can
 * be made: it first moves along x, then y, then z, each time in the positive direction. */
void steering_init(steering *self, const lattice *grid, bool relative, bool symmetric);
