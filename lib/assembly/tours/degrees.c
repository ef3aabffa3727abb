/* Prices are first sought on a few links for each vertex. All others are then checked against the
 * tree, which makes the bound valid and picks new neighbours, and those are added for another pass.
 * At last only links that could be in a better circuit are kept. If few enough, they are branched
 * on, and each branch drops those that its own tree rules out. */
#include "assembly/tours/degrees.h"

#include "assembly/tours/branching.h"
#include "assembly/tours/one_tree.h"
#include "core/memory.h"

#include <string.h>

enum {
    CORE_NEIGHBOURS = 5,
    LEAST_PASSES = 3,
    MOST_PASSES = 12,
    MOST_EDGES_FOR_A_VERTEX = 30,
    BRANCH_STEPS = 40,
    BRANCH_PATIENCE = 5,
};
static const double first_pace = 1;
static const double last_pace = 0.01;

typedef enum { BOUNDING, WAITING, BRANCHING } stage;

struct tour_degrees {
    tour_search *search;
    tour_one_tree relaxed;
    stage stage;
    uint32_t passes;
    int64_t missed;     /* the most that links outside the edges could add to the tree */
    int64_t waited_for; /* the best gain when too many links were left */
    uint8_t *is_edge;   /* a bit for each pair of vertices */
    tour_branching branching;
    uint32_t *decided; /* edges, in the order that they were */
    size_t decided_count;
    uint32_t *kept; /* the count of such edges at each vertex */
    int64_t *fork_prices;
    size_t fork_price_capacity;
};

static bioopt_status add_edge(tour_degrees *self, uint32_t a, uint32_t b)
{
    const tour_graph *graph = &self->search->graph;
    tour_one_tree *relaxed = &self->relaxed;
    const tour_pair ends = {MIN(a, b), MAX(a, b)};
    const size_t bit = (size_t)ends.a * graph->vertices + ends.b;
    if (!(self->is_edge[bit / 8] >> bit % 8 & 1)) {
        self->is_edge[bit / 8] |= (uint8_t)(1 << bit % 8);
        TRY(GROW(relaxed->edges, relaxed->edge_capacity, relaxed->edge_count + 1));
        relaxed->edges[relaxed->edge_count++] =
            (tour_edge){tour_gain(graph, a, b), ends, TOUR_OPEN};
    }
    return BIOOPT_OK;
}

/* The best circuit's links make sure that there is a tree. */
static bioopt_status begin_pass(tour_degrees *self)
{
    const tour_search *search = self->search;
    for (uint32_t vertex = 0; vertex < search->graph.vertices; vertex++) {
        for (uint32_t side = search->graph.twin; side < 2; side++) {
            TRY(add_edge(self, vertex, search->best[vertex].to[side]));
        }
        for (uint32_t i = 0; i < MIN(search->near[vertex].count, CORE_NEIGHBOURS); i++) {
            TRY(add_edge(self, vertex, search->near[vertex].to[i]));
        }
    }
    return tour_one_tree_begin(&self->relaxed, first_pace);
}

static size_t pair_bytes(const tour_graph *graph)
{
    return (size_t)graph->vertices * graph->vertices / 8 + 1;
}

bioopt_status tour_degrees_create(tour_search *search, const tour_matching *matching,
                                  tour_degrees **degrees)
{
    TRY(ALLOC(*degrees, 1));
    tour_degrees *self = *degrees;
    self->search = search;
    TRY(tour_one_tree_init(&self->relaxed, search));
    TRY(ALLOC(self->is_edge, pair_bytes(&search->graph)));
    TRY(ALLOC(self->kept, search->graph.vertices));
    for (uint32_t vertex = 0; vertex < search->graph.vertices; vertex++) {
        self->relaxed.prices[vertex] = tour_matching_price(matching, vertex);
    }
    return begin_pass(self);
}

void tour_degrees_free(tour_degrees *self)
{
    if (self) {
        tour_one_tree_free(&self->relaxed);
        tour_branching_free(&self->branching);
        memory_free(self->is_edge);
        memory_free(self->decided);
        memory_free(self->kept);
        memory_free(self->fork_prices);
        memory_free(self);
    }
}

bool tour_degrees_bounding(const tour_degrees *self)
{
    return self->stage == BOUNDING;
}

bool tour_degrees_waiting(const tour_degrees *self)
{
    return self->stage == WAITING && self->waited_for == self->search->best_gain;
}

static int64_t check_link(void *context, uint32_t a, uint32_t b, int64_t gain)
{
    tour_degrees *self = context;
    const int64_t loss = tour_one_tree_loss(&self->relaxed, a, b, gain);
    if (loss < 0 && a < b) {
        const tour_pair best = self->relaxed.edges[self->relaxed.tree[0].edge].ends;
        const bool in_tree = best.a == a && best.b == b; /* the one edge that beats its rival */
        self->missed = MIN(self->missed - (in_tree ? 0 : loss), INT64_MAX / 4);
    }
    self->search->work += 3;
    return loss;
}

static bioopt_status end_pass(tour_degrees *self)
{
    tour_search *search = self->search;
    tour_one_tree_settle(&self->relaxed);
    self->missed = 0;
    tour_choose_neighbours(search, check_link, self);
    search->bound = MIN(search->bound, self->relaxed.bound + self->missed);
    const bool is_complete = self->missed <= (self->relaxed.bound - search->best_gain) / 20;
    if (++self->passes < (is_complete ? LEAST_PASSES : MOST_PASSES)) {
        return begin_pass(self);
    }
    self->stage = WAITING;
    self->waited_for = -1;
    return BIOOPT_OK;
}

/* Counts the links that could be in a better circuit and, if asked, makes them the edges. */
static bioopt_status sift_links(tour_degrees *self, bool add, size_t *count)
{
    const tour_graph *graph = &self->search->graph;
    const int64_t room = self->relaxed.bound + self->missed - tour_needed(self->search);
    *count = 0;
    for (uint32_t a = 0; a < graph->vertices; a++) {
        const tour_row row = tour_row_of(graph, a);
        for (size_t i = 0; i < row.count; i++) {
            const uint32_t b = tour_row_vertex(&row, i);
            if (b > (a | graph->twin) &&
                tour_one_tree_loss(&self->relaxed, a, b, tour_row_gain(&row, i)) <= room) {
                ++*count;
                TRY(add ? add_edge(self, a, b) : BIOOPT_OK);
            }
        }
        self->search->work += 2 * row.count;
    }
    return BIOOPT_OK;
}

static bioopt_status try_branching(tour_degrees *self)
{
    const tour_graph *graph = &self->search->graph;
    size_t count = 0;
    self->waited_for = self->search->best_gain;
    TRY(sift_links(self, false, &count));
    if (count > (size_t)MOST_EDGES_FOR_A_VERTEX * graph->vertices) {
        return BIOOPT_OK;
    }
    self->stage = BRANCHING;
    self->relaxed.edge_count = 0;
    memset(self->is_edge, 0, pair_bytes(graph));
    TRY(sift_links(self, true, &count));
    return ALLOC(self->decided, count);
}

static void set_state(tour_degrees *self, uint32_t index, tour_edge_state state)
{
    tour_edge *edge = &self->relaxed.edges[index];
    edge->state = state;
    self->kept[edge->ends.a] += state == TOUR_KEPT;
    self->kept[edge->ends.b] += state == TOUR_KEPT;
    self->decided[self->decided_count++] = index;
}

/* A branch's link is named by its edge, in `a`. */
static bioopt_status decide(void *relaxation, tour_pair link, bool keep)
{
    set_state(relaxation, link.a, keep ? TOUR_KEPT : TOUR_DROPPED);
    return BIOOPT_OK;
}

static size_t mark(const void *relaxation)
{
    return ((const tour_degrees *)relaxation)->decided_count;
}

static void undo(void *relaxation, size_t count)
{
    tour_degrees *self = relaxation;
    while (self->decided_count > count) {
        tour_edge *edge = &self->relaxed.edges[self->decided[--self->decided_count]];
        self->kept[edge->ends.a] -= edge->state == TOUR_KEPT;
        self->kept[edge->ends.b] -= edge->state == TOUR_KEPT;
        edge->state = TOUR_OPEN;
    }
}

static uint32_t links_wanted(const tour_degrees *self, uint32_t vertex)
{
    return 2 - self->search->graph.twin - self->kept[vertex];
}

static void drop_at_full_vertices(tour_degrees *self)
{
    for (uint32_t i = 0; i < self->relaxed.edge_count; i++) {
        const tour_edge *edge = &self->relaxed.edges[i];
        if (edge->state == TOUR_OPEN &&
            (links_wanted(self, edge->ends.a) == 0 || links_wanted(self, edge->ends.b) == 0)) {
            set_state(self, i, TOUR_DROPPED);
        }
    }
    self->search->work += self->relaxed.edge_count / 4;
}

static void drop_costly_edges(tour_degrees *self)
{
    const tour_one_tree *relaxed = &self->relaxed;
    const int64_t room = relaxed->bound - tour_needed(self->search);
    for (size_t i = 0; i < relaxed->usable_count; i++) {
        const tour_edge *edge = &relaxed->edges[relaxed->usable[i]];
        if (edge->state == TOUR_OPEN &&
            tour_one_tree_loss(relaxed, edge->ends.a, edge->ends.b, edge->gain) > room) {
            set_state(self, relaxed->usable[i], TOUR_DROPPED);
        }
    }
    self->search->work += 4 * relaxed->usable_count;
}

/* Of the vertices with too many links, the one whose price has risen most in this branch. */
static uint32_t crowded_vertex(const tour_degrees *self, const int64_t *prices_before)
{
    const tour_one_tree *relaxed = &self->relaxed;
    uint32_t chosen = 0;
    int64_t most = INT64_MIN;
    for (uint32_t vertex = 0; vertex < self->search->graph.vertices; vertex++) {
        const int64_t rise = relaxed->prices[vertex] - prices_before[vertex];
        if (relaxed->surplus[vertex] > 0 && rise > most) {
            chosen = vertex;
            most = rise;
        }
    }
    return chosen;
}

static bioopt_status branch_at(tour_degrees *self, uint32_t vertex)
{
    const tour_one_tree *relaxed = &self->relaxed;
    uint32_t left = links_wanted(self, vertex) + 1;
    for (uint32_t i = 0; left > 0; i++) {
        const tour_edge *edge = &relaxed->edges[relaxed->tree[i].edge];
        if (edge->state == TOUR_OPEN && (edge->ends.a == vertex || edge->ends.b == vertex)) {
            TRY(tour_branch_on(&self->branching, (tour_pair){.a = relaxed->tree[i].edge}));
            left--;
        }
    }
    return BIOOPT_OK;
}

/* Each branch starts from the prices of its fork. */
static bioopt_status examine(void *relaxation, tour_branching *branching)
{
    tour_degrees *self = relaxation;
    tour_one_tree *relaxed = &self->relaxed;
    const size_t count = self->search->graph.vertices;
    TRY(GROW(self->fork_prices, self->fork_price_capacity, (branching->depth + 2) * count));
    int64_t *prices = self->fork_prices + branching->depth * count;
    if (branching->depth == 0) {
        memcpy(prices, relaxed->prices, count * sizeof *prices);
    }
    memcpy(relaxed->prices, prices, count * sizeof *prices);
    drop_at_full_vertices(self);
    TRY(tour_one_tree_begin(relaxed, first_pace));
    for (uint32_t step = 0; step < BRANCH_STEPS; step++) {
        if (!tour_one_tree_step(relaxed, BRANCH_PATIENCE)) {
            return BIOOPT_OK;
        }
    }
    tour_one_tree_settle(relaxed);
    drop_costly_edges(self);
    memcpy(prices + count, relaxed->prices, count * sizeof *prices);
    return branch_at(self, crowded_vertex(self, prices));
}

static bioopt_status branch(tour_degrees *self)
{
    static const tour_relaxation kind = {examine, decide, mark, undo};
    TRY(tour_branch(&self->branching, &kind, self));
    self->search->bound = self->branching.exhausted ? self->search->best_gain : self->search->bound;
    return BIOOPT_OK;
}

bioopt_status tour_degrees_advance(tour_degrees *self)
{
    if (self->stage != BOUNDING) {
        return self->stage == WAITING ? try_branching(self) : branch(self);
    }
    const uint32_t patience = 4U << MIN(self->passes, 3);
    const bool going = tour_one_tree_step(&self->relaxed, patience);
    return going && self->relaxed.pace > last_pace ? BIOOPT_OK : end_pass(self);
}
