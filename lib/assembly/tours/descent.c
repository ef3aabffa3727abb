/* Moves are built as Lin and Kernighan's are: drop t1-t2, add t2-t3, drop t3-t4, add t4-t5, drop
 * t5-t6 and close with t6-t1, where each added link is to a neighbour and each partial sum gains.
 * Twins are never parted, which in a directed graph leaves just the move that swaps two stretches
 * without reversing either. */
#include "assembly/tours/descent.h"

#include "core/memory.h"

enum { MOST_WORK = 30000000 };

typedef struct {
    uint32_t t1, t2, t3, t4;
    bool forward; /* whether t2 comes after t1 */
    int64_t gain; /* so far, without the closing link */
} opening;

bioopt_status tour_descent_init(tour_descent *self, tour_search *search)
{
    const size_t count = search->graph.vertices;
    self->search = search;
    TRY(ALLOC(self->vertices, count));
    TRY(ALLOC(self->places, count));
    TRY(ALLOC(self->waiting, count));
    return ALLOC(self->is_waiting, count);
}

void tour_descent_clear(tour_descent *self)
{
    memory_free(self->vertices);
    memory_free(self->places);
    memory_free(self->waiting);
    memory_free(self->is_waiting);
}

static inline uint32_t step(const tour_descent *self, uint32_t place, bool forward)
{
    const uint32_t last = self->search->graph.vertices - 1;
    if (forward) {
        return place == last ? 0 : place + 1;
    }
    return place == 0 ? last : place - 1;
}

static inline uint32_t beside(const tour_descent *self, uint32_t vertex, bool forward)
{
    return self->vertices[step(self, self->places[vertex], forward)];
}

/* Whether `vertex` is on the way from `a` to `b`, which include themselves. */
static inline bool between(const tour_descent *self, uint32_t a, uint32_t vertex, uint32_t b,
                           bool forward)
{
    const uint32_t first = self->places[forward ? a : b]; /* earlier places wrap round to the top */
    return self->places[vertex] - first <= self->places[forward ? b : a] - first;
}

static void wake(tour_descent *self, uint32_t vertex)
{
    if (!self->is_waiting[vertex]) {
        self->is_waiting[vertex] = true;
        self->waiting[self->waiting_count++] = vertex;
    }
}

/* Replaces a-b and c-d, which point the same way, with a-c and b-d. */
static void exchange(tour_descent *self, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    const uint32_t count = self->search->graph.vertices;
    const bool forward = beside(self, a, true) == b;
    uint32_t left = self->places[forward ? b : c];
    uint32_t right = self->places[forward ? c : b];
    uint32_t length = (right < left ? count : 0) + right - left + 1;
    if (2 * length > count) {
        left = self->places[forward ? d : a];
        right = self->places[forward ? a : d];
        length = count - length;
    }
    for (uint32_t i = 0; i < length / 2; i++) {
        const uint32_t moved = self->vertices[left];
        self->places[self->vertices[left] = self->vertices[right]] = left;
        self->places[self->vertices[right] = moved] = right;
        left = step(self, left, true);
        right = step(self, right, false);
    }
    self->search->work += length / 4;
    wake(self, a);
    wake(self, b);
    wake(self, c);
    wake(self, d);
}

static inline bool closes(const tour_descent *self, const opening *move, int64_t gain, uint32_t t5,
                          uint32_t t6)
{
    const tour_graph *graph = &self->search->graph;
    return !tour_same_city(graph, t5, t6) &&
           gain - tour_gain(graph, t5, t6) + tour_gain(graph, t6, move->t1) > 0;
}

/* With t4 before t3, the two links alone could be exchanged. */
static bool finish_reversal(tour_descent *self, const opening *move)
{
    if (move->gain + tour_gain(&self->search->graph, move->t4, move->t1) > 0) {
        exchange(self, move->t1, move->t2, move->t4, move->t3);
        return true;
    }
    const tour_neighbours *near = &self->search->near[move->t4];
    for (uint32_t i = 0; i < near->count; i++) {
        const uint32_t t5 = near->to[i];
        const int64_t gain = move->gain + near->gain[i];
        if (gain <= 0 || t5 == move->t1 || t5 == move->t3) {
            continue;
        }
        const bool reversed = between(self, move->t2, t5, move->t4, move->forward);
        const uint32_t t6 = beside(self, t5, reversed == move->forward);
        if (t6 != move->t4 && closes(self, move, gain, t5, t6)) {
            exchange(self, move->t1, move->t2, move->t4, move->t3);
            exchange(self, move->t1, move->t4, t6, t5);
            return true;
        }
    }
    return false;
}

/* With t4 after t3, the stretch from t2 to t3 has become a cycle, which the third link must open.
 */
static bool finish_swap(tour_descent *self, const opening *move)
{
    const tour_neighbours *near = &self->search->near[move->t4];
    for (uint32_t i = 0; i < near->count; i++) {
        const uint32_t t5 = near->to[i];
        const int64_t gain = move->gain + near->gain[i];
        if (gain <= 0 || t5 == move->t3 || !between(self, move->t2, t5, move->t3, move->forward)) {
            continue;
        }
        const uint32_t after = beside(self, t5, move->forward);
        if (closes(self, move, gain, t5, after)) {
            exchange(self, move->t1, move->t2, move->t3, move->t4);
            exchange(self, move->t1, move->t3, after, t5);
            exchange(self, move->t3, t5, move->t2, move->t4);
            return true;
        }
        const uint32_t before = beside(self, t5, !move->forward);
        if (t5 != move->t2 && closes(self, move, gain, t5, before)) {
            exchange(self, move->t1, move->t2, before, t5);
            exchange(self, move->t2, t5, move->t3, move->t4);
            return true;
        }
    }
    return false;
}

static bool improve(tour_descent *self, uint32_t t2, bool forward)
{
    const tour_graph *graph = &self->search->graph;
    opening move = {.t1 = beside(self, t2, !forward), .t2 = t2, .forward = forward};
    if (tour_same_city(graph, move.t1, t2)) {
        return false;
    }
    const int64_t dropped = tour_gain(graph, move.t1, t2);
    const tour_neighbours *near = &self->search->near[t2];
    self->search->work += TOUR_NEIGHBOURS;
    for (uint32_t i = 0; i < near->count; i++) {
        move.t3 = near->to[i];
        if (near->gain[i] <= dropped || move.t3 == beside(self, t2, forward)) {
            continue;
        }
        for (int swap = 0; swap < 2; swap++) {
            move.t4 = beside(self, move.t3, swap == forward);
            if (tour_same_city(graph, move.t3, move.t4)) {
                continue;
            }
            move.gain = near->gain[i] - dropped - tour_gain(graph, move.t3, move.t4);
            self->search->work += TOUR_NEIGHBOURS;
            if (swap ? finish_swap(self, &move) : finish_reversal(self, &move)) {
                return true;
            }
        }
    }
    return false;
}

int64_t tour_descend(tour_descent *self, tour_sides *circuit)
{
    tour_search *search = self->search;
    const tour_graph *graph = &search->graph;
    const uint64_t limit = search->work + MOST_WORK;
    tour_list(graph, circuit, self->vertices);
    for (uint32_t place = 0; place < graph->vertices; place++) {
        self->places[self->vertices[place]] = place;
        wake(self, self->vertices[place]);
    }
    while (self->waiting_count > 0 && search->work < limit) {
        const uint32_t vertex = self->waiting[--self->waiting_count];
        self->is_waiting[vertex] = false;
        if (!improve(self, vertex, true)) {
            improve(self, vertex, false);
        }
    }
    for (uint32_t vertex = 0; vertex < graph->vertices; vertex++) {
        const bool forward = tour_same_city(graph, vertex, beside(self, vertex, true));
        circuit[vertex] =
            (tour_sides){{beside(self, vertex, forward), beside(self, vertex, !forward)}};
    }
    const int64_t gain = tour_total(graph, circuit);
    tour_offer(search, circuit, gain);
    return gain;
}
