#include "gecko/study/holdouts.h"

#include "core/memory.h"
#include "gecko/streams.h"

enum {
    LEAST_CLASS = 2, /* an inner split needs one sample of a class to train on and one to test */
    LEAST_SIZING_FOLDS = 3, /* two are left out at once */
    MOST_SIZING_FOLDS = 10  /* as the searches grow with their square */
};

holdout holdout_of_selection(const roster *study, size_t selection)
{
    return (holdout){selection <= study->folds ? study->tested_by : study->batch_tested_by,
                     {(uint32_t)selection, (uint32_t)selection}};
}

bioopt_status holdout_training_set(const roster *study, holdout left_out, uint32_t *members,
                                   labelling *set)
{
    const labelling *all = &study->set;
    bool *tested_units = NULL;
    TRY(ALLOC(tested_units, all->samples));
    for (size_t i = 0; i < all->samples; i++) {
        tested_units[labelling_unit(all, i)] |=
            holdout_tests(left_out, i) || left_out.fold_of[i] == NEVER_TRAINS;
    }
    size_t count = 0;
    for (uint32_t i = 0; i < all->samples; i++) {
        if (!tested_units[labelling_unit(all, i)]) {
            members[count++] = i;
        }
    }
    memory_free(tested_units);
    return labelling_subset(set, all, members, count);
}

/* The class with the fewest units to train on. */
typedef struct {
    size_t class_index;
    size_t units;
} scarcity;

static bioopt_status find_scarcest(const roster *study, holdout left_out, scarcity *found)
{
    labelling set = {0};
    uint32_t *members = NULL;
    TRY(ALLOC(members, study->set.samples));
    const bioopt_status status = holdout_training_set(study, left_out, members, &set);
    if (status == BIOOPT_OK) {
        found->class_index = labelling_smallest_class(&set);
        found->units = set.units[found->class_index];
    }
    labelling_clear(&set);
    memory_free(members);
    return status;
}

static const char *unit_name(const roster *study)
{
    return study->set.group_count > 0 ? "group" : "sample";
}

static void replace_fold(const roster *study, uint32_t *fold_of, uint32_t fold, uint32_t by)
{
    for (size_t i = 0; i < study->set.samples; i++) {
        fold_of[i] = fold_of[i] == fold ? by : fold_of[i];
    }
}

static void test_nothing(const roster *study, uint32_t *fold_of)
{
    for (size_t i = 0; i < study->set.samples; i++) {
        fold_of[i] = ALWAYS_TRAINS;
    }
}

/* Deals up to `wanted` folds, numbered from 1. */
static bioopt_status deal_folds(const labelling *set, int64_t wanted, rng *random,
                                uint32_t *fold_of, size_t *folds)
{
    *folds = MIN((size_t)wanted, labelling_units(set));
    TRY(folds_deal(set, *folds, random, fold_of));
    for (size_t i = 0; i < set->samples; i++) {
        fold_of[i]++;
    }
    return BIOOPT_OK;
}

static bioopt_status hold_out_random(roster *study, const gecko_config *config, rng *random)
{
    const split_rule rule = {config->test_fraction, config->equal_test_classes, LEAST_CLASS};
    split_set split = {0};
    const bioopt_status status = splits_init(&split, &study->set, rule, 1);
    if (status == BIOOPT_OK) {
        splits_draw(&split, random);
        for (size_t i = split.train_sizes[0]; i < study->set.samples; i++) {
            study->tested_by[split.order[i]] = 0;
        }
        study->method = ESTIMATE_RANDOM_TEST_SET;
    }
    splits_clear(&split);
    return status;
}

static bioopt_status hold_out_folds(roster *study, const gecko_config *config, rng *random)
{
    TRY(deal_folds(&study->set, config->folds, random, study->tested_by, &study->folds));
    for (size_t selection = 1; selection <= study->folds; selection++) {
        scarcity least = {0};
        TRY(find_scarcest(study, holdout_of_selection(study, selection), &least));
        if (least.units < LEAST_CLASS) {
            test_nothing(study, study->tested_by);
            study->folds = 0;
            study->too_few_to_estimate = true;
            return BIOOPT_OK;
        }
    }
    study->method = ESTIMATE_CROSS_VALIDATION;
    return BIOOPT_OK;
}

static bioopt_status plan_estimate(roster *study, const gecko_config *config, rng *random)
{
    const bool by_folds = isnan(config->test_fraction) || options_given(config->options, "folds");
    if (!by_folds && config->test_fraction == 0) {
        return BIOOPT_OK;
    }
    const labelling *set = &study->set;
    study->too_few_to_estimate = set->units[labelling_smallest_class(set)] <= LEAST_CLASS;
    if (study->too_few_to_estimate) {
        return BIOOPT_OK;
    }
    return by_folds ? hold_out_folds(study, config, random)
                    : hold_out_random(study, config, random);
}

static bioopt_status deal_batches(roster *study, const gecko_config *config, rng *random,
                                  size_t *folds)
{
    labelling batches = {0};
    const labelling *set = &study->set;
    bioopt_status status = labelling_init(&batches, set->labels, NULL, set->samples, set->classes);
    if (status == BIOOPT_OK) {
        status = labelling_group(&batches, study->batches, NULL, study->batch_count);
    }
    if (status == BIOOPT_OK) {
        status = deal_folds(&batches, config->folds, random, study->batch_tested_by, folds);
    }
    labelling_clear(&batches);
    return status;
}

/* Batches that hold nearly all of a class cannot be done without, and so stay untested. */
static bioopt_status hold_out_batches(roster *study, const gecko_config *config, rng *random)
{
    size_t folds = 0;
    TRY(deal_batches(study, config, random, &folds));
    /* They first move past the numbers that selections will take. */
    const uint32_t offset = (uint32_t)(study->selections + folds);
    for (size_t i = 0; i < study->set.samples; i++) {
        study->batch_tested_by[i] += offset;
    }
    for (uint32_t fold = offset + 1; fold <= offset + folds; fold++) {
        scarcity least = {0};
        TRY(find_scarcest(study, (holdout){study->batch_tested_by, {fold, fold}}, &least));
        replace_fold(study, study->batch_tested_by, fold,
                     least.units >= LEAST_CLASS ? (uint32_t)study->selections++ : ALWAYS_TRAINS);
    }
    return BIOOPT_OK;
}

/* Deals the samples that selection 0 trains on. In a cross-validation, they are its folds. */
static bioopt_status deal_sizing_folds(roster *study, const gecko_config *config, rng *random)
{
    const size_t count = study->set.samples;
    TRY(COPY(study->sizing_fold_of, study->tested_by, count));
    study->sizing_folds = study->folds;
    if (study->method == ESTIMATE_CROSS_VALIDATION) {
        return BIOOPT_OK;
    }
    labelling set = {0};
    uint32_t *members = NULL;
    TRY(ALLOC(members, 2 * count));
    uint32_t *fold_of = members + count;
    bioopt_status status =
        holdout_training_set(study, holdout_of_selection(study, 0), members, &set);
    if (status == BIOOPT_OK) {
        status = deal_folds(&set, config->folds, random, fold_of, &study->sizing_folds);
    }
    replace_fold(study, study->sizing_fold_of, 0, NEVER_TRAINS);
    for (size_t i = 0; status == BIOOPT_OK && i < set.samples; i++) {
        study->sizing_fold_of[members[i]] = fold_of[i];
    }
    labelling_clear(&set);
    memory_free(members);
    return status;
}

static bioopt_status check_sizing_folds(const roster *study, const char *origin)
{
    for (uint32_t a = 1; a <= study->sizing_folds; a++) {
        for (uint32_t b = a; b <= (study->folds > 0 ? study->folds : a); b++) {
            scarcity least = {0};
            TRY(find_scarcest(study, (holdout){study->sizing_fold_of, {a, b}}, &least));
            if (least.units < LEAST_CLASS) {
                return FAIL(BIOOPT_ERROR_INPUT,
                            "%s: class '%s' has too few %ss to choose a size by cross-validation; "
                            "give option size a number",
                            origin, names_at(&study->classes, least.class_index), unit_name(study));
            }
        }
    }
    return BIOOPT_OK;
}

static bioopt_status plan_sizing(roster *study, const gecko_config *config, rng *random,
                                 const char *origin)
{
    if (config->folds < LEAST_SIZING_FOLDS || config->folds > MOST_SIZING_FOLDS) {
        return FAIL(BIOOPT_ERROR_OPTION, "size=auto needs option folds to be from %d to %d",
                    LEAST_SIZING_FOLDS, MOST_SIZING_FOLDS);
    }
    TRY(deal_sizing_folds(study, config, random));
    return check_sizing_folds(study, origin);
}

static bioopt_status check_training_classes(const roster *study, const char *origin)
{
    scarcity least = {0};
    TRY(find_scarcest(study, holdout_of_selection(study, 0), &least));
    if (least.units >= LEAST_CLASS) {
        return BIOOPT_OK;
    }
    return FAIL(
        BIOOPT_ERROR_INPUT, "%s: class '%s' has %s %s to train on; each class needs at least %d%s",
        origin, names_at(&study->classes, least.class_index), least.units ? "only one" : "no",
        unit_name(study), LEAST_CLASS,
        study->set.group_count > 0 ? " (a column called group, patient, subject or the like keeps "
                                     "samples together: rename it if they do not belong so)"
                                   : "");
}

static bioopt_status check_groups_are_whole(const roster *study, const char *origin)
{
    const labelling *set = &study->set;
    size_t *firsts = NULL; /* each group's first sample, plus 1 */
    bioopt_status status = ALLOC(firsts, set->group_count);
    for (size_t i = 0; status == BIOOPT_OK && set->group_count > 0 && i < set->samples; i++) {
        size_t *first = &firsts[set->groups[i]];
        *first = *first ? *first : i + 1;
        if (study->tested_by[*first - 1] != study->tested_by[i]) {
            status =
                FAIL(BIOOPT_ERROR_INPUT,
                     "%s: samples '%s' and '%s' are of one group, but only one is in the test set",
                     origin, names_at(&study->samples, *first - 1), names_at(&study->samples, i));
        }
    }
    memory_free(firsts);
    return status;
}

static bioopt_status check_named_test_set(const roster *study, const gecko_config *config,
                                          const char *origin)
{
    if (options_given(config->options, "folds") ||
        options_given(config->options, "test_fraction")) {
        return FAIL(BIOOPT_ERROR_OPTION,
                    "%s names a test set in its split column, so options folds and test_fraction "
                    "do not apply",
                    origin);
    }
    return check_groups_are_whole(study, origin);
}

bioopt_status holdouts_plan(roster *study, const gecko_config *config, const char *origin)
{
    rng random = rng_stream(study->seed, STREAM_HOLDOUTS);
    const bool named = study->method == ESTIMATE_NAMED_TEST_SET;
    if (named) {
        TRY(check_named_test_set(study, config, origin));
    }
    TRY(check_training_classes(study, origin));
    if (!named) {
        TRY(plan_estimate(study, config, &random));
    }
    study->selections = 1 + study->folds;
    if (config->size == OPTION_AUTO) {
        TRY(plan_sizing(study, config, &random, origin));
    }
    if (study->batch_count > 0 && study->method != ESTIMATE_NONE) {
        TRY(ALLOC(study->batch_tested_by, study->set.samples));
        TRY(hold_out_batches(study, config, &random));
    }
    return BIOOPT_OK;
}
