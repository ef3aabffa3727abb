/* One pass merges everything, if the room can hold a window of each input. Until it can, runs of
 * neighbouring inputs are merged into wider ones on disk, level by level. Each level has a scratch
 * file of its own, which goes once the next level has used it up. */
#include "kmer/storage/gather.h"

#include "kmer/storage/format.h"

enum { MOST_INPUTS = 2048 }; /* more would not fit in the CPU's cache */

bioopt_status gather_add(gather *job, volume *parts, size_t count, size_t column)
{
    TRY(GROW(job->inputs, job->capacity, job->count + count));
    for (size_t i = 0; i < count; i++) {
        job->inputs[job->count++] = (merge_input){parts[i], column};
        parts[i] = (volume){0};
    }
    return BIOOPT_OK;
}

void gather_begin(gather *job, bioopt_matrix *matrix, gather_settings settings)
{
    job->matrix = matrix;
    job->settings = settings;
    job->level.folder = settings.tmp_dir;
    matrix->rows.memory.columns = matrix_width(matrix);
}

/* How many inputs from `first` on can be merged at once. Two always must. */
static size_t inputs_that_fit(const gather *job, size_t first)
{
    size_t count = 0;
    for (size_t cost = 0; first + count < job->count && count < MOST_INPUTS; count++) {
        cost += merge_cost(&job->inputs[first + count]);
        if (cost > job->settings.merge_room && count >= 2) {
            break;
        }
    }
    return count;
}

static merge_rules rules_with(const gather *job, count_filter filter)
{
    const bioopt_matrix *matrix = job->matrix;
    return (merge_rules){matrix->spec.k, part_range(matrix->part, &matrix->spec), filter,
                         job->settings.merge_room};
}

static bioopt_status begin_last_pass(gather *job)
{
    bioopt_matrix *matrix = job->matrix;
    volume_target target = {.room = job->settings.result_room, .spill = job->settings.spill};
    if (job->settings.path) {
        TRY(bioopt_output_create(job->settings.path, &job->output));
        target.output = job->output;
        TRY(format_begin(matrix, &job->writer, &matrix->rows, target));
    } else {
        volume_begin(&job->writer, &matrix->rows, target);
    }
    return merge_begin(&job->pass, job->inputs, job->count, 0, rules_with(job, matrix->filter),
                       &job->writer);
}

static bioopt_status begin_interim_pass(gather *job)
{
    if (job->first + 2 > job->count) {
        job->first = 0;
        spill_release(&job->level);
    }
    merge_input *inputs = job->inputs + job->first;
    const size_t count = inputs_that_fit(job, job->first);
    const merge_input *last = &inputs[count - 1];
    job->interim.memory.columns = last->column + last->rows.memory.columns - inputs->column;
    volume_begin(&job->writer, &job->interim, (volume_target){.spill = &job->level});
    return merge_begin(&job->pass, inputs, count, inputs->column,
                       rules_with(job, (count_filter){1, 1}), &job->writer);
}

/* The result takes the place of the pass's inputs. */
static bioopt_status end_interim_pass(gather *job)
{
    TRY(volume_end(&job->writer));
    volume_forget_marks(&job->interim, 0);
    merge_input *inputs = job->inputs + job->first;
    const size_t count = job->pass.count;
    for (size_t i = 0; i < count; i++) {
        volume_clear(&inputs[i].rows);
    }
    inputs->rows = job->interim;
    job->interim = (volume){0};
    memmove(inputs + 1, inputs + count, (job->count - job->first - count) * sizeof *inputs);
    job->count -= count - 1;
    job->first++;
    job->in_pass = false;
    merge_clear(&job->pass);
    return BIOOPT_OK;
}

static bioopt_status end_last_pass(gather *job)
{
    if (!job->output) {
        return volume_end(&job->writer);
    }
    TRY(format_end(&job->writer));
    TRY(job->settings.lazily ? output_commit_lazily(job->output)
                             : bioopt_output_commit(job->output));
    return block_file_open(job->settings.path, FILE_KEPT, &job->matrix->rows.file);
}

bioopt_status gather_step(gather *job, size_t threads)
{
    if (!job->in_pass) {
        job->in_pass = true;
        job->is_last_pass = inputs_that_fit(job, 0) == job->count;
        TRY(job->is_last_pass ? begin_last_pass(job) : begin_interim_pass(job));
    }
    TRY(merge_step(&job->pass, threads));
    if (!job->pass.done) {
        return BIOOPT_OK;
    }
    job->done = job->is_last_pass;
    return job->done ? end_last_pass(job) : end_interim_pass(job);
}

double gather_fraction(const gather *job)
{
    return job->done ? 1 : job->is_last_pass ? merge_fraction(&job->pass) : 0;
}

void gather_clear(gather *job)
{
    merge_clear(&job->pass);
    for (size_t i = 0; i < job->count; i++) {
        volume_clear(&job->inputs[i].rows);
    }
    memory_free(job->inputs);
    volume_writer_clear(&job->writer);
    volume_clear(&job->interim);
    spill_release(&job->level);
    bioopt_output_destroy(job->output);
    *job = (gather){0};
}
