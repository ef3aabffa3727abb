/* The solver for orders, against dynamic programming and enumeration. */
#include "support/support.h"

#include "assembly/tours/tours.h"
#include "core/memory.h"
#include "core/random.h"

#include <math.h>
#include <string.h>

enum { MOST_ITEMS = 12, MOST_NODES = 2 * MOST_ITEMS, PLANE_POINTS = 35, CHAIN = 1100 };
enum { FEW_VALUES, WHOLE, REAL, TENTHS, CLUSTERED, FORBIDDING, SPARSE, STYLES };

typedef struct {
    tour_problem problem;
    size_t nodes;
    bool symmetric;
    double matrix[MOST_NODES * MOST_NODES];
    size_t starts[MOST_NODES + 1];
    tour_link links[MOST_NODES * MOST_NODES];
} sample;

static const double tolerance = 1e-7;

static double sign_of(const tour_problem *problem)
{
    return problem->minimise ? -1 : 1;
}

/* Higher is better. */
static double draw_merit(rng *random, size_t style, size_t a, size_t b)
{
    switch (style) {
    case FEW_VALUES:
        return (double)rng_below(random, 3) - 1;
    case WHOLE:
        return (double)rng_below(random, 2000) - 1000;
    case REAL:
        return rng_normal(random);
    case TENTHS:
        return 0.1 * (double)rng_below(random, 8);
    case CLUSTERED:
        return (double)rng_below(random, 20) + (a / 4 == b / 4 ? 50 : 0);
    case FORBIDDING:
        return a + 1 != b && a != b + 1 && MIN(a, b) > 0 && rng_chance(random, 0.4)
                   ? -1e30
                   : rng_uniform(random);
    default:
        return rng_chance(random, 0.25) ? (double)rng_below(random, 6) - 2 : -2;
    }
}

static void make_sparse(sample *made)
{
    made->problem.matrix = NULL;
    made->problem.starts = made->starts;
    made->problem.links = made->links;
    made->problem.otherwise = made->problem.minimise ? 2 : -2;
    size_t count = 0;
    for (size_t a = 0; a < made->nodes; a++) {
        for (size_t b = made->nodes; b-- > 0;) {
            const int32_t score = (int32_t)made->matrix[a * made->nodes + b];
            if (score != made->problem.otherwise) {
                made->links[count++] = (tour_link){(uint32_t)b, score};
            }
        }
        made->starts[a + 1] = count;
    }
}

static void make_sample(sample *made, uint64_t seed, size_t most_items)
{
    rng random = rng_stream(seed, 0);
    const size_t kind = rng_below(&random, 3);
    const size_t style = rng_below(&random, STYLES);
    *made = (sample){.problem = {.oriented = kind == 1, .matrix = made->matrix}};
    tour_problem *problem = &made->problem;
    problem->count = 1 + rng_below(&random, most_items - 2 * (size_t)problem->oriented);
    problem->closed = rng_chance(&random, 0.5);
    problem->minimise = rng_chance(&random, 0.5);
    const size_t flip = problem->oriented;
    const size_t nodes = made->nodes = problem->count << flip;
    for (size_t a = 0; a < nodes; a++) {
        for (size_t b = 0; b < nodes; b++) {
            const double score =
                sign_of(problem) * draw_merit(&random, style, a >> flip, b >> flip);
            made->matrix[a * nodes + b] = score;
            if (kind > 0) {
                made->matrix[(b ^ flip) * nodes + (a ^ flip)] = score;
            }
        }
    }
    made->symmetric = !flip && problem->count + !problem->closed > 3;
    for (size_t i = 0; i < nodes * nodes; i++) {
        made->symmetric &= made->matrix[i] == made->matrix[i % nodes * nodes + i / nodes];
    }
    if (style == SPARSE) {
        make_sparse(made);
    }
}

static double merit(const sample *made, size_t a, size_t b)
{
    return sign_of(&made->problem) * made->matrix[a * made->nodes + b];
}

static double closing_merit(const sample *made, size_t last)
{
    return made->problem.closed && made->problem.count > 1 ? merit(made, last, 0) : 0;
}

/* Held and Karp's table: the best way to finish from each node, with each set of items used. */
static double best_merit(const sample *made)
{
    static double rest[1 << MOST_ITEMS][MOST_NODES];
    const size_t flip = made->problem.oriented;
    const size_t all = ((size_t)1 << made->problem.count) - 1;
    for (size_t used = all; used > 0; used--) {
        for (size_t a = 0; a < made->nodes; a++) {
            double best = used == all ? closing_merit(made, a) : -INFINITY;
            for (size_t b = 0; used >> (a >> flip) & 1 && b < made->nodes; b++) {
                const size_t more = used | (size_t)1 << (b >> flip);
                best = more == used ? best : MAX(best, merit(made, a, b) + rest[more][b]);
            }
            rest[used][a] = best;
        }
    }
    double best = rest[1][0];
    for (size_t a = 1; !made->problem.closed && a < made->nodes; a++) {
        best = MAX(best, rest[1 << (a >> flip)][a]);
    }
    return best;
}

static void assert_permutation(const tour_problem *problem, const uint32_t *order)
{
    bool *seen = test_calloc(problem->count, sizeof *seen);
    for (size_t i = 0; i < problem->count; i++) {
        const size_t item = order[i] >> problem->oriented;
        assert_true(item < problem->count && !seen[item]);
        seen[item] = true;
    }
    test_free(seen);
    assert_true(!problem->closed || order[0] == 0);
}

static double order_merit(const sample *made, const uint32_t *order)
{
    assert_permutation(&made->problem, order);
    double total = closing_merit(made, order[made->problem.count - 1]);
    for (size_t i = 1; i < made->problem.count; i++) {
        total += merit(made, order[i - 1], order[i]);
    }
    return total;
}

static bioopt_status solve(const tour_problem *problem, uint64_t seed, tour_solver **solver)
{
    TRY(tour_solver_create(problem, seed, solver));
    for (run_report report = {0}; !report.complete;) {
        TRY(tour_solver_round(*solver, false, &report));
    }
    return BIOOPT_OK;
}

static void every_round_brackets_the_optimum_and_the_last_proves_it(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 6000; seed++) {
        sample made;
        make_sample(&made, seed, MOST_ITEMS);
        const double optimum = best_merit(&made);
        const double sign = sign_of(&made.problem);
        tour_solver *solver = NULL;
        tour_answer answer = {0};
        assert_ok(tour_solver_create(&made.problem, seed, &solver));
        for (run_report report = {0}; !report.complete;) {
            assert_ok(tour_solver_round(solver, false, &report));
            answer = tour_solver_answer(solver);
            assert_near(sign * answer.score, order_merit(&made, answer.order),
                        tolerance * (1 + fabs(answer.score)));
            assert_true(sign * answer.bound >= optimum - tolerance);
        }
        assert_true(answer.proven && answer.bound == answer.score);
        assert_near(sign * answer.score, optimum, tolerance);
        tour_solver_destroy(solver);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than there are items */
static size_t count_orders(const sample *made, size_t used, size_t last, double wanted)
{
    const size_t flip = made->problem.oriented;
    if (used + 1 == (size_t)1 << made->problem.count) {
        return fabs(wanted - closing_merit(made, last)) < tolerance;
    }
    size_t count = 0;
    for (size_t next = 0; next < (!used && made->problem.closed ? 1 : made->nodes); next++) {
        const size_t more = used | (size_t)1 << (next >> flip);
        if (more != used) {
            count += count_orders(made, more, next, wanted - (used ? merit(made, last, next) : 0));
        }
    }
    return count;
}

typedef struct {
    const sample *made;
    double optimum;
    size_t count;
} tally;

static bioopt_status count_tie(void *context, const uint32_t *order, bool *enough)
{
    tally *ties = context;
    assert_near(order_merit(ties->made, order), ties->optimum, tolerance);
    ties->count++;
    *enough = false;
    return BIOOPT_OK;
}

static void ties_are_those_that_enumeration_finds(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        sample made;
        make_sample(&made, seed, 7);
        tally ties = {&made, best_merit(&made), 1};
        tour_solver *solver = NULL;
        bool all = false;
        assert_ok(solve(&made.problem, seed, &solver));
        assert_ok(tour_solver_ties(solver, UINT64_MAX, count_tie, &ties, &all));
        assert_true(all);
        const bool reversible = made.symmetric || (made.problem.oriented && !made.problem.closed);
        assert_int_equal(ties.count << reversible, count_orders(&made, 0, 0, ties.optimum));
        tour_solver_destroy(solver);
    }
}

/* Points in a plane, with a random toll on each link if `tolls`, numbered in a shuffled order. */
static void fill_plane(double *matrix, size_t count, bool tolls, uint64_t seed, uint64_t shuffle)
{
    rng random = rng_stream(seed, 0);
    rng shuffler = rng_stream(seed, 1 + shuffle);
    uint32_t names[PLANE_POINTS];
    double x[PLANE_POINTS];
    double y[PLANE_POINTS];
    for (uint32_t i = 0; i < count; i++) {
        names[i] = i;
        x[i] = 1000 * rng_uniform(&random);
        y[i] = 1000 * rng_uniform(&random);
    }
    rng_shuffle(&shuffler, names, count);
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < count; b++) {
            matrix[names[a] * count + names[b]] = round(hypot(x[a] - x[b], y[a] - y[b])) +
                                                  (tolls ? (double)rng_below(&random, 200) : 0);
        }
    }
}

/* These are too large to enumerate, and large enough that branching often finds the optimum. */
static void proofs_agree_however_the_items_are_numbered(void **state)
{
    (void)state;
    static double matrix[PLANE_POINTS * PLANE_POINTS];
    size_t unproven = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        const tour_problem problem = {
            .count = PLANE_POINTS, .closed = seed % 2, .minimise = true, .matrix = matrix};
        double first = 0;
        for (uint64_t shuffle = 0; shuffle < 3; shuffle++) {
            tour_solver *solver = NULL;
            fill_plane(matrix, problem.count, seed % 4 > 1, seed, shuffle);
            assert_ok(solve(&problem, shuffle, &solver));
            const tour_answer answer = tour_solver_answer(solver);
            first = shuffle == 0 ? answer.score : first;
            assert_true(answer.score == first && answer.bound <= first);
            unproven += !answer.proven;
            tour_solver_destroy(solver);
        }
    }
    assert_true(unproven <= 3);
}

/* A sample's items, and so many more that rows stay sparse. Those form a chain of links that no
 * order would break, and score the sample's worst with all else. */
typedef struct {
    tour_problem problem;
    size_t starts[MOST_NODES + 2 * CHAIN + 1];
    tour_link links[MOST_NODES * MOST_NODES + 2 * CHAIN];
} padded_sample;

static void pad_sample(padded_sample *padded, const sample *made)
{
    const uint32_t flip = made->problem.oriented;
    const size_t nodes = made->nodes + ((size_t)CHAIN << flip);
    size_t count = made->starts[made->nodes];
    padded->problem = made->problem;
    padded->problem.count += CHAIN;
    padded->problem.starts = memcpy(padded->starts, made->starts, sizeof made->starts);
    padded->problem.links = memcpy(padded->links, made->links, sizeof made->links);
    for (size_t node = made->nodes; node < nodes; node++) {
        const size_t next = node & flip ? node - 2 : node + 1 + flip;
        if (next >= made->nodes && next < nodes) {
            padded->links[count++] = (tour_link){(uint32_t)next, made->problem.minimise ? -9 : 9};
        }
        padded->starts[node + 1] = count;
    }
}

static void long_sparse_rows_give_the_same_optimum(void **state)
{
    (void)state;
    static padded_sample padded;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        sample made;
        make_sample(&made, seed, 10);
        if (made.problem.matrix) {
            continue;
        }
        sample open = made;
        open.problem.closed = false;
        const double optimum = best_merit(&open);
        pad_sample(&padded, &made);
        const double joins = padded.problem.closed ? 2 : 1;
        tour_solver *solver = NULL;
        assert_ok(solve(&padded.problem, seed, &solver));
        const tour_answer answer = tour_solver_answer(solver);
        assert_permutation(&padded.problem, answer.order);
        assert_true(answer.proven);
        assert_near(sign_of(&made.problem) * answer.score, optimum + 9 * (CHAIN - 1) - 2 * joins,
                    0);
        tour_solver_destroy(solver);
    }
}

static bioopt_status stop_at_once(void *context, const uint32_t *order, bool *enough)
{
    (void)order;
    ++*(size_t *)context;
    *enough = true;
    return BIOOPT_OK;
}

static void the_search_for_ties_can_be_cut_short(void **state)
{
    (void)state;
    static const double zeros[20 * 20];
    tour_solver *solver = NULL;
    size_t shown = 0;
    bool all = true;
    assert_ok(solve(&(tour_problem){.count = 20, .matrix = zeros}, 0, &solver));
    assert_ok(tour_solver_ties(solver, UINT64_MAX, stop_at_once, &shown, &all));
    assert_true(shown == 1 && !all);
    assert_ok(tour_solver_ties(solver, 0, stop_at_once, &shown, &all));
    assert_true(shown == 1 && !all);
    tour_solver_destroy(solver);
}

static bioopt_status solve_and_find_ties(void *problem)
{
    tour_solver *solver = NULL;
    size_t shown = 0;
    bool all = false;
    bioopt_status status = solve(problem, 0, &solver);
    if (status == BIOOPT_OK) {
        status = tour_solver_ties(solver, 10000, stop_at_once, &shown, &all);
    }
    tour_solver_destroy(solver);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    static double matrix[PLANE_POINTS * PLANE_POINTS];
    static const size_t no_links[CHAIN + 1];
    fill_plane(matrix, 25, true, 0, 0);
    fail_each_allocation(solve_and_find_ties,
                         &(tour_problem){.count = 25, .minimise = true, .matrix = matrix});
    fail_each_allocation(solve_and_find_ties, &(tour_problem){.count = CHAIN, .starts = no_links});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_round_brackets_the_optimum_and_the_last_proves_it),
        cmocka_unit_test(ties_are_those_that_enumeration_finds),
        cmocka_unit_test(proofs_agree_however_the_items_are_numbered),
        cmocka_unit_test(long_sparse_rows_give_the_same_optimum),
        cmocka_unit_test(the_search_for_ties_can_be_cut_short),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
