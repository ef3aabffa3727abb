/* Circuits, and what all parts of the search share: the best one, the links worth trying, and the
 * count of work. */
#pragma once

#include "assembly/tours/graph.h"

enum { TOUR_NEIGHBOURS = 10 };

/* The two vertices beside one, or TOUR_NONE. A twin is always the first. */
typedef struct {
    uint32_t to[2];
} tour_sides;

typedef struct {
    uint32_t a;
    uint32_t b;
} tour_pair;

/* The most promising links of a vertex, best first. */
typedef struct {
    uint32_t count;
    uint32_t to[TOUR_NEIGHBOURS];
    int64_t gain[TOUR_NEIGHBOURS];
} tour_neighbours;

typedef struct {
    tour_graph graph;
    tour_neighbours *near;
    tour_sides *best;
    int64_t best_gain;
    int64_t bound; /* on the gain of any circuit */
    uint64_t work;
} tour_search;

/* What a circuit must gain to count as better than the best. */
static inline int64_t tour_needed(const tour_search *search)
{
    return search->best_gain + search->graph.unit;
}

/* Keeps a circuit if it is the best so far. */
void tour_offer(tour_search *search, const tour_sides *circuit, int64_t gain);

/* Chooses the neighbours of each vertex, from its links that cost least or, with no `cost`, gain
 * most. */
typedef int64_t (*tour_cost)(void *context, uint32_t a, uint32_t b, int64_t gain);
void tour_choose_neighbours(tour_search *search, tour_cost cost, void *context,
                            tour_neighbours *lists);

/* Leaves only the links between twins. */
void tour_clear(const tour_graph *graph, tour_sides *sides);

static inline bool tour_linked(const tour_sides *sides, uint32_t a, uint32_t b)
{
    return sides[a].to[0] == b || sides[a].to[1] == b;
}

static inline bool tour_has_room(const tour_sides *sides, uint32_t vertex)
{
    return tour_linked(sides, vertex, TOUR_NONE);
}

static inline void tour_relink(tour_sides *sides, uint32_t vertex, uint32_t from, uint32_t to)
{
    sides[vertex].to[sides[vertex].to[1] == from] = to;
}

static inline void tour_join(tour_sides *sides, uint32_t a, uint32_t b)
{
    tour_relink(sides, a, TOUR_NONE, b);
    tour_relink(sides, b, TOUR_NONE, a);
}

static inline bool tour_try_join(tour_sides *sides, uint32_t a, uint32_t b)
{
    const bool fits =
        tour_has_room(sides, a) && tour_has_room(sides, b) && !tour_linked(sides, a, b);
    if (fits) {
        tour_join(sides, a, b);
    }
    return fits;
}

static inline void tour_part(tour_sides *sides, uint32_t a, uint32_t b)
{
    tour_relink(sides, a, b, TOUR_NONE);
    tour_relink(sides, b, a, TOUR_NONE);
}

/* Lists the vertices of a cycle from `start`, or of a path from that end, and gives their count. */
uint32_t tour_walk(const tour_sides *sides, uint32_t start, uint32_t *vertices);

/* Lists a circuit from the first city on, in the direction of its links. */
static inline void tour_list(const tour_graph *graph, const tour_sides *circuit, uint32_t *vertices)
{
    tour_walk(circuit, graph->twin, vertices);
}

/* Gives the count of the paths among `sides`, and their ends: `a` to enter and `b` to leave by.
 * `spare` has room for all vertices. */
uint32_t tour_paths(const tour_graph *graph, const tour_sides *sides, uint32_t *spare,
                    tour_pair *ends);

int64_t tour_total(const tour_graph *graph, const tour_sides *sides);

/* Disjoint sets, in which a root is its own parent. */
static inline uint32_t tour_root(uint32_t *parents, uint32_t member)
{
    while (parents[member] != member) {
        member = parents[member] = parents[parents[member]];
    }
    return member;
}
