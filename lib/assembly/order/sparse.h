/* A sparse problem whose scores are never below the true overlaps.
 *
 * A third of all pairs of reads overlap, nearly all by a few bases that no good order would use. So
 * each node is granted an allowance for leaving it and one for entering it, which an order gets
 * whatever its links, and only an overlap above the two allowances is listed, by its excess. A
 * bound on this problem is a true bound, and an order whose links use up their allowances has its
 * true score. Allowances are small where greedy merging found only a short overlap, so that short
 * ones are listed just where they matter. */
#pragma once

#include "assembly/order/merging.h"
#include "assembly/tours/tours.h"

typedef enum { SPARSE_LISTING, SPARSE_READY, SPARSE_TOO_DENSE } sparse_state;

/* A zeroed one can be cleared. */
typedef struct {
    const merging *greedy;
    sparse_state state;
    size_t plan;       /* of the allowances */
    bool is_tightened; /* since that plan */
    uint16_t *leaving; /* the allowances, by node */
    uint16_t *entering;
    size_t listed; /* nodes */
    size_t *starts;
    tour_link *links;
    size_t link_capacity;
} sparse_overlaps;

/* `greedy` is done, and is borrowed. */
CHECKED bioopt_status sparse_init(sparse_overlaps *self, const merging *greedy);
void sparse_clear(sparse_overlaps *self);

/* Lists the links of up to `nodes` more nodes. */
CHECKED bioopt_status sparse_advance(sparse_overlaps *self, size_t nodes);

/* Once it is ready: the problem, and what must be added to its scores. */
tour_problem sparse_problem(const sparse_overlaps *self);
uint64_t sparse_allowances(const sparse_overlaps *self);

/* Takes away the allowances that `order` did not earn. If there were any, listing starts again. */
void sparse_tighten(sparse_overlaps *self, const uint32_t *order);
