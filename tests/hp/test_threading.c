/* Threading through cores, against exact search and the published records. */
#include "folds.h"

#include "core/memory.h"
#include "hp/environment.h"
#include "hp/folding/method.h"
#include "hp/threading/threader.h"

#include <stdio.h>
#include <string.h>

static bioopt_status try_fold(const bioopt_env *env, const char *settings, bioopt_folding **folding)
{
    bioopt_options *options = NULL;
    bioopt_run *run = NULL;
    assert_ok(bioopt_fold_options_create(&options));
    set_options(options, settings);
    bioopt_status status = bioopt_fold_start(env, options, &run);
    status = status == BIOOPT_OK ? bioopt_run_finish(run) : status;
    status = status == BIOOPT_OK ? bioopt_fold_result(run, folding) : status;
    bioopt_run_destroy(run);
    bioopt_options_destroy(options);
    return status;
}

/* From the coordinates alone. */
static double energy_found(const bioopt_env *env, const char *settings, double target)
{
    char text[128];
    bioopt_folding *folding = NULL;
    bioopt_episode *episode = NULL;
    (void)snprintf(text, sizeof text, "%s target=%g", settings, target);
    assert_ok(try_fold(env, text, &folding));
    assert_ok(bioopt_folding_episode(folding, 0, &episode));
    const fold_facts facts = check_fold(episode);
    assert_int_equal(facts.clashes, 0);
    bioopt_episode_destroy(episode);
    bioopt_folding_destroy(folding);
    return facts.energy;
}

static bioopt_env *random_chain(rng *random, size_t length, const char *rules)
{
    char sequence[128] = {0};
    for (size_t i = 0; i < length; i++) {
        sequence[i] = i / 2 == 1 || rng_chance(random, 0.5) ? 'H' : 'P';
    }
    return chain_env(sequence, rules);
}

/* The job checks every fold again, which would hide a wrong one. */
static void a_threading_is_a_fold_with_the_cores_contacts(void **state)
{
    (void)state;
    rng random = rng_stream(1, 0);
    size_t threaded = 0;
    for (size_t trial = 0; trial < 60; trial++) {
        bioopt_env *env = random_chain(&random, 12 + trial, trial % 2 ? "" : "lattice=cubic");
        const lattice_chain *chain = &((const hp_problem *)env->problem)->chain;
        struct {
            chain_motifs motifs;
            core_walk core;
            threader search;
        } *parts = NULL;
        assert_ok(ALLOC(parts, 1));
        assert_true(motifs_fit(chain));
        motifs_init(&parts->motifs, chain);
        core_walk_begin(&parts->core, &parts->motifs, &random);
        threader_begin(&parts->search, &parts->core, &random);
        const core_aim aim = {parts->motifs.h_bonds - (int)env->spec.bound - 1 - (int)trial / 12,
                              4};
        uint64_t moves = 100000;
        for (size_t core = 0; core < 20 && core_walk_seek(&parts->core, aim, &random, &moves);
             core++) {
            uint8_t directions[128];
            int32_t energy = 0;
            if (threader_try(&parts->search, directions)) {
                assert_ok(chain_energy(chain, directions, &energy));
                assert_int_equal(-energy, parts->core.pairs - parts->motifs.h_bonds);
                threaded++;
            }
        }
        memory_free(parts);
        bioopt_env_destroy(env);
    }
    assert_in_range(threaded, 50, 60 * 20);
}

/* Without the escort that a run gives it. */
static int32_t energy_threaded(const bioopt_env *env, int32_t target)
{
    const lattice_chain *chain = &((const hp_problem *)env->problem)->chain;
    uint8_t directions[128];
    fold found = {0, directions};
    const standing known = {{0, directions}, target};
    void *solver = NULL;
    assert_ok(threading_method.create(&(fold_order){chain, .seed = 1, .threads = 1}, &solver));
    threading_method.work(solver, &(work_shift){&known, 0, 0, 20000000, &found});
    threading_method.destroy(solver);
    int32_t energy = 0;
    if (found.energy < 0) {
        assert_ok(chain_energy(chain, directions, &energy));
    }
    return energy;
}

static void it_reaches_the_proven_optimum_of_short_chains(void **state)
{
    (void)state;
    enum { CHAINS = 40 };
    rng random = rng_stream(2, 0);
    for (size_t trial = 0; trial < CHAINS; trial++) {
        bioopt_env *env = random_chain(&random, 10 + trial / 5, trial % 2 ? "" : "lattice=cubic");
        const double optimum = energy_found(env, "method=exact", -1000);
        assert_near(energy_threaded(env, (int32_t)optimum), optimum, 0);
        bioopt_env_destroy(env);
    }
}

static void it_reaches_records_that_moving_a_chain_does_not(void **state)
{
    (void)state;
    static const char *const names[] = {"3D48.9", "3D67", "3D88", "3D103"};
    for (size_t i = 0; i < LENGTH(names); i++) {
        bioopt_env *env = NULL;
        assert_ok(bioopt_hp_standard(names[i], NULL, &env));
        assert_near(energy_found(env, "method=threading", env->best_known), env->best_known, 0);
        bioopt_env_destroy(env);
    }
}

static void threads_change_nothing(void **state)
{
    (void)state;
    enum { LENGTH = 80 };
    rng random = rng_stream(3, 0);
    bioopt_env *env = random_chain(&random, LENGTH, "lattice=cubic");
    int32_t coordinates[2][3 * LENGTH];
    for (size_t i = 0; i < 2; i++) {
        bioopt_folding *folding = NULL;
        assert_ok(try_fold(env, i ? "effort=4e6 threads=3" : "effort=4e6", &folding));
        assert_ok(bioopt_folding_coordinates(folding, 0, coordinates[i]));
        bioopt_folding_destroy(folding);
    }
    assert_memory_equal(coordinates[0], coordinates[1], sizeof coordinates[0]);
    bioopt_env_destroy(env);
}

static void a_chain_that_it_does_not_suit_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"(HP2H)5", "lattice=fcc"}, {"(HPNX)5", "energies=hpnx"}, {"(H2P)100", ""}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        bioopt_env *env = chain_env(cases[i][0], cases[i][1]);
        bioopt_folding *folding = NULL;
        assert_fails(try_fold(env, "method=threading", &folding), BIOOPT_ERROR_OPTION,
                     "method threading is for");
        bioopt_env_destroy(env);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_threading_is_a_fold_with_the_cores_contacts),
        cmocka_unit_test(it_reaches_the_proven_optimum_of_short_chains),
        cmocka_unit_test(it_reaches_records_that_moving_a_chain_does_not),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(a_chain_that_it_does_not_suit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
