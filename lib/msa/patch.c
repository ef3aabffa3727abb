/* Writes solved puzzles back into the alignment that they were carved from.
 *
 * A brick goes to the column that its row stands for. It cannot if the row stands for none, or if
 * the letter after the fragment is in that column or before it. Such bricks go into new columns,
 * just after the last one that they could use, so that no other letter moves.
 *
 * A solution that is used owns its sequences' cells across its window. A later one that needs any
 * of those cells is passed over, so two can never put letters out of order. */
#include "msa/alignment.h"
#include "msa/records.h"

#include <limits.h>

typedef struct {
    const bioopt_alignment *from;
    uint32_t *columns; /* each letter goes to this old column, */
    uint8_t *beyond;   /* or so many new ones after it */
    uint32_t *added;   /* how many new columns follow each old one */
    uint8_t *owned;    /* a bit for each cell of the alignment */
    size_t applied;
} patcher;

static uint32_t last_column(const puzzle_origin *origin)
{
    return origin->columns[origin->width - 1];
}

/* Whether the alignment has this fragment in the window, and as it lay when it was carved. */
static bool has_fragment(const bioopt_alignment *from, const puzzle_record *record, size_t index)
{
    const puzzle_origin *origin = &record->origin;
    const puzzle_column *fragment = &record->game.columns[index];
    const uint32_t sequence = origin->sequences[index];
    size_t at = alignment_seek(from, sequence, origin->columns[0]);
    size_t brick = 0;
    row_set rows = 0;
    for (size_t row = 0; row < origin->width && brick < fragment->length; row++) {
        if (at < from->starts[sequence + 1] && from->columns[at] == origin->columns[row] &&
            letter_base(from->letters[at]) == fragment->bases[brick]) {
            rows |= (row_set)1 << row;
            at++;
            brick++;
        }
    }
    return brick == fragment->length && (!record->has_source || rows == record->source[index]);
}

static bioopt_status check_origin(const bioopt_alignment *from, const puzzle_record *record,
                                  size_t number)
{
    const puzzle_origin *origin = &record->origin;
    if (origin->width == 0) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "puzzle %zu has no 'origin', so its place in the alignment is not known",
                    number);
    }
    for (size_t i = 0; i < record->game.column_count; i++) {
        if (origin->sequences[i] >= from->count || last_column(origin) >= from->width ||
            !has_fragment(from, record, i)) {
            return FAIL(BIOOPT_ERROR_INPUT,
                        "puzzle %zu was not carved from this alignment as it stands: row %u does "
                        "not have its %s in columns %u to %u",
                        number, origin->sequences[i] + 1, record->game.columns[i].letters,
                        origin->columns[0] + 1, last_column(origin) + 1);
        }
    }
    return BIOOPT_OK;
}

static size_t cell_at(const patcher *self, uint32_t sequence, size_t column)
{
    return sequence * self->from->width + column;
}

static bool is_free(const patcher *self, const puzzle_origin *origin, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const size_t last = cell_at(self, origin->sequences[i], last_column(origin));
        for (size_t cell = cell_at(self, origin->sequences[i], origin->columns[0]); cell <= last;
             cell++) {
            if (self->owned[cell / CHAR_BIT] >> cell % CHAR_BIT & 1) {
                return false;
            }
        }
    }
    return true;
}

static void take_cells(patcher *self, const puzzle_origin *origin, uint32_t sequence)
{
    const size_t last = cell_at(self, sequence, last_column(origin));
    for (size_t cell = cell_at(self, sequence, origin->columns[0]); cell <= last; cell++) {
        self->owned[cell / CHAR_BIT] |= (uint8_t)(1 << cell % CHAR_BIT);
    }
}

static void place_fragment(patcher *self, const puzzle_origin *origin, uint32_t sequence,
                           row_set bricks)
{
    const bioopt_alignment *from = self->from;
    size_t at = alignment_seek(from, sequence, origin->columns[0]);
    const size_t after = at + (size_t)rows_count(bricks);
    size_t top = origin->width - 1; /* the highest row whose column is open to the fragment */
    while (after < from->starts[sequence + 1] && origin->columns[top] >= from->columns[after]) {
        top--;
    }
    for (; bricks; bricks &= bricks - 1, at++) {
        const size_t row = rows_lowest(bricks);
        const uint32_t column = origin->columns[MIN(row, top)];
        self->columns[at] = column;
        self->beyond[at] = (uint8_t)(row - MIN(row, top));
        self->added[column] = MAX(self->added[column], self->beyond[at]);
    }
}

static bioopt_status apply_all(patcher *self, const bioopt_puzzles *solved)
{
    for (size_t index = 0; index < solved->count; index++) {
        puzzle_record record;
        records_get(solved, index, &record);
        const puzzle_origin *origin = &record.origin;
        TRY(check_origin(self->from, &record, index + 1));
        if (!record.solution.present || !is_free(self, origin, record.game.column_count)) {
            continue;
        }
        for (size_t i = 0; i < record.game.column_count; i++) {
            take_cells(self, origin, origin->sequences[i]);
            place_fragment(self, origin, origin->sequences[i], record.solution.board[i]);
        }
        self->applied++;
    }
    if (solved->count > 0 && self->applied == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "none of the puzzles has a solution. Play them first");
    }
    return BIOOPT_OK;
}

/* Numbers old and new columns together, and gives how many there are. `added` is used up. */
static size_t renumber(patcher *self)
{
    const bioopt_alignment *from = self->from;
    uint32_t *numbers = self->added;
    size_t width = 0;
    for (size_t column = 0; column < from->width; column++) {
        const size_t number = width;
        width += 1 + self->added[column];
        numbers[column] = (uint32_t)number;
    }
    for (size_t at = 0; at < from->starts[from->count]; at++) {
        self->columns[at] = numbers[self->columns[at]] + self->beyond[at];
    }
    return width;
}

static bioopt_status patch(patcher *self, const bioopt_puzzles *solved, bioopt_alignment **patched)
{
    const bioopt_alignment *from = self->from;
    const size_t letters = from->starts[from->count];
    TRY(COPY(self->columns, from->columns, letters));
    TRY(ALLOC(self->beyond, letters));
    TRY(ALLOC(self->added, from->width));
    TRY(ALLOC(self->owned, from->count * from->width / CHAR_BIT + 1));
    TRY(apply_all(self, solved));
    const size_t width = renumber(self);
    return alignment_rearrange(from, self->columns, width, patched);
}

bioopt_status bioopt_alignment_patch(const bioopt_alignment *alignment,
                                     const bioopt_puzzles *solved, size_t *applied,
                                     bioopt_alignment **patched)
{
    REQUIRE_OUT(patched);
    REQUIRE(alignment && solved);
    TRY(alignment_check_aligned(alignment));
    patcher self = {.from = alignment};
    const bioopt_status status = patch(&self, solved, patched);
    GIVE(applied, self.applied);
    memory_free(self.columns);
    memory_free(self.beyond);
    memory_free(self.added);
    memory_free(self.owned);
    return status;
}
