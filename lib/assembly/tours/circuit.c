#include "assembly/tours/circuit.h"

#include "core/memory.h"

#include <string.h>

void tour_offer(tour_search *search, const tour_sides *circuit, int64_t gain)
{
    if (gain > search->best_gain) {
        search->best_gain = gain;
        memcpy(search->best, circuit, search->graph.vertices * sizeof *circuit);
    }
}

static void insert_neighbour(tour_neighbours *near, int64_t *costs, int64_t cost, uint32_t to,
                             int64_t gain)
{
    near->count += near->count < TOUR_NEIGHBOURS;
    size_t at = near->count - 1;
    for (; at > 0 && costs[at - 1] > cost; at--) {
        costs[at] = costs[at - 1];
        near->to[at] = near->to[at - 1];
        near->gain[at] = near->gain[at - 1];
    }
    costs[at] = cost;
    near->to[at] = to;
    near->gain[at] = gain;
}

void tour_choose_neighbours(tour_search *search, tour_cost cost, void *context,
                            tour_neighbours *lists)
{
    const tour_graph *graph = &search->graph;
    for (uint32_t a = 0; a < graph->vertices; a++) {
        const tour_row row = tour_row_of(graph, a);
        tour_neighbours *near = &lists[a];
        int64_t costs[TOUR_NEIGHBOURS] = {0};
        near->count = 0;
        /* Each row starts elsewhere, so that equal costs do not all favour the same vertices. */
        size_t i = row.count > 0 ? (a >> graph->directed) % row.count : 0;
        for (size_t left = row.count; left > 0; left--, i = i + 1 < row.count ? i + 1 : 0) {
            const uint32_t b = tour_row_vertex(&row, i);
            if (tour_same_city(graph, a, b)) {
                continue;
            }
            const int64_t gain = tour_row_gain(&row, i);
            const int64_t price = cost ? cost(context, a, b, gain) : -gain;
            if (near->count < TOUR_NEIGHBOURS || price < costs[TOUR_NEIGHBOURS - 1]) {
                insert_neighbour(near, costs, price, b, gain);
            }
        }
        search->work += row.count;
    }
}

void tour_clear(const tour_graph *graph, tour_sides *sides)
{
    for (uint32_t vertex = 0; vertex < graph->vertices; vertex++) {
        sides[vertex] = (tour_sides){{graph->twin ? vertex ^ 1 : TOUR_NONE, TOUR_NONE}};
    }
}

uint32_t tour_walk(const tour_sides *sides, uint32_t start, uint32_t *vertices)
{
    uint32_t count = 0;
    uint32_t previous = tour_has_room(sides, start) ? TOUR_NONE : sides[start].to[1];
    uint32_t at = start;
    do {
        vertices[count++] = at;
        const uint32_t next = sides[at].to[0] ^ sides[at].to[1] ^ previous;
        previous = at;
        at = next;
    } while (at != start && at != TOUR_NONE);
    return count;
}

uint32_t tour_paths(const tour_graph *graph, const tour_sides *sides, uint32_t *spare,
                    tour_pair *ends)
{
    uint32_t count = 0;
    for (uint32_t a = graph->directed; a < graph->vertices; a += 1 + graph->directed) {
        if (tour_has_room(sides, a)) {
            const uint32_t b = spare[tour_walk(sides, a, spare) - 1];
            if (graph->directed || a <= b) {
                ends[count++] = (tour_pair){a, b};
            }
        }
    }
    return count;
}

int64_t tour_total(const tour_graph *graph, const tour_sides *sides)
{
    int64_t total = 0;
    for (uint32_t a = 0; a < graph->vertices; a++) {
        for (uint32_t side = graph->twin; side < 2; side++) {
            total += sides[a].to[side] < a ? tour_gain(graph, a, sides[a].to[side]) : 0;
        }
    }
    return total;
}
