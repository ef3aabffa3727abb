#include "gecko/training.h"

#include "core/memory.h"
#include "core/sort.h"

/* Thinning by less than this is not worth its noise and its time. */
static const double depths_alike = 0.9;

static bioopt_status choose_members(training *train, const roster *study, size_t selection)
{
    TRY(ALLOC(train->columns, study->set.samples));
    TRY(roster_training_set(study, selection, train->columns, &train->set));
    const size_t count = train->set.samples;
    TRY(ALLOC(train->kept, count));
    TRY(ALLOC(train->library_sizes, count));
    for (size_t i = 0; i < count; i++) {
        train->columns[i] = train->data->column_of[train->columns[i]];
        train->kept[i] = 1;
        train->library_sizes[i] = train->data->library_sizes[train->columns[i]];
    }
    return BIOOPT_OK;
}

/* Fills `depths` with one class after another, each sorted. */
static void sort_depths_by_class(const training *train, double *depths)
{
    const labelling *set = &train->set;
    for (uint32_t class = 0; class < set->classes; class ++) {
        size_t count = 0;
        for (size_t i = 0; i < set->samples; i++) {
            if (set->labels[i] == class) {
                depths[count++] = train->library_sizes[i];
            }
        }
        sort_reals(depths, count);
        depths += count;
    }
}

static double quantile_in_class(const training *train, size_t sample)
{
    const labelling *set = &train->set;
    double below = 0;
    for (size_t i = 0; i < set->samples; i++) {
        if (set->labels[i] == set->labels[sample]) {
            const double difference = train->library_sizes[sample] - train->library_sizes[i];
            below += difference == 0 ? 0.5 : difference > 0;
        }
    }
    return below / (double)set->sizes[set->labels[sample]];
}

/* A sample at some quantile of its class's depths is thinned to the least depth that any class has
 * at that quantile. This loses the fewest reads that make the classes alike. */
static void match_depths(training *train, double *scratch)
{
    const labelling *set = &train->set;
    sort_depths_by_class(train, scratch);
    for (size_t i = 0; i < set->samples; i++) {
        const double quantile = quantile_in_class(train, i);
        const double *depths = scratch;
        double share = 1;
        for (size_t class = 0; class < set->classes; depths += set->sizes[class ++]) {
            const double depth = sorted_quantile(depths, set->sizes[class], quantile);
            share = MIN(share, depth / train->library_sizes[i]);
        }
        train->kept[i] = share < depths_alike ? share : 1;
    }
    for (size_t i = 0; i < set->samples; i++) {
        train->library_sizes[i] *= train->kept[i];
    }
}

/* The value that one count has in a sample. A normalised table no longer says, but its least
 * positive value is about that, if not a rounding crumb far below one in a million. */
static double value_of_one_count(const training *train, size_t sample)
{
    if (train->scale.kind == VALUES_COUNTS) {
        return 1e6 / train->library_sizes[sample];
    }
    const column_summary *column = &train->data->summaries[train->columns[sample]];
    return isinf(column->least_positive) ? 1 : MAX(column->least_positive, 1e-6 * column->total);
}

static double log_offset(const training *train, double pseudo_count, double *scratch)
{
    for (size_t i = 0; i < train->set.samples; i++) {
        scratch[i] = value_of_one_count(train, i);
    }
    sort_reals(scratch, train->set.samples);
    return pseudo_count * sorted_quantile(scratch, train->set.samples, 0.5);
}

bioopt_status training_init(training *train, const cohort *data, const roster *study,
                            size_t selection, const gecko_config *config, uint64_t seed)
{
    const bool counts = data->kind == VALUES_COUNTS;
    train->data = data;
    train->seed = seed;
    train->filter = config->filter;
    train->scale = (value_scale){data->kind, counts ? config->noise_floor : 0, 0};
    TRY(choose_members(train, study, selection));
    double *scratch = NULL;
    TRY(ALLOC(scratch, train->set.samples));
    if (counts && config->match_depth) {
        match_depths(train, scratch);
    }
    if (data->kind != VALUES_LOG && config->scaling == SCALING_STANDARD) {
        train->scale.log_offset = log_offset(train, config->pseudo_count, scratch);
    }
    memory_free(scratch);
    return BIOOPT_OK;
}

void training_clear(training *train)
{
    labelling_clear(&train->set);
    memory_free(train->columns);
    memory_free(train->kept);
    memory_free(train->library_sizes);
    *train = (training){0};
}

/* An estimated count's fraction is thinned as one more, lighter read. */
static float thin(rng *random, float count, double kept)
{
    if (count > 0x1p53F) {
        return (float)(count * kept);
    }
    const int64_t whole = (int64_t)count;
    const float fraction = count - (float)whole;
    const float thinned = (float)(int64_t)rng_binomial(random, (uint64_t)whole, kept);
    return fraction > 0 && rng_chance(random, kept) ? thinned + fraction : thinned;
}

void training_raw(const training *train, size_t row, float *raw)
{
    const float *all = cohort_row(train->data, row);
    rng random = rng_stream(train->seed, row);
    for (size_t i = 0; i < train->set.samples; i++) {
        raw[i] = all[train->columns[i]];
        if (train->kept[i] < 1 && raw[i] > 0) {
            raw[i] = thin(&random, raw[i], train->kept[i]);
        }
    }
}

bool training_passes(const training *train, const float *raw)
{
    int64_t enough = 0;
    for (size_t i = 0; i < train->set.samples; i++) {
        enough += raw[i] >= (float)train->filter.min_count;
    }
    return train->scale.kind != VALUES_COUNTS || enough >= train->filter.min_samples;
}

void training_scale(const training *train, float *raw)
{
    for (size_t i = 0; i < train->set.samples; i++) {
        raw[i] = scale_value(train->scale, raw[i], train->library_sizes[i]);
    }
}

void training_values(const training *train, size_t row, float *values)
{
    training_raw(train, row, values);
    training_scale(train, values);
}
