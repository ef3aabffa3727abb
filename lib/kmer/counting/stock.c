/* A finished sample must hold no descriptor of its own, and only as much memory as is left for
 * finished samples. So its parts are merged into its piece in the work folder or, without one, onto
 * the lane's shelf. That is spared if they can stay in memory or are the user's own count files,
 * and for a lone sample, whose merge is the matrix's. */
#include "kmer/counting/stock.h"

enum { MANY_RUNS = 32 };

void stock_begin(stock *held, size_t sample, sample_counts *counts)
{
    held->sample = sample;
    held->counts = counts;
    held->runs.folder = held->shelf.folder = held->plan->tmp_dir;
}

void stock_clear(stock *held)
{
    for (size_t i = 0; i < held->part_count; i++) {
        volume_clear(&held->parts[i]);
    }
    memory_free(held->parts);
    gather_clear(&held->merging);
    bioopt_matrix_destroy(held->merged);
    spill_release(&held->runs);
    spill_release(&held->shelf);
}

volume_target stock_target(stock *held)
{
    return (volume_target){.room = held->plan->budget.lane / 8, .spill = &held->runs};
}

bioopt_status stock_add(stock *held, volume *part, size_t room)
{
    if (volume_rows(part) == 0) {
        volume_clear(part);
        return BIOOPT_OK;
    }
    TRY(GROW(held->parts, held->part_capacity, held->part_count + 1));
    if (!volume_on_disk(part) && held->bytes + part->memory.bytes > room) {
        TRY(volume_spill(part, &held->runs));
    }
    plan_shelve(held->plan, part);
    held->bytes += part->memory.bytes;
    held->parts[held->part_count++] = *part;
    *part = (volume){.memory.columns = 1};
    return BIOOPT_OK;
}

bioopt_status stock_add_store(stock *held, kmer_store *part, size_t room)
{
    volume moved = {.memory = *part};
    *part = (kmer_store){.columns = 1};
    const bioopt_status status = stock_add(held, &moved, room);
    volume_clear(&moved);
    return status;
}

static bioopt_status begin_merging(stock *held, gather_settings settings)
{
    const count_plan *plan = held->plan;
    TRY(ALLOC(held->merged, 1));
    bioopt_matrix *merged = held->merged;
    merged->spec = plan->spec;
    merged->filter = (count_filter){1, 1};
    merged->part = WHOLE_MATRIX;
    TRY(matrix_begin(merged, plan->sheet->origin));
    TRY(bioopt_sheet_add_sample(merged->table.samples, "sample", NULL));
    TRY(COPY(merged->totals, &held->counts->totals, 1));
    TRY(gather_add(&held->merging, held->parts, held->part_count, 0));
    settings.merge_room = plan->budget.lane / 4;
    settings.tmp_dir = plan->tmp_dir;
    gather_begin(&held->merging, merged, settings);
    held->part_count = 0;
    held->bytes = 0;
    spill_release(&held->runs);
    return BIOOPT_OK;
}

static bool is_spilled(const volume *part)
{
    return part->file && part->file->origin == FILE_SCRATCH;
}

/* Runs repeat each other's k-mers, so merging them keeps the disk in proportion to the distinct
 * ones. The later runs must outweigh the first, or the same rows would be merged again and again.
 */
bioopt_status stock_compact(stock *held)
{
    size_t runs = 0;
    uint64_t bytes = 0;
    for (size_t i = 1; i < held->part_count; i++) {
        runs += is_spilled(&held->parts[i]);
        bytes += held->parts[i].index.size;
    }
    return runs >= MANY_RUNS && bytes >= 2 * held->parts[0].index.size
               ? begin_merging(held, (gather_settings){.spill = &held->runs})
               : BIOOPT_OK;
}

static bioopt_status hand_over(stock *held)
{
    TRY(COPY(held->counts->parts, held->parts, held->part_count));
    held->counts->part_count = held->part_count;
    held->part_count = 0;
    held->bytes = 0;
    held->is_finishing = false;
    spill_release(&held->runs);
    return BIOOPT_OK;
}

static bool claim_memory(count_plan *plan, size_t bytes)
{
    if (atomic_fetch_add(&plan->finished_bytes, bytes) + bytes <= plan->budget.finished) {
        return true;
    }
    atomic_fetch_sub(&plan->finished_bytes, bytes);
    return false;
}

bioopt_status stock_finish(stock *held)
{
    count_plan *plan = held->plan;
    bool has_runs = false;
    bool has_files = false;
    for (size_t i = 0; i < held->part_count; i++) {
        has_runs |= is_spilled(&held->parts[i]);
        has_files |= held->parts[i].file != NULL;
    }
    if (plan->sheet->names.count == 1 || (!has_runs && held->bytes == 0)) {
        return hand_over(held);
    }
    const bool is_kept = kept_sample_path(plan, held->sample, &held->path);
    const bool stays = !has_runs && !(is_kept && has_files) && claim_memory(plan, held->bytes);
    if (stays && !is_kept) {
        return hand_over(held);
    }
    held->is_finishing = true;
    return begin_merging(held, (gather_settings){.result_room = stays ? SIZE_MAX : 0,
                                                 .spill = &held->shelf,
                                                 .path = is_kept ? held->path.text : NULL,
                                                 .lazily = true});
}

bioopt_status stock_merge_step(stock *held, size_t threads)
{
    TRY(gather_step(&held->merging, threads));
    if (!held->merging.done) {
        return BIOOPT_OK;
    }
    gather_clear(&held->merging);
    TRY(stock_add(held, &held->merged->rows, SIZE_MAX));
    bioopt_matrix_destroy(held->merged);
    held->merged = NULL;
    return held->is_finishing ? hand_over(held) : BIOOPT_OK;
}
