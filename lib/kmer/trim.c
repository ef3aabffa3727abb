/* A read first loses its poor end, by BWA's rule, and then everything from its first adapter on.
 *
 * An adapter matches where it differs from the read in at most a tenth of the bases that they
 * overlap; it may run off the read's end. Gaps are not allowed, as Illumina reads seldom have them.
 * That lets 16 places be tried at once, one in each lane of a vector, and given up together after
 * a few bases, when all have too many mismatches. */
#include "kmer/trim.h"

#include "core/memory.h"

#include <string.h>

enum {
    LANES = sizeof(trim_lanes),
    WINDOW = 16 * LANES, /* places that are searched after one encoding */
    BASES_PER_MISMATCH = 10,
    BASES_PER_CHECK = 8,
    TELLING_OVERLAP = 6, /* one read in 4,096 ends with this much of an adapter by chance */
    PHRED_OFFSET = 33,
};

static inline trim_lanes in_every_lane(size_t value)
{
    return (trim_lanes){0} + (signed char)value;
}

static inline trim_lanes load_lanes(const char *bytes)
{
    trim_lanes lanes;
    memcpy(&lanes, bytes, sizeof lanes);
    return lanes;
}

static inline bool any_lane(trim_lanes mask)
{
    uint64_t halves[2];
    memcpy(halves, &mask, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}

static inline trim_lanes lesser(trim_lanes a, trim_lanes b)
{
    return b ^ ((a ^ b) & (a < b));
}

/* Lower case, with u as t. */
static inline trim_lanes encode(trim_lanes letters)
{
    const trim_lanes lower = letters | 0x20;
    return lower + (lower == 'u');
}

void trimmer_init(trimmer *self, const trim_rules *rules)
{
    self->quality = (int)rules->quality;
    self->adapter_count = rules->adapters.count;
    for (size_t a = 0; a < self->adapter_count; a++) {
        const char *bases = rules->adapters.bases[a];
        self->adapters[a].length = strlen(bases);
        for (size_t i = 0; bases[i]; i++) {
            self->adapters[a].bases[i] = encode(in_every_lane((size_t)bases[i]));
        }
    }
}

/* The cut is where the sum of (cutoff - quality), taken from the end, peaks before it goes below
 * 0. So a good base among poor ones goes with them. */
static size_t length_of_good_part(const char *qualities, size_t length, int cutoff)
{
    size_t kept = length;
    int64_t sum = 0;
    int64_t peak = 0;
    for (size_t i = length; i > 0 && sum >= 0; i--) {
        sum += cutoff - (qualities[i - 1] - PHRED_OFFSET);
        if (sum > peak) {
            peak = sum;
            kept = i - 1;
        }
    }
    return kept;
}

/* A mask of the places, from `codes` on, where the adapter starts. `left` has the read's bases from
 * each place on. A comparison gives -1 where it holds. */
static inline trim_lanes match_adapter(const adapter_pattern *adapter, const char *codes,
                                       trim_lanes left)
{
    const trim_lanes most_mismatches = in_every_lane(adapter->length / BASES_PER_MISMATCH);
    const trim_lanes has_room = left >= TRIM_SHORTEST_ADAPTER;
    trim_lanes matches = {0};
    trim_lanes overlap = {0};
    for (size_t i = 0; i < adapter->length;) {
        for (const size_t end = MIN(i + BASES_PER_CHECK, adapter->length); i < end; i++) {
            matches -= load_lanes(codes + i) == adapter->bases[i];
        }
        overlap = lesser(left, in_every_lane(i));
        if (!any_lane(has_room & (overlap - matches <= most_mismatches))) {
            return (trim_lanes){0};
        }
    }
    return has_room & (overlap - matches <= overlap / BASES_PER_MISMATCH);
}

/* The first of LANES places at which an adapter starts, or LANES. */
static size_t first_match(const trimmer *self, const char *codes, size_t bases_left)
{
    const trim_lanes places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const trim_lanes left = in_every_lane(MIN(bases_left, TRIM_LONGEST_ADAPTER + LANES)) - places;
    trim_lanes found = {0};
    for (size_t a = 0; a < self->adapter_count; a++) {
        found |= match_adapter(&self->adapters[a], codes, left);
    }
    size_t lane = any_lane(found) ? 0 : LANES;
    while (lane < LANES && !found[lane]) {
        lane++;
    }
    return lane;
}

/* Where the first adapter starts within WINDOW places, or else WINDOW. */
static size_t search_window(const trimmer *self, const char *bases, size_t length)
{
    char codes[WINDOW + TRIM_LONGEST_ADAPTER] = {0}; /* past the read's end, nothing matches */
    const size_t size = MIN(length, sizeof codes);
    memcpy(codes, bases, size);
    for (size_t at = 0; at < size; at += LANES) {
        const trim_lanes encoded = encode(load_lanes(codes + at));
        memcpy(codes + at, &encoded, sizeof encoded);
    }
    for (size_t at = 0; at < MIN(length, WINDOW); at += LANES) {
        const size_t lane = first_match(self, codes + at, length - at);
        if (lane < LANES) {
            return at + lane;
        }
    }
    return WINDOW;
}

static size_t length_before_adapter(const trimmer *self, const char *bases, size_t length)
{
    for (size_t start = 0; self->adapter_count > 0 && start < length; start += WINDOW) {
        const size_t place = search_window(self, bases + start, length - start);
        if (place < WINDOW) {
            return start + place;
        }
    }
    return length;
}

bool trimmer_finds_adapter(const trimmer *self, const char *bases, size_t length)
{
    return length - length_before_adapter(self, bases, length) >= TELLING_OVERLAP;
}

size_t trimmer_cut(const trimmer *self, read_batch *batch)
{
    size_t with_adapter = 0;
    for (size_t i = 0; i < batch->count; i++) {
        read_span *read = &batch->reads[i];
        const size_t good = batch->qualities.size == 0
                                ? read->length
                                : length_of_good_part(batch->qualities.bytes + read->start,
                                                      read->length, self->quality);
        read->length = length_before_adapter(self, batch->bases.bytes + read->start, good);
        with_adapter += good - read->length >= TELLING_OVERLAP;
    }
    return with_adapter;
}
