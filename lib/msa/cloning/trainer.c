/* Each shard of a batch has its own random stream and its own gradient, and those are added in
 * order, so the weights do not depend on which thread took which. */
#include "msa/cloning/trainer.h"

#include "core/parallel.h"

static const double longest_gradient = 1;

typedef struct {
    trainer *owner;
    bool training;
    const shard *shards[BATCH_SHARDS];
    size_t count;
    size_t cells;
    uint64_t seed;
    double losses[BATCH_SHARDS];
} batch;

static network_shape shape_of(const shard *part)
{
    return (network_shape){part->count, part->columns, part->rows};
}

static size_t logit_count(const trainer *self)
{
    return logits_per_cell((size_t)self->rules.design.lifts);
}

/* Makes room for the largest shard now, so that no step has to. */
static bioopt_status prepare_desk(const trainer *self, trainer_desk *desk)
{
    const shard_set *set = &self->course->training;
    size_t most_cells = 0;
    for (const shard *part = set->shards; part < set->shards + set->shard_count; part++) {
        TRY(clone_scratch_fit(&desk->scratch, self->net, shape_of(part), true));
        most_cells = MAX(most_cells, shard_cells(part));
    }
    return ALLOC(desk->slopes, most_cells * logit_count(self));
}

bioopt_status trainer_init(trainer *self, syllabus *course, trainer_rules rules)
{
    rules.threads = MIN(rules.threads, BATCH_SHARDS);
    *self = (trainer){.rules = rules, .course = course, .random = rng_stream(rules.seed, 0)};
    TRY(design_build(&rules.design, rules.dropout, rng_split(rules.seed, 1), &self->net));
    const adam_settings settings = {.weight_decay = rules.weight_decay,
                                    .gradient_norm = longest_gradient};
    TRY(adam_init(&self->optimiser, self->net, settings));
    TRY(guard_init(&self->guard, self->net));
    for (size_t i = 0; i < BATCH_SHARDS; i++) {
        TRY(ALLOC_ALIGNED(self->gradients[i], network_size(self->net)));
        TRY(i < rules.threads ? prepare_desk(self, &self->desks[i]) : BIOOPT_OK);
    }
    return BIOOPT_OK;
}

void trainer_clear(trainer *self)
{
    for (size_t i = 0; i < BATCH_SHARDS; i++) {
        clone_scratch_clear(&self->desks[i].scratch);
        memory_free(self->desks[i].slopes);
        memory_free(self->gradients[i]);
    }
    guard_clear(&self->guard);
    adam_clear(&self->optimiser);
    network_destroy(self->net);
}

/* With a stream, each board's bases are renamed at random, which changes nothing in the game. */
static void draw_shard(const trainer *self, const shard *part, rng *random, float *input)
{
    uint32_t renaming[BASES] = {0, 1, 2, 3};
    for (size_t i = 0; i < part->count; i++) {
        puzzle_record record;
        records_get(self->course->list, part->records[i], &record);
        if (random) {
            rng_shuffle(random, renaming, BASES);
        }
        design_draw(&record.game, renaming, input + i * part->columns * part->rows * PLANES);
    }
}

static double shard_loss(const trainer *self, const shard *part, const float *output,
                         decoder *paths, float *slopes)
{
    const size_t stride = part->columns * part->rows * logit_count(self);
    double loss = 0;
    for (size_t i = 0; i < part->count; i++) {
        puzzle_record record;
        records_get(self->course->list, part->records[i], &record);
        const board_logits logits = {&record.game, (size_t)self->rules.design.lifts,
                                     output + i * stride};
        float *own = slopes ? slopes + i * stride : NULL;
        loss += self->rules.loss == LOSS_BOARD
                    ? decoder_board_loss(paths, &logits, record.solution.board, own)
                    : decoder_cell_loss(&logits, record.solution.board, own);
    }
    return loss;
}

static bioopt_status work_shard(void *context, size_t task, size_t worker)
{
    batch *work = context;
    trainer *self = work->owner;
    const shard *part = work->shards[task];
    clone_scratch *scratch = &self->desks[worker].scratch;
    float *slopes = work->training ? self->desks[worker].slopes : NULL;
    rng random = rng_stream(work->seed, task);
    TRY(clone_scratch_fit(scratch, self->net, shape_of(part), work->training));
    draw_shard(self, part, work->training && self->rules.augment ? &random : NULL, scratch->input);
    const float *output = network_forward(&scratch->pass, self->net, scratch->input, &random);
    work->losses[task] = shard_loss(self, part, output, scratch->paths, slopes);
    if (slopes) {
        const float per_cell = 1 / (float)work->cells;
        for (size_t i = 0, count = shard_cells(part) * logit_count(self); i < count; i++) {
            slopes[i] *= per_cell;
        }
        network_backward(&scratch->pass, self->net, slopes, self->gradients[task]);
    }
    return BIOOPT_OK;
}

static bioopt_status work_batch(batch *work, const shard_set *set, size_t first, loss_sum *sum)
{
    work->count = MIN(BATCH_SHARDS, set->shard_count - first);
    for (size_t i = 0; i < work->count; i++) {
        work->shards[i] = &set->shards[set->order[first + i]];
        work->cells += shard_cells(work->shards[i]);
    }
    TRY(parallel_for(work->owner->rules.threads, work->count, work_shard, work));
    for (size_t i = 0; i < work->count; i++) {
        sum->loss += work->losses[i];
    }
    sum->cells += work->cells;
    return BIOOPT_OK;
}

bioopt_status trainer_measure(trainer *self, const shard_set *set, size_t first, loss_sum *sum)
{
    batch work = {.owner = self};
    return work_batch(&work, set, first, sum);
}

bioopt_status trainer_step(trainer *self, double rate, loss_sum *sum, bool *diverged)
{
    shard_set *set = &self->course->training;
    if (self->next_shard == 0) {
        shard_set_shuffle(set, &self->random);
    }
    batch work = {.owner = self, .training = true, .seed = rng_next(&self->random)};
    loss_sum own = {0};
    TRY(work_batch(&work, set, self->next_shard, &own));
    self->next_shard = (self->next_shard + work.count) % set->shard_count;
    for (size_t i = 0; i < work.count; i++) {
        adam_gather(&self->optimiser, self->net, self->gradients[i]);
    }
    self->optimiser.settings.rate = rate;
    *diverged = guarded_step(&self->guard, &self->optimiser, self->net,
                             own.loss / (double)own.cells) != BIOOPT_OK;
    self->steps++;
    self->cells += own.cells;
    sum->loss += own.loss;
    sum->cells += own.cells;
    return BIOOPT_OK;
}
