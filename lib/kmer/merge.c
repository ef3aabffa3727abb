/* Ranges are cut at the first k-mers of the inputs' blocks, so each has about the same work however
 * the k-mers are spread. Within a range, a tournament among the inputs gives the next k-mer. */
#include "kmer/merge.h"

#include "core/parallel.h"

#include <stdlib.h>

enum {
    RANGE_BLOCKS = 128,
    RANGE_BLOCKS_PER_INPUT = 2, /* because seeking costs half a block in each input */
    STEP_BLOCKS_PER_THREAD = 1024,
};

/* An input's next k-mer. Ties go to the lower rank, so a row's cells come in column order. */
typedef struct {
    uint64_t high;
    uint64_t low;
    uint64_t rank; /* the input's number, or SPENT */
} contender;

#define SPENT UINT64_MAX

/* Node 1 is the final, node n is played between the winners of 2n and 2n + 1, and input i enters at
 * node `size` + i. A node keeps its loser, whom the winner's successor must meet on its way up. */
typedef struct {
    size_t size;
    contender *nodes;
    store_cursor *cursors;
    kmer last;
} tournament;

static kmer key_of(contender player)
{
    return (kmer)player.high << 64 | player.low;
}

static inline contender next_of(const tournament *games, size_t input)
{
    store_cursor *cursor = &games->cursors[input];
    if (!cursor_next(cursor) || cursor->key > games->last) {
        return (contender){UINT64_MAX, UINT64_MAX, SPENT};
    }
    /* There are more inputs than streams that a CPU follows by itself. */
    __builtin_prefetch(cursor->steps + MEMORY_ALIGNMENT);
    __builtin_prefetch(cursor->counts + MEMORY_ALIGNMENT);
    return (contender){(uint64_t)(cursor->key >> 64), (uint64_t)cursor->key, input};
}

/* Gives the winner and leaves the loser in the node. The outcome cannot be predicted, so they are
 * swapped under a mask and not by a branch. */
static inline contender play(contender player, contender *node)
{
    const contender held = *node;
    uint64_t wins = held.rank < player.rank;
    wins = (held.low < player.low) | ((held.low == player.low) & wins);
    wins = (held.high < player.high) | ((held.high == player.high) & wins);
    const uint64_t swap = -wins;
    const contender change = {(held.high ^ player.high) & swap, (held.low ^ player.low) & swap,
                              (held.rank ^ player.rank) & swap};
    *node = (contender){held.high ^ change.high, held.low ^ change.low, held.rank ^ change.rank};
    return (contender){player.high ^ change.high, player.low ^ change.low,
                       player.rank ^ change.rank};
}

/* Plays every game below a node for the first time, and gives their winner. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static contender play_first_games(const tournament *games, size_t node)
{
    if (node >= games->size) {
        return next_of(games, node - games->size);
    }
    games->nodes[node] = play_first_games(games, 2 * node);
    return play(play_first_games(games, 2 * node + 1), &games->nodes[node]);
}

static contender next_winner(const tournament *games, size_t last_winner)
{
    contender player = next_of(games, last_winner);
    for (size_t node = (games->size + last_winner) / 2; node > 0; node /= 2) {
        player = play(player, &games->nodes[node]);
    }
    return player;
}

static bioopt_status write_range(const cohort_merge *merge, size_t range, const tournament *games,
                                 kmer_cell *cells)
{
    for (size_t i = 0; i < games->size; i++) {
        games->cursors[i] = cursor_at_kmer(merge->inputs[i].store, merge->range_starts[range]);
    }
    store_writer writer;
    writer_begin(&writer, &merge->range_rows[range]);
    for (contender winner = play_first_games(games, 1); winner.rank != SPENT;) {
        const kmer key = key_of(winner);
        size_t count = 0;
        do {
            const size_t column = merge->inputs[winner.rank].column;
            if (count == 0 || cells[count - 1].column != column) {
                cells[count++] = (kmer_cell){column, 0};
            }
            cells[count - 1].count += cursor_count(&games->cursors[winner.rank]);
            winner = next_winner(games, winner.rank);
        } while (key_of(winner) == key && winner.rank != SPENT);
        if (filter_passes(merge->matrix->filter, cells, count)) {
            writer_add_row(&writer, key, cells, count);
        }
    }
    return writer_end(&writer);
}

static bioopt_status merge_range(void *context, size_t task, size_t worker)
{
    (void)worker;
    const cohort_merge *merge = context;
    const size_t range = merge->next_range + task;
    const tournament games = {
        .size = merge->input_count,
        .nodes = memory_array(merge->input_count, sizeof(contender)),
        .cursors = memory_array(merge->input_count, sizeof(store_cursor)),
        .last = range + 1 < merge->range_count ? merge->range_starts[range + 1] - 1 : KMER_LAST,
    };
    kmer_cell *cells = memory_array(merge->input_count, sizeof(kmer_cell));
    const bioopt_status status = games.nodes && games.cursors && cells
                                     ? write_range(merge, range, &games, cells)
                                     : BIOOPT_ERROR_MEMORY;
    memory_free(games.nodes);
    memory_free(games.cursors);
    memory_free(cells);
    return status;
}

static bioopt_status list_inputs(cohort_merge *merge, sample_counts *samples)
{
    size_t capacity = 0;
    for (size_t s = 0; s < matrix_width(merge->matrix); s++) {
        TRY(GROW(merge->inputs, capacity, merge->input_count + samples[s].part_count));
        for (size_t p = 0; p < samples[s].part_count; p++) {
            merge->inputs[merge->input_count++] = (merge_input){&samples[s].parts[p], s};
        }
    }
    return BIOOPT_OK;
}

static size_t blocks_in_range(const cohort_merge *merge)
{
    return MAX(RANGE_BLOCKS, RANGE_BLOCKS_PER_INPUT * merge->input_count);
}

static bioopt_status cut_ranges(cohort_merge *merge)
{
    size_t blocks = 0;
    for (size_t i = 0; i < merge->input_count; i++) {
        blocks += merge->inputs[i].store->block_count;
    }
    TRY(ALLOC(merge->range_starts, blocks));
    TRY(ALLOC(merge->range_rows, blocks / blocks_in_range(merge) + 1));
    kmer *starts = merge->range_starts;
    for (size_t i = 0, place = 0; i < merge->input_count; i++) {
        for (size_t b = 0; b < merge->inputs[i].store->block_count; b++) {
            starts[place++] = merge->inputs[i].store->blocks[b].first;
        }
    }
    qsort(starts, blocks, sizeof(kmer), kmer_compare);
    /* An input starts at most one block at a k-mer, so the chosen starts are all different. */
    for (size_t b = 0; b < blocks; b += blocks_in_range(merge)) {
        merge->range_rows[merge->range_count].columns = matrix_width(merge->matrix);
        starts[merge->range_count++] = starts[b];
    }
    return BIOOPT_OK;
}

bioopt_status merge_begin(cohort_merge *merge, sample_counts *samples, bioopt_matrix *matrix)
{
    merge->matrix = matrix;
    TRY(list_inputs(merge, samples));
    if (matrix_width(matrix) == 1 && merge->input_count == 1 &&
        !filter_drops_kmers(matrix->filter)) {
        return store_append(&matrix->store, merge->inputs[0].store);
    }
    return cut_ranges(merge);
}

bioopt_status merge_step(cohort_merge *merge, size_t threads)
{
    const size_t per_thread = MAX(STEP_BLOCKS_PER_THREAD / blocks_in_range(merge), 1);
    const size_t tasks = MIN(threads * per_thread, merge->range_count - merge->next_range);
    TRY(parallel_for(threads, tasks, merge_range, merge));
    for (size_t i = 0; i < tasks; i++) {
        TRY(store_append(&merge->matrix->store, &merge->range_rows[merge->next_range++]));
    }
    for (size_t i = 0; i < merge->input_count && merge->next_range < merge->range_count; i++) {
        store_release_below(merge->inputs[i].store, merge->range_starts[merge->next_range]);
    }
    return BIOOPT_OK;
}

void merge_clear(cohort_merge *merge)
{
    for (size_t i = 0; i < merge->range_count; i++) {
        store_clear(&merge->range_rows[i]);
    }
    memory_free(merge->inputs);
    memory_free(merge->range_starts);
    memory_free(merge->range_rows);
    *merge = (cohort_merge){0};
}
