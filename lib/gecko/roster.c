#include "gecko/roster.h"

#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_CLASS = 2, /* an inner split needs one sample of a class to train on and one to test */
    MOST_CLASSES = 256,
    MOST_SAMPLES = 1000000
};

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Adds the distinct texts in byte order, and frees the array. */
static bioopt_status add_sorted(name_list *names, const char **texts, size_t count)
{
    bioopt_status status = BIOOPT_OK;
    qsort(texts, count, sizeof *texts, by_text);
    for (size_t i = 0; status == BIOOPT_OK && i < count; i++) {
        status = names_add(names, texts[i], NULL);
    }
    memory_free(texts);
    return status;
}

static const char *class_of(const bioopt_sheet *labels, const char *sample)
{
    const size_t row = names_find(&labels->names, sample);
    return row == NAME_ABSENT ? NULL : labels->samples[row].class_name;
}

static bioopt_status check_has_classes(const bioopt_sheet *labels)
{
    for (size_t i = 0; i < labels->names.count; i++) {
        if (labels->samples[i].class_name) {
            return BIOOPT_OK;
        }
    }
    return FAIL(BIOOPT_ERROR_INPUT,
                "%s: no sample has a class: a sheet or label file must give them in a column "
                "called class",
                labels->origin);
}

static bioopt_status check_labelled(const bioopt_sheet *present, const bioopt_sheet *labels)
{
    static const char remedy[] = "option labelled_only would leave it out";
    for (size_t i = 0; i < present->names.count; i++) {
        const size_t row = names_find(&labels->names, names_at(&present->names, i));
        if (row == NAME_ABSENT) {
            return sheet_blame(present, i,
                               FAIL(BIOOPT_ERROR_INPUT, "it has no class: %s does not list it (%s)",
                                    labels->origin, remedy));
        }
        if (!labels->samples[row].class_name) {
            return sheet_blame(labels, row,
                               FAIL(BIOOPT_ERROR_INPUT, "it has no class (%s)", remedy));
        }
    }
    return BIOOPT_OK;
}

static const sheet_sample *facts(const roster *study, const bioopt_sheet *sheet, size_t sample)
{
    return &sheet->samples[names_find(&sheet->names, names_at(&study->samples, sample))];
}

static bioopt_status list_names(roster *study, const bioopt_sheet *present,
                                const bioopt_sheet *labels)
{
    size_t count = 0;
    const char **texts = NULL;
    TRY(ALLOC(texts, present->names.count));
    for (size_t i = 0; i < present->names.count; i++) {
        texts[count] = names_at(&present->names, i);
        count += class_of(labels, texts[count]) != NULL;
    }
    TRY(add_sorted(&study->samples, texts, count));
    TRY(ALLOC(texts, count));
    for (size_t i = 0; i < count; i++) {
        texts[i] = facts(study, labels, i)->class_name;
    }
    return add_sorted(&study->classes, texts, count);
}

static bioopt_status check_counts(const roster *study, const char *origin)
{
    if (study->samples.count == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: it labels none of the samples", origin);
    }
    if (study->classes.count == 1) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "%s: there is only one class, '%s'; at least two classes are needed", origin,
                    names_at(&study->classes, 0));
    }
    if (study->classes.count > MOST_CLASSES || study->samples.count > MOST_SAMPLES) {
        return FAIL(BIOOPT_ERROR_LIMIT, "%s: %zu samples in %zu classes; the limits are %d and %d",
                    origin, study->samples.count, study->classes.count, MOST_SAMPLES, MOST_CLASSES);
    }
    return BIOOPT_OK;
}

static bioopt_status number_classes(roster *study, const bioopt_sheet *labels)
{
    const size_t count = study->samples.count;
    uint32_t *numbers = NULL;
    TRY(ALLOC(numbers, count));
    for (size_t i = 0; i < count; i++) {
        numbers[i] = (uint32_t)names_find(&study->classes, facts(study, labels, i)->class_name);
    }
    const bioopt_status status =
        labelling_init(&study->set, numbers, NULL, count, study->classes.count);
    memory_free(numbers);
    return status;
}

/* A matrix may remember groups that its labels leave out. */
static const char *group_of(const roster *study, const bioopt_sheet *present,
                            const bioopt_sheet *labels, size_t sample)
{
    const char *given = facts(study, labels, sample)->group;
    return given ? given : facts(study, present, sample)->group;
}

/* A sample without a group is one of its own, numbered after any that can be named.
 * P1 and p1 are one group: joining two by mistake costs little, while parting one leaks. */
static bioopt_status number_groups(roster *study, const bioopt_sheet *present,
                                   const bioopt_sheet *labels)
{
    const size_t count = study->samples.count;
    name_list named = {0};
    uint32_t *numbers = NULL;
    size_t grouped = 0;
    bioopt_status status = ALLOC(numbers, count);
    for (size_t i = 0; status == BIOOPT_OK && i < count; i++) {
        const char *group = group_of(study, present, labels, i);
        size_t number = count + i;
        status = group ? names_add_folded(&named, group, &number) : BIOOPT_OK;
        numbers[i] = (uint32_t)number;
        grouped += group != NULL;
    }
    if (status == BIOOPT_OK && named.count < grouped) {
        status = labelling_group(&study->set, numbers, NULL, 2 * count);
    }
    names_clear(&named);
    memory_free(numbers);
    return status;
}

bioopt_status roster_training_set(const roster *study, size_t selection, uint32_t *members,
                                  labelling *set)
{
    size_t count = 0;
    for (uint32_t i = 0; i < study->set.samples; i++) {
        if (study->tested_by[i] != selection) {
            members[count++] = i;
        }
    }
    return labelling_subset(set, &study->set, members, count);
}

/* The class of which a selection has the fewest units to train on, and their number. */
static bioopt_status scarcest_class(const roster *study, size_t selection, size_t *class,
                                    size_t *units)
{
    labelling set = {0};
    uint32_t *members = NULL;
    TRY(ALLOC(members, study->set.samples));
    const bioopt_status status = roster_training_set(study, selection, members, &set);
    if (status == BIOOPT_OK) {
        *class = labelling_smallest_class(&set);
        *units = set.units[*class];
    }
    labelling_clear(&set);
    memory_free(members);
    return status;
}

static void hold_out_nothing(roster *study)
{
    study->method = ESTIMATE_NONE;
    study->selections = 1;
    for (size_t i = 0; i < study->set.samples; i++) {
        study->tested_by[i] = ALWAYS_TRAINS;
    }
}

static void hold_out_named(roster *study, const bioopt_sheet *labels)
{
    for (size_t i = 0; i < study->set.samples; i++) {
        if (facts(study, labels, i)->split == SPLIT_TEST) {
            study->method = ESTIMATE_NAMED_TEST_SET;
            study->tested_by[i] = 0;
        }
    }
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

static bioopt_status hold_out_folds(roster *study, size_t folds, rng *random)
{
    TRY(folds_deal(&study->set, folds, random, study->tested_by));
    for (size_t i = 0; i < study->set.samples; i++) {
        study->tested_by[i]++;
    }
    study->method = ESTIMATE_CROSS_VALIDATION;
    study->selections = 1 + folds;
    for (size_t selection = 1; selection < study->selections; selection++) {
        size_t class = 0;
        size_t units = 0;
        TRY(scarcest_class(study, selection, &class, &units));
        if (units < LEAST_CLASS) {
            hold_out_nothing(study);
            study->too_few_to_estimate = true;
            break;
        }
    }
    return BIOOPT_OK;
}

static bioopt_status plan_estimate(roster *study, const gecko_config *config)
{
    rng random = rng_stream((uint64_t)config->limits.seed, UINT64_MAX);
    const bool by_folds = isnan(config->test_fraction) || options_given(config->options, "folds");
    if (!by_folds && config->test_fraction == 0) {
        return BIOOPT_OK;
    }
    const labelling *set = &study->set;
    study->too_few_to_estimate = set->units[labelling_smallest_class(set)] <= LEAST_CLASS;
    if (study->too_few_to_estimate) {
        return BIOOPT_OK;
    }
    const size_t units = set->group_count > 0 ? set->group_count : set->samples;
    return by_folds ? hold_out_folds(study, MIN((size_t)config->folds, units), &random)
                    : hold_out_random(study, config, &random);
}

static bioopt_status check_training_classes(const roster *study, const char *origin)
{
    size_t class = 0;
    size_t units = 0;
    TRY(scarcest_class(study, 0, &class, &units));
    if (units >= LEAST_CLASS) {
        return BIOOPT_OK;
    }
    const bool grouped = study->set.group_count > 0;
    return FAIL(
        BIOOPT_ERROR_INPUT, "%s: class '%s' has %s %s to train on; each class needs at least %d%s",
        origin, names_at(&study->classes, class), units ? "only one" : "no",
        grouped ? "group" : "sample", LEAST_CLASS,
        grouped ? " (the column group is for samples that belong together, such as a patient's)"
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

static bioopt_status plan(roster *study, const bioopt_sheet *labels, const gecko_config *config)
{
    TRY(ALLOC(study->tested_by, study->set.samples));
    hold_out_nothing(study);
    hold_out_named(study, labels);
    TRY(check_groups_are_whole(study, labels->origin));
    TRY(check_training_classes(study, labels->origin));
    if (study->method == ESTIMATE_NONE) {
        return plan_estimate(study, config);
    }
    if (options_given(config->options, "folds") ||
        options_given(config->options, "test_fraction")) {
        return FAIL(BIOOPT_ERROR_OPTION,
                    "%s names a test set in its split column, so options folds and test_fraction "
                    "do not apply",
                    labels->origin);
    }
    return BIOOPT_OK;
}

bioopt_status roster_init(roster *study, const bioopt_sheet *present, const bioopt_sheet *labels,
                          const gecko_config *config)
{
    TRY(check_has_classes(labels));
    if (!config->labelled_only) {
        TRY(check_labelled(present, labels));
    }
    TRY(list_names(study, present, labels));
    TRY(check_counts(study, labels->origin));
    TRY(number_classes(study, labels));
    TRY(number_groups(study, present, labels));
    return plan(study, labels, config);
}

void roster_clear(roster *study)
{
    names_clear(&study->samples);
    names_clear(&study->classes);
    labelling_clear(&study->set);
    memory_free(study->tested_by);
    *study = (roster){0};
}
