/* Seed and extend. Exact matches of at least a word are taken longest first. Each that no alignment
 * holds yet, and that has similar bases around it, is extended both ways with gaps until the score
 * drops too far below its best (an X-drop). Cells carry their counts of
 * columns, so there is no traceback.
 *
 * The reference's text has each sequence three times over, between EDGE marks. Only the middle copy
 * is indexed; the others let an alignment pass the ends. */
#include "assembly/contigs_match.h"

#include "core/memory.h"
#include "kmer/kmer.h"

#include <stdlib.h>

enum { UNKNOWN = 4, FOREIGN, EDGE }; /* after the four bases: the reference's N, and a contig's */

enum {
    WORD = 14,          /* a tenth of these survive a distance of 15% */
    MOST_HITS = 64,     /* that are tried for one word */
    LEAST_SUPPORT = 25, /* matches less mismatches around a seed, which chance seldom gives */
    SUPPORT_DROP = 10,
    MISMATCH_COST = 3,
    GAP_COST = 5,
    DROP = 150,
    WIDEST_BAND = 256,
    DEAD = INT32_MIN / 2
};

typedef struct {
    uint32_t at;    /* in the contig's strand */
    uint32_t place; /* in the text */
    uint32_t length;
} seed;

struct contig_matcher {
    const sequence_list *reference;
    uint8_t *text;
    unsigned bits;
    uint32_t *heads;   /* by a word's hash: its last place, or 0 */
    uint32_t *earlier; /* by place: the one before with that hash, or 0 */

    uint8_t *strand; /* of the contig, between EDGE marks */
    size_t strand_capacity;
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
        first += middle_of(reference, first + count / 2) <= place ? count / 2 : 0;
    }
    return first;
}

/* Moves on by one code, and says whether the last WORD were all bases. */
typedef struct {
    uint32_t bases;
    size_t length;
} rolling_word;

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
        memory_free(matcher->strand);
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

/* The most by which matches outnumber mismatches, without gaps. */
static int64_t ungapped_support(heading from)
{
    int64_t best = 0;
    for (int64_t sum = 0; sum > best - SUPPORT_DROP && best < LEAST_SUPPORT && *from.ours != EDGE &&
                          *from.theirs != EDGE;) {
        sum += are_same(*from.ours, *from.theirs) ? 1 : -1;
        best = MAX(best, sum);
        from.ours += from.step;
        from.theirs += from.step;
    }
    return best;
}

static heading before(const contig_matcher *self, seed hit)
{
    return (heading){self->strand + hit.at - 1, self->text + hit.place - 1, -1};
}

static heading after(const contig_matcher *self, seed hit)
{
    return (heading){self->strand + hit.at + hit.length, self->text + hit.place + hit.length, 1};
}

/* Adds the exact match that starts here, unless it also starts earlier. */
static bioopt_status add_seed(contig_matcher *self, seed hit, int64_t least_support)
{
    if (are_same(self->strand[hit.at - 1], self->text[hit.place - 1])) {
        return BIOOPT_OK;
    }
    while (are_same(self->strand[hit.at + hit.length], self->text[hit.place + hit.length])) {
        hit.length++;
    }
    if (hit.length >= WORD &&
        hit.length + ungapped_support(before(self, hit)) + ungapped_support(after(self, hit)) >=
            least_support) {
        TRY(GROW(self->seeds, self->seed_capacity, self->seed_count + 1));
        self->seeds[self->seed_count++] = hit;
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

static bioopt_status find_seeds(contig_matcher *self, size_t length)
{
    self->seed_count = 0;
    rolling_word word = {0};
    for (uint32_t end = 1; end <= length; end++) {
        uint32_t place =
            roll(&word, self->strand[end]) ? self->heads[kmer_hash(word.bases, self->bits)] : 0;
        for (size_t hits = 0; place != 0 && hits < MOST_HITS;
             hits++, place = self->earlier[place]) {
            TRY(add_seed(self, (seed){end + 1 - WORD, place, 0},
                         (int64_t)MIN(length, LEAST_SUPPORT)));
        }
    }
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

/* The seed as an alignment, in the coordinates of the contig's strand. */
static contig_match match_of(const contig_matcher *self, seed hit)
{
    const size_t sequence = sequence_at(self->reference, hit.place);
    return (contig_match){.start = hit.at - 1,
                          .end = hit.at - 1 + hit.length,
                          .sequence = sequence,
                          .place = (int64_t)(hit.place - middle_of(self->reference, sequence)),
                          .span = hit.length,
                          .columns = {MATCH_SCORE * (int32_t)hit.length, (int32_t)hit.length, 0}};
}

static void widen(contig_match *match, extension left, extension right, int64_t circle)
{
    match->start -= left.ours;
    match->end += right.ours;
    match->place = (match->place - left.theirs + circle) % circle;
    match->span += left.theirs + right.theirs;
    match->columns.score += left.columns.score + right.columns.score;
    match->columns.same += left.columns.same + right.columns.same;
    match->columns.differences += left.columns.differences + right.columns.differences;
}

static bool lies_within(const contig_match *inner, const contig_match *outer, int64_t circle)
{
    return inner->start >= outer->start && inner->end <= outer->end &&
           inner->sequence == outer->sequence &&
           (inner->place - outer->place + circle) % circle < outer->span;
}

/* The list's matches from `first` on are of the same strand. */
static bioopt_status extend_seed(const contig_matcher *self, seed hit, size_t first,
                                 match_list *found)
{
    contig_match match = match_of(self, hit);
    const int64_t circle = (int64_t)sequences_length(self->reference, match.sequence);
    for (size_t i = first; i < found->count; i++) {
        if (lies_within(&match, &found->items[i], circle)) {
            return BIOOPT_OK;
        }
    }
    widen(&match, extend(before(self, hit)), extend(after(self, hit)), circle);
    TRY(GROW(found->items, found->capacity, found->count + 1));
    found->items[found->count++] = match;
    return BIOOPT_OK;
}

static bioopt_status match_strand(contig_matcher *self, size_t length, match_list *found)
{
    const size_t first = found->count;
    TRY(find_seeds(self, length));
    for (size_t i = 0; i < self->seed_count; i++) {
        TRY(extend_seed(self, self->seeds[i], first, found));
    }
    return BIOOPT_OK;
}

bioopt_status matcher_find(contig_matcher *matcher, const char *contig, size_t length,
                           match_list *found)
{
    TRY(GROW(matcher->strand, matcher->strand_capacity, length + 2));
    matcher->strand[0] = matcher->strand[length + 1] = EDGE;
    for (size_t i = 0; i < length; i++) {
        matcher->strand[1 + i] = code_of(contig[i], FOREIGN);
    }
    found->count = 0;
    TRY(match_strand(matcher, length, found));

    for (size_t i = 0; i < length; i++) {
        const uint8_t code = code_of(contig[i], FOREIGN);
        matcher->strand[length - i] = code == FOREIGN ? code : 3 - code;
    }
    const size_t forward = found->count;
    TRY(match_strand(matcher, length, found));
    for (size_t i = forward; i < found->count; i++) {
        contig_match *match = &found->items[i];
        const int64_t start = (int64_t)length - match->end;
        match->end = (int64_t)length - match->start;
        match->start = start;
        match->reverse = true;
    }
    return BIOOPT_OK;
}
