#include "msa/aligner/draft.h"

#include "core/names.h"

#include <string.h>

void draft_clear(draft *self)
{
    memory_free(self->rows);
    memory_free(self->tallies);
    memory_free(self->row_of);
    memory_free(self->bases);
    memory_free(self->numbers);
    memory_free(self->flags);
    *self = (draft){0};
}

static bioopt_status tally_columns(draft *self)
{
    memory_free(self->tallies);
    TRY(ALLOC(self->tallies, self->width + 1));
    for (const draft_row *row = self->rows; row < self->rows + self->count; row++) {
        if (!row->placed) {
            continue;
        }
        for (size_t i = 0; i < row->length; i++) {
            self->tallies[row->columns[i]].bases[row->bases[i]]++;
        }
        self->tallies[row->columns[0]].spanning++;
        self->tallies[row->columns[row->length - 1] + 1].spanning--;
    }
    for (size_t column = 1; column < self->width; column++) {
        self->tallies[column].spanning += self->tallies[column - 1].spanning;
    }
    return BIOOPT_OK;
}

/* How many equal wishes come just before a row's i-th, given that number for the one before. */
static uint32_t rank_of(const draft_row *row, size_t i, uint32_t previous)
{
    return i > 0 && row->wishes[i] == row->wishes[i - 1] ? previous + 1 : 0;
}

/* Gives every placed row the columns of its wishes, and drops the columns that nobody wants. */
static bioopt_status renumber(draft *self)
{
    const size_t kinds = wish_new_column(self->width) + 1;
    uint32_t *starts = NULL;
    TRY(ALLOC(starts, kinds + 1));
    for (const draft_row *row = self->rows; row < self->rows + self->count; row++) {
        for (uint32_t i = 0, rank = 0; row->placed && i < row->length; i++) {
            rank = rank_of(row, i, rank);
            starts[row->wishes[i] + 1] = MAX(starts[row->wishes[i] + 1], rank + 1);
        }
    }
    for (size_t wish = 0; wish < kinds; wish++) {
        starts[wish + 1] += starts[wish];
    }
    for (const draft_row *row = self->rows; row < self->rows + self->count; row++) {
        for (uint32_t i = 0, rank = 0; row->placed && i < row->length; i++) {
            rank = rank_of(row, i, rank);
            row->columns[i] = starts[row->wishes[i]] + rank;
        }
        for (size_t i = 0; row->placed && i < row->length; i++) {
            row->wishes[i] = wish_column(row->columns[i]);
        }
    }
    self->width = starts[kinds];
    memory_free(starts);
    return tally_columns(self);
}

bioopt_status draft_grant(draft *self, const uint32_t *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        self->rows[rows[i]].placed = true;
    }
    return renumber(self);
}

/* Whether most of the other rows that span its column have this base there. */
static bool is_consensus(const draft *self, const draft_row *row, size_t i)
{
    const column_tally *tally = &self->tallies[row->columns[i]];
    return row->bases[i] != BASE_AMBIGUOUS &&
           2 * (tally->bases[row->bases[i]] - 1) > tally->spanning - 1;
}

void draft_trust_consensus(draft *self)
{
    enum { MARGIN = 4 }; /* on either side; chance seldom gives so long a stretch */
    for (const draft_row *row = self->rows; row < self->rows + self->count; row++) {
        for (size_t i = 0, stretch = 0; i < row->length; i++) {
            stretch = is_consensus(self, row, i) ? stretch + 1 : 0;
            if (stretch > 2 * MARGIN) {
                row->sure[i - MARGIN] = true;
            }
        }
    }
}

pair_count draft_expect(const draft *self)
{
    pair_count sum = {0};
    for (const draft_row *row = self->rows; row < self->rows + self->count; row++) {
        sum.pairs += row->expected.pairs;
        sum.right_pairs += row->expected.right_pairs;
    }
    return sum;
}

static void add_row(draft *self, const bioopt_alignment *input, size_t sequence, bool placed)
{
    const size_t start = input->starts[sequence];
    const size_t length = alignment_length(input, sequence);
    self->longest = MAX(self->longest, length);
    self->letters += length;
    draft_row *row = &self->rows[self->count++];
    *row = (draft_row){.bases = self->bases + start,
                       .length = length,
                       .columns = self->numbers + 2 * start,
                       .wishes = self->numbers + 2 * start + length,
                       .sure = self->flags + start,
                       .placed = placed};
    for (size_t i = 0; i < length; i++) {
        row->wishes[i] = wish_column(input->columns[start + i]);
    }
}

static bioopt_status add_distinct_rows(draft *self, const bioopt_alignment *input, bool placed,
                                       name_list *seen, char *text)
{
    for (size_t s = 0; s < input->count; s++) {
        const size_t length = alignment_length(input, s);
        uint8_t *bases = self->bases + input->starts[s];
        for (size_t i = 0; i < length; i++) {
            bases[i] = letter_base(input->letters[input->starts[s] + i]);
            text[i] = "ACGTN"[bases[i]];
        }
        text[length] = 0;
        if (length > 0) {
            TRY(names_add(seen, text, &self->row_of[s]));
        }
        if (seen->count > self->count) {
            add_row(self, input, s, placed);
        }
    }
    return BIOOPT_OK;
}

static void measure_background(draft *self)
{
    enum { PRIOR = 20 };
    size_t counts[BASES + 1] = {PRIOR, PRIOR, PRIOR, PRIOR};
    for (const draft_row *row = self->rows; row < self->rows + self->count; row++) {
        for (size_t i = 0; i < row->length; i++) {
            counts[row->bases[i]]++;
        }
    }
    for (size_t base = 0; base < BASES; base++) {
        self->background[base] =
            (float)counts[base] / (float)(counts[0] + counts[1] + counts[2] + counts[3]);
    }
}

bioopt_status draft_init(draft *self, const bioopt_alignment *input, bool placed)
{
    const size_t letters = input->starts[input->count];
    char *text = NULL;
    TRY(ALLOC(self->rows, input->count));
    TRY(ALLOC(self->row_of, input->count));
    TRY(ALLOC(self->bases, letters));
    TRY(ALLOC(self->numbers, 2 * letters));
    TRY(ALLOC(self->flags, letters));
    TRY(ALLOC(text, input->width + 1));
    name_list seen = {0};
    const bioopt_status status = add_distinct_rows(self, input, placed, &seen, text);
    names_clear(&seen);
    memory_free(text);
    TRY(status);
    measure_background(self);
    self->width = input->width;
    return renumber(self);
}

bioopt_status draft_publish(const draft *self, const bioopt_alignment *input,
                            bioopt_alignment **result)
{
    uint32_t *columns = NULL;
    TRY(ALLOC(columns, input->starts[input->count]));
    for (size_t s = 0; s < input->count; s++) {
        for (size_t i = 0; i < alignment_length(input, s); i++) {
            columns[input->starts[s] + i] = self->rows[self->row_of[s]].columns[i];
        }
    }
    const bioopt_status status = alignment_rearrange(input, columns, self->width, result);
    memory_free(columns);
    return status;
}
