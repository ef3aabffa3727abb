/* Trees are found by Boruvka's method, which needs no sorting, and prices by subgradient steps of
 * Polyak's length, with momentum to damp their zigzag. */
#include "assembly/tours/one_tree.h"

#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

#define KEPT_WEIGHT (INT64_C(1) << 60)
#define MOST_PRICE 0x1p45 /* so that no sum overflows */
#define NO_TREE INT64_MIN

static const double momentum = 0.9;

bioopt_status tour_one_tree_init(tour_one_tree *self, tour_search *search)
{
    const tour_graph *graph = &search->graph;
    self->search = search;
    TRY(ALLOC(self->prices, graph->vertices));
    TRY(ALLOC(self->surplus, graph->vertices));
    TRY(ALLOC(self->tree, graph->cities));
    TRY(ALLOC(self->direction, graph->vertices));
    TRY(ALLOC(self->best_prices, graph->vertices));
    TRY(ALLOC(self->parents, graph->cities));
    TRY(ALLOC(self->choices, graph->cities));
    TRY(ALLOC(self->levels, graph->cities));
    return ALLOC(self->circuit, graph->vertices);
}

void tour_one_tree_clear(tour_one_tree *self)
{
    memory_free(self->edges);
    memory_free(self->prices);
    memory_free(self->surplus);
    memory_free(self->tree);
    memory_free(self->usable);
    memory_free(self->direction);
    memory_free(self->best_prices);
    memory_free(self->bridges);
    memory_free(self->parents);
    memory_free(self->choices);
    memory_free(self->levels);
    memory_free(self->circuit);
}

bioopt_status tour_one_tree_begin(tour_one_tree *self, double pace)
{
    TRY(GROW(self->usable, self->usable_capacity, self->edge_count));
    TRY(GROW(self->bridges, self->bridge_capacity, self->edge_count));
    self->usable_count = 0;
    for (uint32_t i = 0; i < self->edge_count; i++) {
        self->edges[i].uses = 0;
        self->usable[self->usable_count] = i;
        self->usable_count += self->edges[i].state != TOUR_DROPPED;
    }
    memset(self->direction, 0, self->search->graph.vertices * sizeof *self->direction);
    self->best_bound = INT64_MAX;
    self->pace = pace;
    self->idle = 0;
    self->search->work += self->edge_count / 4;
    return BIOOPT_OK;
}

/* Puts the first city's best two edges in the tree, and gives the count of the other bridges. */
static uint32_t weigh_edges(tour_one_tree *self)
{
    const uint32_t twin = self->search->graph.twin;
    uint32_t count = 0;
    self->tree[0].weight = self->tree[1].weight = NO_TREE;
    for (size_t i = 0; i < self->usable_count; i++) {
        const tour_edge *edge = &self->edges[self->usable[i]];
        const int64_t weight = edge->gain - self->prices[edge->ends.a] - self->prices[edge->ends.b];
        const tour_bridge bridge = {edge->state == TOUR_KEPT ? KEPT_WEIGHT : weight,
                                    self->usable[i],
                                    {edge->ends.a >> twin, edge->ends.b >> twin}};
        if (bridge.joins.a > 0) {
            self->bridges[count++] = bridge;
        } else if (bridge.weight > self->tree[0].weight) {
            self->tree[1] = self->tree[0];
            self->tree[0] = bridge;
        } else if (bridge.weight > self->tree[1].weight) {
            self->tree[1] = bridge;
        }
    }
    return count;
}

static inline void choose(tour_one_tree *self, uint32_t set, uint32_t bridge, int64_t weight)
{
    const bool better = weight > self->levels[set];
    self->choices[set] = better ? bridge : self->choices[set];
    self->levels[set] = better ? weight : self->levels[set];
}

/* Joins each set by its best bridge, and gives the new size of the tree. */
static uint32_t join_sets(tour_one_tree *self, uint32_t count, uint32_t size)
{
    const uint32_t cities = self->search->graph.cities;
    for (uint32_t i = 0; i < count; i++) {
        choose(self, self->bridges[i].joins.a, i, self->bridges[i].weight);
        choose(self, self->bridges[i].joins.b, i, self->bridges[i].weight);
    }
    for (uint32_t set = 1; set < cities; set++) {
        if (self->levels[set] != NO_TREE) {
            const tour_bridge *bridge = &self->bridges[self->choices[set]];
            const uint32_t a = tour_root(self->parents, bridge->joins.a);
            const uint32_t b = tour_root(self->parents, bridge->joins.b);
            if (a != b) {
                self->parents[MAX(a, b)] = MIN(a, b);
                self->tree[size++] = *bridge;
            }
            self->levels[set] = NO_TREE;
        }
    }
    for (uint32_t set = 1; set < cities; set++) {
        self->parents[set] = self->parents[self->parents[set]]; /* a lower one, so already a root */
    }
    self->search->work += count + cities;
    return size;
}

static uint32_t drop_inner_bridges(tour_one_tree *self, uint32_t count)
{
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        tour_bridge bridge = self->bridges[i];
        bridge.joins = (tour_pair){self->parents[bridge.joins.a], self->parents[bridge.joins.b]};
        self->bridges[left] = bridge;
        left += bridge.joins.a != bridge.joins.b;
    }
    return left;
}

/* Finds the best tree and its bound, which is NO_TREE if the edges have none. */
static void span(tour_one_tree *self)
{
    const tour_graph *graph = &self->search->graph;
    uint32_t size = 2;
    for (uint32_t city = 0; city < graph->cities; city++) {
        self->parents[city] = city;
        self->levels[city] = NO_TREE;
    }
    for (uint32_t count = weigh_edges(self); count > 0; count = drop_inner_bridges(self, count)) {
        size = join_sets(self, count, size);
    }
    if (size < graph->cities || self->tree[1].weight == NO_TREE) {
        self->bound = NO_TREE;
        return;
    }
    self->bound = 0;
    for (uint32_t vertex = 0; vertex < graph->vertices; vertex++) {
        self->surplus[vertex] = graph->twin ? -1 : -2;
    }
    for (uint32_t i = 0; i < size; i++) {
        tour_edge *edge = &self->edges[self->tree[i].edge];
        edge->uses++;
        self->surplus[edge->ends.a]++;
        self->surplus[edge->ends.b]++;
        self->bound += edge->gain;
    }
    for (uint32_t vertex = 0; vertex < graph->vertices; vertex++) {
        self->bound -= self->prices[vertex] * self->surplus[vertex];
    }
    self->search->work += 2 * (uint64_t)graph->vertices;
}

tour_sides *tour_one_tree_cover(tour_one_tree *self)
{
    tour_clear(&self->search->graph, self->circuit);
    for (uint32_t i = 0; i < self->search->graph.cities; i++) {
        const tour_pair ends = self->edges[self->tree[i].edge].ends;
        tour_try_join(self->circuit, ends.a, ends.b);
    }
    return self->circuit;
}

static void move_prices(tour_one_tree *self, int64_t aim)
{
    const uint32_t count = self->search->graph.vertices;
    double square = 0;
    bool is_circuit = true;
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        self->direction[vertex] = momentum * self->direction[vertex] + self->surplus[vertex];
        square += self->direction[vertex] * self->direction[vertex];
        is_circuit &= self->surplus[vertex] == 0;
    }
    if (is_circuit) {
        tour_offer(self->search, tour_one_tree_cover(self), self->bound);
        return;
    }
    const double gap = (double)(self->best_bound - MAX(aim, self->search->best_gain));
    const double length = self->pace * gap / MAX(square, 1);
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        const double price = (double)self->prices[vertex] + length * self->direction[vertex];
        self->prices[vertex] = (int64_t)MAX(-MOST_PRICE, MIN(price, MOST_PRICE));
    }
}

void tour_one_tree_step(tour_one_tree *self, int64_t aim, uint32_t patience)
{
    span(self);
    if (self->bound < self->best_bound) {
        self->best_bound = self->bound;
        memcpy(self->best_prices, self->prices,
               self->search->graph.vertices * sizeof *self->prices);
        self->idle = 0;
        self->pace = MIN(self->pace * 1.1, 2);
    } else if (++self->idle >= patience) {
        self->pace /= 2;
        self->idle = 0;
    }
    if (self->best_bound >= tour_needed(self->search)) {
        move_prices(self, aim);
    }
}

static int by_falling_weight(const void *left, const void *right)
{
    const tour_bridge *a = left;
    const tour_bridge *b = right;
    if (a->weight != b->weight) {
        return a->weight > b->weight ? -1 : 1;
    }
    return a->edge < b->edge ? -1 : 1;
}

static uint32_t top_of(const tour_one_tree *self, uint32_t city)
{
    while (self->parents[city] != city) {
        city = self->parents[city];
    }
    return city;
}

/* Joins the cities again from the best edge down, noting at what weight each set is absorbed. The
 * smaller set always is, so the climb from two cities to where they meet is short. */
void tour_one_tree_settle(tour_one_tree *self)
{
    const tour_graph *graph = &self->search->graph;
    uint32_t *sizes = self->choices;
    memcpy(self->prices, self->best_prices, graph->vertices * sizeof *self->prices);
    span(self);
    qsort(self->tree + 2, graph->cities - 2, sizeof *self->tree, by_falling_weight);
    for (uint32_t city = 0; city < graph->cities; city++) {
        self->parents[city] = city;
        sizes[city] = 1;
    }
    for (uint32_t i = 2; i < graph->cities; i++) {
        const tour_pair ends = self->edges[self->tree[i].edge].ends;
        const uint32_t a = top_of(self, ends.a >> graph->twin);
        const uint32_t b = top_of(self, ends.b >> graph->twin);
        const uint32_t smaller = sizes[a] < sizes[b] ? a : b;
        self->parents[smaller] = a ^ b ^ smaller;
        self->levels[smaller] = self->tree[i].weight;
        sizes[a ^ b ^ smaller] += sizes[smaller];
    }
    self->search->work += 20 * (uint64_t)graph->cities;
}

int64_t tour_one_tree_loss(const tour_one_tree *self, uint32_t a, uint32_t b, int64_t gain)
{
    const int64_t weight = gain - self->prices[a] - self->prices[b];
    int64_t displaced = self->tree[1].weight;
    a >>= self->search->graph.twin;
    b >>= self->search->graph.twin;
    while (a != b && a > 0 && b > 0) {
        const uint32_t earlier = self->levels[a] > self->levels[b] ? a : b;
        displaced = self->levels[earlier];
        b ^= a ^ earlier;
        a = self->parents[earlier];
    }
    return displaced - weight;
}
