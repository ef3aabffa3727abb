/* Merging cycles into one circuit, each time by the exchange of two links that loses least. */
#pragma once

#include "assembly/tours/circuit.h"

/* Drops a-b and c-d for a-c and b-d. */
typedef struct {
    uint32_t a, b, c, d;
} tour_exchange;

/* The vertices are laid out in a row, and cut into stretches that each lie within one cycle. So a
 * few changes to a long circuit are mended without walking along it. */
typedef struct {
    tour_search *search;
    uint32_t *vertices;
    uint32_t *places;
    uint32_t *cuts; /* where each stretch starts, from 0 up, and then the count of vertices */
    uint32_t stretches;
    uint32_t *parents; /* of stretches: those of a cycle form a set */
    uint32_t *next;    /* and a ring */
    uint32_t *sizes;   /* of a set, in vertices */
    bool *inside;      /* the cycle being merged */
    tour_pair *ends;
    tour_exchange *made; /* by the last merging */
    uint32_t made_count;
} tour_patcher;

CHECKED bioopt_status tour_patcher_init(tour_patcher *self, tour_search *search);
void tour_patcher_clear(tour_patcher *self);

/* Makes any paths and cycles into a circuit. */
void tour_complete(tour_patcher *self, tour_sides *sides);

/* Lays out a circuit, for any number of calls of tour_mend(). */
void tour_lay_out(tour_patcher *self, const tour_sides *circuit);

/* Makes `sides` a circuit again, and gives the change in gain. It differs from the one laid out
 * along `trail`, a closed walk whose links were in turn dropped and added. */
int64_t tour_mend(tour_patcher *self, tour_sides *sides, const uint32_t *trail, uint32_t length);

static inline void tour_apply(tour_sides *sides, tour_exchange move)
{
    tour_relink(sides, move.a, move.b, move.c);
    tour_relink(sides, move.b, move.a, move.d);
    tour_relink(sides, move.c, move.d, move.a);
    tour_relink(sides, move.d, move.c, move.b);
}
