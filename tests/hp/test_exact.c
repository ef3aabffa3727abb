/* Bounds, proofs and counts, against plain enumeration and published values. */
#include "enumeration.h"
#include "folds.h"

#include "core/memory.h"
#include "core/random.h"
#include "hp/bound.h"

#include "hp/exact/exact.h"
#include "hp/folding/fold_job.h"
#include "hp/standard.h"

#include <bioopt/fold.h>

#include <stdio.h>

#include <string.h>

static const struct {
    const char *name;
    size_t longest; /* that is enumerated in a few milliseconds */
} lattices[] = {{"square", 15}, {"cubic", 10}, {"triangular", 10}, {"fcc", 7}};

static bioopt_status start_folding(const bioopt_env *env, const char *settings, bioopt_run **run)
{
    bioopt_options *options = NULL;
    assert_ok(bioopt_fold_options_create(&options));
    set_options(options, settings);
    const bioopt_status status = bioopt_fold_start(env, options, run);
    bioopt_options_destroy(options);
    return status;
}

typedef struct {
    bioopt_run *run;
    const fold_job *job;
    bioopt_stop stop;
    fold_census census;
} outcome;

static void go_on(outcome *result)
{
    assert_ok(bioopt_run_finish(result->run));
    assert_ok(bioopt_run_state(result->run, &result->stop, NULL, NULL, NULL, NULL));
    assert_ok(fold_job_of(result->run, &result->job));
    result->census = exact_census(result->job->solvers[METHOD_EXACT]);
}

static outcome fold_chain(const char *sequence, const char *rules, const char *settings)
{
    outcome result = {0};
    bioopt_env *env = chain_env(sequence, rules);
    assert_ok(start_folding(env, settings, &result.run));
    bioopt_env_destroy(env);
    go_on(&result);
    return result;
}

static void check_proof(const outcome *result, int32_t energy, uint64_t count)
{
    assert_int_equal(result->stop, BIOOPT_STOP_COMPLETE);
    assert_int_equal(result->job->known.best.energy, energy);
    assert_int_equal(result->job->known.bound, energy);
    assert_int_equal(result->census.count, count);
}

/* The folds listed are optimal, canonical and different. */
static void check_list(const outcome *result)
{
    const lattice_chain *chain = result->job->chain;
    const fold_census *census = &result->census;
    const size_t bonds = chain->length - 1;
    assert_int_equal(census->listed, MIN(census->count, result->job->order.listed));
    for (size_t i = 0; i < census->listed; i++) {
        uint8_t directions[EXACT_MAX_LENGTH];
        int32_t energy = 0;
        memcpy(directions, census->directions + i * bonds, bonds);
        lattice_canonicalise(chain->grid, directions, bonds);
        assert_memory_equal(directions, census->directions + i * bonds, bonds);
        assert_ok(chain_energy(chain, directions, &energy));
        assert_int_equal(energy, result->job->known.best.energy);
        for (size_t j = 0; j < i; j++) {
            assert_true(memcmp(directions, census->directions + j * bonds, bonds) != 0);
        }
    }
}

/* Each chain has its own share of the first letter. */
static void draw_chain(rng *random, const char *letters, size_t length, char *sequence)
{
    const double share = 0.1 + 0.1 * (double)rng_below(random, 8);
    for (size_t i = 0; i < length; i++) {
        const size_t other = 1 + rng_below(random, strlen(letters) - 1);
        sequence[i] = letters[rng_chance(random, share) ? 0 : other];
    }
    sequence[length] = '\0';
}

/* Without the other methods, whose folds could hide one that it missed, and in tiny rounds. */
static void check_alone(const lattice_chain *chain, int32_t optimum)
{
    uint8_t directions[EXACT_MAX_LENGTH] = {0};
    standing known = {{0, directions}, chain_bound(chain)};
    void *solver = NULL;
    assert_ok(exact_method.create(&(fold_order){chain, .threads = 1}, &solver));
    while (known.bound < known.best.energy) {
        for (size_t task = 0; task < exact_method.tasks; task++) {
            exact_method.work(solver, &(work_shift){&known, task, 0, 100, &known.best});
        }
        assert_ok(exact_method.confer(solver, &known));
        assert_true(known.bound <= optimum);
    }
    exact_method.destroy(solver);
    assert_int_equal(known.best.energy, optimum);
    assert_ok(chain_energy(chain, directions, &known.best.energy));
    assert_int_equal(known.best.energy, optimum);
}

static void compare_chain(const char *sequence, const char *rules)
{
    const outcome result = fold_chain(sequence, rules, "method=exact list=40 threads=1");
    const fold_optimum truth = enumerate_folds(result.job->chain);
    assert_true(chain_bound(result.job->chain) <= truth.energy);
    check_proof(&result, truth.energy, truth.count);
    check_list(&result);
    check_alone(result.job->chain, truth.energy);
    bioopt_run_destroy(result.run);
}

/* Without `energies`, each chain has a random table, in which X may be inert. */
static void compare_with_enumeration(const char *energies, const char *letters, size_t chains)
{
    rng random = rng_stream(1, chains);
    for (size_t trial = 0; trial < chains * LENGTH(lattices); trial++) {
        const size_t longest = lattices[trial % LENGTH(lattices)].longest;
        const size_t shorter = rng_below(&random, rng_chance(&random, 0.2) ? longest : 3);
        char sequence[LONGEST_ENUMERATED + 1];
        draw_chain(&random, letters, longest - shorter, sequence);
        double e[4];
        for (size_t i = 0; i < LENGTH(e); i++) {
            e[i] = (double)rng_below(&random, 50) / 10 - 3;
        }
        char table[100];
        char rules[200];
        snprintf(table, sizeof table, "AA=%g,AB=%g,BB=%g,AX=%g", e[0], e[1], e[2], MAX(e[3], 0));
        snprintf(rules, sizeof rules, "lattice=%s energies=%s",
                 lattices[trial % LENGTH(lattices)].name, energies ? energies : table);
        compare_chain(sequence, rules);
    }
}

static void hp_equals_enumeration(void **state)
{
    (void)state;
    compare_with_enumeration("hp", "HP", 100);
}

static void hpnx_equals_enumeration(void **state)
{
    (void)state;
    compare_with_enumeration("hpnx", "HPNX", 40);
}

static void any_table_equals_enumeration(void **state)
{
    (void)state;
    compare_with_enumeration(NULL, "ABX", 60);
}

static void loops_equal_enumeration(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"HP5HP6H2", "lattice=square"},   {"PH2P5H2P5H", "lattice=square"},
        {"H3P6H2PHP2", "lattice=square"}, {"HP5HP2HP", "lattice=cubic"},
        {"H2P6H2", "lattice=cubic"},      {"H2P5H2P2", "lattice=triangular"},
        {"HP5H2", "lattice=fcc"},         {"HPX5NHX2P", "energies=hpnx"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        compare_chain(cases[i][0], cases[i][1]);
    }
}

/* Chains too long to enumerate. The count, which does not leap, must find the same optimum. */
static void leaps_miss_no_fold(void **state)
{
    (void)state;
    rng random = rng_stream(2, 0);
    for (size_t trial = 0; trial < 30; trial++) {
        char parts[3][6];
        char sequence[40];
        for (size_t i = 0; i < LENGTH(parts); i++) {
            draw_chain(&random, "HP", 1 + rng_below(&random, 3), parts[i]);
        }
        snprintf(sequence, sizeof sequence, "H%sP5H%sP%dH%s", parts[0], parts[1],
                 5 + (int)trial % 2, parts[2]);
        const outcome result = fold_chain(sequence, "", "method=exact list=10 threads=1");
        assert_int_equal(result.stop, BIOOPT_STOP_COMPLETE);
        check_list(&result);
        check_alone(result.job->chain, result.job->known.best.energy);
        bioopt_run_destroy(result.run);
    }
}

/* Every HP chain up to a length. */
static void no_chain_beats_its_bound(void **state)
{
    (void)state;
    const contact_table hp = {2, "PH", {{0, 0}, {0, -1}}, 1, true};
    for (size_t id = 0; id < LENGTH(lattices); id++) {
        for (size_t code = 2; code < 2u << (lattices[id].longest * 3 / 4 + (id > 0)); code++) {
            uint8_t kinds[LONGEST_ENUMERATED];
            lattice_chain chain = {lattice_of((lattice_id)id), &hp, kinds, 0};
            for (size_t bits = code; bits > 1; bits >>= 1) {
                kinds[chain.length++] = bits & 1;
            }
            assert_true(chain_bound(&chain) <= enumerate_folds(&chain).energy);
        }
    }
}

static void the_bound_meets_compact_chains(void **state)
{
    (void)state;
    static const struct {
        const char *sequence;
        const char *rules;
        int32_t bound;
    } cases[] = {
        {"H36", "lattice=square", 35 - 60},     /* a square of side 6 */
        {"H27", "lattice=cubic", 26 - 54},      /* a cube of side 3 */
        {"H19", "lattice=triangular", 18 - 42}, /* a hexagon of side 3 */
        {"H4", "lattice=fcc", 3 - 6},           /* a tetrahedron */
        {"H4PH4", "lattice=square", 8 - 12},    /* a square of side 3, with a notch */
        {"H4PH5", "lattice=square", 9 - 13},    /* the notch leaves no room for that square */
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const outcome result = fold_chain(cases[i].sequence, cases[i].rules, "method=exact");
        assert_int_equal(chain_bound(result.job->chain), cases[i].bound);
        check_proof(&result, cases[i].bound, 0);
        bioopt_run_destroy(result.run);
    }
}

static void counts_equal_those_known(void **state)
{
    (void)state;
    static const uint64_t counts[] = {2, 20, 1, 7, 35, 7, 7, 8, 3, 244, 7, 28, 2, 1, 13, 10, 19};
    for (size_t i = 0; i < LENGTH(counts); i++) {
        char name[20];
        const standard_chain *standard = NULL;
        snprintf(name, sizeof name, "paper%02zu", i + 1);
        assert_ok(standard_chain_find(i < 16 ? name : "2D24", &standard));
        const outcome result = fold_chain(standard->sequence, "", "count=true");
        check_proof(&result, standard->energy, counts[i]);
        bioopt_run_destroy(result.run);
    }
}

/* Every fold is optimal. There are 881500 walks of 13 steps (OEIS A001411). */
static void chains_without_contacts_are_counted(void **state)
{
    (void)state;
    static const struct {
        const char *sequence;
        uint64_t count;
    } cases[] = {{"H", 1}, {"HH", 1}, {"HPH", 2}, {"P7", 98}, {"P14", (881500 / 4 + 1) / 2}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const outcome result = fold_chain(cases[i].sequence, "", "list=100");
        check_proof(&result, 0, cases[i].count);
        check_list(&result);
        bioopt_run_destroy(result.run);
    }
}

/* Each stretches beyond the places that lines record. */
static void long_runs_of_p_fit(void **state)
{
    (void)state;
    const char *const chains[] = {"P60HP2HP64", "P50H9P50", "H2P81H2PH"};
    const int32_t energies[] = {-1, -4, -3};
    for (size_t i = 0; i < LENGTH(chains); i++) {
        const outcome result = fold_chain(chains[i], "", "method=exact");
        check_proof(&result, energies[i], 0);
        bioopt_run_destroy(result.run);
    }
}

static void a_stopped_run_claims_nothing_false(void **state)
{
    (void)state;
    const char *const chain = "H2(P2H)7H"; /* 2D24 */
    outcome result = fold_chain(chain, "", "method=exact count=true rounds=1");
    int32_t bound = chain_bound(result.job->chain);
    size_t stops = 0;
    for (; result.stop == BIOOPT_STOP_BUDGET; stops++) {
        assert_between(result.job->known.bound, bound, -9);
        assert_true(result.job->known.best.energy >= -9);
        assert_true(result.census.count == 0 && result.census.listed == 0);
        bound = result.job->known.bound;
        assert_ok(bioopt_run_extend(result.run, "rounds", 1));
        go_on(&result);
    }
    assert_true(stops > 3);
    check_proof(&result, -9, 19);
    bioopt_run_destroy(result.run);

    result = fold_chain("P2H4P14", "", "list=5 target=-1 rounds=3");
    assert_int_equal(result.stop, BIOOPT_STOP_BUDGET);
    assert_true(result.census.count == 0 && result.census.listed == 0);
    bioopt_run_destroy(result.run);
}

static void threads_change_nothing(void **state)
{
    (void)state;
    const char *const chain = "P3HPH2P2HP3HP2HP2";
    const outcome one = fold_chain(chain, "lattice=cubic", "method=exact list=90000 threads=1");
    const outcome many = fold_chain(chain, "lattice=cubic", "method=exact list=90000 threads=5");
    const size_t bonds = one.job->chain->length - 1;
    check_proof(&many, one.job->known.best.energy, one.census.count);
    assert_int_equal(one.job->ticks, many.job->ticks);
    assert_int_equal(one.census.listed, 90000);
    assert_memory_equal(one.job->known.best.directions, many.job->known.best.directions, bonds);
    assert_memory_equal(one.census.directions, many.census.directions, 90000 * bonds);
    bioopt_run_destroy(one.run);
    bioopt_run_destroy(many.run);
}

static void a_hopeless_chain_gets_a_fold_and_a_bound(void **state)
{
    (void)state;
    const char *const chains[] = {"(H3PHP2HP2)10", "(H3PHP2HP2)1000"};
    for (size_t i = 0; i < LENGTH(chains); i++) {
        const outcome result = fold_chain(chains[i], "", "method=exact effort=3e6");
        assert_int_equal(result.stop, BIOOPT_STOP_BUDGET);
        assert_true(result.job->known.bound < result.job->known.best.energy);
        assert_true(result.job->known.best.energy < 0);
        bioopt_run_destroy(result.run);
    }
}

static void counting_is_refused_where_it_cannot_be_done(void **state)
{
    (void)state;
    bioopt_run *run = NULL;
    bioopt_env *env = chain_env("H129", "");
    assert_fails(start_folding(env, "list=3 method=growth", &run), BIOOPT_ERROR_OPTION,
                 "'growth' cannot count");
    assert_fails(start_folding(env, "count=true", &run), BIOOPT_ERROR_LIMIT, "129 residues");
    bioopt_env_destroy(env);
}

typedef struct {
    bioopt_env *env;
    bioopt_options *options;
} listing;

static bioopt_status list_folds(void *context)
{
    const listing *task = context;
    bioopt_run *run = NULL;
    TRY(bioopt_fold_start(task->env, task->options, &run));
    const bioopt_status status = bioopt_run_finish(run);
    bioopt_run_destroy(run);
    return status;
}

static void allocations_may_fail(void **state)
{
    (void)state;
    listing task = {chain_env("H2PH5P5H", ""), NULL};
    assert_ok(bioopt_fold_options_create(&task.options));
    set_options(task.options, "method=exact list=200 threads=1");
    fail_each_allocation(list_folds, &task);
    bioopt_options_destroy(task.options);
    bioopt_env_destroy(task.env);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hp_equals_enumeration),
        cmocka_unit_test(hpnx_equals_enumeration),
        cmocka_unit_test(any_table_equals_enumeration),
        cmocka_unit_test(loops_equal_enumeration),
        cmocka_unit_test(leaps_miss_no_fold),
        cmocka_unit_test(no_chain_beats_its_bound),
        cmocka_unit_test(the_bound_meets_compact_chains),
        cmocka_unit_test(counts_equal_those_known),
        cmocka_unit_test(chains_without_contacts_are_counted),
        cmocka_unit_test(long_runs_of_p_fit),
        cmocka_unit_test(a_stopped_run_claims_nothing_false),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(a_hopeless_chain_gets_a_fold_and_a_bound),
        cmocka_unit_test(counting_is_refused_where_it_cannot_be_done),
        cmocka_unit_test(allocations_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
