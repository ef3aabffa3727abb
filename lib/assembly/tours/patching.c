#include "assembly/tours/patching.h"

#include "core/memory.h"

#include <string.h>

typedef struct {
    tour_exchange move;
    int64_t gain;
} patch;

bioopt_status tour_patcher_init(tour_patcher *self, tour_search *search)
{
    const size_t count = search->graph.vertices;
    self->search = search;
    TRY(ALLOC(self->vertices, count));
    TRY(ALLOC(self->places, count));
    TRY(ALLOC(self->cuts, count + 2));
    TRY(ALLOC(self->parents, count + 1));
    TRY(ALLOC(self->next, count + 1));
    TRY(ALLOC(self->sizes, count + 1));
    TRY(ALLOC(self->inside, count));
    TRY(ALLOC(self->ends, count));
    return ALLOC(self->made, count);
}

void tour_patcher_clear(tour_patcher *self)
{
    memory_free(self->vertices);
    memory_free(self->places);
    memory_free(self->cuts);
    memory_free(self->parents);
    memory_free(self->next);
    memory_free(self->sizes);
    memory_free(self->inside);
    memory_free(self->ends);
    memory_free(self->made);
}

static void begin_sets(tour_patcher *self)
{
    self->cuts[self->stretches] = self->search->graph.vertices;
    for (uint32_t i = 0; i < self->stretches; i++) {
        self->parents[i] = self->next[i] = i;
        self->sizes[i] = self->cuts[i + 1] - self->cuts[i];
    }
}

static uint32_t cycle_of(tour_patcher *self, uint32_t vertex)
{
    uint32_t low = 0;
    for (uint32_t count = self->stretches; count > 1; count -= count / 2) {
        low += self->cuts[low + count / 2] <= self->places[vertex] ? count / 2 : 0;
    }
    return tour_root(self->parents, low);
}

static void unite(tour_patcher *self, uint32_t a, uint32_t b)
{
    const uint32_t child = cycle_of(self, a);
    const uint32_t root = cycle_of(self, b);
    if (child != root) {
        const uint32_t after = self->next[root];
        self->next[root] = self->next[child];
        self->next[child] = after;
        self->parents[child] = root;
        self->sizes[root] += self->sizes[child];
    }
}

/* Tries the exchanges that add the link a-c, which gains `added`. One whose other link gains more
 * is left to be found from there, which saves most reads of far parts of the matrix. */
static inline void try_link(const tour_graph *graph, const tour_sides *sides, uint32_t a,
                            uint32_t c, int64_t added, patch *best)
{
    for (uint32_t i = graph->twin; i < 2; i++) {
        const uint32_t b = sides[a].to[i];
        const int64_t opened = added - tour_gain(graph, a, b);
        for (uint32_t j = graph->twin; j < 2; j++) {
            const uint32_t d = sides[c].to[j];
            const int64_t rest = opened - tour_gain(graph, c, d);
            if (rest + added > best->gain && rest + tour_gain(graph, b, d) > best->gain) {
                *best = (patch){{a, b, c, d}, rest + tour_gain(graph, b, d)};
            }
        }
    }
}

/* Besides its neighbours, a vertex tries the city `outside`, so that some exchange is found. */
static void try_vertex(tour_patcher *self, const tour_sides *sides, uint32_t a, uint32_t outside,
                       patch *best)
{
    const tour_graph *graph = &self->search->graph;
    const tour_neighbours *near = &self->search->near[a];
    const uint64_t cost = graph->starts ? 16U : 4U >> graph->twin;
    for (uint32_t i = 0; i < near->count; i++) {
        if (!self->inside[near->to[i]]) {
            try_link(graph, sides, a, near->to[i], near->gain[i], best);
            self->search->work += cost;
        }
    }
    if (best->gain == INT64_MIN || (outside == 0 && !graph->problem->closed)) {
        const uint32_t c = outside << graph->twin | (~a & graph->twin);
        try_link(graph, sides, a, c, tour_gain(graph, a, c), best);
        self->search->work += cost;
    }
    self->search->work += TOUR_NEIGHBOURS / 3;
}

static void mark_cycle(tour_patcher *self, uint32_t cycle, bool inside)
{
    uint32_t stretch = cycle;
    do {
        for (uint32_t place = self->cuts[stretch]; place < self->cuts[stretch + 1]; place++) {
            self->inside[self->vertices[place]] = inside;
        }
        stretch = self->next[stretch];
    } while (stretch != cycle);
}

static patch best_patch(tour_patcher *self, const tour_sides *sides, uint32_t cycle)
{
    patch best = {.gain = INT64_MIN};
    mark_cycle(self, cycle, true);
    uint32_t outside = 0; /* the first city, if possible: it is where an open path ends */
    while (self->inside[outside << self->search->graph.twin]) {
        outside++;
    }
    uint32_t stretch = cycle;
    do {
        for (uint32_t place = self->cuts[stretch]; place < self->cuts[stretch + 1]; place++) {
            try_vertex(self, sides, self->vertices[place], outside, &best);
        }
        stretch = self->next[stretch];
    } while (stretch != cycle);
    mark_cycle(self, cycle, false);
    return best;
}

/* Small cycles go first, and the largest is never searched. */
static int64_t merge_cycles(tour_patcher *self, tour_sides *sides)
{
    const uint32_t count = self->search->graph.vertices;
    int64_t gain = 0;
    self->made_count = 0;
    for (uint32_t limit = 4; self->sizes[tour_root(self->parents, 0)] < count; limit *= 2) {
        for (uint32_t cycle = 0; cycle < self->stretches; cycle++) {
            if (self->parents[cycle] == cycle && self->sizes[cycle] <= MIN(limit, count / 2)) {
                const patch best = best_patch(self, sides, cycle);
                tour_apply(sides, best.move);
                unite(self, best.move.a, best.move.c);
                self->made[self->made_count++] = best.move;
                gain += best.gain;
            }
        }
    }
    return gain;
}

/* Makes a stretch of each cycle. */
void tour_lay_out(tour_patcher *self, const tour_sides *circuit)
{
    const uint32_t count = self->search->graph.vertices;
    memset(self->places, 0xff, count * sizeof *self->places);
    self->stretches = 0;
    for (uint32_t start = 0, place = 0; place < count; start++) {
        if (self->places[start] == TOUR_NONE) {
            self->cuts[self->stretches++] = place;
            const uint32_t end = place + tour_walk(circuit, start, self->vertices + place);
            for (; place < end; place++) {
                self->places[self->vertices[place]] = place;
            }
        }
    }
    self->search->work += count;
}

void tour_complete(tour_patcher *self, tour_sides *sides)
{
    const uint32_t paths = tour_paths(&self->search->graph, sides, self->vertices, self->ends);
    for (uint32_t i = 0; i < paths; i++) {
        tour_join(sides, self->ends[i].b, self->ends[(i + 1) % paths].a);
    }
    tour_lay_out(self, sides);
    begin_sets(self);
    merge_cycles(self, sides);
}

static void cut_at(tour_patcher *self, uint32_t place)
{
    uint32_t at = self->stretches++;
    for (; self->cuts[at - 1] > place; at--) {
        self->cuts[at] = self->cuts[at - 1];
    }
    self->cuts[at] = place;
}

int64_t tour_mend(tour_patcher *self, tour_sides *sides, const uint32_t *trail, uint32_t length)
{
    bool wraps = true; /* whether the last vertex of the row still has its link to the first */
    self->stretches = 1;
    for (uint32_t i = 0; i < length; i += 2) {
        const uint32_t low = MIN(self->places[trail[i]], self->places[trail[i + 1]]);
        const uint32_t high = MAX(self->places[trail[i]], self->places[trail[i + 1]]);
        if (high == low + 1) {
            cut_at(self, high);
        } else {
            wraps = false;
        }
    }
    begin_sets(self);
    if (wraps) {
        unite(self, self->vertices[0], self->vertices[self->search->graph.vertices - 1]);
    }
    for (uint32_t i = 1; i < length; i += 2) {
        unite(self, trail[i], trail[i + 1 < length ? i + 1 : 0]);
    }
    self->search->work += (uint64_t)length * (8 + length / 64);
    return merge_cycles(self, sides);
}
