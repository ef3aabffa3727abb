/* The assignment relaxation: each city has at most one link out and one in, in any number of paths
 * and cycles.
 *
 * It is a matching between even and odd ports. In a directed graph the ports are the vertices.
 * Otherwise vertex v has the ports 2v and 2v + 1, so that a circuit is matched once each way round.
 */
#pragma once

#include "assembly/tours/circuit.h"

typedef struct {
    int64_t price;
    uint32_t mate; /* or TOUR_NONE */
    uint32_t bans; /* the latest of its dropped links, as an entry of the history, or TOUR_NONE */
    bool kept;     /* whether its link is settled */
} tour_port;

typedef struct {
    tour_port before;
    int64_t total_before;
    uint32_t port;
    uint32_t banned;
} tour_change;

typedef struct {
    int64_t distance;
    uint32_t port;
} tour_reach;

typedef struct {
    const tour_graph *graph;
    uint64_t *work;
    uint32_t split;  /* 1 if a vertex has two ports, or 0 */
    uint32_t copies; /* of a link that are kept or dropped together: 2 if oriented, or 1 */
    uint32_t count;
    tour_port *ports;
    uint32_t solved; /* the ports before this one have had their turn */
    int64_t total;   /* of the prices */
    int64_t needed;  /* the bound below which a branch is given up */
    tour_change *history;
    size_t changes;
    size_t history_capacity;
    /* Of the present search for a cheapest path. */
    int64_t *distances;
    uint32_t *via;
    uint32_t *touched;
    uint32_t touched_count;
    tour_reach *heap;
    size_t heap_count;
    size_t heap_capacity;
} tour_matching;

CHECKED bioopt_status tour_matching_init(tour_matching *self, const tour_graph *graph,
                                         uint64_t *work);
void tour_matching_clear(tour_matching *self);

/* Works towards the best matching, until it is solved or the count of work reaches `limit`. */
CHECKED bioopt_status tour_matching_solve(tour_matching *self, uint64_t limit);

static inline bool tour_matching_solved(const tour_matching *self)
{
    return self->solved == self->count;
}

/* It holds at every stage. */
static inline int64_t tour_matching_bound(const tour_matching *self)
{
    return self->total / self->copies;
}

/* The price of a vertex. Those of a link's two add up to its gain or more, but for rounding. */
static inline int64_t tour_matching_price(const tour_matching *self, uint32_t vertex)
{
    const tour_port *ports = &self->ports[vertex << self->split];
    return (ports[0].price + ports[self->split].price) / 2;
}

/* The other port of the city that `port` enters or leaves. */
static inline uint32_t tour_matching_across(const tour_matching *self, uint32_t port)
{
    return port ^ (2 * self->copies - 1);
}

/* Keeps or drops a link between ports, and solves again. */
CHECKED bioopt_status tour_matching_decide(tour_matching *self, tour_pair link, bool keep);

/* Goes back to when there were that many `changes`. */
void tour_matching_undo(tour_matching *self, size_t changes);
