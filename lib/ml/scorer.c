/* A request is cut into batches of sets, and each batch is one task: load its values, add any
 * noise, and have the classifier train and test. */
#include "ml/scorer.h"

#include "core/parallel.h"
#include "ml/batch.h"
#include "ml/inputs_kernel.h"

static const struct {
    batch_function *score;
    bool fills_lanes; /* otherwise a task is a single set, which spreads better over threads */
} classifiers[] = {
    [CLASSIFIER_SVM] = {svm_score_batch, true},
    [CLASSIFIER_FOREST] = {forest_score_batch, false},
    [CLASSIFIER_NETWORK] = {perceptron_score_batch, false},
};

/* Each worker writes a cache line of its own. */
typedef struct {
    _Alignas(MEMORY_ALIGNMENT) arena inputs;
    arena classifier;
    perceptron_trainer trainer;
} worker;

struct scorer {
    batch_tools tools;
    inputs_kernel *kernel;
    size_t threads;
    worker *workers;
    const score_request *requests; /* these two are of the call in progress */
    const bioopt_run *run;
};

typedef struct {
    set_batch batch;
    const float **columns;
    float *clean;
    float *noisy;
    score_tally tally;
} scoring;

static bioopt_status scorer_init(scorer *self, size_t threads)
{
    TRY(cpu_choose_isa(&self->tools.isa));
    TRY(liblinear_open(&self->tools.careful));
    TRY(ALLOC_ALIGNED(self->workers, threads));
    self->kernel = CHOOSE_KERNEL(inputs_kernel, self->tools.isa);
    self->threads = threads;
    return BIOOPT_OK;
}

bioopt_status scorer_create(size_t threads, scorer **made)
{
    TRY(ALLOC(*made, 1));
    const bioopt_status status = scorer_init(*made, threads);
    if (status != BIOOPT_OK) {
        scorer_destroy(*made);
        *made = NULL;
    }
    return status;
}

void scorer_destroy(scorer *self)
{
    if (!self) {
        return;
    }
    for (size_t i = 0; i < self->threads; i++) {
        arena_clear(&self->workers[i].inputs);
        arena_clear(&self->workers[i].classifier);
        perceptron_trainer_clear(&self->workers[i].trainer);
    }
    memory_free(self->workers);
    liblinear_close(&self->tools.careful);
    memory_free(self);
}

uint64_t scorer_liblinear_sets(const scorer *self)
{
    return self->tools.liblinear_sets;
}

static void lay_out(arena *space, void *user)
{
    scoring *work = user;
    const score_request *request = work->batch.request;
    const size_t cells =
        request->splits->set->samples * (request->features + 1) * work->batch.lanes;
    ARENA_TAKE(space, work->columns, work->batch.lanes * request->features);
    ARENA_TAKE(space, work->clean, cells);
    ARENA_TAKE(space, work->noisy, request->settings.noise > 0 ? cells : 0);
}

/* Spare lanes repeat the last set. */
static size_t set_in_lane(const set_batch *batch, size_t lane)
{
    return batch->first + MIN(lane, batch->used - 1);
}

static void load_values(const scorer *self, const scoring *work)
{
    const score_request *request = work->batch.request;
    const size_t features = request->features;
    const size_t samples = request->splits->set->samples;
    for (size_t lane = 0; lane < work->batch.lanes; lane++) {
        const uint32_t *set = request->sets + set_in_lane(&work->batch, lane) * features;
        for (size_t j = 0; j < features; j++) {
            work->columns[lane * features + j] = request->table + set[j] * samples;
        }
    }
    self->kernel->load(work->columns, samples, features, request->settings.unit_rows, work->clean);
}

static void choose_splits(set_batch *batch, size_t first, size_t count)
{
    const split_set *all = batch->request->splits;
    batch->first_split = first;
    batch->splits = *all;
    batch->splits.count = count;
    batch->splits.train_sizes += first;
    batch->splits.test_sizes += first * all->set->classes;
    batch->splits.order += first * all->set->samples;
    const uint64_t seed = rng_split(batch->request->seed, first);
    for (size_t lane = 0; lane < batch->lanes; lane++) {
        batch->seeds[lane] = rng_split(seed, set_in_lane(batch, lane));
    }
}

static void add_noise(const scorer *self, const scoring *work)
{
    const set_batch *batch = &work->batch;
    const score_settings *settings = &batch->request->settings;
    noisy_part part = {batch->splits.order, batch->splits.train_sizes[0], batch->request->features,
                       (float)settings->noise, batch->seeds};
    self->kernel->add_noise(&part, work->clean, work->noisy);
    part.samples += part.count;
    part.count = batch->splits.set->samples - part.count;
    part.noise = settings->noisy_tests ? part.noise : 0;
    self->kernel->add_noise(&part, work->clean, work->noisy);
}

static bioopt_status train_and_test(const scorer *self, scoring *work)
{
    const score_request *request = work->batch.request;
    const bool noisy = request->settings.noise > 0;
    const size_t at_once = noisy ? 1 : request->splits->count;
    work->batch.x = noisy ? work->noisy : work->clean;
    for (size_t split = 0; split < request->splits->count; split += at_once) {
        choose_splits(&work->batch, split, at_once);
        if (noisy) {
            add_noise(self, work);
        }
        TRY(classifiers[request->settings.classifier].score(&work->batch, &work->tally));
    }
    return BIOOPT_OK;
}

static size_t batch_size(const scorer *self, const score_request *request)
{
    return classifiers[request->settings.classifier].fills_lanes ? self->kernel->lanes : 1;
}

static size_t batches(const scorer *self, const score_request *request)
{
    return (request->count + batch_size(self, request) - 1) / batch_size(self, request);
}

static bioopt_status score_batch(scorer *self, worker *own, const score_request *request,
                                 size_t first)
{
    scoring work = {.batch = {
                        .request = request,
                        .first = first,
                        .used = MIN(batch_size(self, request), request->count - first),
                        .lanes = self->kernel->lanes,
                        .tools = &self->tools,
                        .space = &own->classifier,
                        .trainer = &own->trainer,
                    }};
    TRY(arena_arrange(&own->inputs, lay_out, &work));
    load_values(self, &work);
    TRY(train_and_test(self, &work));
    for (size_t lane = 0; lane < work.batch.used; lane++) {
        request->scores[first + lane] = (set_score){work.tally.loss[lane] / work.tally.shares,
                                                    work.tally.correct[lane] / work.tally.shares};
    }
    return BIOOPT_OK;
}

static bioopt_status score_task(void *context, size_t task, size_t worker_index)
{
    scorer *self = context;
    if (self->run && run_cancelled(self->run)) {
        return BIOOPT_OK;
    }
    const score_request *request = self->requests;
    for (; task >= batches(self, request); request++) {
        task -= batches(self, request);
    }
    return score_batch(self, &self->workers[worker_index], request,
                       task * batch_size(self, request));
}

bioopt_status scorer_run(scorer *self, const score_request *requests, size_t count,
                         const bioopt_run *run)
{
    size_t tasks = 0;
    for (size_t i = 0; i < count; i++) {
        tasks += batches(self, &requests[i]);
    }
    self->requests = requests;
    self->run = run;
    return parallel_for(self->threads, tasks, score_task, self);
}
