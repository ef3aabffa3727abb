#include "learn/replay.h"

#include <string.h>

bioopt_status replay_init(replay *self, size_t sight_size, size_t capacity)
{
    *self = (replay){.step_size = replay_step_size(sight_size), .capacity = capacity};
    return memory_status(self->steps = memory_array(capacity, self->step_size));
}

void replay_clear(replay *self)
{
    memory_free(self->steps);
    *self = (replay){0};
}

void replay_add(replay *self, const replay *episode, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        memcpy(replay_at(self, self->next + i), replay_at(episode, i), self->step_size);
    }
    self->next = (self->next + count) % self->capacity;
    self->count = MIN(self->count + count, self->capacity);
}
