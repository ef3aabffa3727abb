#include "assembly/tours/branching.h"

#include "core/memory.h"

void tour_branching_free(tour_branching *self)
{
    memory_free(self->links);
    memory_free(self->forks);
}

bioopt_status tour_branch_on(tour_branching *self, tour_pair link)
{
    TRY(GROW(self->links, self->link_capacity, self->link_count + 1));
    self->links[self->link_count++] = link;
    return BIOOPT_OK;
}

static bioopt_status enter_branch(tour_branching *self, const tour_relaxation *kind,
                                  void *relaxation)
{
    tour_fork *fork = &self->forks[self->depth - 1];
    kind->undo(relaxation, fork->mark);
    if (fork->next > fork->first) {
        TRY(kind->decide(relaxation, self->links[fork->next - 1], true));
        fork->mark = kind->mark(relaxation);
    }
    return kind->decide(relaxation, self->links[fork->next++], false);
}

bioopt_status tour_branch(tour_branching *self, const tour_relaxation *kind, void *relaxation)
{
    if (self->depth > 0) {
        TRY(enter_branch(self, kind, relaxation));
    }
    const size_t first = self->link_count;
    TRY(kind->examine(relaxation, self));
    TRY(GROW(self->forks, self->fork_capacity, self->depth + 1));
    self->forks[self->depth++] = (tour_fork){first, first, kind->mark(relaxation)};
    while (self->depth > 0 && self->forks[self->depth - 1].next == self->link_count) {
        self->link_count = self->forks[--self->depth].first;
    }
    self->exhausted = self->depth == 0;
    return BIOOPT_OK;
}
