/* Held and Karp's relaxation, on a chosen set of links. A 1-tree spans all cities but the first,
 * which has two links. Every circuit is one. Prices on the vertices change what all circuits gain
 * alike, and are raised where the best 1-tree has too many links, to lower its gain. */
#pragma once

#include "assembly/tours/circuit.h"

typedef enum { TOUR_OPEN, TOUR_KEPT, TOUR_DROPPED } tour_edge_state;

typedef struct {
    int64_t gain;
    tour_pair ends;
    tour_edge_state state;
    uint32_t uses; /* by the trees of the present search for prices */
} tour_edge;

/* An edge at the present prices, between cities or sets of them. */
typedef struct {
    int64_t weight;
    uint32_t edge;
    tour_pair joins;
} tour_bridge;

typedef struct {
    tour_search *search;
    tour_edge *edges;
    size_t edge_count;
    size_t edge_capacity;
    int64_t *prices;
    int32_t *surplus;  /* of each vertex's links in the tree, over a circuit's */
    tour_bridge *tree; /* the first city's two come first */
    int64_t bound;     /* that the tree gives */
    /* The edges that are not dropped. */
    uint32_t *usable;
    size_t usable_count;
    size_t usable_capacity;
    /* Of the search for better prices. */
    double *direction;
    int64_t *best_prices;
    int64_t best_bound;
    double pace;
    uint32_t idle;
    /* Scratch. */
    tour_bridge *bridges;
    size_t bridge_capacity;
    uint32_t *parents;
    uint32_t *choices;
    int64_t *levels;
    tour_sides *circuit;
} tour_one_tree;

CHECKED bioopt_status tour_one_tree_init(tour_one_tree *self, tour_search *search);
void tour_one_tree_clear(tour_one_tree *self);

/* Begins a search for prices, from the present ones and with the present edges. */
CHECKED bioopt_status tour_one_tree_begin(tour_one_tree *self, double pace);

/* One step towards a bound of `aim`, or of the best circuit's gain if that is more. The pace is
 * halved after `patience` steps without a lower bound, and grows with each that has one. A tree
 * that is a circuit is offered. */
void tour_one_tree_step(tour_one_tree *self, int64_t aim, uint32_t patience);

/* As many of the tree's edges as fit in a circuit, taken in their order. */
tour_sides *tour_one_tree_cover(tour_one_tree *self);

/* Ends the search at its best prices, and prepares for tour_one_tree_loss(). */
void tour_one_tree_settle(tour_one_tree *self);

/* What the tree would lose by taking a link: its alpha-nearness. It is negative for a link that is
 * not among the edges and would improve the tree. */
int64_t tour_one_tree_loss(const tour_one_tree *self, uint32_t a, uint32_t b, int64_t gain);
