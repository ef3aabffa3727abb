/* Taking the result from a run that folds. No solver is believed: each fold's energy is worked out
 * again, in the orientation that the caller will see. */
#include "hp/folding/folding.h"

#include "hp/environment.h"
#include "hp/exact/exact.h"
#include "hp/picture.h"

#include <math.h>
#include <string.h>

/* Turns the record's folds and sets its energy. `blame` is the status for a fold that is wrong. */
static bioopt_status settle_folds(fold_record *record, const lattice_chain *chain,
                                  bioopt_status blame)
{
    const size_t bonds = chain->length - 1;
    for (size_t i = 0; i < record->held; i++) {
        uint8_t *directions = record->directions + i * bonds;
        int32_t energy = 0;
        lattice_canonicalise(chain->grid, directions, bonds);
        TRY(chain_energy(chain, directions, &energy));
        if (energy == NO_FOLD) {
            return FAIL(blame, "fold %zu meets itself", i + 1);
        }
        if (energy < record->bound) {
            return FAIL(blame, "fold %zu is below the lower bound", i + 1);
        }
        if (i > 0 && energy != record->energy) {
            return FAIL(blame, "fold %zu does not have the energy of the first", i + 1);
        }
        record->energy = energy;
    }
    return BIOOPT_OK;
}

bioopt_status fold_record_take(fold_record *record, const bioopt_run *run)
{
    const fold_job *job = NULL;
    TRY(fold_job_of(run, &job));
    const fold_census census = exact_census(job->solvers[METHOD_EXACT]);
    fold_record_clear(record);
    *record = (fold_record){.bound = job->known.bound,
                            .finder = job->finder,
                            .effort = job->ticks,
                            .counting = job->order.counting,
                            .listing = job->order.listed > 0,
                            .optimal = census.count,
                            .held = MAX(census.listed, 1)};
    TRY(bioopt_run_state(run, &record->stop, NULL, NULL, NULL, NULL));
    TRY(COPY(record->directions, census.listed > 0 ? census.directions : job->best,
             record->held * (job->chain->length - 1)));
    return settle_folds(record, job->chain, BIOOPT_ERROR_INTERNAL);
}

void fold_record_clear(fold_record *record)
{
    memory_free(record->directions);
    *record = (fold_record){0};
}

static bioopt_status fill(bioopt_folding *folding, const bioopt_env *env,
                          const bioopt_options *options, const fold_record *record,
                          const char *name)
{
    const lattice_chain *chain = &((const hp_problem *)env->problem)->chain;
    folding->env = env_retain(env);
    folding->found = (chain_findings){chain, NULL, env->best_known, *record};
    TRY(COPY(folding->found.record.directions, record->directions,
             record->held * (chain->length - 1)));
    TRY(name ? bioopt_folding_set_name(folding, name) : BIOOPT_OK);
    return options ? options_clone(options, &folding->options) : BIOOPT_OK;
}

bioopt_status folding_create(const bioopt_env *env, const bioopt_options *options,
                             const fold_record *record, const char *name, bioopt_folding **folding)
{
    TRY(ALLOC(*folding, 1));
    const bioopt_status status = fill(*folding, env, options, record, name);
    if (status != BIOOPT_OK) {
        bioopt_folding_destroy(*folding);
        *folding = NULL;
    }
    return status;
}

bioopt_status bioopt_fold_result(const bioopt_run *run, bioopt_folding **folding)
{
    REQUIRE_OUT(folding);
    const fold_job *job = NULL;
    TRY(fold_job_of(run, &job));
    fold_record record = {0};
    bioopt_status status = fold_record_take(&record, run);
    if (status == BIOOPT_OK) {
        status = folding_create(job->env, job->options, &record, NULL, folding);
    }
    fold_record_clear(&record);
    return status;
}

static bioopt_status read_folds(fold_record *record, const lattice_chain *chain,
                                const char *const *moves)
{
    const size_t bonds = chain->length - 1;
    const char *letters = chain->grid->absolute.letters;
    for (size_t i = 0; i < record->held; i++) {
        if (!moves[i] || strspn(moves[i], letters) != bonds || moves[i][bonds] != '\0') {
            return FAIL(BIOOPT_ERROR_INPUT, "fold %zu must be %zu of the moves %s", i + 1, bonds,
                        letters);
        }
    }
    TRY(ALLOC(record->directions, record->held * bonds));
    for (size_t i = 0; i < record->held; i++) {
        for (size_t bond = 0; bond < bonds; bond++) {
            record->directions[i * bonds + bond] =
                (uint8_t)(strchr(letters, moves[i][bond]) - letters);
        }
    }
    return settle_folds(record, chain, BIOOPT_ERROR_INPUT);
}

bioopt_status bioopt_folding_restore(const bioopt_env *env, const char *const *moves, size_t held,
                                     double lower_bound, uint64_t optimal, bioopt_folding **folding)
{
    REQUIRE_OUT(folding);
    const void *problem = NULL;
    TRY(env_problem(env, &hp_kind, "hp", &problem));
    const lattice_chain *chain = &((const hp_problem *)problem)->chain;
    const double bound = round(lower_bound * chain->contacts->scale);
    REQUIRE(moves && held > 0 && fabs(bound) < INT32_MAX);
    fold_record record = {.bound = (int32_t)bound,
                          .finder = METHOD_AUTO,
                          .counting = optimal > 0,
                          .listing = held > 1,
                          .optimal = optimal,
                          .held = held};
    bioopt_status status = read_folds(&record, chain, moves);
    if (status == BIOOPT_OK) {
        status = folding_create(env, NULL, &record, NULL, folding);
    }
    fold_record_clear(&record);
    return status;
}

void bioopt_folding_destroy(bioopt_folding *folding)
{
    if (folding) {
        fold_record_clear(&folding->found.record);
        memory_free((void *)folding->found.name);
        bioopt_options_destroy(folding->options);
        bioopt_env_destroy(folding->env);
        memory_free(folding);
    }
}

bioopt_status bioopt_folding_set_name(bioopt_folding *folding, const char *name)
{
    REQUIRE(folding && name);
    char *copy = NULL;
    TRY(COPY_STRING(copy, name));
    memory_free((void *)folding->found.name);
    folding->found.name = copy;
    return BIOOPT_OK;
}

bioopt_status bioopt_folding_energy(const bioopt_folding *folding, double *energy,
                                    double *lower_bound, int32_t *proven_optimal)
{
    REQUIRE(folding);
    const double scale = folding->found.chain->contacts->scale;
    GIVE(energy, folding->found.record.energy / scale);
    GIVE(lower_bound, folding->found.record.bound / scale);
    GIVE(proven_optimal, findings_are_proven(&folding->found));
    return BIOOPT_OK;
}

bioopt_status bioopt_folding_count(const bioopt_folding *folding, uint64_t *optimal, size_t *held)
{
    REQUIRE(folding);
    GIVE(optimal, folding->found.record.optimal);
    GIVE(held, folding->found.record.held);
    return BIOOPT_OK;
}

bioopt_status bioopt_folding_coordinates(const bioopt_folding *folding, size_t index,
                                         int32_t *coordinates)
{
    REQUIRE(folding && index < folding->found.record.held && coordinates);
    fold_coordinates(folding->found.chain, findings_fold(&folding->found, index), coordinates);
    return BIOOPT_OK;
}

bioopt_status bioopt_folding_episode(const bioopt_folding *folding, size_t index,
                                     bioopt_episode **episode)
{
    REQUIRE_OUT(episode);
    REQUIRE(folding && index < folding->found.record.held);
    return hp_play_fold(folding->env, findings_fold(&folding->found, index), episode);
}
