#include "msa/aligner/kinship.h"

#include "core/random.h"
#include "core/sort.h"
#include "msa/aligner/ladder.h"

#include <math.h>
#include <string.h>

enum { RARITY = 16, JURY = 64 /* rows that typicality is judged by */ };

/* Long enough that a sequence has about one in RARITY of all words. */
static size_t word_length(size_t length)
{
    size_t letters = 4;
    while (((size_t)1 << 2 * letters) < length * RARITY) {
        letters++;
    }
    return letters;
}

typedef struct {
    size_t letters;
    size_t clear; /* bases since the last ambiguous one */
    uint32_t word;
} word_reader;

/* Whether a whole word ends with this base. */
static bool read_base(word_reader *reader, uint8_t base)
{
    reader->word = (reader->word << 2 | (base & 3)) & ((1u << 2 * reader->letters) - 1);
    reader->clear = base == BASE_AMBIGUOUS ? 0 : reader->clear + 1;
    return reader->clear >= reader->letters;
}

static void sketch_row(const draft_row *row, size_t letters, word_sketch *sketch)
{
    uint64_t least[SKETCH_BINS];
    memset(least, 0xff, sizeof least);
    word_reader reader = {.letters = letters};
    for (size_t i = 0; i < row->length; i++) {
        if (read_base(&reader, row->bases[i])) {
            const uint64_t hash = mix_bits(reader.word + 1);
            const size_t bin = hash % SKETCH_BINS;
            least[bin] = MIN(least[bin], hash);
            sketch->bins[bin] = (uint8_t)(1 + least[bin] / SKETCH_BINS % UINT8_MAX);
        }
    }
}

bioopt_status sketch_rows(const draft *work, word_sketch **sketches)
{
    TRY(ALLOC(*sketches, work->count));
    for (size_t r = 0; r < work->count; r++) {
        sketch_row(&work->rows[r], word_length(work->longest), &(*sketches)[r]);
    }
    return BIOOPT_OK;
}

/* An estimate of the words that both have, as a share of those that either has. Sums of bytes
 * vectorise best, so it goes in blocks that cannot overflow one. */
static float likeness(const word_sketch *a, const word_sketch *b)
{
    enum { BLOCK = 128 };
    int same = 0;
    int empty = 0;
    for (size_t first = 0; first < SKETCH_BINS; first += BLOCK) {
        uint8_t block_same = 0;
        uint8_t block_empty = 0;
        for (size_t bin = first; bin < first + BLOCK; bin++) {
            block_same = (uint8_t)(block_same + (a->bins[bin] == b->bins[bin]));
            block_empty = (uint8_t)(block_empty + ((a->bins[bin] | b->bins[bin]) == 0));
        }
        same += block_same;
        empty += block_empty;
    }
    return (float)(same - empty) / (float)(SKETCH_BINS - empty + 1);
}

bioopt_status order_by_typicality(const draft *work, const word_sketch *sketches, uint32_t *order)
{
    const size_t count = work->count;
    const size_t jurors = MIN(count, JURY);
    float *scores = NULL;
    TRY(ALLOC(scores, count));
    for (size_t row = 0; row < count; row++) {
        const size_t halvings =
            (size_t)ilogb((double)work->longest / (double)work->rows[row].length);
        scores[row] = -(float)(JURY * halvings);
        for (size_t j = 0; j < jurors; j++) {
            const size_t juror = j * count / jurors;
            scores[row] += juror == row ? 0 : likeness(&sketches[row], &sketches[juror]);
        }
    }
    const bioopt_status status = order_by_falling_score(scores, count, order);
    memory_free(scores);
    return status;
}

size_t find_nearest(const word_sketch *sketches, size_t row, const uint32_t *candidates,
                    size_t count, size_t wanted, uint32_t *nearest)
{
    float scores[MOST_NEAREST] = {0};
    size_t found = 0;
    for (size_t c = 0; wanted > 0 && c < count; c++) {
        const float score = likeness(&sketches[row], &sketches[candidates[c]]);
        if (found == wanted && score <= scores[found - 1]) {
            continue;
        }
        size_t at = found < wanted ? found++ : found - 1;
        for (; at > 0 && scores[at - 1] < score; at--) {
            scores[at] = scores[at - 1];
            nearest[at] = nearest[at - 1];
        }
        scores[at] = score;
        nearest[at] = candidates[c];
    }
    return found;
}

/* Links the places of words that `placed` has once only, where the two before agree. */
static bioopt_status link_words(const draft_row *row, const draft_row *placed, ladder *links)
{
    enum { REPEATED = -1, LEAST_RUN = 2 };
    const size_t letters = word_length(placed->length);
    int32_t *ends = NULL;
    TRY(ladder_begin(links, placed->length));
    TRY(ALLOC(ends, (size_t)1 << 2 * letters));
    word_reader reader = {.letters = letters};
    for (size_t j = 0; j < placed->length; j++) {
        if (read_base(&reader, placed->bases[j])) {
            ends[reader.word] = ends[reader.word] ? REPEATED : (int32_t)j;
        }
    }
    bioopt_status status = BIOOPT_OK;
    reader = (word_reader){.letters = letters};
    size_t run = 0;
    int32_t previous = 0;
    for (size_t i = 0; i < row->length && status == BIOOPT_OK; i++) {
        const int32_t end = read_base(&reader, row->bases[i]) ? ends[reader.word] : 0;
        run = end == previous + 1 ? run + 1 : 0;
        previous = end;
        if (end > 0 && run >= LEAST_RUN) {
            status = ladder_offer(links, i, (size_t)end, 1);
        }
    }
    memory_free(ends);
    return status;
}

/* Spreads bases first .. end - 1 evenly from place `from` to place `to`, within the placed row. */
static void spread(const draft_row *placed, size_t first, size_t end, int64_t from, int64_t to,
                   uint32_t *columns)
{
    for (size_t i = first; i < end; i++) {
        const int64_t place = from + (to - from) * (int64_t)(i - first) / (int64_t)(end - first);
        columns[i] = placed->columns[MIN(MAX(place, 0), (int64_t)placed->length - 1)];
    }
}

static void follow_links(draft_row *row, const draft_row *placed, const ladder *links)
{
    const rung *link = ladder_last(links);
    size_t end = row->length;
    int64_t to = link ? link->place + (int64_t)(end - link->base) : (int64_t)placed->length;
    memset(row->sure, 0, row->length * sizeof *row->sure);
    for (; link; link = ladder_before(links, link)) {
        spread(placed, link->base, end, link->place, to, row->wishes);
        row->sure[link->base] = true;
        end = link->base;
        to = link->place;
    }
    spread(placed, 0, end, end < row->length ? to - (int64_t)end : 0, to, row->wishes);
}

bioopt_status guess_columns(draft_row *row, const draft_row *const *guides, size_t count)
{
    ladder links = {0};
    int64_t most = -1;
    bioopt_status status = BIOOPT_OK;
    for (size_t g = 0; g < count && status == BIOOPT_OK; g++) {
        status = link_words(row, guides[g], &links);
        const rung *last = status == BIOOPT_OK ? ladder_last(&links) : NULL;
        const int64_t shared = last ? last->weight : 0;
        if (status == BIOOPT_OK && shared > most) {
            most = shared;
            follow_links(row, guides[g], &links);
        }
    }
    ladder_clear(&links);
    return status;
}
