#include "gecko/search/settling.h"

#include "core/memory.h"
#include "core/sort.h"

#include <string.h>

enum { FEATURES_PER_HEAD_FEATURE = 100 };

bioopt_status settling_init(settling *self, size_t features)
{
    self->features = features;
    TRY(ALLOC(self->counts, features));
    return ALLOC(self->history, features);
}

void settling_clear(settling *self)
{
    memory_free(self->counts);
    memory_free(self->history);
    *self = (settling){0};
}

/* A head holds at least a signature. */
static bioopt_status close_bin(settling *self, size_t signature_size)
{
    uint32_t *order = NULL;
    TRY(ALLOC(order, self->features));
    const bioopt_status status = order_by_falling_score(self->counts, self->features, order);
    size_t seen = 0;
    for (size_t i = 0; i < self->features; i++) {
        seen += self->counts[i] > 0;
        self->history[i] <<= 1;
    }
    const size_t head = MAX(seen / FEATURES_PER_HEAD_FEATURE, signature_size);
    for (size_t place = 0; status == BIOOPT_OK && place < head; place++) {
        self->history[order[place]] |= 1;
    }
    memset(self->counts, 0, self->features * sizeof *self->counts);
    memory_free(order);
    return status;
}

/* The share of the features in either head that are in only one, counting those in both twice. */
static double distance_to(const settling *self, size_t age)
{
    double differing = 0;
    double members = 0;
    for (size_t i = 0; i < self->features; i++) {
        const uint32_t now = self->history[i] & 1;
        const uint32_t then = self->history[i] >> age & 1;
        differing += now ^ then;
        members += now + then;
    }
    return differing / members;
}

/* By least squares, for each bin of age. */
static double slope(const settling *self)
{
    double covariance = 0;
    double variance = 0;
    for (size_t age = 1; age < SETTLING_BINS; age++) {
        const double centred = (double)age - SETTLING_BINS / 2.0;
        covariance += centred * distance_to(self, age);
        variance += centred * centred;
    }
    return covariance / variance;
}

bioopt_status settling_observe(settling *self, const population *herd, size_t generation,
                               double least_slope)
{
    if (!self->counts) {
        return BIOOPT_OK;
    }
    for (size_t i = 0; i < herd->count * herd->size; i++) {
        self->counts[herd->members[i]]++;
    }
    if (generation % SETTLING_BIN == 0) {
        TRY(close_bin(self, herd->size));
        self->settled = generation / SETTLING_BIN >= SETTLING_BINS && slope(self) < least_slope;
    }
    return BIOOPT_OK;
}

void settling_archive(settling *self, archive *state)
{
    archive_words(state, self->counts, self->features);
    archive_words(state, self->history, self->features);
    archive_flag(state, &self->settled);
}
