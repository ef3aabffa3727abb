#include "gecko/study/training.h"

#include "core/memory.h"
#include "core/sort.h"
#include "gecko/features/noise.h"

/* Thinning by less than this is not worth its noise and its time. */
static const double depths_alike = 0.9;

enum { SMALL_COUNTS = 128 };

static bioopt_status choose_members(training *train, const labelling *set, const uint32_t *samples)
{
    const cohort *data = train->data;
    TRY(labelling_subset(&train->set, set, NULL, set->samples));
    TRY(ALLOC(train->columns, set->samples));
    TRY(ALLOC(train->library_sizes, set->samples));
    TRY(ALLOC(train->roles, data->samples));
    TRY(ALLOC(train->sample_of, data->samples));
    for (size_t column = 0; column < data->samples; column++) {
        train->sample_of[column] = (uint32_t)set->samples;
    }
    for (size_t i = 0; i < set->samples; i++) {
        train->columns[i] = data->column_of[samples[i]];
        train->sample_of[train->columns[i]] = (uint32_t)i;
        train->roles[train->columns[i]] = COLUMN_WHOLE;
        train->library_sizes[i] = data->library_sizes[train->columns[i]];
    }
    return BIOOPT_OK;
}

/* Fills `depths` with one class after another, each sorted, and `starts` with where each starts. */
static void sort_depths_by_class(const training *train, double *depths, size_t *starts)
{
    const labelling *set = &train->set;
    for (size_t c = 0, end = 0; c < set->classes; c++) {
        end += set->sizes[c];
        starts[c] = end;
    }
    for (size_t i = 0; i < set->samples; i++) {
        depths[--starts[set->labels[i]]] = train->library_sizes[i];
    }
    for (size_t c = 0; c < set->classes; c++) {
        sort_reals(depths + starts[c], set->sizes[c]);
    }
}

static size_t count_below(const double *sorted, size_t count, double value)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (sorted[middle] < value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Equal values count as half below. */
static double quantile_of(const double *sorted, size_t count, double value)
{
    const size_t below = count_below(sorted, count, value);
    const size_t not_above = count_below(sorted, count, nextafter(value, INFINITY));
    return (double)(below + not_above) / 2 / (double)count;
}

/* A sample at some quantile of its class's depths is thinned to the least depth that any class has
 * at that quantile. This loses the fewest reads that make the classes alike. */
static double share_to_keep(const training *train, size_t sample, const double *depths,
                            const size_t *starts)
{
    const labelling *set = &train->set;
    const double own = train->library_sizes[sample];
    const size_t label = set->labels[sample];
    const double quantile = quantile_of(depths + starts[label], set->sizes[label], own);
    double share = 1;
    for (size_t c = 0; c < set->classes; c++) {
        share = MIN(share, sorted_quantile(depths + starts[c], set->sizes[c], quantile) / own);
    }
    return share < depths_alike ? share : 1;
}

static bioopt_status match_depths(training *train, double *scratch)
{
    size_t *starts = NULL;
    TRY(ALLOC(train->thinnings, train->set.samples));
    TRY(ALLOC(starts, train->set.classes));
    sort_depths_by_class(train, scratch, starts);
    for (size_t i = 0; i < train->set.samples; i++) {
        const double kept = share_to_keep(train, i, scratch, starts);
        if (kept < 1) {
            thinning_init(&train->thinnings[i], kept);
            train->roles[train->columns[i]] = COLUMN_THINNED;
            train->library_sizes[i] *= kept;
        }
    }
    memory_free(starts);
    return BIOOPT_OK;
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

static bioopt_status tabulate_values(training *train)
{
    const size_t samples = train->set.samples;
    TRY(ALLOC(train->small_values, SMALL_COUNTS * samples));
    for (size_t count = 1; count < SMALL_COUNTS; count++) {
        for (size_t i = 0; i < samples; i++) {
            train->small_values[count * samples + i] =
                scale_value(train->scale, (float)count, train->library_sizes[i]);
        }
    }
    return BIOOPT_OK;
}

static bioopt_status settle_scale(training *train, const gecko_config *config, double *scratch)
{
    const value_kind kind = train->data->kind;
    train->scale = (value_scale){kind, kind == VALUES_COUNTS ? config->noise_floor : 0, 0};
    if (train->scale.noise_floor == OPTION_AUTO) {
        TRY(estimate_noise_floor(train, &train->scale.noise_floor));
    }
    if (kind == VALUES_COUNTS && config->match_depth) {
        TRY(match_depths(train, scratch));
    }
    if (kind != VALUES_LOG && config->scaling == SCALING_STANDARD) {
        train->scale.log_offset = log_offset(train, config->pseudo_count, scratch);
    }
    return kind == VALUES_COUNTS ? tabulate_values(train) : BIOOPT_OK;
}

bioopt_status training_init(training *train, const cohort *data, const labelling *set,
                            const uint32_t *samples, const gecko_config *config, uint64_t seed)
{
    train->data = data;
    train->seed = seed;
    TRY(choose_members(train, set, samples));
    double *scratch = NULL;
    TRY(ALLOC(scratch, train->set.samples));
    const bioopt_status status = settle_scale(train, config, scratch);
    memory_free(scratch);
    return status;
}

void training_clear(training *train)
{
    labelling_clear(&train->set);
    memory_free(train->columns);
    memory_free(train->sample_of);
    memory_free(train->roles);
    memory_free(train->thinnings);
    memory_free(train->library_sizes);
    memory_free(train->small_values);
    *train = (training){0};
}

/* Fills `cells` with the training samples' numbers after thinning, from up to 64 of a row's. A
 * branch on each one's role could not be predicted, so each role gets a mask, and a loop. */
static row_cell *thin_run(const training *train, const row_cell *run, size_t count, uint64_t seed,
                          row_cell *cells)
{
    uint64_t whole = 0;
    uint64_t thinned = 0;
    for (size_t i = count; i-- > 0;) {
        const uint64_t role = train->roles[run[i].column];
        whole = 2 * whole + (role & COLUMN_WHOLE);
        thinned = 2 * thinned + role / COLUMN_THINNED;
    }
    for (; whole; whole &= whole - 1) {
        const row_cell cell = run[__builtin_ctzll(whole)];
        *cells++ = (row_cell){train->sample_of[cell.column], cell.value};
    }
    for (; thinned; thinned &= thinned - 1) {
        const row_cell cell = run[__builtin_ctzll(thinned)];
        const uint32_t sample = train->sample_of[cell.column];
        *cells++ = (row_cell){
            sample, thinning_draw(&train->thinnings[sample], (rng){seed + sample}, cell.value)};
    }
    return cells;
}

/* The draws follow a k-mer's bases, as its row depends on how the matrix was filtered. */
static size_t thinned_cells(const training *train, const sparse_row *row, row_cell *cells)
{
    const uint64_t seed = rng_split(train->seed, kmer_hash(row->key, 64));
    row_cell *end = cells;
    for (size_t first = 0; first < row->count; first += 64) {
        end = thin_run(train, row->cells + first, MIN(row->count - first, 64), seed, end);
    }
    return (size_t)(end - cells);
}

/* Turns numbers into values, and says whether they passed the filter. */
static bool scale_cells(const training *train, row_cell *cells, size_t count)
{
    const float *small_values = train->small_values;
    const size_t samples = train->set.samples;
    const float min_count = (float)train->data->filter.min_count;
    int64_t enough = 0;
    for (size_t i = 0; i < count; i++) {
        const row_cell cell = cells[i];
        enough += cell.value >= min_count;
        cells[i].value =
            small_values && cell.value < SMALL_COUNTS && cell.value == (float)(int)cell.value
                ? small_values[(size_t)(int)cell.value * samples + cell.column]
                : scale_value(train->scale, cell.value, train->library_sizes[cell.column]);
    }
    return train->scale.kind != VALUES_COUNTS || enough >= train->data->filter.min_samples;
}

size_t training_cells(const training *train, const sparse_row *row, const training_scratch *scratch)
{
    const size_t count = thinned_cells(train, row, scratch->cells);
    return scale_cells(train, scratch->cells, count) ? count : 0;
}

bool training_read(const training *train, const sparse_row *row, const training_scratch *scratch)
{
    const size_t count = thinned_cells(train, row, scratch->cells);
    const bool passes = scale_cells(train, scratch->cells, count);
    memset(scratch->values, 0, train->set.samples * sizeof *scratch->values);
    for (size_t i = 0; i < count; i++) {
        scratch->values[scratch->cells[i].column] = scratch->cells[i].value;
    }
    return passes && count > 0;
}

bioopt_status training_values(const training *train, size_t row, float *values)
{
    row_scanner scanner;
    training_scratch scratch = {0};
    scratch.values = values;
    bioopt_status status = scanner_open(&scanner, train->data->matrix);
    if (status == BIOOPT_OK) {
        status = ALLOC(scratch.cells, train->data->samples);
    }
    if (status == BIOOPT_OK) {
        status = scanner_read(&scanner, row);
    }
    if (status == BIOOPT_OK) {
        training_read(train, &scanner.row, &scratch);
    }
    memory_free(scratch.cells);
    scanner_close(&scanner);
    return status;
}

bioopt_status training_scratch_create(const training *train, training_scratch **scratch)
{
    TRY(ALLOC(*scratch, train->data->threads));
    for (size_t worker = 0; worker < train->data->threads; worker++) {
        TRY(ALLOC_ALIGNED((*scratch)[worker].cells, train->data->samples));
        TRY(ALLOC_ALIGNED((*scratch)[worker].values, train->set.samples));
    }
    return BIOOPT_OK;
}

void training_scratch_destroy(const training *train, training_scratch *scratch)
{
    for (size_t worker = 0; scratch && worker < train->data->threads; worker++) {
        memory_free(scratch[worker].cells);
        memory_free(scratch[worker].values);
    }
    memory_free(scratch);
}
