/* Replica exchange and chain growth, against plain coordinates and plain enumeration. A run checks
 * every fold again, which would hide a wrong one, so most of these tests go beneath it. */
#include "enumeration.h"
#include "folds.h"

#include "core/memory.h"
#include "hp/stochastic/beam.h"
#include "hp/stochastic/perm.h"
#include "hp/stochastic/walker.h"

#include <string.h>

enum { LATTICES = 4, LONGEST = 2000 };

static const fold_method *const methods[] = {&exchange_method, &growth_method};

typedef struct {
    contact_table contacts;
    uint8_t kinds[LONGEST];
    lattice_chain chain;
} specimen;

/* Each lattice in turn, with the HP table and then with random ones that also repel. */
static const lattice_chain *draw_chain(specimen *own, size_t trial, size_t length, rng *random)
{
    const bool is_hp = trial / LATTICES % 2 == 0;
    own->contacts = (contact_table){.kinds = is_hp ? 2 : 4, .scale = 1, .is_hp = is_hp};
    for (size_t a = 0; a < own->contacts.kinds; a++) {
        for (size_t b = 0; b <= a; b++) {
            const int32_t energy = is_hp ? -(b == KIND_H) : (int32_t)rng_below(random, 700) - 450;
            own->contacts.energies[a][b] = own->contacts.energies[b][a] = energy;
        }
    }
    for (size_t i = 0; i < length; i++) {
        own->kinds[i] = (uint8_t)rng_below(random, own->contacts.kinds);
    }
    own->chain = (lattice_chain){lattice_of((lattice_id)(trial % LATTICES)), &own->contacts,
                                 own->kinds, length};
    return &own->chain;
}

static int32_t true_energy(const lattice_chain *chain, const uint8_t *directions)
{
    int32_t energy = 0;
    for (size_t i = 0; i + 1 < chain->length; i++) {
        assert_true(directions[i] < chain->grid->neighbours);
    }
    assert_ok(chain_energy(chain, directions, &energy));
    assert_int_not_equal(energy, NO_FOLD);
    return energy;
}

static void check_cells(const terrain *ground, const cell *cells, int32_t energy)
{
    uint8_t directions[LONGEST];
    torus_directions(&ground->space, cells, ground->chain->length, directions);
    assert_int_equal(energy, true_energy(ground->chain, directions));
}

static void moves_keep_the_walk_whole_and_its_energy_right(void **state)
{
    (void)state;
    rng random = rng_stream(1, 0);
    for (size_t trial = 0; trial < 32; trial++) {
        specimen own;
        const lattice_chain *chain = draw_chain(&own, trial, 4 + trial * trial / 6, &random);
        terrain ground;
        walk_rules rules;
        walker mover;
        cell cells[LONGEST];
        assert_ok(terrain_init(&ground, chain));
        assert_ok(walk_rules_init(&rules, &ground));
        assert_ok(walker_init(&mover, &rules, rng_stream(2, trial)));
        torus_pack(&ground.space, chain, cells);
        assert_true(walker_load(&mover, cells));
        size_t changes = 0;
        for (size_t i = 0; i < 500; i++) {
            const double temperature = ground.strong * (i % 100 < 20 ? 1 : 0.3);
            walk_spell spell = {temperature, .ticks = 200, .record = INT32_MIN};
            walker_run(&mover, &spell);
            changes += memcmp(cells, mover.cells + 1, chain->length * sizeof *cells) != 0;
            walker_save(&mover, cells);
            check_cells(&ground, cells, mover.energy);
        }
        assert_in_range(changes, 100, 500);
        cells[3] = cells[1];
        assert_false(walker_load(&mover, cells));
        walker_clear(&mover);
        walk_rules_clear(&rules);
        terrain_clear(&ground);
    }
}

/* Grows to a random blueprint, a few ticks at a time. */
static void grow_once(seedbed *bed, stump kept, bool depth_first)
{
    const lattice_chain *chain = bed->rules->ground.chain;
    double traits[TRAITS];
    for (size_t i = 0; i < TRAITS; i++) {
        traits[i] = rng_uniform(&bed->random);
    }
    beam population;
    perm tours;
    assert_ok(beam_init(&population, chain, 64));
    assert_ok(perm_init(&tours, chain));
    seedbed_uproot(bed);
    blueprint_draw(&bed->plan, bed->rules, traits, kept, &bed->random);
    beam_sow(&population, 64);
    perm_sow(&tours, chain, 100000);
    do {
        bed->credit += 100;
    } while (!(depth_first ? perm_grow(&tours, bed) : beam_grow(&population, bed)));
    check_cells(&bed->rules->ground, bed->harvest, bed->lowest);
    beam_clear(&population);
    perm_clear(&tours);
}

static void grown_folds_have_their_energies_and_keep_their_stumps(void **state)
{
    (void)state;
    rng random = rng_stream(3, 0);
    for (size_t trial = 0; trial < 24; trial++) {
        specimen own;
        const lattice_chain *chain = draw_chain(&own, trial, 5 + trial, &random);
        growth_rules rules;
        seedbed bed;
        cell stock[LONGEST];
        assert_ok(growth_rules_init(&rules, chain));
        assert_ok(seedbed_init(&bed, &rules, rng_stream(4, trial)));
        grow_once(&bed, (stump){0}, true);
        grow_once(&bed, (stump){0}, false);
        memcpy(stock, bed.harvest, chain->length * sizeof *stock);
        const stump kept = {stock, trial % 3, chain->length / 3};
        grow_once(&bed, kept, false);
        assert_memory_equal(bed.harvest + kept.first, stock + kept.first,
                            kept.count * sizeof *stock);
        seedbed_clear(&bed);
        growth_rules_clear(&rules);
    }
}

/* The lowest energy that one method reaches alone. */
static int32_t search(const fold_method *method, const lattice_chain *chain, int32_t target,
                      size_t rounds)
{
    uint8_t best[LONGEST] = {0};
    uint8_t directions[LONGEST];
    standing known = {{0, best}, target};
    void *solver = NULL;
    assert_ok(method->create(&(fold_order){chain, .seed = 5, .threads = 1}, &solver));
    for (size_t round = 0; round < rounds && known.best.energy > target; round++) {
        assert_between(method->promise(solver, &known), 0.05, 2);
        for (size_t task = 0; task < method->tasks; task++) {
            fold found = {known.best.energy, directions};
            method->work(solver, &(work_shift){&known, task, 0, 5000, &found});
            if (found.energy < known.best.energy) {
                known.best.energy = true_energy(chain, directions);
                memcpy(best, directions, chain->length - 1);
            }
        }
        assert_ok(method->confer(solver, &known));
    }
    method->destroy(solver);
    return known.best.energy;
}

static void short_chains_reach_the_enumerated_optimum(void **state)
{
    (void)state;
    static const size_t longest[LATTICES] = {
        [LATTICE_SQUARE] = 14, [LATTICE_CUBIC] = 10, [LATTICE_TRIANGULAR] = 9, [LATTICE_FCC] = 7};
    rng random = rng_stream(6, 0);
    for (size_t trial = 0; trial < 96; trial++) {
        specimen own;
        const size_t length = longest[trial % LATTICES] - trial / 24;
        const lattice_chain *chain = draw_chain(&own, trial, length, &random);
        const int32_t optimum = enumerate_folds(chain).energy;
        for (size_t m = 0; m < LENGTH(methods); m++) {
            assert_int_equal(search(methods[m], chain, optimum, 500), optimum);
        }
    }
}

/* Packed at random, a chain that is half H has a quarter of all its contacts between two H. */
static void a_long_chain_does_better_than_blind_packing(void **state)
{
    (void)state;
    rng random = rng_stream(7, 0);
    for (size_t trial = 0; trial < LATTICES; trial++) {
        specimen own;
        const lattice_chain *chain = draw_chain(&own, trial, LONGEST, &random);
        const int32_t blind = -(int32_t)(LONGEST * (chain->grid->neighbours - 2) / 2 / 4);
        for (size_t m = 0; m < LENGTH(methods); m++) {
            assert_true(search(methods[m], chain, blind, 1000) <= blind);
        }
    }
}

typedef struct {
    bioopt_env *env;
    bioopt_options *options;
    double energy;
    int32_t coordinates[3 * 64];
} errand;

static bioopt_status fold_errand(void *context)
{
    errand *job = context;
    bioopt_run *run = NULL;
    bioopt_folding *result = NULL;
    bioopt_status status = bioopt_fold_start(job->env, job->options, &run);
    if (status == BIOOPT_OK && (status = bioopt_run_finish(run)) == BIOOPT_OK &&
        (status = bioopt_fold_result(run, &result)) == BIOOPT_OK) {
        assert_ok(bioopt_folding_energy(result, &job->energy, NULL, NULL));
        assert_ok(bioopt_folding_coordinates(result, 0, job->coordinates));
    }
    bioopt_folding_destroy(result);
    bioopt_run_destroy(run);
    return status;
}

static errand errand_for(const char *name, const char *settings)
{
    errand job = {0};
    assert_ok(bioopt_hp_standard(name, NULL, &job.env));
    assert_ok(bioopt_fold_options_create(&job.options));
    set_options(job.options, settings);
    return job;
}

static void errand_clear(errand *job)
{
    bioopt_options_destroy(job->options);
    bioopt_env_destroy(job->env);
}

static const char *const choices[] = {"method=exchange", "method=growth"};

static void each_reaches_the_record_of_a_ragged_core(void **state)
{
    (void)state;
    for (size_t m = 0; m < LENGTH(choices); m++) {
        errand job = errand_for("2D50", choices[m]);
        set_options(job.options, "target=-21");
        assert_ok(fold_errand(&job));
        assert_near(job.energy, -21, 0);
        errand_clear(&job);
    }
}

/* The effort is enough to open a second ladder. */
static void threads_change_nothing(void **state)
{
    (void)state;
    for (size_t m = 0; m < LENGTH(choices); m++) {
        errand job = errand_for("3D48.9", choices[m]);
        set_options(job.options, "effort=2e7 threads=1");
        assert_ok(fold_errand(&job));
        const errand alone = job;
        set_options(job.options, "threads=3");
        assert_ok(fold_errand(&job));
        assert_memory_equal(job.coordinates, alone.coordinates, sizeof job.coordinates);
        errand_clear(&job);
    }
}

static void running_out_of_memory_is_an_error(void **state)
{
    (void)state;
    for (size_t m = 0; m < LENGTH(choices); m++) {
        errand job = errand_for("2D20", choices[m]);
        set_options(job.options, "rounds=1 threads=1");
        fail_each_allocation(fold_errand, &job);
        errand_clear(&job);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves_keep_the_walk_whole_and_its_energy_right),
        cmocka_unit_test(grown_folds_have_their_energies_and_keep_their_stumps),
        cmocka_unit_test(short_chains_reach_the_enumerated_optimum),
        cmocka_unit_test(a_long_chain_does_better_than_blind_packing),
        cmocka_unit_test(each_reaches_the_record_of_a_ragged_core),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
