/* Seed and extend. Exact matches of at least a word, with similar bases around them, are taken
 * longest first. Each that has bases of the contig not yet aligned is extended both ways with gaps,
 * until the score drops too far below its best (an X-drop). Cells carry their counts of columns, so
 * there is no traceback.
 *
 * The reference's text has each sequence three times over, between EDGE marks. Only the middle copy
 * is indexed; the others let an alignment pass the ends. */
#include "assembly/contigs/match.h"

#include "core/memory.h"
#include "kmer/kmer.h"

#include <stdlib.h>
#include <string.h>

enum { UNKNOWN = 4, FOREIGN, EDGE }; /* after the four bases: the reference's N, and a contig's */

enum {
    WORD = 14,          /* a tenth of these survive a distance of 15% */
    MOST_HITS = 16,     /* that are tried for one word */
    LEAST_SUPPORT = 25, /* which chance seldom gives, even where A and T abound */
    SUPPORT_DROP = 10,
    MISMATCH_COST = 3,
    GAP_COST = 5,
    DROP = 150,
    WIDEST_BAND = 256,
    DEAD = INT32_MIN / 2
};

typedef struct {
    uint32_t at;    /* in the contig's strands */
    uint32_t place; /* in the text */
    uint32_t length;
} seed;

struct contig_matcher {
    const sequence_list *reference;
    uint8_t *text;
    unsigned bits;
    uint32_t *heads;   /* by a word's hash: its last place, or 0 */
    uint32_t *earlier; /* by place: the one before with that hash, or 0 */

    size_t length;    /* of the contig */
    uint8_t *strands; /* the contig and then its reverse complement, between EDGE marks */
    size_t strand_capacity;
    bool *aligned; /* by base of the contig */
    size_t aligned_capacity;
    uint32_t origin;   /* numbers the places in `strands` on from those of earlier contigs */
    uint32_t *scanned; /* by diagonal: the number of the place where its last exact match ended */
    uint32_t seeded;   /* the furthest end of the seeds so far */
    seed *seeds;
    size_t seed_count;
    size_t seed_capacity;
};

static uint8_t code_of(char letter, uint8_t other)
{
    const uint8_t code = kmer_base_codes[(uint8_t)letter];
    return code ? code - KMER_IS_BASE : other;
}

/* Where a sequence's middle copy starts in the text. */
static size_t middle_of(const sequence_list *reference, size_t sequence)
{
    return 1 + 3 * sequences_start(reference, sequence) + sequences_length(reference, sequence);
}

static size_t sequence_at(const sequence_list *reference, size_t place)
{
    size_t first = 0;
    for (size_t count = reference->count; count > 1; count -= count / 2) {
        first += 3 * sequences_start(reference, first + count / 2) <= place ? count / 2 : 0;
    }
    return first;
}

typedef struct {
    uint32_t bases;
    size_t length;
} rolling_word;

/* Moves on by one code, and says whether the last WORD were all bases. */
static bool roll(rolling_word *word, uint8_t code)
{
    word->bases = (word->bases << 2 | (code & 3U)) & (uint32_t)kmer_mask(2 * (size_t)WORD);
    word->length = code < UNKNOWN ? word->length + 1 : 0;
    return word->length >= WORD;
}

static void index_sequence(contig_matcher *self, size_t sequence)
{
    const char *letters = sequences_at(self->reference, sequence);
    const size_t length = sequences_length(self->reference, sequence);
    const size_t middle = middle_of(self->reference, sequence);
    for (size_t i = middle; i < middle + length; i++) {
        self->text[i - length] = self->text[i] = self->text[i + length] =
            code_of(letters[i - middle], UNKNOWN);
    }
    self->text[middle - length - 1] = self->text[middle + 2 * length] = EDGE;
    rolling_word word = {0};
    for (size_t end = middle; end < middle + length + MIN(length, WORD - 1); end++) {
        if (roll(&word, self->text[end])) {
            uint32_t *head = &self->heads[kmer_hash(word.bases, self->bits)];
            self->earlier[end + 1 - WORD] = *head;
            *head = (uint32_t)(end + 1 - WORD);
        }
    }
}

bioopt_status matcher_create(const sequence_list *reference, contig_matcher **matcher)
{
    TRY(ALLOC(*matcher, 1));
    contig_matcher *self = *matcher;
    self->reference = reference;
    self->bits = kmer_bit_length(reference->text.size) + 1;
    TRY(ALLOC(self->text, 3 * reference->text.size));
    TRY(ALLOC(self->earlier, 3 * reference->text.size));
    TRY(ALLOC(self->scanned, 3 * reference->text.size));
    TRY(ALLOC(self->heads, (size_t)1 << self->bits));
    for (size_t sequence = 0; sequence < reference->count; sequence++) {
        index_sequence(self, sequence);
    }
    return BIOOPT_OK;
}

void matcher_destroy(contig_matcher *matcher)
{
    if (matcher) {
        memory_free(matcher->text);
        memory_free(matcher->heads);
        memory_free(matcher->earlier);
        memory_free(matcher->strands);
        memory_free(matcher->aligned);
        memory_free(matcher->scanned);
        memory_free(matcher->seeds);
        memory_free(matcher);
    }
}

/* A place in the contig and one in the reference, to be read forwards (1) or backwards (-1). */
typedef struct {
    const uint8_t *ours;
    const uint8_t *theirs;
    ptrdiff_t step;
} heading;

static bool are_same(uint8_t ours, uint8_t theirs)
{
    return ours == theirs && ours < UNKNOWN;
}

/* The best score without gaps, where a mismatch costs two matches. */
static int64_t ungapped_support(heading from)
{
    int64_t best = 0;
    for (int64_t sum = 0; sum > best - SUPPORT_DROP && best < LEAST_SUPPORT && *from.ours != EDGE &&
                          *from.theirs != EDGE;) {
        sum += are_same(*from.ours, *from.theirs) ? 1 : -2;
        best = MAX(best, sum);
        from.ours += from.step;
        from.theirs += from.step;
    }
    return best;
}

static heading before(const contig_matcher *self, seed hit)
{
    return (heading){self->strands + hit.at - 1, self->text + hit.place - 1, -1};
}

static heading after(const contig_matcher *self, seed hit)
{
    return (heading){self->strands + hit.at + hit.length, self->text + hit.place + hit.length, 1};
}

static seed grown_exactly(const contig_matcher *self, seed hit)
{
    while (are_same(self->strands[hit.at - 1], self->text[hit.place - 1])) {
        hit = (seed){hit.at - 1, hit.place - 1, hit.length + 1};
    }
    while (are_same(self->strands[hit.at + hit.length], self->text[hit.place + hit.length])) {
        hit.length++;
    }
    return hit;
}

/* Adds the exact match through this pair of bases, unless an earlier word found it. */
static bioopt_status add_seed(contig_matcher *self, seed hit, int64_t least_support)
{
    const size_t diagonals = 3 * self->reference->text.size;
    uint32_t *scanned = &self->scanned[(hit.place + diagonals - hit.at % diagonals) % diagonals];
    if (*scanned > self->origin + hit.at) {
        return BIOOPT_OK;
    }
    hit = grown_exactly(self, hit);
    *scanned = self->origin + hit.at + hit.length;
    if (hit.length >= WORD &&
        hit.length + ungapped_support(before(self, hit)) + ungapped_support(after(self, hit)) >=
            least_support) {
        TRY(GROW(self->seeds, self->seed_capacity, self->seed_count + 1));
        self->seeds[self->seed_count++] = hit;
        self->seeded = MAX(self->seeded, hit.at + hit.length);
    }
    return BIOOPT_OK;
}

/* A common word says little and costs much, so it is tried only where there is no seed yet. */
static bioopt_status try_word(contig_matcher *self, uint32_t word, uint32_t at,
                              int64_t least_support)
{
    uint32_t places[MOST_HITS];
    size_t count = 0;
    uint32_t place = self->heads[kmer_hash(word, self->bits)];
    for (; place != 0 && count < MOST_HITS; place = self->earlier[place]) {
        places[count++] = place;
    }
    if (place != 0 && at < self->seeded) {
        return BIOOPT_OK;
    }
    for (size_t i = 0; i < count; i++) {
        TRY(add_seed(self, (seed){at, places[i], 0}, least_support));
    }
    return BIOOPT_OK;
}

static int longest_first(const void *first, const void *second)
{
    const seed *a = first;
    const seed *b = second;
    if (a->length != b->length) {
        return a->length > b->length ? -1 : 1;
    }
    return a->at != b->at ? (a->at > b->at) - (a->at < b->at)
                          : (a->place > b->place) - (a->place < b->place);
}

static bioopt_status find_seeds(contig_matcher *self)
{
    const uint32_t last = 2 * (uint32_t)self->length + 1;
    self->seed_count = self->seeded = 0;
    rolling_word word = {0};
    for (uint32_t end = 1; end <= last; end++) {
        if (roll(&word, self->strands[end])) {
            TRY(try_word(self, word.bases, end + 1 - WORD,
                         (int64_t)MIN(self->length, LEAST_SUPPORT)));
        }
    }
    self->origin += last;
    if (self->seed_count > 1) {
        qsort(self->seeds, self->seed_count, sizeof *self->seeds, longest_first);
    }
    return BIOOPT_OK;
}

/* The best way found to go on from a seed. */
typedef struct {
    column_counts columns;
    int64_t ours; /* the bases that it takes */
    int64_t theirs;
} extension;

/* The live cells of a row of the table, which stand for `first` to `end` bases of the reference. */
typedef struct {
    column_counts cells[WIDEST_BAND]; /* a ring */
    int64_t first;
    int64_t end;
} band;

static column_counts *cell_at(band *row, int64_t column)
{
    return &row->cells[(uint64_t)column % WIDEST_BAND];
}

static column_counts with_pair(column_counts from, uint8_t ours, uint8_t theirs)
{
    if (ours == theirs) {
        return (column_counts){from.score + MATCH_SCORE, from.same + 1, from.differences};
    }
    return theirs == UNKNOWN
               ? from
               : (column_counts){from.score - MISMATCH_COST, from.same, from.differences + 1};
}

static column_counts or_with_gap(column_counts cell, column_counts from)
{
    return cell.score >= from.score - GAP_COST
               ? cell
               : (column_counts){from.score - GAP_COST, from.same, from.differences + 1};
}

/* Turns the row into the one for `taken` bases of the contig. */
static void next_row(band *row, heading from, int64_t taken, extension *best)
{
    const column_counts dead = {.score = DEAD};
    const uint8_t base = from.ours[(taken - 1) * from.step];
    column_counts diagonal = dead;
    column_counts left = dead;
    int64_t column = row->first;
    for (bool more = true; more; column++) {
        const column_counts above = column < row->end ? *cell_at(row, column) : dead;
        const column_counts paired =
            with_pair(diagonal, base, from.theirs[(column - 1) * from.step]);
        left = *cell_at(row, column) = or_with_gap(or_with_gap(paired, above), left);
        diagonal = above;
        if (left.score > best->columns.score) {
            *best = (extension){left, taken, column};
        }
        more = from.theirs[column * from.step] != EDGE && column + 1 < row->first + WIDEST_BAND &&
               (column < row->end || left.score >= best->columns.score - DROP);
    }
    row->end = column;
}

static void drop_cells(band *row, int32_t least)
{
    while (row->first < row->end && cell_at(row, row->first)->score < least) {
        row->first++;
    }
    while (row->first < row->end && cell_at(row, row->end - 1)->score < least) {
        row->end--;
    }
}

static extension extend(heading from)
{
    extension best = {0};
    band row = {.end = 1};
    for (; row.end * GAP_COST <= DROP && from.theirs[(row.end - 1) * from.step] != EDGE;
         row.end++) {
        row.cells[row.end] = or_with_gap((column_counts){.score = DEAD}, row.cells[row.end - 1]);
    }
    for (int64_t taken = 0; row.first < row.end && from.ours[taken * from.step] != EDGE; taken++) {
        next_row(&row, from, taken + 1, &best);
        drop_cells(&row, best.columns.score - DROP);
    }
    return best;
}

static contig_match match_of(const contig_matcher *self, seed hit, extension left, extension right)
{
    const size_t sequence = sequence_at(self->reference, hit.place);
    const int64_t circle = (int64_t)sequences_length(self->reference, sequence);
    const int64_t place = hit.place - left.theirs - (int64_t)middle_of(self->reference, sequence);
    const int32_t same = (int32_t)hit.length;
    const int64_t first = hit.at - left.ours;
    const int64_t bases = left.ours + same + right.ours;
    const bool reverse = hit.at > self->length;
    const int64_t start = reverse ? 2 * (int64_t)self->length + 2 - first - bases : first - 1;
    return (contig_match){.start = start,
                          .end = start + bases,
                          .reverse = reverse,
                          .sequence = sequence,
                          .place = (place % circle + circle) % circle,
                          .span = left.theirs + same + right.theirs,
                          .columns = {left.columns.score + MATCH_SCORE * same + right.columns.score,
                                      left.columns.same + same + right.columns.same,
                                      left.columns.differences + right.columns.differences}};
}

static bioopt_status extend_seed(contig_matcher *self, seed hit, match_list *found)
{
    const contig_match bare = match_of(self, hit, (extension){0}, (extension){0});
    if (!memchr(self->aligned + bare.start, false, hit.length)) {
        return BIOOPT_OK;
    }
    const contig_match match =
        match_of(self, hit, extend(before(self, hit)), extend(after(self, hit)));
    memset(self->aligned + match.start, true, (size_t)(match.end - match.start));
    TRY(GROW(found->items, found->capacity, found->count + 1));
    found->items[found->count++] = match;
    return BIOOPT_OK;
}

static bioopt_status take_contig(contig_matcher *self, const char *contig, size_t length)
{
    const size_t last = 2 * length + 2;
    self->length = length;
    TRY(GROW(self->aligned, self->aligned_capacity, length));
    memset(self->aligned, false, length);
    TRY(GROW(self->strands, self->strand_capacity, last + 1));
    self->strands[0] = self->strands[length + 1] = self->strands[last] = EDGE;
    for (size_t i = 1; i <= length; i++) {
        const uint8_t code = code_of(contig[i - 1], FOREIGN);
        self->strands[i] = code;
        self->strands[last - i] = code == FOREIGN ? code : 3 - code;
    }
    return BIOOPT_OK;
}

bioopt_status matcher_find(contig_matcher *matcher, const char *contig, size_t length,
                           match_list *found)
{
    TRY(take_contig(matcher, contig, length));
    TRY(find_seeds(matcher));
    found->count = 0;
    for (size_t i = 0; i < matcher->seed_count; i++) {
        TRY(extend_seed(matcher, matcher->seeds[i], found));
    }
    return BIOOPT_OK;
}
