/* Pairs that gain nothing are left out of the matching, since any paths can be joined by them. So
 * only cycles are at fault, and the one with the fewest undecided links is branched on. */
#include "assembly/tours/subtours.h"

#include "core/memory.h"

#include <string.h>

typedef struct {
    uint32_t start; /* an even port, or TOUR_NONE */
    uint32_t undecided;
    bool is_subtour; /* a cycle that lacks some city */
} piece;

bioopt_status tour_subtours_init(tour_subtours *self, const tour_graph *graph, uint64_t *work,
                                 tour_cover_visitor visit, void *context)
{
    self->visit = visit;
    self->context = context;
    TRY(tour_matching_init(&self->matching, graph, work));
    TRY(ALLOC(self->cover, graph->vertices));
    return ALLOC(self->pieces, self->matching.count);
}

void tour_subtours_clear(tour_subtours *self)
{
    tour_matching_clear(&self->matching);
    tour_branching_clear(&self->branching);
    memory_free(self->cover);
    memory_free(self->pieces);
}

/* Where vertices are torn between two links, those form a chain, of which every other one fits. */
static void cover_from(tour_subtours *self, uint32_t port)
{
    const tour_matching *matching = &self->matching;
    for (;;) {
        const uint32_t mate = matching->ports[port].mate;
        if (mate == TOUR_NONE ||
            !tour_try_join(self->cover, port >> matching->split, mate >> matching->split) ||
            matching->copies == 1 || matching->ports[mate ^ 1].mate == TOUR_NONE) {
            return;
        }
        port = matching->ports[mate ^ 1].mate ^ 1;
    }
}

tour_sides *tour_subtours_cover(tour_subtours *self)
{
    tour_clear(self->matching.graph, self->cover);
    for (uint32_t port = 0; port < self->matching.count; port += 2) {
        cover_from(self, port);
    }
    return self->cover;
}

/* The even port that follows one, or TOUR_NONE. */
static uint32_t successor(const tour_matching *matching, uint32_t port)
{
    const uint32_t mate = matching->ports[port].mate;
    return mate == TOUR_NONE ? TOUR_NONE : tour_matching_across(matching, mate);
}

static piece follow(tour_subtours *self, uint32_t start)
{
    const tour_matching *matching = &self->matching;
    piece found = {.start = start};
    uint32_t length = 0;
    uint32_t port = start;
    for (; port != TOUR_NONE && self->pieces[port] == TOUR_NONE; port = successor(matching, port)) {
        self->pieces[port] = self->pieces[tour_matching_across(matching, port)] = start;
        found.undecided += !matching->ports[port].kept;
        length++;
    }
    found.is_subtour = port == start && length < matching->graph->cities;
    return found;
}

static void forget_pieces(tour_subtours *self)
{
    memset(self->pieces, 0xff, self->matching.count * sizeof *self->pieces);
    *self->matching.work += self->matching.count;
}

/* The least slack on a link out of a cycle, from its ports on the side of `start`. */
static int64_t cheapest_exit(const tour_subtours *self, uint32_t start)
{
    const tour_matching *matching = &self->matching;
    int64_t least = INT64_MAX;
    uint32_t port = start;
    do {
        const tour_row row = tour_row_of(matching->graph, port >> matching->split);
        const int64_t price = matching->ports[port].price;
        least = MIN(least, price);
        for (size_t i = 0; i < row.count; i++) {
            const uint32_t to =
                tour_row_vertex(&row, i) << matching->split | (~port & matching->split);
            if (self->pieces[to] != self->pieces[port]) {
                least = MIN(least, price + matching->ports[to].price - tour_row_gain(&row, i));
            }
        }
        *matching->work += row.count / 2;
        port = successor(matching, port);
    } while (port != start);
    return least;
}

/* A circuit falls short of the prices by the slack of its links. It leaves each subtour by a link
 * of its own, and likewise enters each. */
int64_t tour_subtours_bound(tour_subtours *self)
{
    const tour_matching *matching = &self->matching;
    int64_t leaving = 0;
    int64_t entering = 0;
    forget_pieces(self);
    for (uint32_t port = 0; port < matching->count; port += 2) {
        if (self->pieces[port] == TOUR_NONE && follow(self, port).is_subtour) {
            leaving += cheapest_exit(self, port);
            entering += cheapest_exit(self, tour_matching_across(matching, port));
        }
    }
    return (matching->total - MAX(leaving, entering)) / matching->copies;
}

static piece tightest_subtour(tour_subtours *self)
{
    piece tightest = {.start = TOUR_NONE, .undecided = UINT32_MAX};
    forget_pieces(self);
    for (uint32_t port = 0; port < self->matching.count; port += 2) {
        if (self->pieces[port] == TOUR_NONE) {
            const piece found = follow(self, port);
            tightest = found.is_subtour && found.undecided < tightest.undecided ? found : tightest;
        }
    }
    return tightest;
}

/* With orientations, the two ports of a vertex may be matched to different vertices. */
static uint32_t torn_port(const tour_matching *matching)
{
    for (uint32_t port = 0; matching->copies == 2 && port < matching->count; port += 2) {
        const uint32_t a = matching->ports[port].mate;
        const uint32_t b = matching->ports[port + 1].mate;
        if (a != TOUR_NONE && b != TOUR_NONE && a != (b ^ 1)) {
            return port;
        }
    }
    return TOUR_NONE;
}

static bioopt_status branch_on_port(tour_subtours *self, uint32_t port)
{
    const tour_port *state = &self->matching.ports[port];
    return state->kept || state->mate == TOUR_NONE
               ? BIOOPT_OK
               : tour_branch_on(&self->branching, (tour_pair){port, state->mate});
}

/* Any other cover that gains as much lacks one of this one's links. */
static bioopt_status pass_cover(tour_subtours *self)
{
    const tour_matching *matching = &self->matching;
    TRY(self->visit(self->context, tour_subtours_cover(self)));
    for (uint32_t port = 0; port < matching->count; port += 2) {
        if (matching->copies == 1 || port < matching->ports[port].mate) {
            TRY(branch_on_port(self, port));
        }
    }
    return BIOOPT_OK;
}

static bioopt_status examine(void *relaxation, tour_branching *branching)
{
    tour_subtours *self = relaxation;
    const tour_matching *matching = &self->matching;
    (void)branching; /* its own */
    *matching->work += 8;
    if (tour_matching_bound(matching) < matching->needed) {
        return BIOOPT_OK;
    }
    const uint32_t torn = torn_port(matching);
    if (torn != TOUR_NONE) {
        *matching->work += torn / 4;
        TRY(branch_on_port(self, torn));
        return branch_on_port(self, torn + 1);
    }
    const piece subtour = tightest_subtour(self);
    if (subtour.start == TOUR_NONE) {
        return pass_cover(self);
    }
    uint32_t port = subtour.start;
    do {
        TRY(branch_on_port(self, port));
        port = successor(matching, port);
    } while (port != subtour.start);
    return BIOOPT_OK;
}

static bioopt_status decide(void *relaxation, tour_pair link, bool keep)
{
    return tour_matching_decide(&((tour_subtours *)relaxation)->matching, link, keep);
}

static size_t mark(const void *relaxation)
{
    return ((const tour_subtours *)relaxation)->matching.changes;
}

static void undo(void *relaxation, size_t changes)
{
    tour_matching_undo(&((tour_subtours *)relaxation)->matching, changes);
}

static const tour_relaxation kind = {examine, decide, mark, undo};

bioopt_status tour_subtours_sweep(tour_subtours *self, tour_search *search)
{
    /* The root needs no cutting off, and its floor is not yet chosen. */
    self->matching.needed = self->branching.depth > 0 ? tour_sought(&self->branching, search) : 0;
    return tour_sweep(&self->branching, &kind, self, search, 0);
}

bioopt_status tour_subtours_branch(tour_subtours *self, int64_t needed)
{
    self->matching.needed = needed;
    return tour_branch(&self->branching, &kind, self);
}
