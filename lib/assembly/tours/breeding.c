/* Edge assembly crossover (Nagata and Kobayashi). The links in which two parents differ fall into
 * closed trails that alternate between them. A child is the mother with one trail switched to the
 * father's links, and the cycles that this leaves patched together. It replaces her if it gains,
 * and among children the one that gains most for the variety that the population loses is chosen.
 *
 * A population that stalls is given the best circuit so far. When it stalls again, a larger one
 * starts afresh. So easy problems are solved by a small one, and hard ones get the size they need.
 */
#include "assembly/tours/breeding.h"

#include "assembly/tours/descent.h"
#include "assembly/tours/patching.h"
#include "core/memory.h"
#include "core/random.h"

#include <string.h>

enum {
    FIRST_SIZE = 12,
    MOST_SIZE = 384,
    MOST_VERTICES = 1 << 24, /* in all members together */
    CHILDREN = 8,
    STALLED_GENERATIONS = 2,
    MOST_DETOURS = 300, /* from the greedy choice, in a new member */
};

typedef struct {
    uint32_t start;
    uint32_t length;
} trail;

struct tour_breeder {
    tour_search *search;
    rng random;
    tour_descent descent;
    tour_patcher patcher;
    tour_sides *members;
    size_t capacity;
    int64_t gains[MOST_SIZE];
    uint32_t turns[MOST_SIZE];
    double harmonic[MOST_SIZE + 1]; /* the slope of f log f, for the entropy of links */
    uint32_t size;
    uint32_t born;
    uint32_t turn;
    uint32_t idle_turns;
    bool has_best;
    uint32_t *shuffled; /* vertices */
    uint32_t *far_ends; /* of the path that each vertex ends, while a member is made */
    /* While two parents are crossed. */
    tour_sides *unshared[2];
    uint32_t *walk;
    uint32_t *visits; /* where a vertex is in the walk, at an even and at an odd place */
    uint32_t *trail_vertices;
    trail *trails;
    uint32_t trail_count;
};

bioopt_status tour_breeder_create(tour_search *search, uint64_t seed, tour_breeder **breeder)
{
    const size_t count = search->graph.vertices;
    TRY(ALLOC(*breeder, 1));
    tour_breeder *self = *breeder;
    self->search = search;
    self->random = rng_stream(seed, 0);
    self->size = FIRST_SIZE;
    for (uint32_t i = 1; i <= MOST_SIZE; i++) {
        self->harmonic[i] = self->harmonic[i - 1] + 1.0 / i;
    }
    TRY(tour_descent_init(&self->descent, search));
    TRY(tour_patcher_init(&self->patcher, search));
    TRY(ALLOC(self->shuffled, count));
    TRY(ALLOC(self->far_ends, count));
    TRY(ALLOC(self->unshared[0], count));
    TRY(ALLOC(self->unshared[1], count));
    TRY(ALLOC(self->walk, 2 * count + 1));
    TRY(ALLOC(self->visits, 2 * count));
    memset(self->visits, 0xff, 2 * count * sizeof *self->visits);
    TRY(ALLOC(self->trail_vertices, 2 * count));
    return ALLOC(self->trails, count);
}

void tour_breeder_destroy(tour_breeder *self)
{
    if (self) {
        tour_descent_clear(&self->descent);
        tour_patcher_clear(&self->patcher);
        memory_free(self->members);
        memory_free(self->shuffled);
        memory_free(self->far_ends);
        memory_free(self->unshared[0]);
        memory_free(self->unshared[1]);
        memory_free(self->walk);
        memory_free(self->visits);
        memory_free(self->trail_vertices);
        memory_free(self->trails);
        memory_free(self);
    }
}

int64_t tour_polish(tour_breeder *self, tour_sides *sides)
{
    tour_complete(&self->patcher, sides);
    return tour_descend(&self->descent, sides);
}

static tour_sides *member(const tour_breeder *self, size_t index)
{
    return self->members + index * self->search->graph.vertices;
}

/* Links a vertex to its best neighbour that is free and would close no cycle, or to a later one. */
static void link_greedily(tour_breeder *self, tour_sides *sides, uint32_t a, double detour)
{
    const tour_neighbours *near = &self->search->near[a];
    for (uint32_t i = 0; i < near->count && tour_has_room(sides, a); i++) {
        const uint32_t b = near->to[i];
        if (tour_has_room(sides, b) && self->far_ends[a] != b &&
            !rng_chance(&self->random, detour)) {
            const tour_pair ends = {self->far_ends[a], self->far_ends[b]};
            self->far_ends[ends.a] = ends.b;
            self->far_ends[ends.b] = ends.a;
            tour_join(sides, a, b);
        }
    }
}

static bioopt_status add_member(tour_breeder *self)
{
    const tour_graph *graph = &self->search->graph;
    TRY(GROW(self->members, self->capacity, (size_t)(self->born + 1) * graph->vertices));
    tour_sides *sides = member(self, self->born);
    tour_clear(graph, sides);
    for (uint32_t vertex = 0; vertex < graph->vertices; vertex++) {
        self->shuffled[vertex] = vertex;
        self->far_ends[vertex] = vertex ^ graph->twin;
    }
    rng_shuffle(&self->random, self->shuffled, graph->vertices);
    const double detour = self->born == 0 ? 0 : MIN(0.15, (double)MOST_DETOURS / graph->cities);
    for (uint32_t i = 0; i < graph->vertices; i++) {
        link_greedily(self, sides, self->shuffled[i], detour);
    }
    self->search->work += (uint64_t)graph->vertices * TOUR_NEIGHBOURS;
    self->turns[self->born] = self->born;
    self->gains[self->born++] = tour_polish(self, sides);
    return BIOOPT_OK;
}

static bool has_unshared(const tour_breeder *self, uint32_t vertex)
{
    const tour_sides left = self->unshared[0][vertex];
    return (left.to[0] & left.to[1]) != TOUR_NONE;
}

/* Moves the walk's places from `first` to `last`, which hold the same vertex, into a trail that
 * starts with a link of the mother's. */
static void close_trail(tour_breeder *self, uint32_t first, uint32_t last)
{
    const trail previous = self->trail_count > 0 ? self->trails[self->trail_count - 1] : (trail){0};
    const trail made = {previous.start + previous.length, last - first};
    memcpy(self->trail_vertices + made.start, self->walk + first + first % 2,
           made.length * sizeof *self->walk);
    self->trails[self->trail_count++] = made;
    for (uint32_t place = first + 1; place < last; place++) {
        self->visits[2 * self->walk[place] + place % 2] = TOUR_NONE;
    }
}

/* Walks at random on each parent's links in turn, using them up, until `start` has none left. */
static void trace_trails(tour_breeder *self, uint32_t start)
{
    uint32_t last = 0;
    self->walk[0] = start;
    self->visits[2 * (size_t)start] = 0;
    while (last > 0 || has_unshared(self, start)) {
        tour_sides *parent = self->unshared[last % 2];
        const tour_sides ways = parent[self->walk[last]];
        const size_t side = rng_next(&self->random) & 1;
        const uint32_t next = ways.to[ways.to[side] == TOUR_NONE ? !side : side];
        tour_part(parent, self->walk[last], next);
        self->walk[++last] = next;
        uint32_t *visit = &self->visits[2 * next + last % 2];
        if (*visit == TOUR_NONE) {
            *visit = last;
        } else {
            close_trail(self, *visit, last);
            last = *visit;
        }
        self->search->work += 4;
    }
    self->visits[2 * (size_t)start] = TOUR_NONE;
}

static void find_trails(tour_breeder *self, const tour_sides *mother, const tour_sides *father)
{
    const uint32_t count = self->search->graph.vertices;
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        for (size_t side = 0; side < 2; side++) {
            const uint32_t hers = mother[vertex].to[side];
            const uint32_t his = father[vertex].to[side];
            self->unshared[0][vertex].to[side] =
                tour_linked(father, vertex, hers) ? TOUR_NONE : hers;
            self->unshared[1][vertex].to[side] = tour_linked(mother, vertex, his) ? TOUR_NONE : his;
        }
    }
    self->trail_count = 0;
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        if (has_unshared(self, vertex)) {
            trace_trails(self, vertex);
        }
    }
    self->search->work += count;
}

/* The link of a trail that starts at place `i`. The even ones are the mother's. */
static tour_pair trail_link(const tour_breeder *self, trail path, uint32_t i)
{
    const uint32_t *vertices = self->trail_vertices + path.start;
    return (tour_pair){vertices[i], vertices[i + 1 < path.length ? i + 1 : 0]};
}

/* Drops one parent's links of a trail, 0 for the mother's, and adds the other's. */
static int64_t switch_trail(const tour_breeder *self, tour_sides *sides, trail path,
                            uint32_t dropped)
{
    int64_t gain = 0;
    for (uint32_t i = dropped; i < path.length; i += 2) {
        const tour_pair link = trail_link(self, path, i);
        tour_part(sides, link.a, link.b);
        gain -= tour_gain(&self->search->graph, link.a, link.b);
    }
    for (uint32_t i = !dropped; i < path.length; i += 2) {
        const tour_pair link = trail_link(self, path, i);
        tour_join(sides, link.a, link.b);
        gain += tour_gain(&self->search->graph, link.a, link.b);
    }
    return gain;
}

static int64_t make_child(tour_breeder *self, tour_sides *mother, trail path)
{
    const int64_t gain = switch_trail(self, mother, path, 0);
    return gain + tour_mend(&self->patcher, mother, self->trail_vertices + path.start, path.length);
}

static void undo_child(tour_breeder *self, tour_sides *child, trail path)
{
    for (uint32_t i = self->patcher.made_count; i-- > 0;) {
        const tour_exchange made = self->patcher.made[i];
        tour_apply(child, (tour_exchange){made.a, made.c, made.b, made.d});
    }
    switch_trail(self, child, path, 1);
}

static double commonness(tour_breeder *self, uint32_t mother, uint32_t a, uint32_t b)
{
    uint32_t others = 0;
    for (uint32_t i = 0; i < self->size; i++) {
        others += i != mother && tour_linked(member(self, i), a, b);
    }
    self->search->work += self->size / 2;
    return self->harmonic[others];
}

/* How much more common the links are that the child just made has added than those it dropped. */
static double variety_lost(tour_breeder *self, uint32_t mother, trail path)
{
    double lost = 0;
    for (uint32_t i = 0; i < path.length; i++) {
        const tour_pair link = trail_link(self, path, i);
        lost += (i % 2 ? 1 : -1) * commonness(self, mother, link.a, link.b);
    }
    for (uint32_t i = 0; i < self->patcher.made_count; i++) {
        const tour_exchange made = self->patcher.made[i];
        lost += commonness(self, mother, made.a, made.c) + commonness(self, mother, made.b, made.d);
        lost -= commonness(self, mother, made.a, made.b) + commonness(self, mother, made.c, made.d);
    }
    return lost;
}

/* Whether a child replaced the mother. */
static bool cross(tour_breeder *self, uint32_t mother, uint32_t father)
{
    tour_sides *sides = member(self, mother);
    find_trails(self, sides, member(self, father));
    if (self->trail_count > 0) {
        tour_lay_out(&self->patcher, sides);
    }
    trail chosen = {0};
    double best_merit = 0;
    for (uint32_t child = 0; child < CHILDREN && self->trail_count > 0; child++) {
        trail *drawn = &self->trails[rng_below(&self->random, self->trail_count)];
        const trail path = *drawn;
        *drawn = self->trails[--self->trail_count];
        const int64_t gain = make_child(self, sides, path);
        if (gain > 0) {
            const double lost = variety_lost(self, mother, path);
            const double merit = (double)gain / MAX(lost, 1e-6);
            chosen = merit > best_merit ? path : chosen;
            best_merit = MAX(merit, best_merit);
        }
        undo_child(self, sides, path);
    }
    if (chosen.length == 0) {
        return false;
    }
    const int64_t gain = make_child(self, sides, chosen);
    self->gains[mother] += gain;
    tour_offer(self->search, sides, self->gains[mother]);
    return gain > 0;
}

static void revive(tour_breeder *self)
{
    const tour_search *search = self->search;
    self->idle_turns = 0;
    self->has_best = !self->has_best;
    if (self->has_best) {
        memcpy(self->members, search->best, search->graph.vertices * sizeof *self->members);
        self->gains[0] = search->best_gain;
        return;
    }
    self->born = self->turn = 0;
    if (2 * self->size <= MIN(MOST_SIZE, MOST_VERTICES / search->graph.vertices)) {
        self->size *= 2;
    }
}

bioopt_status tour_breed(tour_breeder *self)
{
    if (self->born < self->size) {
        return add_member(self);
    }
    if (self->turn == 0) {
        rng_shuffle(&self->random, self->turns, self->size);
    }
    const uint32_t mother = self->turns[self->turn];
    self->turn = (self->turn + 1) % self->size;
    self->idle_turns = cross(self, mother, self->turns[self->turn]) ? 0 : self->idle_turns + 1;
    if (self->idle_turns >= STALLED_GENERATIONS * self->size) {
        revive(self);
    }
    return BIOOPT_OK;
}
