#include "assembly/tours/branching.h"

#include "core/memory.h"

void tour_branching_clear(tour_branching *self)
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

static void begin_sweep(tour_branching *self, const tour_search *search, int64_t lowest)
{
    const int64_t unit = search->graph.unit;
    const int64_t gap = search->bound - search->best_gain;
    self->stride = self->stride > 0 ? self->stride + self->stride / 2 : MAX(gap / 8, unit);
    const int64_t drop = 3 * self->stride < 2 * gap ? self->stride : gap;
    const int64_t floor = search->best_gain + (gap - drop) / unit * unit + unit;
    self->floor = MAX(floor, lowest);
}

bioopt_status tour_sweep(tour_branching *self, const tour_relaxation *kind, void *relaxation,
                         tour_search *search, int64_t lowest)
{
    if (self->depth == 0) {
        kind->undo(relaxation, 0);
        begin_sweep(self, search, lowest);
    }
    TRY(tour_branch(self, kind, relaxation));
    if (self->exhausted) {
        search->bound = MIN(search->bound, tour_sought(self, search) - 1);
    }
    return BIOOPT_OK;
}
