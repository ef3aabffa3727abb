/* A tally alternates between two phases. It reads: batches are trimmed and scanned into chunks of
 * k-mers, until as many wait as memory allows. Then it drains: each span of partitions is summed
 * with its earlier counts into a new store. Memory follows the distinct k-mers, because they set
 * how many may wait.
 *
 * Blocks end where spans do. The last drain's spans follow from the sample's k-mers alone, so the
 * bytes depend neither on the threads nor on when earlier drains fell. */
#include "kmer/tally.h"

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

typedef enum { TALLY_IDLE, TALLY_READING, TALLY_DRAINING } tally_phase;

struct tally {
    count_plan *plan;
    const kmer_sorter *sorter;
    size_t allowance; /* of waiting k-mers */
    tally_phase phase;
    sorter_scratch *scratch;

    pthread_mutex_t feed_lock;
    sample_feed feed;
    pthread_mutex_t findings_lock; /* not the feed's, which is held while a batch is read */
    read_findings findings;
    sorter_input input;
    size_t chunks_made;
    size_t chunk_capacity;
    size_t waiting;
    uint64_t partition_sizes[PARTITIONS]; /* over the whole sample */

    partition_span spans[PARTITIONS];
    size_t span_count;
    size_t next_span;
    kmer_store span_sums[PARTITIONS];
    kmer_store sums;

    uint64_t finished_bytes; /* of earlier samples */
    uint64_t drained_bytes;  /* of this one */
};

bioopt_status tally_create(count_plan *plan, size_t peers, tally **counter)
{
    const bool narrow = plan->spec.k <= 32;
    TRY(ALLOC(*counter, 1));
    tally *made = *counter;
    made->plan = plan;
    made->sorter = narrow ? &sorter_narrow : &sorter_wide;
    made->allowance = WAITING_BYTES / (narrow ? sizeof(uint64_t) : sizeof(kmer)) / peers;
    made->feed_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    made->findings_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    made->input = (sorter_input){.spec = plan->spec, .only = &plan->only, .counted.columns = 1};
    made->sums.columns = 1;
    return BIOOPT_OK;
}

void tally_destroy(tally *counter)
{
    if (!counter) {
        return;
    }
    feed_clear(&counter->feed);
    for (size_t i = 0; i < counter->chunks_made; i++) {
        buffer_clear(&counter->input.chunks[i].words);
    }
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
    memset(counter->partition_sizes, 0, sizeof counter->partition_sizes);
    return feed_begin(&counter->feed, counter->plan, sample, counts);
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
    pthread_mutex_lock(&counter->feed_lock);
    const bioopt_status status = feed_next(&counter->feed, &scratch->batch);
    pthread_mutex_unlock(&counter->feed_lock);
    TRY(status);
    const count_plan *plan = counter->plan;
    const size_t adapter_reads =
        plan->spec.trim.enabled ? trimmer_cut(&plan->trimmer, &scratch->batch) : 0;
    uint64_t kmers = 0;
    chunk->starts[PARTITIONS] = 0;
    if (scratch->batch.count > 0) {
        TRY(counter->sorter->scan(&counter->input, scratch, chunk, &kmers));
    }
    pthread_mutex_lock(&counter->findings_lock);
    counter->findings.kmers += kmers;
    counter->findings.adapter_reads += adapter_reads;
    census_add(&counter->findings.lengths, &scratch->batch);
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

/* Adds a filled chunk to those that wait, which have no gaps between them. */
static void enlist_chunk(tally *counter, kmer_chunk *chunk)
{
    for (size_t p = 0; p < PARTITIONS; p++) {
        counter->partition_sizes[p] += chunk->starts[p + 1] - chunk->starts[p];
    }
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
    const size_t distinct = counter->input.counted.rows;
    const size_t comfortable = MIN(WAITING_PER_DISTINCT * distinct, counter->allowance);
    return MAX(MAX(comfortable, FEWEST_WAITING), MIN(distinct, MOST_WAITING));
}

static void begin_drain(tally *counter)
{
    counter->phase = TALLY_DRAINING;
    counter->span_count = 0;
    counter->next_span = 0;
    uint64_t size = 0;
    for (size_t first = 0, p = 0; p < PARTITIONS; p++) {
        size += counter->partition_sizes[p];
        if (size >= SPAN_KMERS || p + 1 == PARTITIONS) {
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
    const size_t tasks = tasks_in_step(threads);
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
    if (counter->feed.ended || counter->waiting >= waiting_limit(counter)) {
        begin_drain(counter);
    }
    return BIOOPT_OK;
}

static bioopt_status end_sample(tally *counter)
{
    if (counter->input.counted.rows > 0) {
        kmer_store *part = NULL;
        TRY(sample_add_part(counter->feed.counts, &part));
        TRY(store_append(part, &counter->input.counted));
    }
    counter->phase = TALLY_IDLE;
    counter->finished_bytes += counter->drained_bytes;
    counter->drained_bytes = 0;
    feed_clear(&counter->feed);
    return BIOOPT_OK;
}

static bioopt_status end_drain(tally *counter)
{
    store_clear(&counter->input.counted);
    TRY(store_append(&counter->input.counted, &counter->sums));
    counter->input.chunk_count = 0;
    counter->waiting = 0;
    counter->drained_bytes = feed_position(&counter->feed);
    counter->phase = TALLY_READING;
    return counter->feed.ended ? end_sample(counter) : BIOOPT_OK;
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
    return counter->phase == TALLY_READING ? read_step(counter, threads)
                                           : drain_step(counter, threads);
}
