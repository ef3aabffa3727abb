/* Scores become whole gains, so that sums are exact and the same everywhere. Whole scores are only
 * multiplied, which leaves room for fractions in prices. Others are rounded to 38 bits. */
#include "assembly/tours/graph.h"

#include "core/memory.h"

#include <math.h>

enum { MOST_NODES_TO_FILL = 1000 }; /* sparse rows are made into a matrix up to this size */
static const double most_gain = 0x1p38;

static size_t node_count(const tour_problem *problem)
{
    return problem->count << problem->oriented;
}

static bool same_item(const tour_problem *problem, size_t a, size_t b)
{
    return (a ^ b) <= (size_t)problem->oriented;
}

static double score_of(const tour_problem *problem, size_t from, size_t to)
{
    if (problem->matrix) {
        return problem->matrix[from * node_count(problem) + to];
    }
    for (size_t i = problem->starts[from]; i < problem->starts[from + 1]; i++) {
        if (problem->links[i].to == to) {
            return problem->links[i].score;
        }
    }
    return problem->otherwise;
}

static double regret_of(const tour_graph *graph, double score)
{
    return fabs(graph->best_score - score);
}

static int64_t gain_of(const tour_graph *graph, double score)
{
    const double above_worst = graph->range - regret_of(graph, score);
    return above_worst > 0 ? (int64_t)(above_worst * graph->scale + 0.5) : 0;
}

typedef struct {
    double low;
    double high;
    bool whole;
} score_span;

static inline void widen(score_span *span, double score)
{
    span->low = MIN(span->low, score);
    span->high = MAX(span->high, score);
    span->whole &= fabs(score) >= 0x1p53 || score == (double)(int64_t)score;
}

static score_span span_of(const tour_problem *problem)
{
    const size_t nodes = node_count(problem);
    score_span span = {INFINITY, -INFINITY, true};
    if (!problem->matrix || problem->count == 1) {
        widen(&span, problem->otherwise);
    }
    for (size_t from = 0; from < nodes; from++) {
        for (size_t to = 0; problem->matrix && to < nodes; to++) {
            if (!same_item(problem, from, to)) {
                widen(&span, problem->matrix[from * nodes + to]);
            }
        }
    }
    for (size_t i = 0; !problem->matrix && i < problem->starts[nodes]; i++) {
        widen(&span, problem->links[i].score);
    }
    return span;
}

static void choose_scale(tour_graph *graph, double cap)
{
    const score_span span = span_of(graph->problem);
    graph->best_score = graph->problem->minimise ? span.low : span.high;
    graph->range = MIN(span.high - span.low, cap);
    graph->exact =
        graph->range == 0 || (span.whole && graph->range >= 1 && graph->range <= most_gain);
    graph->coarse = span.whole && graph->range > most_gain;
    if (graph->exact) {
        graph->scale = floor(most_gain / MAX(graph->range, 1));
        graph->unit = (int64_t)graph->scale;
    } else {
        graph->scale = most_gain / MAX(graph->range, 1e-290);
        graph->unit = (int64_t)graph->cities + 1;
    }
}

/* How many rows the extra city has, if there is one. */
static uint32_t extra_rows(const tour_problem *problem)
{
    return problem->closed ? 0 : 1U << problem->oriented;
}

static void fill_row(const tour_graph *graph, size_t from, int64_t *row)
{
    const tour_problem *problem = graph->problem;
    const size_t nodes = node_count(problem);
    const size_t flip = problem->oriented; /* a link enters a node where its reverse would leave */
    if (problem->matrix) {
        for (size_t to = 0; to < nodes; to++) {
            row[to ^ flip] = same_item(problem, from, to)
                                 ? 0
                                 : gain_of(graph, problem->matrix[from * nodes + to]);
        }
        return;
    }
    for (size_t i = problem->starts[from]; i < problem->starts[from + 1]; i++) {
        const tour_link link = problem->links[i];
        row[link.to ^ flip] = same_item(problem, from, link.to) ? 0 : gain_of(graph, link.score);
    }
}

static bool is_symmetric(const tour_problem *problem)
{
    for (size_t a = 0; a < problem->count; a++) {
        for (size_t b = 0; b < a; b++) {
            if (score_of(problem, a, b) != score_of(problem, b, a)) {
                return false;
            }
        }
    }
    return true;
}

static bioopt_status fill_matrix(tour_graph *graph)
{
    const size_t extra = extra_rows(graph->problem);
    const size_t width = graph->width = node_count(graph->problem) + extra;
    const int64_t top = gain_of(graph, graph->best_score);
    TRY(ALLOC(graph->gains, width * width));
    for (size_t row = extra; row < width; row++) {
        fill_row(graph, row - extra, graph->gains + row * width + extra);
        for (size_t end = 0; end < extra; end++) {
            graph->gains[row * width + end] = graph->gains[end * width + row] = top;
        }
    }
    if (graph->directed && graph->cities > 3 && is_symmetric(graph->problem)) {
        graph->directed = graph->twin = 0;
        graph->vertices = graph->cities;
    }
    return BIOOPT_OK;
}

/* Counts a link in both its rows or, once they have room, enters it from their ends. */
static void list_link(tour_graph *graph, uint32_t a, uint32_t b, int64_t gain)
{
    for (int side = 0; side < 2; side++) {
        size_t *start = &graph->starts[side ? b : a];
        if (graph->gains) {
            --*start;
            graph->others[*start] = side ? a : b;
            graph->gains[*start] = gain;
        } else {
            ++*start;
        }
    }
}

static void list_links(tour_graph *graph)
{
    const tour_problem *problem = graph->problem;
    const uint32_t first = problem->closed ? 0 : 2;
    for (uint32_t from = 0; from < node_count(problem); from++) {
        const uint32_t a = (from << graph->directed) + first;
        for (size_t i = problem->starts[from]; i < problem->starts[from + 1]; i++) {
            const uint32_t b = ((problem->links[i].to << graph->directed) ^ 1) + first;
            const int64_t gain = gain_of(graph, problem->links[i].score);
            if (gain > 0 && !tour_same_city(graph, a, b) && (graph->directed || a < b)) {
                list_link(graph, a, b, gain);
            }
        }
    }
    for (uint32_t end = 0; end < first; end++) {
        for (uint32_t vertex = first; vertex < graph->vertices; vertex++) {
            if (!graph->directed || (end ^ vertex) & 1) {
                list_link(graph, end, vertex, gain_of(graph, graph->best_score));
            }
        }
    }
}

/* Each link is in both its rows, so a transposition changes nothing but their order. */
static bioopt_status sort_rows(tour_graph *graph, tour_graph *unsorted)
{
    const size_t links = graph->starts[graph->vertices];
    TRY(COPY(unsorted->starts, graph->starts, graph->vertices + 1));
    TRY(COPY(unsorted->others, graph->others, links));
    TRY(COPY(unsorted->gains, graph->gains, links));
    for (uint32_t vertex = 0; vertex < graph->vertices; vertex++) {
        for (size_t i = graph->starts[vertex]; i < graph->starts[vertex + 1]; i++) {
            const size_t place = unsorted->starts[unsorted->others[i]]++;
            graph->others[place] = vertex;
            graph->gains[place] = unsorted->gains[i];
        }
    }
    return BIOOPT_OK;
}

static bioopt_status fill_rows(tour_graph *graph)
{
    TRY(ALLOC(graph->starts, graph->vertices + 1));
    list_links(graph);
    for (size_t vertex = 0; vertex < graph->vertices; vertex++) {
        graph->starts[vertex + 1] += graph->starts[vertex];
    }
    TRY(ALLOC(graph->others, graph->starts[graph->vertices]));
    TRY(ALLOC(graph->gains, graph->starts[graph->vertices]));
    list_links(graph);
    tour_graph unsorted = {0};
    const bioopt_status status = sort_rows(graph, &unsorted);
    tour_graph_clear(&unsorted);
    return status;
}

bioopt_status tour_graph_init(tour_graph *graph, const tour_problem *problem, double cap)
{
    const uint32_t cities = (uint32_t)problem->count + !problem->closed;
    *graph = (tour_graph){.problem = problem,
                          .cities = cities,
                          .vertices = 2 * cities,
                          .twin = 1,
                          .directed = !problem->oriented};
    choose_scale(graph, cap);
    return problem->matrix || node_count(problem) <= MOST_NODES_TO_FILL ? fill_matrix(graph)
                                                                        : fill_rows(graph);
}

void tour_graph_clear(tour_graph *graph)
{
    memory_free(graph->gains);
    memory_free(graph->starts);
    memory_free(graph->others);
}

int64_t tour_listed_gain(const tour_graph *graph, uint32_t a, uint32_t b)
{
    const uint32_t row = MAX(a, b); /* the extra city's rows are long */
    const uint32_t other = MIN(a, b);
    size_t low = graph->starts[row];
    size_t count = graph->starts[row + 1] - low;
    for (; count > 1; count -= count / 2) {
        low += graph->others[low + count / 2] <= other ? count / 2 : 0;
    }
    return count > 0 && graph->others[low] == other ? graph->gains[low] : 0;
}

void tour_graph_order(const tour_graph *graph, const uint32_t *vertices, uint32_t *order)
{
    const tour_problem *problem = graph->problem;
    for (size_t i = 0; i < problem->count; i++) {
        const uint32_t leaving = vertices[(i + !problem->closed) << graph->twin | graph->twin];
        order[i] = (leaving >> graph->directed) - extra_rows(problem);
    }
}

double tour_graph_score(const tour_graph *graph, const uint32_t *order, double *regret)
{
    const size_t count = graph->problem->count;
    const size_t links = graph->problem->closed && count > 1 ? count : count - 1;
    double total = 0;
    *regret = 0;
    for (size_t i = 0; i < links; i++) {
        const double score = score_of(graph->problem, order[i], order[i + 1 < count ? i + 1 : 0]);
        total += score;
        *regret += regret_of(graph, score);
    }
    return total;
}
