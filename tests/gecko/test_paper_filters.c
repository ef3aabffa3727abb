/* The published filters, against their definitions written out naively. */
#include "studies.h"

#include "gecko/features/paper_filters.h"

enum { SAMPLES = 36, KMERS = 1500, TOP = 8 /* values are whole, and below this */ };

static uint32_t labels[SAMPLES];
static float values[KMERS][SAMPLES];
static uint8_t levels[KMERS][SAMPLES];

/* Bit v of `cuts` is a cut just above the value v. */
static uint8_t level_of(float value, unsigned cuts)
{
    return (uint8_t)__builtin_popcount(cuts & ((1U << (unsigned)value) - 1));
}

/* -1 if an interval is empty. */
static double ameva(const labelling *set, const float *row, unsigned cuts)
{
    double table[TOP][TOP] = {{0}};
    double widths[TOP] = {0};
    for (size_t i = 0; i < SAMPLES; i++) {
        table[level_of(row[i], cuts)][labels[i]]++;
        widths[level_of(row[i], cuts)]++;
    }
    const int intervals = 1 + __builtin_popcount(cuts);
    double sum = 0;
    for (int j = 0; j < intervals; j++) {
        if (widths[j] == 0) {
            return -1;
        }
        for (size_t c = 0; c < set->classes; c++) {
            sum += table[j][c] * table[j][c] / ((double)set->sizes[c] * widths[j]);
        }
    }
    return SAMPLES * (sum - 1) / (intervals * ((double)set->classes - 1));
}

static void discretise(const labelling *set, const float *row, uint8_t *found)
{
    unsigned cuts = 0;
    for (unsigned before = 1; before != cuts;) {
        before = cuts;
        for (unsigned v = 0; v + 1 < TOP; v++) {
            if (ameva(set, row, before | 1U << v) > ameva(set, row, cuts) + 1e-10) {
                cuts = before | 1U << v;
            }
        }
    }
    for (size_t i = 0; i < SAMPLES; i++) {
        found[i] = level_of(row[i], cuts);
    }
}

static double entropy(const uint8_t *a, const uint8_t *b)
{
    double sum = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        double same = 0;
        for (size_t j = 0; j < SAMPLES; j++) {
            same += a[i] == a[j] && b[i] == b[j];
        }
        sum -= log2(same / SAMPLES) / SAMPLES;
    }
    return sum;
}

static bool displaces(const uint8_t *a, const uint8_t *b, size_t few)
{
    int sums[TOP] = {0};
    size_t differences = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        sums[labels[i]] += a[i] - b[i];
        differences += a[i] != b[i];
    }
    if (memcmp(sums, (const int[TOP]){0}, sizeof sums) != 0) {
        return false;
    }
    const double both = entropy(a, a) + entropy(b, b);
    return differences <= few || 2 * (both - entropy(a, b)) / both > 0.7;
}

/* The input's order is the reverse of ours. */
static uint32_t naive_leader(uint32_t place, const uint32_t *leaders, size_t few)
{
    size_t raised = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        raised += levels[place][i] > 0;
    }
    if (raised <= few) {
        return NO_LEADER;
    }
    uint32_t other = KMERS - 1;
    while (other > place &&
           !(leaders[other] == other && displaces(levels[other], levels[place], few))) {
        other--;
    }
    return other;
}

/* Most k-mers are an earlier one with two samples of a class swapped, or several such pairs. */
static void simulate(size_t classes)
{
    rng random = rng_stream(1, classes);
    for (size_t i = 0; i < SAMPLES; i++) {
        labels[i] = (uint32_t)(i % classes);
    }
    for (size_t place = 0; place < KMERS; place++) {
        float *row = values[place];
        if (place % 5 == 0) {
            const uint64_t step = rng_below(&random, 3);
            for (size_t i = 0; i < SAMPLES; i++) {
                row[i] = (float)MIN(labels[i] * step + rng_below(&random, 3), TOP - 1);
                row[i] = place % 50 == 0 && i > 0 ? 0 : row[i];
            }
            continue;
        }
        memcpy(row, values[place - 1], sizeof values[0]);
        for (size_t swaps = 0; swaps < place % 5; swaps++) {
            const size_t i = rng_below(&random, SAMPLES - classes);
            const float value = row[i];
            row[i] = row[i + classes];
            row[i + classes] = value;
        }
    }
}

/* Gives leaders as places. Several batches are needed, and the last is not full. */
static void sift(const labelling *set, size_t threads, uint32_t *leaders)
{
    enum { BATCH = 400 };
    sieve filters = {0};
    assert_ok(sieve_init(&filters, set, BATCH, threads));
    for (uint32_t first = 0; first < KMERS; first += BATCH) {
        const uint32_t count = MIN(KMERS - first, BATCH);
        for (uint32_t slot = 0; slot < count; slot++) {
            const uint32_t place = KMERS - 1 - first - slot;
            sieve_describe(&filters, slot, place, values[place], 0);
        }
        assert_ok(sieve_settle(&filters, count));
        for (uint32_t slot = 0; slot < count; slot++) {
            leaders[filters.batch[slot].row] = filters.batch[slot].leader;
        }
    }
    sieve_clear(&filters);
}

static void check_filters(size_t classes, size_t threads)
{
    simulate(classes);
    uint32_t members[SAMPLES];
    for (uint32_t i = 0; i < SAMPLES; i++) {
        members[i] = i;
    }
    labelling set = {0};
    leveller work = {0};
    assert_ok(labelling_init(&set, labels, members, SAMPLES, classes));
    assert_ok(leveller_init(&work, &set));
    for (uint32_t place = 0; place < KMERS; place++) {
        uint8_t found[SAMPLES];
        levels_find(&work, values[place], found);
        discretise(&set, values[place], levels[place]);
        assert_memory_equal(found, levels[place], SAMPLES);
    }
    uint32_t leaders[KMERS];
    sift(&set, threads, leaders);
    size_t uninformative = 0;
    size_t survivors = 0;
    for (uint32_t place = 0; place < KMERS; place++) {
        assert_int_equal(leaders[place], naive_leader(place, leaders, SAMPLES / classes / 3));
        uninformative += leaders[place] == NO_LEADER;
        survivors += leaders[place] == place;
    }
    assert_in_range(uninformative, KMERS / 20, KMERS / 2);
    assert_in_range(survivors, KMERS / 50, KMERS / 2);
    leveller_clear(&work);
    labelling_clear(&set);
}

static void levels_and_leaders_follow_the_definitions(void **state)
{
    (void)state;
    for (size_t classes = 2; classes <= 4; classes++) {
        check_filters(classes, classes - 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(levels_and_leaders_follow_the_definitions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
