/* The most recent steps of whole episodes, in a ring, for a network to learn from again. */
#pragma once

#include "core/memory.h"

typedef struct {
    int32_t action;
    uint32_t span;  /* the steps to the state that its target looks at; 0 if the end comes first */
    double reward;  /* the discounted sum over those steps */
    float discount; /* of that state's value */
    bool explored;  /* its action was not the one valued most */
    float sight[];
} replay_step;

/* A zeroed one is empty. */
typedef struct {
    unsigned char *steps;
    size_t step_size;
    size_t capacity;
    size_t count;
    size_t next; /* the slot that is filled next */
} replay;

static inline size_t replay_step_size(size_t sight_size)
{
    return sizeof(replay_step) + (sight_size + 1) / 2 * sizeof(double);
}

CHECKED bioopt_status replay_init(replay *self, size_t sight_size, size_t capacity);
void replay_clear(replay *self);

/* The slot may be up to one turn past the end. */
static inline replay_step *replay_at(const replay *self, size_t slot)
{
    slot -= slot >= self->capacity ? self->capacity : 0;
    return (replay_step *)(void *)(self->steps + slot * self->step_size);
}

/* Copies the first `count` steps of another, which are one episode and fit in the ring. The oldest
 * steps go first, so no step outlives the one that its target looks at. */
void replay_add(replay *self, const replay *episode, size_t count);
