/* Sum-of-pairs accuracy, without looking at pairs.
 *
 * Letters are sorted by their column in the alignment. Within a column, each letter makes a true
 * pair with every earlier one that has the same column in the reference, so a tally of those
 * columns counts the true pairs. */
#include "core/text.h"
#include "msa/alignment.h"

#include <string.h>

typedef struct {
    const bioopt_alignment *tested;
    const bioopt_alignment *reference;
    name_list tested_ids;
    name_list reference_ids;
    bioopt_buffer whole_name;
    size_t *ends;           /* of each tested column in `true_columns`, as far as it is filled */
    uint32_t *true_columns; /* of every letter */
    uint32_t *tally;        /* for each column of the reference */
} comparison;

static char plain_base(char letter)
{
    const char lower = text_lower(letter);
    return (char)(lower == 'u' ? 't' : lower);
}

static bool have_same_bases(const comparison *self, size_t sequence, size_t match)
{
    const char *ours = self->tested->letters + self->tested->starts[sequence];
    const char *theirs = self->reference->letters + self->reference->starts[match];
    const size_t length = alignment_length(self->tested, sequence);
    bool same = length == alignment_length(self->reference, match);
    for (size_t i = 0; same && i < length; i++) {
        same = plain_base(ours[i]) == plain_base(theirs[i]);
    }
    return same;
}

/* By id, which survives any format. A larger reference may have needed the whole name for one. */
static bioopt_status find_match(comparison *self, size_t sequence, size_t *match)
{
    const char *name = alignment_name(self->tested, sequence);
    *match = names_find(&self->reference_ids, names_at(&self->tested_ids, sequence));
    if (*match == NAME_ABSENT) {
        label_spell_id(name, strlen(name), &self->whole_name);
        TRY(buffer_status(&self->whole_name));
        *match = names_find(&self->reference_ids, self->whole_name.bytes);
    }
    if (*match == NAME_ABSENT) {
        return FAIL(BIOOPT_ERROR_INPUT, "the reference has no sequence named '%.100s'", name);
    }
    if (!have_same_bases(self, sequence, *match)) {
        return FAIL(BIOOPT_ERROR_INPUT, "'%.100s' has other bases in the reference", name);
    }
    return BIOOPT_OK;
}

static bioopt_status sort_letters(comparison *self)
{
    const bioopt_alignment *tested = self->tested;
    const size_t letter_count = tested->starts[tested->count];
    TRY(ALLOC(self->ends, tested->width + 1));
    TRY(ALLOC(self->true_columns, letter_count));
    for (size_t at = 0; at < letter_count; at++) {
        self->ends[tested->columns[at] + 1]++;
    }
    for (size_t column = 1; column < tested->width; column++) {
        self->ends[column] += self->ends[column - 1];
    }
    for (size_t i = 0; i < tested->count; i++) {
        size_t match;
        TRY(find_match(self, i, &match));
        const uint32_t *truth = self->reference->columns + self->reference->starts[match];
        for (size_t at = tested->starts[i]; at < tested->starts[i + 1]; at++) {
            self->true_columns[self->ends[tested->columns[at]]++] = *truth++;
        }
    }
    return BIOOPT_OK;
}

/* How many pairs of these sorted letters share a column of the reference. */
static uint64_t count_true_pairs(comparison *self, size_t start, size_t end)
{
    uint64_t pairs = 0;
    for (size_t at = start; at < end; at++) {
        pairs += self->tally[self->true_columns[at]]++;
    }
    for (size_t at = start; at < end; at++) {
        self->tally[self->true_columns[at]] = 0;
    }
    return pairs;
}

typedef struct {
    uint64_t tested;
    uint64_t reference;
    uint64_t shared;
} pair_counts;

static bioopt_status count_pairs(comparison *self, pair_counts *pairs)
{
    TRY(labels_identify(&self->tested->labels, &self->tested_ids));
    TRY(labels_identify(&self->reference->labels, &self->reference_ids));
    TRY(sort_letters(self));
    TRY(ALLOC(self->tally, self->reference->width));
    size_t start = 0;
    for (size_t column = 0; column < self->tested->width; column++) {
        const uint64_t depth = self->ends[column] - start;
        pairs->tested += (depth * depth - depth) / 2;
        pairs->shared += count_true_pairs(self, start, self->ends[column]);
        start = self->ends[column];
    }
    pairs->reference = count_true_pairs(self, 0, start);
    return BIOOPT_OK;
}

/* With no pairs, none is wrong or missed. */
static double share(uint64_t part, uint64_t whole)
{
    return whole > 0 ? (double)part / (double)whole : 1;
}

bioopt_status bioopt_alignment_accuracy(const bioopt_alignment *alignment,
                                        const bioopt_alignment *reference, double *precision,
                                        double *recall, double *f1)
{
    REQUIRE(alignment && reference);
    TRY(precision || recall || f1 ? alignment_check_aligned(alignment) : BIOOPT_OK);
    TRY(alignment_check_aligned(reference));
    comparison self = {.tested = alignment, .reference = reference};
    pair_counts pairs = {0};
    const bioopt_status status = count_pairs(&self, &pairs);
    names_clear(&self.tested_ids);
    names_clear(&self.reference_ids);
    buffer_clear(&self.whole_name);
    memory_free(self.ends);
    memory_free(self.true_columns);
    memory_free(self.tally);
    TRY(status);
    GIVE(precision, share(pairs.shared, pairs.tested));
    GIVE(recall, share(pairs.shared, pairs.reference));
    GIVE(f1, share(2 * pairs.shared, pairs.tested + pairs.reference));
    return BIOOPT_OK;
}
