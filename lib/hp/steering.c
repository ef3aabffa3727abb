#include "hp/steering.h"

#include "core/memory.h"

enum { PLUS_X = 2, PLUS_Z = 4 };

/* A square chain turns as a cubic one would that never left its plane. */
static const lattice *space(void)
{
    return lattice_of(LATTICE_CUBIC);
}

static uint8_t opposite(uint8_t direction)
{
    return (uint8_t)lattice_direction(space(), 0 - lattice_offset(space(), direction));
}

/* The cross product of up and the heading. */
static uint8_t left_of(const pose *from)
{
    const int *up = space()->steps[from->up];
    const int *ahead = space()->steps[from->heading];
    site offset = 0;
    for (size_t axis = 0; axis < MAX_DIMENSIONS; axis++) {
        const size_t a = (axis + 1) % MAX_DIMENSIONS;
        const size_t b = (axis + 2) % MAX_DIMENSIONS;
        offset += (site)(up[a] * ahead[b] - up[b] * ahead[a]) << (COORDINATE_BITS * axis);
    }
    return (uint8_t)lattice_direction(space(), offset);
}

/* As an aircraft yaws or pitches. */
static pose turned(const pose *from, size_t turn)
{
    switch (turn) {
    case TURN_LEFT:
        return (pose){.heading = left_of(from), .up = from->up};
    case TURN_RIGHT:
        return (pose){.heading = opposite(left_of(from)), .up = from->up};
    case TURN_UP:
        return (pose){.heading = from->up, .up = opposite(from->heading)};
    case TURN_DOWN:
        return (pose){.heading = opposite(from->up), .up = from->heading};
    default:
        return (pose){.heading = from->heading, .up = from->up};
    }
}

static uint8_t find_or_add(steering *self, pose wanted)
{
    for (size_t i = 0; i < self->pose_count; i++) {
        const pose *known = &self->poses[i];
        if (known->heading == wanted.heading && known->up == wanted.up &&
            known->axes == wanted.axes) {
            return (uint8_t)i;
        }
    }
    self->poses[self->pose_count] = wanted;
    return (uint8_t)self->pose_count++;
}

static void add_action(steering *self, pose *from, size_t action, pose to)
{
    const int *step = space()->steps[to.heading];
    size_t axis = 0;
    while (step[axis] == 0) {
        axis++;
    }
    from->offsets[action] = lattice_offset(space(), to.heading);
    if (axis < from->axes || (axis == from->axes && step[axis] > 0)) {
        to.axes = (uint8_t)MAX(from->axes, axis + 1);
        from->allowed |= (uint8_t)(1U << action);
        from->next[action] = find_or_add(self, to);
    }
}

void steering_init(steering *self, const lattice *grid, bool relative, bool symmetric)
{
    *self = (steering){.action_count = grid->neighbours - relative, .pose_count = 1};
    self->poses[0] =
        (pose){.heading = PLUS_X, .up = PLUS_Z, .axes = symmetric ? MAX_DIMENSIONS : 0};
    for (pose *from = self->poses; from < self->poses + self->pose_count; from++) {
        for (size_t action = 0; action < self->action_count; action++) {
            const pose straight = {.heading = (uint8_t)action, .up = PLUS_Z};
            add_action(self, from, action, relative ? turned(from, action) : straight);
        }
    }
}
