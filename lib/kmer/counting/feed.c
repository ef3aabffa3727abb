#include "kmer/counting/feed.h"

#include "kmer/storage/format.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { PROBED_READS = 1000, PROBED_BASES = 500 };

static const sheet_sample *sample_of(const sample_feed *feed)
{
    return &feed->plan->sheet->samples[feed->sample];
}

bioopt_status feed_begin(sample_feed *feed, stock *held)
{
    *feed = (sample_feed){
        .plan = held->plan, .sample = held->sample, .counts = held->counts, .held = held};
    return ALLOC(feed->unpaired, sample_of(feed)->file_count);
}

uint64_t feed_position(const sample_feed *feed)
{
    return feed->closed_bytes + (feed->reads   ? reads_position(feed->reads)
                                 : feed->input ? stream_position(feed->input)
                                               : 0);
}

static void close_file(sample_feed *feed)
{
    feed->closed_bytes = feed_position(feed);
    reads_close(feed->reads);
    text_counts_close(feed->text);
    stream_close(feed->input);
    feed->reads = NULL;
    feed->text = NULL;
    feed->input = NULL;
}

void feed_clear(sample_feed *feed)
{
    close_file(feed);
    read_batch_clear(&feed->slicing.whole);
    names_clear(&feed->first_names);
    memory_free(feed->unpaired);
    *feed = (sample_feed){0};
}

static bioopt_status check_count_file(const sample_feed *feed, const bioopt_matrix *file)
{
    const char *name = stream_name(feed->input);
    if (matrix_width(file) > 1) {
        error_set("%s is a matrix of %zu samples, not the counts of one", name, matrix_width(file));
    } else if (file->part.count > 1) {
        error_set("%s is only a part of a sample's counts: join all the parts first", name);
    } else if (filter_drops_kmers(file->filter)) {
        error_set("%s was counted with min_count=%" PRId64
                  ", so its low counts would turn into zeros; give the reads, or count them again "
                  "with min_count=1",
                  name, file->filter.min_count);
    } else if (file->totals[0].kmers > INT64_MAX - feed->counts->totals.kmers) {
        error_set("%s brings its counts to more than 2^63", name);
    } else {
        return BIOOPT_OK;
    }
    return sheet_blame(feed->plan->sheet, feed->sample, BIOOPT_ERROR_INPUT);
}

static bioopt_status copy_selected(volume_cursor *from, const kmer_selection *only,
                                   store_writer *to)
{
    for (size_t i = 0; i < only->count; i++) {
        bool found = false;
        if (i == 0 || only->keys[i] != only->keys[i - 1]) {
            TRY(volume_find(from, only->keys[i], &found));
        }
        if (found) {
            const kmer_cell cell = {0, cursor_count(&from->cursor)};
            writer_add_row(to, only->keys[i], &cell, 1);
        }
    }
    return BIOOPT_OK;
}

static bioopt_status keep_selected(const count_plan *plan, volume *rows)
{
    volume_cursor reader = {.blocks = blocks_of(rows, plan->spec.k)};
    kmer_store selected = {.columns = 1};
    store_writer writer;
    writer_begin(&writer, &selected);
    const bioopt_status copied = copy_selected(&reader, &plan->only, &writer);
    const bioopt_status written = writer_end(&writer);
    blocks_rest(&reader.blocks);
    volume_clear(rows);
    rows->memory = selected;
    return copied != BIOOPT_OK ? copied : written;
}

/* The rows of a plain file stay where they are, however few, until they are merged. */
static bioopt_status take_count_file(sample_feed *feed, bioopt_matrix *file)
{
    const volume_target target = stock_target(feed->held);
    TRY(stream_plain_size(feed->input) > 0
            ? format_open(stream_name(feed->input), FILE_FOREIGN, file)
            : format_read(feed->input, target, file));
    TRY(check_count_file(feed, file));
    totals_add(&feed->counts->totals, file->totals[0]);
    close_file(feed);
    TRY(feed->plan->only.keys ? keep_selected(feed->plan, &file->rows) : BIOOPT_OK);
    return stock_add(feed->held, &file->rows, target.room);
}

static bioopt_status read_count_file(sample_feed *feed)
{
    bioopt_matrix *file = NULL;
    TRY(ALLOC(file, 1));
    const bioopt_status status = take_count_file(feed, file);
    bioopt_matrix_destroy(file);
    return status;
}

static bioopt_status read_text_counts(sample_feed *feed)
{
    kmer_store part = {.columns = 1};
    bool ended = false;
    bioopt_status status = text_counts_next(feed->text, &part, &feed->counts->totals.kmers, &ended);
    if (status == BIOOPT_OK) {
        status = stock_add_store(feed->held, &part, stock_target(feed->held).room);
    }
    store_clear(&part);
    if (ended) {
        close_file(feed);
    }
    return status;
}

static bioopt_status open_next_file(sample_feed *feed)
{
    count_plan *plan = feed->plan;
    const sample_file *file = &sample_of(feed)->files[feed->next_file++];
    if (feed->sample == 0 && plan->first_input) {
        feed->input = plan->first_input;
        plan->first_input = NULL;
    } else {
        TRY(stream_open(file->from, &feed->input));
    }
    file_kind kind = FILE_OF_READS;
    TRY(plan_check_file(plan, feed->sample, feed->input, &kind));
    if (kind == FILE_OF_TEXT_COUNTS) {
        feed->has_text = true;
        return text_counts_open(feed->input, plan->spec, &plan->only, plan->budget.lane / 8,
                                &feed->text);
    }
    if (kind == FILE_OF_READS) {
        stream *input = feed->input;
        feed->input = NULL;
        feed->mate = file->mate;
        feed->at_first_read = true;
        return plan_open_reads(plan, input, &feed->reads);
    }
    return BIOOPT_OK;
}

/* Whether two names are like "x_R1.fq" and "x_R2.fq", or "x_1.fq" and "x_2.fq". */
static bool named_as_mates(const char *first, const char *second)
{
    size_t at = 0;
    while (first[at] != '\0' && first[at] == second[at]) {
        at++;
    }
    return at > 0 && strchr("Rr_.", first[at - 1]) && first[at] == '1' && second[at] == '2' &&
           strcmp(first + at + 1, second + at + 1) == 0;
}

/* Two files whose reads do not say which mate they are, and that start with reads of the same name,
 * are a pair or were renumbered. Only the files' names can tell which. */
static bioopt_status find_mate(sample_feed *feed, const read_batch *first_reads)
{
    const char *name = reads_first_name(feed->reads);
    bool unmarked = feed->plan->spec.stranded && feed->mate == BIOOPT_MATE_AUTO && name[0] != '\0';
    for (size_t i = 0; i < first_reads->count; i++) {
        unmarked &= !first_reads->reads[i].second_mate;
    }
    if (!unmarked) {
        return BIOOPT_OK;
    }
    size_t index = 0;
    TRY(names_add(&feed->first_names, name, &index));
    const char *path = sample_of(feed)->files[feed->next_file - 1].from.name;
    const char *earlier = feed->unpaired[index];
    feed->unpaired[index] = earlier ? NULL : path;
    feed->mate = earlier ? BIOOPT_MATE_SECOND : BIOOPT_MATE_AUTO;
    if (!earlier || named_as_mates(earlier, path)) {
        return BIOOPT_OK;
    }
    error_set(
        "%s and %s start with the same read, '%.100s', so they may be a pair: say which files "
        "are r1 and which are r2",
        earlier, path, name);
    return sheet_blame(feed->plan->sheet, feed->sample, BIOOPT_ERROR_INPUT);
}

/* Of reads that are not trimmed, the first few tell whether they should have been. */
static void probe_for_adapters(sample_feed *feed, const read_batch *batch)
{
    sample_totals *totals = &feed->counts->totals;
    for (size_t i = 0; i < batch->count && feed->probed_reads < PROBED_READS; i++) {
        const read_span read = batch->reads[i];
        feed->probed_reads++;
        totals->searched_reads++;
        totals->adapter_reads += trimmer_finds_adapter(
            &feed->plan->trimmer, batch->bases.bytes + read.start, MIN(read.length, PROBED_BASES));
    }
}

static bioopt_status read_reads(sample_feed *feed, read_batch *batch)
{
    TRY(reads_next(feed->reads, BATCH_BASES, batch));
    if (batch->count == 0) {
        close_file(feed);
        return BIOOPT_OK;
    }
    if (feed->at_first_read) {
        feed->at_first_read = false;
        TRY(find_mate(feed, batch));
    }
    for (read_span *read = batch->reads; read < batch->reads + batch->count; read++) {
        feed->counts->totals.bases += read->length;
        if (feed->mate != BIOOPT_MATE_AUTO) {
            read->second_mate = feed->mate == BIOOPT_MATE_SECOND;
        }
    }
    feed->counts->totals.reads += batch->count;
    if (feed->plan->spec.trim.enabled) {
        feed->counts->totals.searched_reads += batch->count;
    } else {
        probe_for_adapters(feed, batch);
    }
    return BIOOPT_OK;
}

static void begin_slicing(sample_feed *feed, read_batch *batch)
{
    long_reads *slicing = &feed->slicing;
    slicing->whole = *batch;
    *batch = (read_batch){0};
    slicing->read = 0;
    /* The parser may hold the read again, as one line. */
    slicing->most_bytes =
        MAX(slicing->most_bytes, 2 * slicing->whole.bases.size + slicing->whole.qualities.size);
    if (feed->plan->spec.trim.enabled) {
        slicing->findings.adapter_reads += trimmer_cut(&feed->plan->trimmer, &slicing->whole);
    }
    census_add(&slicing->findings.lengths, &slicing->whole);
}

/* Slices of a read overlap by k - 1 bases, so that each k-mer is in just one. */
static bioopt_status next_slices(long_reads *slicing, size_t k, read_batch *batch)
{
    const read_batch *whole = &slicing->whole;
    buffer_rewind(&batch->bases);
    while (slicing->read < whole->count && batch->bases.size < BATCH_BASES) {
        const read_span read = whole->reads[slicing->read];
        const size_t length = MIN(read.length - slicing->at, BATCH_BASES - batch->bases.size + k);
        TRY(GROW(batch->reads, batch->capacity, batch->count + 1));
        batch->reads[batch->count++] =
            (read_span){batch->bases.size, length, .second_mate = read.second_mate};
        buffer_append(&batch->bases, whole->bases.bytes + read.start + slicing->at, length);
        buffer_puts(&batch->bases, "\n");
        TRY(buffer_status(&batch->bases));
        const bool is_last = slicing->at + length == read.length;
        slicing->at = is_last ? 0 : slicing->at + length - (k - 1);
        slicing->read += is_last;
    }
    if (slicing->read == whole->count) {
        read_batch_clear(&slicing->whole);
    }
    return BIOOPT_OK;
}

static bioopt_status advance(sample_feed *feed, read_batch *batch)
{
    if (!feed->reads && !feed->input) {
        if (feed->next_file == sample_of(feed)->file_count) {
            feed->ended = true;
            return BIOOPT_OK;
        }
        TRY(open_next_file(feed));
    }
    if (feed->reads) {
        TRY(read_reads(feed, batch));
        if (batch->bases.size > (size_t)BATCH_BASES / 2 * 3) {
            begin_slicing(feed, batch);
        }
        return BIOOPT_OK;
    }
    return feed->text ? read_text_counts(feed) : read_count_file(feed);
}

bioopt_status feed_next(sample_feed *feed, read_batch *batch, bool *slices)
{
    batch->count = 0;
    *slices = feed->slicing.whole.count > 0;
    const bioopt_status status =
        feed->ended ? BIOOPT_OK
        : *slices   ? next_slices(&feed->slicing, (size_t)feed->plan->spec.k, batch)
                    : advance(feed, batch);
    feed->ended |= status != BIOOPT_OK;
    return status;
}

bioopt_status feed_conclude(sample_feed *feed, const read_findings *found)
{
    const count_plan *plan = feed->plan;
    sample_totals *totals = &feed->counts->totals;
    totals->kmers += found->kmers;
    totals->adapter_reads += found->adapter_reads + feed->slicing.findings.adapter_reads;
    length_census lengths = found->lengths;
    for (size_t i = 0; i < LENGTH(lengths.reads); i++) {
        lengths.reads[i] += feed->slicing.findings.lengths.reads[i];
    }
    totals->short_reads += census_shorter(&lengths, plan->spec.k);
    TRY(plan_check_lengths(plan, feed->sample, &lengths));
    if (totals->kmers == 0) {
        error_set("it has no k-mers: %s",
                  totals->reads == 0 ? "its files hold no reads"
                                     : "no read has k letters in a row that are A, C, G, T or U");
        return sheet_blame(plan->sheet, feed->sample, BIOOPT_ERROR_INPUT);
    }
    /* Text may lack the low counts, and cannot say so. */
    const double stated = sample_of(feed)->library_size;
    if (feed->has_text && stated >= 1 && stated < (double)INT64_MAX) {
        totals->kmers = (uint64_t)llround(stated);
    }
    return BIOOPT_OK;
}
