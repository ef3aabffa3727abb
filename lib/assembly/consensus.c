#include "assembly/consensus.h"

#include "core/memory.h"
#include "io/json.h"

#include <string.h>

static const char voters[] = "ACGT";

typedef struct {
    uint32_t votes[sizeof voters]; /* the last is for ambiguity codes, which get none */
} column_votes;

static size_t voter_of(char base)
{
    return base == 'A' ? 0 : base == 'C' ? 1 : base == 'G' ? 2 : base == 'T' ? 3 : 4;
}

static void count_votes(const read_layout *layout, column_votes *columns, size_t length)
{
    size_t column = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const placed_read read = layout->reads[i];
        column -= i > 0 ? read.overlap : 0;
        for (const char *base = sequences_at(layout->strands, read.strand); *base; base++) {
            const size_t voter = voter_of(*base);
            columns[column++ % length].votes[voter] += voters[voter] != '\0';
        }
    }
}

static bioopt_status take_majority(const read_layout *layout, char *bases, size_t length)
{
    column_votes *columns = NULL;
    TRY(ALLOC(columns, length));
    count_votes(layout, columns, length);
    for (size_t column = 0; column < length; column++) {
        const uint32_t *votes = columns[column].votes;
        for (size_t voter = 0; voters[voter]; voter++) {
            if (votes[voter] > votes[voter_of(bases[column])]) {
                bases[column] = voters[voter];
            }
        }
    }
    memory_free(columns);
    return BIOOPT_OK;
}

bioopt_status layout_spell(const read_layout *layout, bioopt_buffer *sequence)
{
    buffer_rewind(sequence);
    buffer_puts(sequence, "");
    for (size_t i = 0; i < layout->count; i++) {
        const placed_read read = layout->reads[i];
        buffer_puts(sequence,
                    sequences_at(layout->strands, read.strand) + (i > 0 ? read.overlap : 0));
    }
    TRY(buffer_status(sequence));
    if (layout->count == 0) {
        return BIOOPT_OK;
    }
    /* A circle of nothing but copies would have no bases left. */
    if (layout->reads[0].overlap < sequence->size) {
        sequence->size -= layout->reads[0].overlap;
        sequence->bytes[sequence->size] = '\0';
    }
    return layout->rules.mismatches > 0 ? take_majority(layout, sequence->bytes, sequence->size)
                                        : BIOOPT_OK;
}

/* Where the alphabetically first rotation starts. When two candidates first differ, the loser and
 * every start within its matched stretch are out. */
static size_t least_rotation(const char *bases, size_t length)
{
    size_t starts[2] = {0, 1};
    for (size_t matched = 0; MAX(starts[0], starts[1]) < length && matched < length;) {
        const char a = bases[(starts[0] + matched) % length];
        const char b = bases[(starts[1] + matched) % length];
        matched++;
        if (a != b) {
            starts[a < b] += matched;
            starts[1] += starts[0] == starts[1];
            matched = 0;
        }
    }
    return MIN(starts[0], starts[1]);
}

static void copy_turned(char *to, const char *from, size_t length, bool closed)
{
    const size_t start = closed ? least_rotation(from, length) : 0;
    memcpy(to, from + start, length - start);
    memcpy(to + length - start, from, start);
}

bioopt_status layout_standardise(const read_layout *layout, bioopt_buffer *sequence)
{
    const size_t length = sequence->size;
    char *forward = NULL;
    TRY(ALLOC(forward, 2 * length));
    char *reverse = forward + length;
    copy_turned(forward, sequence->bytes, length, layout->closed);
    if (layout->rules.both_strands) {
        sequence_reverse(sequence->bytes, length);
        copy_turned(reverse, sequence->bytes, length, layout->closed);
    }
    const bool reversed = layout->rules.both_strands && memcmp(reverse, forward, length) < 0;
    memcpy(sequence->bytes, reversed ? reverse : forward, length);
    memory_free(forward);
    return BIOOPT_OK;
}

static bioopt_status spell_alike(const read_layout *layout, bioopt_buffer *spelt,
                                 bioopt_buffer *genome, bool *alike)
{
    TRY(buffer_status(genome));
    TRY(layout_spell(layout, spelt));
    TRY(layout_standardise(layout, spelt));
    TRY(layout_standardise(layout, genome));
    *alike = strcmp(spelt->bytes, genome->bytes) == 0;
    return BIOOPT_OK;
}

bioopt_status layout_spells(const read_layout *layout, const char *genome, bool *spells)
{
    bioopt_buffer spelt = {0};
    bioopt_buffer copy = {0};
    buffer_puts(&copy, genome);
    const bioopt_status status = spell_alike(layout, &spelt, &copy, spells);
    buffer_clear(&spelt);
    buffer_clear(&copy);
    return status;
}

void layout_put_order(const read_layout *layout, json_writer *json)
{
    json_open_array(json, "order");
    for (size_t i = 0; i < layout->count; i++) {
        json_put_count(json, NULL, layout_read(layout, i));
    }
    json_close(json);
    if (layout->rules.both_strands) {
        json_open_array(json, "strands");
        for (size_t i = 0; i < layout->count; i++) {
            json_put_int(json, NULL, layout_is_reversed(layout, i) ? -1 : 1);
        }
        json_close(json);
    }
}
