/* Other circuits that gain as much as the best. Branching on the assignment meets every set of
 * paths with that gain, and each is then joined up in every order and direction. */
#include "assembly/tours/ties.h"

#include "assembly/tours/subtours.h"
#include "core/memory.h"
#include "core/random.h"

typedef struct {
    const tour_search *search;
    tour_visitor visit;
    void *context;
    uint64_t work;
    uint64_t limit;
    bool stopped;
    tour_subtours subtours;
    tour_pair *paths;
    uint32_t *vertices;
    uint32_t *order;
    uint64_t *shown; /* fingerprints */
    size_t shown_count;
    size_t shown_capacity;
} tie_finder;

/* Notes a circuit, and says whether it is new. */
static bioopt_status remember(tie_finder *self, const tour_sides *circuit, bool *is_new)
{
    const tour_graph *graph = &self->search->graph;
    const uint32_t extra = graph->problem->closed ? 0 : graph->twin; /* its two ends are alike */
    uint64_t fingerprint = 0;
    for (uint32_t vertex = 0; vertex < graph->vertices; vertex++) {
        for (size_t side = 0; side < 2; side++) {
            fingerprint += rng_split(MAX(vertex, extra), MAX(circuit[vertex].to[side], extra));
        }
    }
    *is_new = true;
    for (size_t i = 0; i < self->shown_count; i++) {
        *is_new &= self->shown[i] != fingerprint;
    }
    self->work += self->shown_count / 4;
    TRY(GROW(self->shown, self->shown_capacity, self->shown_count + 1));
    self->shown[self->shown_count] = fingerprint;
    self->shown_count += *is_new;
    return BIOOPT_OK;
}

static int64_t tolerance(const tour_graph *graph)
{
    return graph->exact ? 0 : graph->unit - 1;
}

static bioopt_status show(tie_finder *self, const tour_sides *circuit)
{
    const tour_graph *graph = &self->search->graph;
    bool is_new = false;
    self->work += 4 * (uint64_t)graph->vertices;
    if (tour_total(graph, circuit) <= self->search->best_gain + tolerance(graph)) {
        TRY(remember(self, circuit, &is_new));
    }
    if (!is_new) {
        return BIOOPT_OK;
    }
    tour_list(graph, circuit, self->vertices);
    tour_graph_order(graph, self->vertices, self->order);
    return self->visit(self->context, self->order, &self->stopped);
}

/* Counts in binary, a path being 1 when it is turned round. False once all are back to 0. */
static bool next_directions(tour_pair *paths, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        paths[i] = (tour_pair){paths[i].b, paths[i].a};
        if (paths[i].a > paths[i].b) {
            return true;
        }
    }
    return false;
}

static void swap_paths(tour_pair *a, tour_pair *b)
{
    const tour_pair held = *a;
    *a = *b;
    *b = held;
}

/* The next permutation in dictionary order, if there is one. */
static bool next_order(tour_pair *paths, uint32_t count)
{
    uint32_t tail = count - 1;
    while (tail > 0 && paths[tail - 1].a > paths[tail].a) {
        tail--;
    }
    if (tail == 0) {
        return false;
    }
    uint32_t larger = count - 1;
    while (paths[larger].a < paths[tail - 1].a) {
        larger--;
    }
    swap_paths(&paths[tail - 1], &paths[larger]);
    for (uint32_t last = count - 1; tail < last; tail++, last--) {
        swap_paths(&paths[tail], &paths[last]);
    }
    return true;
}

/* The first path stays as it is, since a circuit has no start and no direction of its own. */
static bool next_arrangement(tie_finder *self, uint32_t count)
{
    return count > 1 &&
           ((!self->search->graph.directed && next_directions(self->paths + 1, count - 1)) ||
            next_order(self->paths + 1, count - 1));
}

static bioopt_status arrange(void *context, tour_sides *cover)
{
    tie_finder *self = context;
    const uint32_t count = tour_paths(&self->search->graph, cover, self->vertices, self->paths);
    do {
        self->stopped |= self->work >= self->limit;
        if (self->stopped) {
            break;
        }
        for (uint32_t i = 0; i < count; i++) {
            tour_join(cover, self->paths[i].b, self->paths[(i + 1) % count].a);
        }
        TRY(show(self, cover));
        for (uint32_t i = 0; i < count; i++) {
            tour_part(cover, self->paths[i].b, self->paths[(i + 1) % count].a);
        }
    } while (next_arrangement(self, count));
    return BIOOPT_OK;
}

static bioopt_status find_ties(tie_finder *self)
{
    const tour_graph *graph = &self->search->graph;
    bool is_new = false;
    TRY(ALLOC(self->paths, graph->vertices));
    TRY(ALLOC(self->vertices, graph->vertices));
    TRY(ALLOC(self->order, graph->cities));
    TRY(remember(self, self->search->best, &is_new));
    TRY(tour_subtours_init(&self->subtours, graph, &self->work, arrange, self));
    TRY(tour_matching_solve(&self->subtours.matching, self->limit));
    while (!self->stopped && !self->subtours.branching.exhausted && self->work < self->limit) {
        TRY(tour_subtours_branch(&self->subtours, self->search->best_gain - tolerance(graph)));
    }
    return BIOOPT_OK;
}

bioopt_status tour_find_ties(const tour_search *search, uint64_t steps, tour_visitor visit,
                             void *context, bool *all)
{
    tie_finder self = {.search = search, .visit = visit, .context = context, .limit = steps};
    const bioopt_status status = find_ties(&self);
    *all = self.subtours.branching.exhausted && !self.stopped;
    tour_subtours_clear(&self.subtours);
    memory_free(self.paths);
    memory_free(self.vertices);
    memory_free(self.order);
    memory_free(self.shown);
    return status;
}
