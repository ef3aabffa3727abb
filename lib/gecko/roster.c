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

static const sheet_sample *facts(const roster *study, const bioopt_sheet *labels, size_t sample)
{
    return &labels->samples[names_find(&labels->names, names_at(&study->samples, sample))];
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
        for (size_t i = split.train_size; i < study->set.samples; i++) {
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
    return BIOOPT_OK;
}

static bioopt_status plan_estimate(roster *study, const gecko_config *config)
{
    rng random = rng_stream((uint64_t)config->limits.seed, UINT64_MAX);
    const bool by_folds = isnan(config->test_fraction) || options_given(config->options, "folds");
    if (!by_folds && config->test_fraction == 0) {
        return BIOOPT_OK;
    }
    const size_t folds = MIN((size_t)config->folds, study->set.samples);
    const size_t smallest = study->set.sizes[labelling_smallest_class(&study->set)];
    const size_t most_held_out = by_folds ? (smallest + folds - 1) / folds : 1;
    study->too_few_to_estimate = smallest < most_held_out + LEAST_CLASS;
    if (study->too_few_to_estimate) {
        return BIOOPT_OK;
    }
    return by_folds ? hold_out_folds(study, folds, &random)
                    : hold_out_random(study, config, &random);
}

static bioopt_status check_training_classes(const roster *study, const char *origin)
{
    size_t sizes[MOST_CLASSES] = {0};
    for (size_t i = 0; i < study->set.samples; i++) {
        sizes[study->set.labels[i]] += study->tested_by[i] != 0;
    }
    for (size_t c = 0; c < study->set.classes; c++) {
        if (sizes[c] < LEAST_CLASS) {
            return FAIL(BIOOPT_ERROR_INPUT,
                        "%s: class '%s' has %s sample to train on; each class needs at least %d",
                        origin, names_at(&study->classes, c), sizes[c] ? "only one" : "no",
                        LEAST_CLASS);
        }
    }
    return BIOOPT_OK;
}

static bioopt_status plan(roster *study, const bioopt_sheet *labels, const gecko_config *config)
{
    TRY(ALLOC(study->tested_by, study->set.samples));
    hold_out_nothing(study);
    hold_out_named(study, labels);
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
