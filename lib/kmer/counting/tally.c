/* A tally alternates between two phases. It reads: batches are trimmed and scanned into chunks of
 * k-mers, until as many wait as memory allows. Then it drains: each span of partitions is summed
 * with its earlier counts into a new store. Memory follows the distinct k-mers, because they set
 * how many may wait.
 *
 * Once the store has half of the lane's memory, it goes to disk as a run and a new one starts. The
 * lane's stock merges the runs. */
#include "kmer/counting/tally.h"

#include "core/parallel.h"

#include <pthread.h>

enum {
    FEWEST_WAITING = 1 << 21,
    WAITING_PER_DISTINCT = 16,
    WAITING_BYTES = 400 << 20, /* beyond this, only as many wait as are distinct */
    MOST_WAITING = 1 << 30,
    SPAN_KMERS = 1 << 15,
    TASKS_PER_THREAD = 16,
};

typedef enum { TALLY_IDLE, TALLY_READING, TALLY_DRAINING, TALLY_MERGING } tally_phase;

struct tally {
    count_plan *plan;
    const kmer_sorter *sorter;
    size_t allowance; /* of waiting k-mers */
    tally_phase phase;
    sorter_scratch *scratch;

    stock held;
    pthread_mutex_t feed_lock;
    sample_feed feed;
    pthread_mutex_t findings_lock; /* not the feed's, which is held while a batch is read */
    read_findings findings;
    sorter_input input;
    size_t chunks_made;
    size_t chunk_capacity;
    size_t waiting;
    size_t waiting_bytes;
    size_t spilled_rows;
    uint64_t weights[PARTITIONS]; /* of the waiting k-mers */
    uint64_t heaviest;            /* of those */
    uint64_t heaviest_in_chunk;   /* of the last one */
    size_t most_span_rows;        /* in the last drain */

    partition_span spans[PARTITIONS];
    size_t span_count;
    size_t next_span;
    kmer_store span_sums[PARTITIONS];
    kmer_store sums;

    uint64_t finished_bytes; /* of earlier samples */
    uint64_t drained_bytes;  /* of this one */
};

bioopt_status tally_create(count_plan *plan, tally **counter)
{
    TRY(ALLOC(*counter, 1));
    tally *made = *counter;
    made->plan = plan;
    made->sorter = word_size(plan->spec.k) == sizeof(uint64_t) ? &sorter_narrow : &sorter_wide;
    made->allowance = WAITING_BYTES / word_size(plan->spec.k) / plan->budget.lanes;
    made->held.plan = plan;
    made->feed_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    made->findings_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    made->input = (sorter_input){.spec = plan->spec, .only = &plan->only, .counted.columns = 1};
    made->sums.columns = 1;
    return BIOOPT_OK;
}

static void free_chunks_from(tally *counter, size_t first)
{
    while (counter->chunks_made > first) {
        buffer_clear(&counter->input.chunks[--counter->chunks_made].words);
    }
}

void tally_destroy(tally *counter)
{
    if (!counter) {
        return;
    }
    feed_clear(&counter->feed);
    stock_clear(&counter->held);
    free_chunks_from(counter, 0);
    for (size_t i = 0; i < counter->span_count; i++) {
        store_clear(&counter->span_sums[i]);
    }
    memory_free(counter->input.chunks);
    store_clear(&counter->input.counted);
    store_clear(&counter->sums);
    memory_free(counter);
}

void sorter_scratch_clear(sorter_scratch *scratch)
{
    read_batch_clear(&scratch->batch);
    for (size_t i = 0; i < LENGTH(scratch->arrays); i++) {
        buffer_clear(&scratch->arrays[i]);
    }
}

bioopt_status tally_begin(tally *counter, size_t sample, sample_counts *counts)
{
    counter->phase = TALLY_READING;
    counter->findings = (read_findings){0};
    counter->spilled_rows = 0;
    counter->most_span_rows = 0;
    counter->heaviest_in_chunk = BATCH_BASES;
    stock_begin(&counter->held, sample, counts);
    return feed_begin(&counter->feed, &counter->held);
}

bool tally_busy(const tally *counter)
{
    return counter->phase != TALLY_IDLE;
}

/* Reading a byte and draining its k-mers each count for half of it. */
double tally_progress(const tally *counter)
{
    const double read = (double)feed_position(&counter->feed);
    double drained = (double)counter->drained_bytes;
    if (counter->phase == TALLY_DRAINING) {
        drained += (read - drained) * (double)counter->next_span / (double)counter->span_count;
    }
    return (double)counter->finished_bytes + (read + drained) / 2;
}

/* A lone thread has nobody to wait for, so its steps can be as short as possible. */
static size_t tasks_in_step(size_t threads)
{
    return threads == 1 ? 1 : threads * TASKS_PER_THREAD;
}

static bioopt_status read_task(void *context, size_t task, size_t worker)
{
    tally *counter = context;
    sorter_scratch *scratch = &counter->scratch[worker];
    kmer_chunk *chunk = &counter->input.chunks[counter->input.chunk_count + task];
    bool slices = false;
    pthread_mutex_lock(&counter->feed_lock);
    const bioopt_status status = feed_next(&counter->feed, &scratch->batch, &slices);
    pthread_mutex_unlock(&counter->feed_lock);
    TRY(status);
    const count_plan *plan = counter->plan;
    const size_t adapter_reads =
        plan->spec.trim.enabled && !slices ? trimmer_cut(&plan->trimmer, &scratch->batch) : 0;
    uint64_t kmers = 0;
    chunk->starts[PARTITIONS] = 0;
    if (scratch->batch.count > 0) {
        TRY(counter->sorter->scan(&counter->input, scratch, chunk, &kmers));
    }
    pthread_mutex_lock(&counter->findings_lock);
    counter->findings.kmers += kmers;
    counter->findings.adapter_reads += adapter_reads;
    if (!slices) {
        census_add(&counter->findings.lengths, &scratch->batch);
    }
    pthread_mutex_unlock(&counter->findings_lock);
    return BIOOPT_OK;
}

static bioopt_status make_chunks(tally *counter, size_t count)
{
    TRY(GROW(counter->input.chunks, counter->chunk_capacity, count));
    for (; counter->chunks_made < count; counter->chunks_made++) {
        counter->input.chunks[counter->chunks_made].words = (bioopt_buffer){0};
    }
    return BIOOPT_OK;
}

static size_t chunk_bytes(const kmer_chunk *chunk)
{
    return chunk->words.capacity + 2 * sizeof *chunk;
}

/* Adds a filled chunk to those that wait, which have no gaps between them. */
static void enlist_chunk(tally *counter, kmer_chunk *chunk)
{
    uint64_t heaviest = 1;
    for (size_t p = 0; p < PARTITIONS; p++) {
        counter->weights[p] += chunk->weights[p];
        heaviest = MAX(heaviest, chunk->weights[p]);
        counter->heaviest = MAX(counter->heaviest, counter->weights[p]);
    }
    counter->heaviest_in_chunk = heaviest;
    counter->waiting_bytes += chunk_bytes(chunk);
    counter->waiting += chunk->starts[PARTITIONS] + PARTITIONS;
    kmer_chunk *place = &counter->input.chunks[counter->input.chunk_count++];
    if (place != chunk) {
        const bioopt_buffer unused = place->words;
        *place = *chunk;
        chunk->words = unused;
    }
}

static size_t waiting_limit(const tally *counter)
{
    const size_t distinct = counter->input.counted.rows + counter->spilled_rows;
    const size_t comfortable = MIN(WAITING_PER_DISTINCT * distinct, counter->allowance);
    return MAX(MAX(comfortable, FEWEST_WAITING), MIN(distinct, MOST_WAITING));
}

static size_t less_or_zero(size_t whole, size_t used)
{
    return whole - MIN(whole, used);
}

/* Half of what is free, since a drain may store as much as it was given. */
static size_t waiting_room(const tally *counter)
{
    const sample_feed *feed = &counter->feed;
    const size_t lane = counter->plan->budget.lane;
    const size_t in_feed = feed->slicing.most_bytes + (feed->has_text ? lane / 4 : 0);
    return MAX(less_or_zero(lane, counter->input.counted.bytes + counter->held.bytes + in_feed) / 2,
               lane / 8);
}

/* How many more chunks can wait, within the lane's memory and that of the threads that drain. */
static size_t chunks_that_fit(const tally *counter)
{
    const size_t usual_bytes = word_size(counter->input.spec.k) * BATCH_BASES / 8 * 9;
    const size_t span_room =
        less_or_zero(counter->plan->budget.span_kmers, counter->most_span_rows + counter->heaviest);
    return MIN(less_or_zero(waiting_room(counter), counter->waiting_bytes) / usual_bytes,
               span_room / counter->heaviest_in_chunk);
}

static void begin_drain(tally *counter)
{
    counter->phase = TALLY_DRAINING;
    counter->span_count = 0;
    counter->next_span = 0;
    counter->most_span_rows = 0;
    uint64_t size = 0;
    for (size_t first = 0, p = 0; p < PARTITIONS; p++) {
        size += counter->weights[p];
        const kmer_range range = span_range((partition_span){first, p + 1}, counter->input.spec.k);
        if (size + store_rows_near(&counter->input.counted, range) >= SPAN_KMERS ||
            p + 1 == PARTITIONS) {
            counter->span_sums[counter->span_count].columns = 1;
            counter->spans[counter->span_count++] = (partition_span){first, p + 1};
            first = p + 1;
            size = 0;
        }
    }
}

static bioopt_status read_step(tally *counter, size_t threads)
{
    const size_t first = counter->input.chunk_count;
    const size_t tasks = MAX(MIN(tasks_in_step(threads), chunks_that_fit(counter)), 1);
    TRY(make_chunks(counter, first + tasks));
    TRY(parallel_for(threads, tasks, read_task, counter));
    for (size_t i = first; i < first + tasks; i++) {
        if (counter->input.chunks[i].starts[PARTITIONS] > 0) {
            enlist_chunk(counter, &counter->input.chunks[i]);
        }
    }
    if (counter->feed.ended) {
        TRY(feed_conclude(&counter->feed, &counter->findings));
    }
    if (counter->feed.ended || counter->waiting >= waiting_limit(counter) ||
        (counter->waiting > 0 && chunks_that_fit(counter) == 0)) {
        begin_drain(counter);
    }
    return BIOOPT_OK;
}

/* Goes on to whatever is left to do for the sample. */
static void move_on(tally *counter)
{
    if (stock_is_merging(&counter->held)) {
        counter->phase = TALLY_MERGING;
    } else if (!counter->feed.ended) {
        counter->phase = TALLY_READING;
    } else {
        counter->phase = TALLY_IDLE;
        counter->finished_bytes += counter->drained_bytes;
        counter->drained_bytes = 0;
        feed_clear(&counter->feed);
    }
}

/* Chunks are used again, as far as there is room for them. */
static void recycle_chunks(tally *counter, size_t room)
{
    size_t kept = 0;
    for (size_t bytes = 0; kept < counter->chunks_made; kept++) {
        bytes += chunk_bytes(&counter->input.chunks[kept]);
        if (bytes > room) {
            break;
        }
    }
    free_chunks_from(counter, kept);
    counter->input.chunk_count = 0;
    counter->waiting = 0;
    counter->waiting_bytes = 0;
    counter->heaviest = 0;
    memset(counter->weights, 0, sizeof counter->weights);
}

static bioopt_status pass_counts_on(tally *counter)
{
    const count_budget *budget = &counter->plan->budget;
    kmer_store *counted = &counter->input.counted;
    if (counter->feed.ended) {
        TRY(stock_add_store(&counter->held, counted, SIZE_MAX));
        return stock_finish(&counter->held);
    }
    if (counted->bytes > budget->lane / 2 || counter->most_span_rows > budget->span_kmers / 4 * 3) {
        counter->spilled_rows += counted->rows;
        counter->most_span_rows = 0;
        TRY(stock_add_store(&counter->held, counted, 0));
        return stock_compact(&counter->held);
    }
    return BIOOPT_OK;
}

static bioopt_status end_drain(tally *counter)
{
    store_clear(&counter->input.counted);
    TRY(store_append(&counter->input.counted, &counter->sums));
    counter->drained_bytes = feed_position(&counter->feed);
    const size_t lane = counter->plan->budget.lane;
    const size_t stored = counter->input.counted.bytes + counter->held.bytes;
    TRY(pass_counts_on(counter));
    recycle_chunks(counter, stock_is_merging(&counter->held) ? less_or_zero(lane / 2, stored)
                                                             : waiting_room(counter));
    move_on(counter);
    return BIOOPT_OK;
}

static bioopt_status merge_parts(tally *counter, size_t threads)
{
    TRY(stock_merge_step(&counter->held, threads));
    move_on(counter);
    return BIOOPT_OK;
}

static bioopt_status drain_task(void *context, size_t task, size_t worker)
{
    tally *counter = context;
    const size_t span = counter->next_span + task;
    return counter->sorter->drain(&counter->input, counter->spans[span], &counter->scratch[worker],
                                  &counter->span_sums[span]);
}

static bioopt_status drain_step(tally *counter, size_t threads)
{
    const size_t tasks = MIN(4 * tasks_in_step(threads), counter->span_count - counter->next_span);
    TRY(parallel_for(threads, tasks, drain_task, counter));
    for (size_t i = 0; i < tasks; i++) {
        counter->most_span_rows =
            MAX(counter->most_span_rows, counter->span_sums[counter->next_span].rows);
        TRY(store_append(&counter->sums, &counter->span_sums[counter->next_span++]));
    }
    if (counter->next_span == counter->span_count) {
        return end_drain(counter);
    }
    const kmer_range next = span_range(counter->spans[counter->next_span], counter->input.spec.k);
    store_release_below(&counter->input.counted, next.low);
    return BIOOPT_OK;
}

bioopt_status tally_step(tally *counter, size_t threads, sorter_scratch *scratch)
{
    counter->scratch = scratch;
    budget_tidy(&counter->plan->budget);
    if (counter->phase == TALLY_MERGING) {
        return merge_parts(counter, threads);
    }
    return counter->phase == TALLY_READING ? read_step(counter, threads)
                                           : drain_step(counter, threads);
}
