#include "gecko/model/familiarity.h"

#include "gecko/study/rows.h"

enum { MOST_LANDMARKS = 64 };

static const double least_distance_limit = 3; /* in deviations of the whole training set */
static const double distance_margin = 1.5;    /* over the farthest training sample */
static const double least_relative_depth = 0.1;

/* The root mean square distance, in standardised values, to the nearest class. */
static double distance_to_classes(const bioopt_model *model, const float *values)
{
    const size_t features = model->features.count;
    double nearest = INFINITY;
    for (size_t c = 0; c < model->classes.count; c++) {
        double squares = 0;
        for (size_t j = 0; j < features; j++) {
            const double gap =
                standardise(model->moments[j], values[j]) - model->known.centres[c * features + j];
            squares += gap * gap;
        }
        nearest = MIN(nearest, squares);
    }
    return sqrt(nearest / (double)features);
}

void familiarity_learn(bioopt_model *model, const training *train, const float *values)
{
    const labelling *set = &train->set;
    const size_t features = model->features.count;
    familiarity *known = &model->known;
    for (size_t i = 0; i < set->samples; i++) {
        const size_t class = set->labels[i];
        for (size_t j = 0; j < features; j++) {
            known->centres[class * features + j] +=
                standardise(model->moments[j], values[i * features + j]) /
                (double)set->sizes[class];
        }
    }
    known->distance_limit = least_distance_limit;
    known->least_library_size = model->scale.kind == VALUES_COUNTS ? INFINITY : 0;
    for (size_t i = 0; i < set->samples; i++) {
        const double distance = distance_to_classes(model, values + i * features);
        known->distance_limit = MAX(known->distance_limit, distance_margin * distance);
        known->least_library_size = MIN(known->least_library_size, train->library_sizes[i]);
    }
}

uint32_t familiarity_check(const bioopt_model *model, const float *values, double library_size)
{
    const bool far = !(distance_to_classes(model, values) <= model->known.distance_limit);
    const bool shallow = library_size < least_relative_depth * model->known.least_library_size;
    return (far ? BIOOPT_UNUSUAL_VALUES : 0U) | (shallow ? BIOOPT_UNUSUAL_DEPTH : 0U);
}

/* False if the row cannot be a landmark. */
static bool find_range(const training *train, const sparse_row *row, landmark_range *range)
{
    const cohort *data = train->data;
    const value_scale plain = {.kind = data->kind};
    size_t zeros = train->set.samples;
    *range = (landmark_range){INFINITY, -INFINITY};
    if (data->kind == VALUES_COUNTS && row->count < zeros) {
        return false;
    }
    for (size_t i = 0; i < row->count; i++) {
        const row_cell cell = row->cells[i];
        if (train->sample_of[cell.column] < train->set.samples) {
            const double value = scale_value(plain, cell.value, data->library_sizes[cell.column]);
            *range = (landmark_range){MIN(range->low, value), MAX(range->high, value)};
            zeros -= value != 0;
        }
    }
    if (zeros > 0) {
        *range = (landmark_range){MIN(range->low, 0), MAX(range->high, 0)};
    }
    return range->low < range->high && (zeros == 0 || data->kind != VALUES_COUNTS);
}

/* The first possible landmark of each stratum. */
typedef struct {
    const training *train;
    bool found[STRATA];
    size_t rows[STRATA];
    landmark_range ranges[STRATA];
} landmark_survey;

static bioopt_status try_landmark(void *context, size_t stratum, size_t number,
                                  const sparse_row *row, size_t worker, bool *enough)
{
    (void)worker;
    landmark_survey *survey = context;
    landmark_range range;
    if (find_range(survey->train, row, &range) && cohort_admits(survey->train->data, row)) {
        *enough = survey->found[stratum] = true;
        survey->rows[stratum] = number;
        survey->ranges[stratum] = range;
    }
    return BIOOPT_OK;
}

/* Evenly spaced rows, since the most abundant k-mers would all come from one sequence. */
bioopt_status familiarity_find_landmarks(bioopt_model *model, const training *train)
{
    landmark_survey survey = {.train = train};
    TRY(rows_sample(train->data, NULL, try_landmark, &survey));
    size_t eligible = 0;
    for (size_t stratum = 0; stratum < STRATA; stratum++) {
        eligible += survey.found[stratum];
    }
    const size_t spacing = (eligible + MOST_LANDMARKS - 1) / MOST_LANDMARKS;
    TRY(ALLOC(model->known.landmark_ranges, MOST_LANDMARKS));
    for (size_t stratum = 0, seen = 0; stratum < STRATA && spacing > 0; stratum++) {
        if (survey.found[stratum] && seen++ % spacing == 0) {
            size_t index = 0;
            TRY(cohort_name_row(train->data, survey.rows[stratum], &model->known.landmarks,
                                &index));
            model->known.landmark_ranges[index] = survey.ranges[stratum];
        }
    }
    return BIOOPT_OK;
}

void landmark_tally_add(landmark_tally *tally, value_kind kind, landmark_range range, double raw,
                        double library_size)
{
    const double trace = 0.05; /* a count below this part of the least expected is contamination */
    if (kind == VALUES_COUNTS) {
        const double least_expected = 1e-6 * range.low * library_size;
        tally->expected += 1 - exp(-least_expected);
        tally->found += raw > trace * least_expected;
    } else {
        const double margin = (range.high - range.low) / 4;
        tally->expected++;
        tally->found += raw >= range.low - margin && raw <= range.high + margin;
    }
}

bool landmark_tally_is_foreign(landmark_tally tally)
{
    const double enough_to_judge = 6;
    return tally.expected >= enough_to_judge && tally.found < tally.expected / 2;
}
