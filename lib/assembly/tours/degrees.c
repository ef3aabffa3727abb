/* Prices are first sought on a few links for each vertex. All others are then checked against the
 * tree, which makes the bound valid and picks new neighbours, and those are added for another pass.
 * At last only links that could be in a better circuit are kept. They are branched
 * on, and each branch drops those that its own tree rules out. */
#include "assembly/tours/degrees.h"

#include "assembly/tours/branching.h"
#include "assembly/tours/one_tree.h"
#include "core/memory.h"

#include <string.h>

enum {
    CORE_NEIGHBOURS = 5,
    FIRST_PATIENCE = 4, /* which doubles in each of the next passes */
    LEAST_PASSES = 3,
    MOST_PASSES = 12,
    MOST_EDGES_FOR_A_VERTEX = 30,
    SHARES = 256,
    BRANCH_STEPS = 40,
    BRANCH_PATIENCE = 5,
};
static const double first_pace = 2;
static const double rough_pace = 0.06; /* that ends a pass, unless it may be the last */
static const double fine_pace = 0.01;

struct tour_degrees {
    tour_search *search;
    tour_one_tree relaxed;
    tour_breeder *breeder;
    tour_neighbours *near;
    uint32_t passes;
    int64_t missed;   /* the most that links outside the edges could add to the tree */
    int64_t lowest;   /* the least gain for which the edges hold every circuit */
    uint8_t *is_edge; /* a bit for each pair of vertices */
    tour_branching branching;
    uint32_t *decided; /* edges, in the order that they were; NULL until branching begins */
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
            (tour_edge){tour_gain(graph, a, b), ends, TOUR_OPEN, 0};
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
        for (uint32_t i = 0; i < MIN(self->near[vertex].count, CORE_NEIGHBOURS); i++) {
            TRY(add_edge(self, vertex, self->near[vertex].to[i]));
        }
    }
    return tour_one_tree_begin(&self->relaxed, first_pace);
}

static size_t pair_bytes(const tour_graph *graph)
{
    return (size_t)graph->vertices * graph->vertices / 8 + 1;
}

bioopt_status tour_degrees_create(tour_search *search, const tour_matching *matching,
                                  tour_breeder *breeder, tour_degrees **degrees)
{
    TRY(ALLOC(*degrees, 1));
    tour_degrees *self = *degrees;
    self->search = search;
    self->breeder = breeder;
    TRY(COPY(self->near, search->near, search->graph.vertices));
    TRY(tour_one_tree_init(&self->relaxed, search));
    TRY(ALLOC(self->is_edge, pair_bytes(&search->graph)));
    TRY(ALLOC(self->kept, search->graph.vertices));
    for (uint32_t vertex = 0; vertex < search->graph.vertices; vertex++) {
        self->relaxed.prices[vertex] = tour_matching_price(matching, vertex);
    }
    return begin_pass(self);
}

void tour_degrees_destroy(tour_degrees *self)
{
    if (self) {
        tour_one_tree_clear(&self->relaxed);
        tour_branching_clear(&self->branching);
        memory_free(self->near);
        memory_free(self->is_edge);
        memory_free(self->decided);
        memory_free(self->kept);
        memory_free(self->fork_prices);
        memory_free(self);
    }
}

bool tour_degrees_finished(const tour_degrees *self)
{
    return self->search->bound < self->lowest;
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

/* Counts the links by their share of `room` that they lose or, with no `counts`, makes edges of
 * those that lose no more than it. */
static bioopt_status sift_links(tour_degrees *self, int64_t room, size_t counts[SHARES])
{
    const tour_graph *graph = &self->search->graph;
    for (uint32_t a = 0; a < graph->vertices; a++) {
        const tour_row row = tour_row_of(graph, a);
        for (size_t i = ((a | graph->twin) + 1) >> graph->directed; i < row.count; i++) {
            const uint32_t b = tour_row_vertex(&row, i);
            const int64_t loss = tour_one_tree_loss(&self->relaxed, a, b, tour_row_gain(&row, i));
            if (loss <= room && counts) {
                counts[MAX(loss, 0) / (room / SHARES + 1)]++;
            } else if (loss <= room) {
                TRY(add_edge(self, a, b));
            }
        }
        self->search->work += 2 * row.count;
    }
    return BIOOPT_OK;
}

/* Keeps every link that could be in a better circuit, or as many of them as is practical. */
static bioopt_status begin_branching(tour_degrees *self)
{
    const tour_graph *graph = &self->search->graph;
    const int64_t ceiling = self->relaxed.bound + self->missed;
    int64_t room = ceiling - tour_needed(self->search);
    size_t counts[SHARES] = {0};
    TRY(sift_links(self, room, counts));
    for (size_t share = 0, total = 0; share < SHARES; share++) {
        total += counts[share];
        if (total > (size_t)MOST_EDGES_FOR_A_VERTEX * graph->vertices) {
            room = MIN(room, (int64_t)share * (room / SHARES + 1) - 1);
            break;
        }
    }
    self->lowest = room < 0 ? INT64_MAX : ceiling - room;
    self->relaxed.edge_count = 0;
    memset(self->is_edge, 0, pair_bytes(graph));
    TRY(room < 0 ? BIOOPT_OK : sift_links(self, room, NULL));
    TRY(GROW(self->fork_prices, self->fork_price_capacity, graph->vertices));
    memcpy(self->fork_prices, self->relaxed.prices, graph->vertices * sizeof *self->fork_prices);
    return ALLOC(self->decided, self->relaxed.edge_count);
}

static bioopt_status end_pass(tour_degrees *self)
{
    tour_search *search = self->search;
    tour_one_tree_settle(&self->relaxed);
    self->missed = 0;
    tour_choose_neighbours(search, check_link, self, self->near);
    search->bound = MIN(search->bound, self->relaxed.bound + self->missed);
    tour_polish(self->breeder, tour_one_tree_cover(&self->relaxed));
    if (self->passes > 0) { /* the first prices are too rough to guide the breeding */
        memcpy(search->near, self->near, search->graph.vertices * sizeof *search->near);
    }
    const bool is_complete = self->missed <= (self->relaxed.bound - search->best_gain) / 20;
    if (++self->passes < (is_complete ? LEAST_PASSES : MOST_PASSES)) {
        return begin_pass(self);
    }
    return search->bound < tour_needed(search) ? BIOOPT_OK : begin_branching(self);
}

static void set_state(tour_degrees *self, uint32_t index, tour_edge_state state)
{
    tour_edge *edge = &self->relaxed.edges[index];
    edge->state = state;
    self->kept[edge->ends.a] += state == TOUR_KEPT;
    self->kept[edge->ends.b] += state == TOUR_KEPT;
    self->decided[self->decided_count++] = index;
}

/* A branch's link is named by its edge, in `a`. A fork is an edge and then TOUR_NONE, so that its
 * second branch only keeps the edge. */
static bioopt_status decide(void *relaxation, tour_pair link, bool keep)
{
    if (link.a != TOUR_NONE) {
        set_state(relaxation, link.a, keep ? TOUR_KEPT : TOUR_DROPPED);
    }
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
    const int64_t room = relaxed->bound - tour_sought(&self->branching, self->search);
    for (size_t i = 0; i < relaxed->usable_count; i++) {
        const tour_edge *edge = &relaxed->edges[relaxed->usable[i]];
        if (edge->state == TOUR_OPEN &&
            tour_one_tree_loss(relaxed, edge->ends.a, edge->ends.b, edge->gain) > room) {
            set_state(self, relaxed->usable[i], TOUR_DROPPED);
        }
    }
    self->search->work += 4 * relaxed->usable_count;
}

/* The open edge of the tree that the latest trees were most divided on. One of low gain is
 * preferred, since it tends to join distant parts, and deciding it changes most. */
static uint32_t doubtful_edge(const tour_degrees *self)
{
    const tour_one_tree *relaxed = &self->relaxed;
    const tour_graph *graph = &self->search->graph;
    uint32_t chosen = TOUR_NONE;
    double most = -1;
    for (uint32_t i = 0; i < graph->cities; i++) {
        const tour_edge *edge = &relaxed->edges[relaxed->tree[i].edge];
        const double regret = graph->range * graph->scale - (double)edge->gain;
        const double doubt =
            edge->uses * (BRANCH_STEPS + 1 - edge->uses) * (regret + (double)graph->unit);
        if (edge->state == TOUR_OPEN && doubt > most) {
            chosen = relaxed->tree[i].edge;
            most = doubt;
        }
    }
    return chosen;
}

/* Each branch starts from the prices of its fork. */
static bioopt_status examine(void *relaxation, tour_branching *branching)
{
    tour_degrees *self = relaxation;
    tour_one_tree *relaxed = &self->relaxed;
    const size_t count = self->search->graph.vertices;
    TRY(GROW(self->fork_prices, self->fork_price_capacity, (branching->depth + 2) * count));
    int64_t *prices = self->fork_prices + branching->depth * count;
    memcpy(relaxed->prices, prices, count * sizeof *prices);
    drop_at_full_vertices(self);
    TRY(tour_one_tree_begin(relaxed, first_pace));
    for (uint32_t step = 0; step < BRANCH_STEPS; step++) {
        tour_one_tree_step(relaxed, branching->floor - branching->stride, BRANCH_PATIENCE);
        if (relaxed->best_bound < tour_sought(branching, self->search)) {
            return BIOOPT_OK;
        }
    }
    tour_one_tree_settle(relaxed);
    drop_costly_edges(self);
    tour_polish(self->breeder, tour_one_tree_cover(relaxed));
    memcpy(prices + count, relaxed->prices, count * sizeof *prices);
    TRY(tour_branch_on(branching, (tour_pair){.a = doubtful_edge(self)}));
    return tour_branch_on(branching, (tour_pair){.a = TOUR_NONE});
}

bioopt_status tour_degrees_advance(tour_degrees *self)
{
    static const tour_relaxation kind = {examine, decide, mark, undo};
    tour_one_tree *relaxed = &self->relaxed;
    if (self->decided) {
        return tour_sweep(&self->branching, &kind, self, self->search, self->lowest);
    }
    tour_one_tree_step(relaxed, 0, (uint32_t)FIRST_PATIENCE << MIN(self->passes, 3));
    const double last_pace = self->passes + 1 < LEAST_PASSES ? rough_pace : fine_pace;
    const bool going =
        relaxed->best_bound >= tour_needed(self->search) && relaxed->pace > last_pace;
    return going ? BIOOPT_OK : end_pass(self);
}
