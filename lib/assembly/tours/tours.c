/* The parts of the search take turns by counted work, so the clock never affects the answer.
 *
 * A greedy circuit comes first. Then the assignment gives a bound, better neighbours and a circuit
 * by patching, which settles most sets of reads. After that, breeding shares the work with
 * branching on the assignment and on 1-trees. */
#include "assembly/tours/tours.h"

#include "assembly/tours/breeding.h"
#include "assembly/tours/degrees.h"
#include "assembly/tours/subtours.h"
#include "assembly/tours/ties.h"
#include "core/memory.h"

#include <math.h>
#include <string.h>

enum {
    ROUND_WORK = 100000,
    /* The work without any gain after which a search has converged. */
    LEAST_PATIENCE = 130000000,
    MOST_PATIENCE = 500000000,
    PATIENCE_FOR_A_CITY = 100000,
    NEAR_TIE_WORK = 10000000,
};

enum { BREEDING, SUBTOURS, DEGREES, PARTS };

struct tour_solver {
    tour_problem problem;
    uint64_t seed;
    tour_search search;
    tour_breeder *breeder;
    tour_subtours subtours;
    tour_degrees *degrees; /* only for a matrix */
    uint64_t spent[PARTS];
    uint64_t improved_at;
    int64_t answered_gain;
    uint32_t *vertices;
    uint32_t *order;
    double score;
    double regret;
    bool proven;
};

static bioopt_status polish_cover(void *context, tour_sides *cover)
{
    tour_polish(((tour_solver *)context)->breeder, cover);
    return BIOOPT_OK;
}

static void close_parts(tour_solver *self)
{
    tour_breeder_destroy(self->breeder);
    tour_subtours_clear(&self->subtours);
    tour_degrees_destroy(self->degrees);
    self->breeder = NULL;
    self->degrees = NULL;
    self->subtours = (tour_subtours){0};
}

static bioopt_status open_parts(tour_solver *self)
{
    tour_search *search = &self->search;
    tour_choose_neighbours(search, NULL, NULL, search->near);
    TRY(tour_breeder_create(search, self->seed, &self->breeder));
    TRY(tour_subtours_init(&self->subtours, &search->graph, &search->work, polish_cover, self));
    search->bound = tour_matching_bound(&self->subtours.matching);
    search->best_gain = self->answered_gain = -1;
    return BIOOPT_OK;
}

bioopt_status tour_solver_create(const tour_problem *problem, uint64_t seed, tour_solver **solver)
{
    *solver = NULL;
    tour_solver *self = NULL;
    TRY(ALLOC(self, 1));
    self->problem = *problem;
    self->seed = seed;
    *solver = self;
    return BIOOPT_OK;
}

void tour_solver_destroy(tour_solver *solver)
{
    if (solver) {
        close_parts(solver);
        tour_graph_clear(&solver->search.graph);
        memory_free(solver->search.near);
        memory_free(solver->search.best);
        memory_free(solver->vertices);
        memory_free(solver->order);
        memory_free(solver);
    }
}

static bioopt_status begin(tour_solver *self)
{
    tour_search *search = &self->search;
    TRY(tour_graph_init(&search->graph, &self->problem, INFINITY));
    const size_t vertices = search->graph.vertices;
    TRY(ALLOC(search->near, vertices));
    TRY(ALLOC(search->best, vertices));
    TRY(ALLOC(self->vertices, vertices));
    TRY(ALLOC(self->order, self->problem.count));
    TRY(open_parts(self));
    return tour_breed(self->breeder);
}

static void update_answer(tour_solver *self)
{
    const tour_search *search = &self->search;
    if (search->best_gain > self->answered_gain) {
        self->answered_gain = search->best_gain;
        self->improved_at = search->work;
        tour_list(&search->graph, search->best, self->vertices);
        tour_graph_order(&search->graph, self->vertices, self->order);
        self->score = tour_graph_score(&search->graph, self->order, &self->regret);
    }
}

/* A score such as 1e30 for a forbidden link would round all others to the same gain. But no link
 * is of use whose regret exceeds the whole answer's, so the search starts again with that cap. */
static bioopt_status sharpen(tour_solver *self)
{
    tour_search *search = &self->search;
    const double cap = MAX(2 * self->regret, 1e-280);
    if (search->graph.exact || 16 * cap > search->graph.range) {
        return BIOOPT_OK;
    }
    close_parts(self);
    tour_graph_clear(&search->graph);
    TRY(tour_graph_init(&search->graph, &self->problem, cap));
    TRY(open_parts(self));
    search->best_gain = self->answered_gain = tour_total(&search->graph, search->best);
    return BIOOPT_OK;
}

/* Whether no circuit gains more, but for rounding. */
static bool is_settled(const tour_solver *self)
{
    return self->search.bound < tour_needed(&self->search);
}

static int64_t slack_of(void *matching, uint32_t a, uint32_t b, int64_t gain)
{
    return tour_matching_price(matching, a) + tour_matching_price(matching, b) - gain;
}

static bioopt_status assign(tour_solver *self, uint64_t limit)
{
    tour_search *search = &self->search;
    tour_matching *matching = &self->subtours.matching;
    TRY(tour_matching_solve(matching, limit));
    search->bound = tour_matching_bound(matching);
    if (tour_matching_solved(matching) && !is_settled(self)) {
        search->bound = tour_subtours_bound(&self->subtours);
        tour_choose_neighbours(search, slack_of, matching, search->near);
        tour_polish(self->breeder, tour_subtours_cover(&self->subtours));
        if (!is_settled(self) && !search->graph.starts && search->graph.cities > 2) {
            return tour_degrees_create(search, matching, self->breeder, &self->degrees);
        }
    }
    return BIOOPT_OK;
}

/* How many times a part's work counts, so that it gets that much less; 0 if it has none to do. */
static uint64_t handicap(const tour_solver *self, size_t part)
{
    const bool has_degrees = self->degrees && !tour_degrees_finished(self->degrees);
    if (part == DEGREES) {
        return has_degrees ? 2 : 0;
    }
    if (part == SUBTOURS && !self->search.graph.twin) {
        return 0; /* symmetric links would only pair off */
    }
    return part == SUBTOURS && has_degrees ? 16 : 2;
}

static bioopt_status take_turn(tour_solver *self)
{
    const uint64_t before = self->search.work;
    size_t part = BREEDING;
    for (size_t other = SUBTOURS; other < PARTS; other++) {
        part = handicap(self, other) > 0 && self->spent[other] < self->spent[part] ? other : part;
    }
    const uint64_t weight = handicap(self, part);
    if (part == DEGREES) {
        TRY(tour_degrees_advance(self->degrees));
    } else {
        TRY(part == BREEDING ? tour_breed(self->breeder)
                             : tour_subtours_sweep(&self->subtours, &self->search));
    }
    self->spent[part] += weight * (self->search.work - before);
    return BIOOPT_OK;
}

/* A better circuit ends the round, so that a target is noticed at once. */
static bioopt_status advance(tour_solver *self)
{
    const tour_search *search = &self->search;
    const uint64_t limit = search->work + ROUND_WORK;
    while (search->work < limit && !is_settled(self) && search->best_gain == self->answered_gain) {
        TRY(tour_matching_solved(&self->subtours.matching) ? take_turn(self) : assign(self, limit));
    }
    return BIOOPT_OK;
}

static bool has_converged(const tour_solver *self)
{
    const uint64_t patience =
        LEAST_PATIENCE + (uint64_t)PATIENCE_FOR_A_CITY * self->search.graph.cities;
    return self->search.work - self->improved_at > MIN(patience, MOST_PATIENCE);
}

static bioopt_status keep_if_better(void *context, const uint32_t *order, bool *enough)
{
    tour_solver *self = context;
    double regret = 0;
    const double score = tour_graph_score(&self->search.graph, order, &regret);
    if (self->problem.minimise ? score < self->score : score > self->score) {
        self->score = score;
        self->regret = regret;
        memcpy(self->order, order, self->problem.count * sizeof *order);
    }
    *enough = false;
    return BIOOPT_OK;
}

/* A proof about whole scores must hold to the last digit. If they were rounded, that takes the true
 * sum of every order whose gain is near the best. */
static bioopt_status prove(tour_solver *self)
{
    self->proven = is_settled(self);
    return self->proven && self->search.graph.coarse
               ? tour_find_ties(&self->search, NEAR_TIE_WORK, keep_if_better, self, &self->proven)
               : BIOOPT_OK;
}

bioopt_status tour_solver_round(tour_solver *solver, bool persistent, run_report *report)
{
    TRY(solver->breeder ? advance(solver) : begin(solver));
    update_answer(solver);
    TRY(sharpen(solver));
    TRY(prove(solver));
    report->stage = "ordering";
    report->fraction = NAN;
    report->best = solver->score;
    report->work[0] = solver->search.work;
    report->converged = is_settled(solver) ? !solver->proven : !persistent && has_converged(solver);
    report->complete = solver->proven || report->converged;
    return BIOOPT_OK;
}

tour_answer tour_solver_answer(const tour_solver *solver)
{
    const tour_graph *graph = &solver->search.graph;
    const int64_t gap = solver->search.bound - solver->search.best_gain;
    const int64_t rounded = graph->exact ? gap - gap % graph->unit : gap + 2 * graph->unit;
    const double room = solver->proven ? 0 : (double)rounded / graph->scale;
    return (tour_answer){.order = solver->order,
                         .score = solver->score,
                         .bound = solver->score + (solver->problem.minimise ? -room : room),
                         .proven = solver->proven};
}

bioopt_status tour_solver_ties(const tour_solver *solver, uint64_t steps, tour_visitor visit,
                               void *context, bool *all)
{
    return tour_find_ties(&solver->search, steps, visit, context, all);
}
