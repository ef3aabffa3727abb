/* The results of folding, one chain or many, through the public interface. */
#include "folds.h"

#include <string.h>

static const char fasta[] = ">one\nHPPH\n>two\nH2P2\nH2PH\n>three\nH\n";

static bioopt_chains *three_chains(void)
{
    bioopt_chains *chains = NULL;
    assert_ok(bioopt_chains_parse(fasta, strlen(fasta), NULL, &chains));
    return chains;
}

static void a_chain_has_no_result_until_the_run_comes_to_it(void **state)
{
    (void)state;
    bioopt_chains *chains = three_chains();
    bioopt_run *run = NULL;
    bioopt_folding *folding = NULL;
    assert_ok(bioopt_fold_many_start(chains, NULL, &run));
    bioopt_chains_destroy(chains);
    assert_ok(bioopt_fold_many_result(run, 0, &folding));
    assert_null(folding);
    assert_ok(bioopt_run_finish(run));
    assert_fails(bioopt_fold_many_result(run, 3, &folding), BIOOPT_ERROR_ARGUMENT, "index");
    assert_fails(bioopt_fold_result(run, &folding), BIOOPT_ERROR_ARGUMENT, "not a run");
    assert_ok(bioopt_fold_many_result(run, 1, &folding));
    bioopt_run_destroy(run);

    double energy = 0;
    size_t contacts = 0;
    bioopt_episode *episode = NULL;
    assert_ok(bioopt_folding_energy(folding, &energy, NULL, NULL));
    assert_ok(bioopt_folding_episode(folding, 0, &episode));
    assert_ok(bioopt_hp_contacts(episode, &contacts, NULL, NULL));
    assert_near(check_fold(episode).energy, energy, 0);
    assert_near(energy, -3, 0);
    assert_int_equal(contacts, 3);
    bioopt_episode_destroy(episode);
    bioopt_folding_destroy(folding);
}

static void restored_folds_are_turned_and_scored_afresh(void **state)
{
    (void)state;
    bioopt_env *env = chain_env("HPPHP", "");
    bioopt_folding *folding = NULL;
    assert_ok(bioopt_folding_restore(env, (const char *[]){"DLUU"}, 1, -2, 0, &folding));
    int32_t coordinates[10];
    double energy = 0;
    int32_t proven = 1;
    assert_ok(bioopt_folding_coordinates(folding, 0, coordinates));
    assert_memory_equal(coordinates, ((int32_t[]){0, 0, 1, 0, 1, 1, 0, 1, -1, 1}),
                        sizeof coordinates);
    assert_ok(bioopt_folding_energy(folding, &energy, NULL, &proven));
    assert_near(energy, -1, 0);
    assert_false(proven);
    bioopt_folding_destroy(folding);

    static const struct {
        const char *moves[2];
        double bound;
        const char *words;
    } cases[] = {{{"RULL", "RULD"}, -1, "fold 2 meets itself"},
                 {{"RULL", "RRRR"}, -1, "energy of the first"},
                 {{"RULL", "RULL"}, 0, "below the lower bound"},
                 {{"RULL", "RUL"}, -1, "must be 4 of the moves"},
                 {{"RULF", "RULL"}, -1, "must be 4 of the moves"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_fails(bioopt_folding_restore(env, cases[i].moves, 2, cases[i].bound, 0, &folding),
                     BIOOPT_ERROR_INPUT, cases[i].words);
    }
    bioopt_env_destroy(env);
}

static bioopt_status write_every_form(const bioopt_run *run, const bioopt_folding *folding)
{
    bioopt_status status = BIOOPT_OK;
    for (bioopt_format form = 0; form <= BIOOPT_FORMAT_PDB && status == BIOOPT_OK; form++) {
        bioopt_buffer *all = NULL;
        bioopt_buffer *one = NULL;
        status = bioopt_fold_many_report(run, form, &all);
        status = status ? status : bioopt_folding_format(folding, form, &one);
        bioopt_buffer_destroy(all);
        bioopt_buffer_destroy(one);
    }
    return status;
}

static bioopt_status fold_a_file(void *context)
{
    (void)context;
    bioopt_chains *chains = NULL;
    bioopt_run *run = NULL;
    bioopt_folding *folding = NULL;
    bioopt_status status = bioopt_chains_parse(fasta, strlen(fasta), NULL, &chains);
    status = status ? status : bioopt_fold_many_start(chains, NULL, &run);
    status = status ? status : bioopt_run_finish(run);
    status = status ? status : bioopt_fold_many_result(run, 1, &folding);
    status = status ? status : write_every_form(run, folding);
    bioopt_folding_destroy(folding);
    bioopt_run_destroy(run);
    bioopt_chains_destroy(chains);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(fold_a_file, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_has_no_result_until_the_run_comes_to_it),
        cmocka_unit_test(restored_folds_are_turned_and_scored_afresh),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
