/* Each input has a window of its next blocks. A step fills the windows, opening a file only while
 * it is read, and merges all the k-mers that every window is sure to have. Threads share those in
 * ranges that are cut at the blocks' first k-mers, so each has about the same work however the
 * k-mers are spread. Meanwhile one thread writes the rows of the step before. */
#include "kmer/storage/merge.h"

#include "core/parallel.h"

#include <stdlib.h>

enum {
    LEAST_WINDOW_BLOCKS = 3,
    USUAL_BLOCK = 8 << 10,
    INPUT_OVERHEAD = 256,
    /* Merged rows can be larger than their inputs, and those of two steps are held at once. Half of
     * the room is for the least windows, and half for more. */
    ROOM_PER_WINDOW_BYTE = 2 * 4,
    STEP_BYTES_PER_THREAD = 8 << 20,
    RANGE_BLOCKS = 128,
    RANGE_BLOCKS_PER_INPUT = 2, /* because seeking costs half a block in each input */
    MOST_AHEAD = 1 << 18,
};

typedef struct merge_window {
    volume *rows;
    block_reader reader;
    kmer_store blocks;
    uint64_t taken; /* bytes of the input so far */
    bool ended;
} merge_window;

static uint64_t size_of(const volume *rows)
{
    return volume_on_disk(rows) ? rows->index.size : rows->memory.bytes;
}

static size_t least_window(const volume *rows)
{
    return LEAST_WINDOW_BLOCKS * (volume_on_disk(rows) ? rows->index.largest : USUAL_BLOCK);
}

size_t merge_cost(const merge_input *input)
{
    return ROOM_PER_WINDOW_BYTE *
           (MIN(size_of(&input->rows), least_window(&input->rows)) + INPUT_OVERHEAD);
}

bioopt_status merge_begin(merge_pass *pass, merge_input *inputs, size_t count, size_t first_column,
                          merge_rules rules, volume_writer *writer)
{
    *pass = (merge_pass){.rules = rules, .writer = writer, .step = rules.range};
    pass->unwritten.columns = writer->made->memory.columns;
    pass->done = count == 0 || rules.range.low > rules.range.high;
    TRY(ALLOC(pass->windows, count));
    TRY(ALLOC(pass->entrants, count));
    for (; pass->count < count; pass->count++) {
        merge_input *input = &inputs[pass->count];
        merge_window *window = &pass->windows[pass->count];
        window->rows = &input->rows;
        window->reader = blocks_of(&input->rows, rules.k);
        window->blocks.columns = input->rows.memory.columns;
        blocks_seek(&window->reader, (row_place){.key = rules.range.low});
        pass->entrants[pass->count] = (entrant){&window->blocks, input->column - first_column};
        pass->size += size_of(&input->rows);
    }
    return BIOOPT_OK;
}

/* Two blocks are always wanted, so that every step gets past the first. */
static bioopt_status take_blocks(const merge_pass *pass, merge_window *window, size_t wanted)
{
    while (!window->ended && (window->blocks.bytes < wanted || window->blocks.block_count < 2)) {
        kmer_block block;
        TRY(blocks_next(&window->reader, &block));
        window->ended = !block.bytes || block.first > pass->rules.range.high;
        if (!window->ended) {
            window->taken += block.size;
            TRY(volume_on_disk(window->rows)
                    ? store_copy_block(&window->blocks, &block)
                    : store_take_block(
                          &window->blocks,
                          &window->rows->memory.blocks[window->reader.next_block - 1]));
        }
    }
    return BIOOPT_OK;
}

/* A window is in proportion to its input, so that all reach about equally far. */
static bioopt_status fill_window(void *context, size_t index, size_t worker)
{
    (void)worker;
    const merge_pass *pass = context;
    merge_window *window = &pass->windows[index];
    const double share = (double)size_of(window->rows) / (double)MAX(pass->size, 1);
    const size_t wanted = least_window(window->rows) + (size_t)(share * (double)pass->step_bytes);
    window->reader.ahead = MIN(wanted, MOST_AHEAD);
    const bioopt_status status = take_blocks(pass, window, wanted);
    blocks_rest(&window->reader);
    return status;
}

static kmer last_sure_kmer(const merge_pass *pass)
{
    kmer last = pass->rules.range.high;
    for (const merge_window *window = pass->windows; window < pass->windows + pass->count;
         window++) {
        if (!window->ended) {
            last = MIN(last, window->blocks.blocks[window->blocks.block_count - 1].first - 1);
        }
    }
    return last;
}

static bioopt_status list_starts(merge_pass *pass, size_t *count)
{
    TRY(GROW(pass->starts, pass->start_capacity, 1));
    pass->starts[0] = pass->step.low;
    *count = 1;
    for (size_t i = 0; i < pass->count; i++) {
        const kmer_store *store = &pass->windows[i].blocks;
        TRY(GROW(pass->starts, pass->start_capacity, *count + store->block_count));
        for (size_t b = 0; b < store->block_count; b++) {
            const kmer first = store->blocks[b].first;
            if (first > pass->step.low && first <= pass->step.high) {
                pass->starts[(*count)++] = first;
            }
        }
    }
    qsort(pass->starts, *count, sizeof(kmer), kmer_compare);
    return BIOOPT_OK;
}

/* An input starts at most one block at a k-mer, so the chosen starts are all different. */
static bioopt_status cut_ranges(merge_pass *pass, size_t threads)
{
    size_t blocks = 0;
    TRY(list_starts(pass, &blocks));
    const size_t stride =
        MAX(MIN(RANGE_BLOCKS, blocks / threads / 4), RANGE_BLOCKS_PER_INPUT * pass->count) + 1;
    pass->range_count = 0;
    TRY(GROW(pass->merged, pass->range_capacity, blocks / stride + 1));
    for (size_t b = 0; b < blocks; b += stride) {
        pass->merged[pass->range_count] = (kmer_store){.columns = pass->unwritten.columns};
        pass->starts[pass->range_count++] = pass->starts[b];
    }
    return BIOOPT_OK;
}

static bioopt_status write_or_merge(void *context, size_t task, size_t worker)
{
    (void)worker;
    merge_pass *pass = context;
    if (task == 0) {
        return volume_add(pass->writer, &pass->unwritten);
    }
    const kmer_range range = {pass->starts[task - 1],
                              task < pass->range_count ? pass->starts[task] - 1 : pass->step.high};
    return tournament_merge(pass->entrants, pass->count, range, pass->rules.filter,
                            &pass->merged[task - 1]);
}

static bioopt_status merge_windows(merge_pass *pass, size_t threads)
{
    pass->step.high = last_sure_kmer(pass);
    TRY(cut_ranges(pass, threads));
    TRY(parallel_for(threads, pass->range_count + 1, write_or_merge, pass));
    for (size_t i = 0; i < pass->range_count; i++) {
        TRY(store_append(&pass->unwritten, &pass->merged[i]));
    }
    pass->done = pass->step.high == pass->rules.range.high;
    pass->step.low = pass->step.high + 1;
    for (size_t i = 0; i < pass->count; i++) {
        store_drop_below(&pass->windows[i].blocks, pass->step.low);
    }
    return pass->done ? volume_add(pass->writer, &pass->unwritten) : BIOOPT_OK;
}

static bool only_copies(const merge_pass *pass)
{
    return pass->count == 1 && pass->windows[0].blocks.columns == pass->unwritten.columns &&
           !filter_drops_kmers(pass->rules.filter) && pass->rules.range.low == 0 &&
           pass->rules.range.high == KMER_LAST;
}

bioopt_status merge_step(merge_pass *pass, size_t threads)
{
    if (pass->done) {
        return BIOOPT_OK;
    }
    const size_t per_thread =
        MAX(STEP_BYTES_PER_THREAD, pass->count * RANGE_BLOCKS_PER_INPUT * 2 * USUAL_BLOCK);
    pass->step_bytes = MIN(threads * per_thread, pass->rules.room / ROOM_PER_WINDOW_BYTE);
    TRY(parallel_for(threads, pass->count, fill_window, pass));
    if (!only_copies(pass)) {
        return merge_windows(pass, threads);
    }
    pass->done = pass->windows[0].ended;
    return volume_add(pass->writer, &pass->windows[0].blocks);
}

double merge_fraction(const merge_pass *pass)
{
    uint64_t taken = 0;
    for (size_t i = 0; i < pass->count; i++) {
        taken += pass->windows[i].taken;
    }
    return (double)taken / (double)MAX(pass->size, 1);
}

void merge_clear(merge_pass *pass)
{
    for (size_t i = 0; i < pass->count; i++) {
        store_clear(&pass->windows[i].blocks);
    }
    for (size_t i = 0; i < pass->range_count; i++) {
        store_clear(&pass->merged[i]);
    }
    store_clear(&pass->unwritten);
    memory_free(pass->windows);
    memory_free(pass->entrants);
    memory_free(pass->starts);
    memory_free(pass->merged);
    *pass = (merge_pass){0};
}
