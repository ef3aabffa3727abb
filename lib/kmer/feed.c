#include "kmer/feed.h"

#include "kmer/format.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { BATCH_BASES = 1 << 18, PROBED_READS = 1000, PROBED_BASES = 500 };

bioopt_status sample_add_part(sample_counts *counts, kmer_store **part)
{
    TRY(GROW(counts->parts, counts->part_capacity, counts->part_count + 1));
    *part = &counts->parts[counts->part_count++];
    **part = (kmer_store){.columns = 1};
    return BIOOPT_OK;
}

void sample_counts_clear(sample_counts *counts)
{
    for (size_t i = 0; i < counts->part_count; i++) {
        store_clear(&counts->parts[i]);
    }
    memory_free(counts->parts);
    *counts = (sample_counts){0};
}

static const sheet_sample *sample_of(const sample_feed *feed)
{
    return &feed->plan->sheet->samples[feed->sample];
}

bioopt_status feed_begin(sample_feed *feed, count_plan *plan, size_t sample, sample_counts *counts)
{
    *feed = (sample_feed){.plan = plan, .sample = sample, .counts = counts};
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
    names_clear(&feed->first_names);
    memory_free(feed->unpaired);
    *feed = (sample_feed){0};
}

static bioopt_status check_count_file(const sample_feed *feed, const bioopt_matrix *file)
{
    const char *name = stream_name(feed->input);
    if (matrix_width(file) > 1) {
        error_set("%s is a matrix of %zu samples, not the counts of one", name, matrix_width(file));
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

static bioopt_status copy_selected(const kmer_store *from, const kmer_selection *only,
                                   kmer_store *to)
{
    store_writer writer;
    writer_begin(&writer, to);
    for (store_cursor cursor = cursor_at_block(from, 0); cursor_next(&cursor);) {
        const kmer_cell cell = {0, cursor_count(&cursor)};
        if (selection_has(only, cursor.key)) {
            writer_add_row(&writer, cursor.key, &cell, 1);
        }
    }
    return writer_end(&writer);
}

static bioopt_status take_count_file(sample_feed *feed, bioopt_matrix *file)
{
    kmer_store *part = NULL;
    TRY(format_read(feed->input, file));
    TRY(check_count_file(feed, file));
    TRY(sample_add_part(feed->counts, &part));
    totals_add(&feed->counts->totals, file->totals[0]);
    close_file(feed);
    return feed->plan->only.keys ? copy_selected(&file->store, &feed->plan->only, part)
                                 : store_append(part, &file->store);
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
    kmer_store *part = NULL;
    bool ended = false;
    TRY(sample_add_part(feed->counts, &part));
    TRY(text_counts_next(feed->text, part, &feed->counts->totals.kmers, &ended));
    if (ended) {
        close_file(feed);
    }
    return BIOOPT_OK;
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
        return text_counts_open(feed->input, plan->spec, &plan->only, &feed->text);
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
        return read_reads(feed, batch);
    }
    return feed->text ? read_text_counts(feed) : read_count_file(feed);
}

bioopt_status feed_next(sample_feed *feed, read_batch *batch)
{
    batch->count = 0;
    const bioopt_status status = feed->ended ? BIOOPT_OK : advance(feed, batch);
    feed->ended |= status != BIOOPT_OK;
    return status;
}

bioopt_status feed_conclude(sample_feed *feed, const read_findings *found)
{
    const count_plan *plan = feed->plan;
    sample_totals *totals = &feed->counts->totals;
    totals->kmers += found->kmers;
    totals->adapter_reads += found->adapter_reads;
    totals->short_reads += census_shorter(&found->lengths, plan->spec.k);
    TRY(plan_check_lengths(plan, feed->sample, &found->lengths));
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
