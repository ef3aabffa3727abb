/* Greedy merging gives a first order, and shapes a sparse problem for the solver. The solver's
 * bound is a true one, and each of its orders is scored again by the true overlaps. If its last
 * falls short, the sparse problem is tightened and solved again. */
#include "assembly/order/read_search.h"

#include "core/digest.h"
#include "core/memory.h"

#include <math.h>
#include <string.h>

enum {
    BASES_PER_ROUND = 200000,
    MOST_ATTEMPTS = 8,
    /* The limits on looking for ties. */
    MOST_SEQUENCES = 100,
    MOST_SPELT_BASES = 20000000,
    LEAST_SPELT_ORDERS = 8,
    TIE_STEPS = 10000000,
    TIE_STEPS_PER_ITEM = 2000
};

static size_t nodes_per_round(const read_search *self)
{
    return 1 + BASES_PER_ROUND / self->set.nodes.longest;
}

static bioopt_status begin_merging(read_search *self)
{
    TRY(read_set_index(&self->set));
    TRY(ALLOC(self->trial, self->set.read_count));
    return merging_init(&self->greedy, &self->set);
}

/* No read is overlapped by more than its length, and an open order spells at least the longest. */
static uint64_t plain_bound(const read_set *set)
{
    const uint64_t bases = sequences_bases(&set->strands) >> set->rules.both_strands;
    return bases - (set->closed && set->read_count > 1 ? 0 : set->strands.longest);
}

static bioopt_status end_merging(read_search *self)
{
    uint32_t *order = NULL;
    TRY(ALLOC(self->best, self->set.read_count));
    TRY(ALLOC(order, self->set.item_count));
    merging_finish(&self->greedy, order);
    self->overlap = read_set_lay_out(&self->set, order, self->best);
    self->bound = plain_bound(&self->set);
    memory_free(order);
    return sparse_init(&self->sparse, &self->greedy);
}

typedef struct {
    read_search *search;
    bioopt_buffer sequence;
    digest seen[MOST_SEQUENCES];
    size_t orders_left;
} tie_census;

static bioopt_status count_sequence(tie_census *census, const placed_read *placed)
{
    read_search *self = census->search;
    const read_layout layout = read_set_layout(&self->set, placed);
    TRY(layout_spell(&layout, &census->sequence));
    TRY(layout_standardise(&layout, &census->sequence));
    digester sum = {0};
    digest_bytes(&sum, census->sequence.bytes, census->sequence.size);
    const digest spelt = digest_end(&sum);
    for (size_t i = 0; i < self->optimal_sequences; i++) {
        if (digest_equal(census->seen[i], spelt)) {
            return BIOOPT_OK;
        }
    }
    census->seen[self->optimal_sequences++] = spelt;
    return BIOOPT_OK;
}

static bioopt_status visit_tie(void *context, const uint32_t *order, bool *enough)
{
    tie_census *census = context;
    read_search *self = census->search;
    if (read_set_lay_out(&self->set, order, self->trial) == self->overlap) {
        TRY(count_sequence(census, self->trial));
    }
    *enough = --census->orders_left == 0 || self->optimal_sequences == MOST_SEQUENCES;
    return BIOOPT_OK;
}

/* Every optimal order is an optimum of the sparse problem too, since the two optima are equal. */
static bioopt_status take_census(read_search *self, tie_census *census)
{
    TRY(count_sequence(census, self->best));
    if (self->set.item_count == 1) {
        self->all_counted = true;
        return BIOOPT_OK;
    }
    if (!self->solver) {
        return BIOOPT_OK;
    }
    const tour_answer answer = tour_solver_answer(self->solver);
    if ((uint64_t)answer.score + sparse_allowances(&self->sparse) + self->set.copied_bases !=
        self->overlap) {
        return BIOOPT_OK;
    }
    bool enough = false;
    TRY(visit_tie(census, answer.order, &enough));
    return tour_solver_ties(self->solver, TIE_STEPS + TIE_STEPS_PER_ITEM * self->set.item_count,
                            visit_tie, census, &self->all_counted);
}

static bioopt_status conclude(read_search *self, run_report *report)
{
    report->complete = true;
    report->converged = self->overlap < self->bound;
    if (report->converged || self->optimal_sequences > 0) {
        return BIOOPT_OK;
    }
    const size_t orders = MOST_SPELT_BASES / sequences_bases(&self->set.strands);
    tie_census census = {.search = self, .orders_left = MAX(orders, LEAST_SPELT_ORDERS)};
    const bioopt_status status = take_census(self, &census);
    buffer_clear(&census.sequence);
    return status;
}

static bioopt_status begin_attempt(read_search *self)
{
    const tour_problem problem = sparse_problem(&self->sparse);
    self->earlier_work += self->solving.work[0];
    self->solving = (run_report){.best = NAN};
    self->attempts++;
    return tour_solver_create(&problem, self->seed, &self->solver);
}

static void take_answer(read_search *self, bool is_new)
{
    const tour_answer answer = tour_solver_answer(self->solver);
    const uint64_t granted = sparse_allowances(&self->sparse) + self->set.copied_bases;
    self->bound = (uint64_t)fmin((double)self->bound, answer.bound + (double)granted);
    const uint64_t overlap = is_new ? read_set_lay_out(&self->set, answer.order, self->trial) : 0;
    if (overlap > self->overlap) {
        self->overlap = overlap;
        memcpy(self->best, self->trial, self->set.read_count * sizeof *self->best);
    }
}

static bioopt_status solve(read_search *self, bool persistent, run_report *report)
{
    if (!self->solver) {
        TRY(begin_attempt(self));
    }
    const double before = self->solving.best;
    TRY(tour_solver_round(self->solver, persistent && self->overlap < self->bound, &self->solving));
    take_answer(self, self->solving.best != before);
    report->stage = self->solving.stage;
    report->work[0] = self->earlier_work + self->solving.work[0];
    if (!self->solving.complete) {
        return BIOOPT_OK;
    }
    if (self->overlap < self->bound && (persistent || self->attempts < MOST_ATTEMPTS)) {
        sparse_tighten(&self->sparse, tour_solver_answer(self->solver).order);
    }
    if (self->sparse.state == SPARSE_READY) {
        return conclude(self, report);
    }
    tour_solver_destroy(self->solver);
    self->solver = NULL;
    return BIOOPT_OK;
}

static bioopt_status do_stage(read_search *self, bool persistent, run_report *report)
{
    if (!self->trial) {
        report->stage = "merging";
        return begin_merging(self);
    }
    if (!self->best) {
        return merging_advance(&self->greedy, nodes_per_round(self)) ? end_merging(self)
                                                                     : BIOOPT_OK;
    }
    if (self->set.item_count == 1 || self->sparse.state == SPARSE_TOO_DENSE) {
        return conclude(self, report);
    }
    if (self->sparse.state == SPARSE_LISTING) {
        report->stage = "listing overlaps";
        return sparse_advance(&self->sparse, nodes_per_round(self));
    }
    return solve(self, persistent, report);
}

bioopt_status read_search_round(read_search *self, bool persistent, run_report *report)
{
    TRY(do_stage(self, persistent, report));
    report->best = self->best ? (double)self->overlap : NAN;
    return BIOOPT_OK;
}

void read_search_clear(read_search *self)
{
    tour_solver_destroy(self->solver);
    sparse_clear(&self->sparse);
    merging_clear(&self->greedy);
    read_set_clear(&self->set);
    memory_free(self->trial);
    memory_free(self->best);
}
