/* Every problem in one form: the circuit through all cities with the greatest gain, on undirected
 * links whose gains are whole and not negative. A pair that gains 0 need not be listed.
 *
 * If scores are symmetric, a city is a vertex. Otherwise city i is the twin vertices 2i and 2i + 1,
 * and a circuit that comes in by one goes out by the other. Directed links all join an even vertex,
 * which they leave, to an odd one. An open path is closed by an extra city, the first, which has
 * the greatest gain with every other. */
#pragma once

#include "assembly/tours/tours.h"

#define TOUR_NONE UINT32_MAX

typedef struct {
    const tour_problem *problem;
    uint32_t cities;
    uint32_t vertices;
    uint32_t twin; /* 1 if cities have two vertices, or 0: v ^ twin, and v >> twin is its city */
    uint32_t directed; /* 1 or 0 */
    int64_t *gains;    /* a matrix of side `width`, or rows that are sorted by `others` */
    size_t width;
    size_t *starts; /* NULL for a matrix */
    uint32_t *others;
    double best_score; /* of any link. A link's regret is how much worse it scores. */
    double range;      /* the regret that gains 0 */
    double scale;      /* the gain for a score of 1 */
    bool exact;        /* whether gains are free of rounding */
    bool coarse;  /* whether whole scores were rounded, so that unequal sums may gain the same */
    int64_t unit; /* the least difference between circuits that counts */
} tour_graph;

/* Regrets above `cap` count as `cap`, which leaves more precision for the others. */
CHECKED bioopt_status tour_graph_init(tour_graph *graph, const tour_problem *problem, double cap);
void tour_graph_clear(tour_graph *graph);

/* Turns the vertices of a circuit, as tour_list() gives them, into the problem's nodes. */
void tour_graph_order(const tour_graph *graph, const uint32_t *vertices, uint32_t *order);

/* The score of an order, and the sum of its links' regrets. */
double tour_graph_score(const tour_graph *graph, const uint32_t *order, double *regret);

int64_t tour_listed_gain(const tour_graph *graph, uint32_t a, uint32_t b);

static inline int64_t tour_gain(const tour_graph *graph, uint32_t a, uint32_t b)
{
    if (graph->starts) {
        return tour_listed_gain(graph, a, b);
    }
    const uint32_t swap = (a ^ b) & -(a & graph->directed);
    return graph
        ->gains[((a ^ swap) >> graph->directed) * graph->width + ((b ^ swap) >> graph->directed)];
}

/* The links of a vertex. A matrix also lists those within its city, with a gain of 0. */
typedef struct {
    size_t count;
    const int64_t *gains;
    size_t stride;
    const uint32_t *others;
    uint32_t shift;
    uint32_t parity;
} tour_row;

static inline tour_row tour_row_of(const tour_graph *graph, uint32_t vertex)
{
    if (graph->starts) {
        const size_t start = graph->starts[vertex];
        return (tour_row){.count = graph->starts[vertex + 1] - start,
                          .gains = graph->gains + start,
                          .stride = 1,
                          .others = graph->others + start};
    }
    const bool column = vertex & graph->directed;
    const size_t index = vertex >> graph->directed;
    return (tour_row){.count = graph->width,
                      .gains = graph->gains + (column ? index : index * graph->width),
                      .stride = column ? graph->width : 1,
                      .shift = graph->directed,
                      .parity = column ? 0 : graph->directed};
}

static inline uint32_t tour_row_vertex(const tour_row *row, size_t i)
{
    return row->others ? row->others[i] : (uint32_t)i << row->shift | row->parity;
}

static inline int64_t tour_row_gain(const tour_row *row, size_t i)
{
    return row->gains[i * row->stride];
}

static inline bool tour_same_city(const tour_graph *graph, uint32_t a, uint32_t b)
{
    return (a ^ b) <= graph->twin;
}
