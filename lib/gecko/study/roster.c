#include "gecko/study/roster.h"

#include "core/memory.h"
#include "gecko/study/holdouts.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SAMPLES = 1000000 };

/* Folds train on each other's test samples, so their mistakes go together. A test measures this on
 * noise. */
static const double fold_dependence = 1.5;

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
            return sheet_blame(
                labels, row,
                FAIL(BIOOPT_ERROR_INPUT,
                     "it has no class, or one such as NA or null that means none (%s)", remedy));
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

/* Samples without a batch are taken to share one. */
static bioopt_status number_batches(roster *study, const bioopt_sheet *present,
                                    const bioopt_sheet *labels)
{
    name_list named = {0};
    bioopt_status status = ALLOC(study->batches, study->samples.count);
    for (size_t i = 0; status == BIOOPT_OK && i < study->samples.count; i++) {
        const char *given = facts(study, labels, i)->batch;
        const char *batch = given ? given : facts(study, present, i)->batch;
        size_t number = 0;
        status = names_add_folded(&named, batch ? batch : "", &number);
        study->batches[i] = (uint32_t)number;
    }
    study->batch_count = named.count > 1 ? named.count : 0;
    names_clear(&named);
    return status;
}

static bioopt_status read_test_set(roster *study, const bioopt_sheet *labels)
{
    TRY(ALLOC(study->tested_by, study->set.samples));
    for (size_t i = 0; i < study->set.samples; i++) {
        const bool tested = facts(study, labels, i)->split == SPLIT_TEST;
        study->tested_by[i] = tested ? 0 : ALWAYS_TRAINS;
        study->method = tested ? ESTIMATE_NAMED_TEST_SET : study->method;
    }
    return BIOOPT_OK;
}

bioopt_status roster_init(roster *study, const bioopt_sheet *present, const bioopt_sheet *labels,
                          const gecko_config *config)
{
    TRY(check_has_classes(labels));
    TRY(sheet_check_spellings(labels));
    if (!config->labelled_only) {
        TRY(check_labelled(present, labels));
    }
    TRY(list_names(study, present, labels));
    TRY(check_counts(study, labels->origin));
    TRY(number_classes(study, labels));
    TRY(number_groups(study, present, labels));
    TRY(number_batches(study, present, labels));
    TRY(read_test_set(study, labels));
    study->seed = (uint64_t)config->limits.seed;
    return holdouts_plan(study, config, labels->origin);
}

void roster_clear(roster *study)
{
    names_clear(&study->samples);
    names_clear(&study->classes);
    labelling_clear(&study->set);
    memory_free(study->batches);
    memory_free(study->tested_by);
    memory_free(study->batch_tested_by);
    memory_free(study->sizing_fold_of);
    *study = (roster){0};
}

double roster_design_effect(const roster *study, bool by_folds)
{
    return labelling_replicates(&study->set) * (by_folds ? fold_dependence : 1);
}
