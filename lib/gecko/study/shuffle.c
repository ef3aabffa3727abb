#include "gecko/study/shuffle.h"

#include "core/memory.h"
#include "core/sort.h"
#include "gecko/streams.h"
#include "gecko/study/holdouts.h"

#include <stdlib.h>
#include <string.h>

/* What carries a class: a sample, or a whole group of one class. */
typedef struct {
    uint64_t stratum; /* those of one stratum exchange classes */
    uint32_t first_sample;
    uint32_t label;
} carrier;

typedef struct {
    const roster *study;
    carrier *carriers;
    size_t count;
    uint32_t *leader_of;    /* each sample's carrier, by its first sample */
    uint64_t *batch_hashes; /* [unit] */
    uint32_t *labels;
} shuffler;

static bool in_mixed_group(const labelling *set, size_t sample)
{
    size_t classes = 0;
    for (size_t c = 0; set->group_count > 0 && c < set->classes; c++) {
        classes += set->group_sizes[set->groups[sample] * set->classes + c] > 0;
    }
    return classes > 1;
}

/* Sums a hash of each batch that a unit has a sample in. */
static bioopt_status hash_batches(const shuffler *self)
{
    const roster *study = self->study;
    uint64_t *pairs = NULL;
    TRY(ALLOC(pairs, 2 * study->set.samples));
    for (size_t i = 0; i < study->set.samples; i++) {
        pairs[i] = (uint64_t)labelling_unit(&study->set, i) << 32 | study->batches[i];
    }
    sort_words(pairs, pairs + study->set.samples, study->set.samples);
    for (size_t i = 0; i < study->set.samples; i++) {
        const bool repeated = i > 0 && pairs[i] == pairs[i - 1];
        self->batch_hashes[pairs[i] >> 32] += repeated ? 0 : mix_bits((pairs[i] & UINT32_MAX) + 1);
    }
    memory_free(pairs);
    return BIOOPT_OK;
}

static uint64_t stratum_of(const shuffler *self, size_t sample)
{
    const roster *study = self->study;
    const size_t unit = labelling_unit(&study->set, sample);
    const bool tested = study->method == ESTIMATE_NAMED_TEST_SET && study->tested_by[sample] == 0;
    return in_mixed_group(&study->set, sample) ? rng_split(unit, study->batches[sample])
                                               : self->batch_hashes[unit] + tested;
}

static bioopt_status list_carriers(shuffler *self)
{
    const labelling *set = &self->study->set;
    uint32_t *firsts = NULL; /* each unit's first sample, plus 1 */
    TRY(ALLOC(firsts, set->samples));
    for (uint32_t i = 0; i < set->samples; i++) {
        uint32_t *first = &firsts[labelling_unit(set, i)];
        if (*first == 0 || in_mixed_group(set, i)) {
            *first = i + 1;
            self->carriers[self->count++] = (carrier){stratum_of(self, i), i, set->labels[i]};
        }
        self->leader_of[i] = *first - 1;
    }
    memory_free(firsts);
    return BIOOPT_OK;
}

static int by_stratum(const void *a, const void *b)
{
    const carrier *left = a;
    const carrier *right = b;
    if (left->stratum != right->stratum) {
        return left->stratum < right->stratum ? -1 : 1;
    }
    return left->first_sample < right->first_sample ? -1 : 1;
}

static bioopt_status shuffler_init(shuffler *self)
{
    const size_t samples = self->study->set.samples;
    TRY(ALLOC(self->carriers, samples));
    TRY(ALLOC(self->leader_of, samples));
    TRY(ALLOC(self->batch_hashes, samples));
    TRY(ALLOC(self->labels, samples));
    TRY(hash_batches(self));
    TRY(list_carriers(self));
    qsort(self->carriers, self->count, sizeof *self->carriers, by_stratum);
    return BIOOPT_OK;
}

static void shuffler_clear(shuffler *self)
{
    memory_free(self->carriers);
    memory_free(self->leader_of);
    memory_free(self->batch_hashes);
    memory_free(self->labels);
}

/* Each stratum's multinomial coefficient, a carrier at a time. */
bioopt_status shuffle_count_outcomes(const roster *study, double *outcomes)
{
    shuffler self = {.study = study};
    const bioopt_status status = shuffler_init(&self);
    double seen[MOST_CLASSES] = {0};
    *outcomes = 1;
    for (size_t i = 0, start = 0; status == BIOOPT_OK && i < self.count; i++) {
        if (self.carriers[i].stratum != self.carriers[start].stratum) {
            start = i;
            memset(seen, 0, study->set.classes * sizeof *seen);
        }
        *outcomes *= (double)(i - start + 1) / ++seen[self.carriers[i].label];
    }
    shuffler_clear(&self);
    return status;
}

static void exchange_labels(const shuffler *self, rng *random)
{
    carrier *carriers = self->carriers;
    for (size_t i = 0, start = 0; i < self->count; i++) {
        start = carriers[i].stratum == carriers[start].stratum ? start : i;
        carrier *other = &carriers[start + rng_below(random, i - start + 1)];
        const uint32_t label = carriers[i].label;
        carriers[i].label = other->label;
        other->label = label;
    }
    for (size_t i = 0; i < self->count; i++) {
        self->labels[carriers[i].first_sample] = carriers[i].label;
    }
    for (size_t i = 0; i < self->study->set.samples; i++) {
        self->labels[i] = self->labels[self->leader_of[i]];
    }
}

static bioopt_status shuffle_labels(shuffler *self, roster *shuffled)
{
    const labelling *set = &self->study->set;
    TRY(shuffler_init(self));
    rng random = rng_stream(shuffled->seed, STREAM_SHUFFLES);
    exchange_labels(self, &random);
    TRY(labelling_init(&shuffled->set, self->labels, NULL, set->samples, set->classes));
    return set->group_count > 0
               ? labelling_group(&shuffled->set, set->groups, NULL, set->group_count)
               : BIOOPT_OK;
}

bioopt_status shuffle_roster(const roster *study, const gecko_config *config, size_t index,
                             roster *shuffled)
{
    shuffled->seed = rng_split(rng_split(study->seed, STREAM_SHUFFLES), index);
    TRY(names_add_all(&shuffled->samples, &study->samples));
    TRY(names_add_all(&shuffled->classes, &study->classes));
    shuffler self = {.study = study};
    const bioopt_status status = shuffle_labels(&self, shuffled);
    shuffler_clear(&self);
    TRY(status);
    TRY(COPY(shuffled->tested_by, study->tested_by, study->set.samples));
    if (study->method == ESTIMATE_NAMED_TEST_SET) {
        shuffled->method = study->method;
    } else {
        memset(shuffled->tested_by, UINT8_MAX, study->set.samples * sizeof *study->tested_by);
    }
    return holdouts_plan(shuffled, config, "the shuffled labels");
}
