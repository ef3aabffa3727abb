#include "msa/aligner/view.h"

#include <math.h>
#include <string.h>

enum {
    BAND_BUDGET = 150000, /* the reach times the number of bases that are not sure */
    LEAST_REACH = 32,
    SURE_REACH = 12
};

/* A column's own bases count for at most this share against the background, and for half of that
 * once it has PRIOR_ROWS. More would let rows confirm each other's mistakes. */
static const float profile_weight = 0.6f;
enum { PRIOR_ROWS = 6 };

/* How much likelier a gap is beside a column that half of the rows lack. */
static const float ragged_odds = 2.5f;

void view_clear(row_view *self)
{
    memory_free(self->columns);
    memory_free(self->places);
    memory_free(self->band);
    *self = (row_view){0};
}

static void mark(uint32_t *marks, const uint32_t *columns, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        marks[columns[i]] = 1;
    }
}

static bioopt_status gather_columns(row_view *self, const uint32_t *near, const partner *partners,
                                    size_t count)
{
    const size_t width = self->work->width;
    TRY(GROW(self->places, self->room.places, width));
    TRY(GROW(self->columns, self->room.columns, width));
    memset(self->places, 0, width * sizeof *self->places);
    mark(self->places, near, self->row->length);
    for (size_t p = 0; p < count; p++) {
        mark(self->places, partners[p].row->columns, partners[p].row->length);
    }
    self->width = 0;
    for (uint32_t column = 0; column < width; column++) {
        if (self->places[column]) {
            self->places[column] = (uint32_t)self->width;
            self->columns[self->width++] = (view_column){column, .own_base = BASE_AMBIGUOUS};
        }
    }
    for (size_t p = 0; p < count; p++) {
        for (size_t i = 0; i < partners[p].row->length; i++) {
            self->columns[self->places[partners[p].row->columns[i]]].occupancy += partners[p].say;
        }
    }
    return BIOOPT_OK;
}

static void summarise(view_column *column, const column_tally *tally, const float *background)
{
    const uint32_t *bases = tally->bases;
    const float known = (float)(bases[0] + bases[1] + bases[2] + bases[3]);
    const float trust = profile_weight / (known + PRIOR_ROWS);
    uint32_t most = 0;
    column->usual_base = BASE_AMBIGUOUS;
    column->shared = known > 0 || bases[BASE_AMBIGUOUS] > 0;
    for (size_t base = 0; base < BASES; base++) {
        column->usual_base = bases[base] > most ? (uint8_t)base : column->usual_base;
        most = MAX(most, bases[base]);
        column->odds[base] = trust * (float)bases[base] / background[base] + (1 - trust * known);
    }
    const float filled = (known + (float)bases[BASE_AMBIGUOUS]) / (float)MAX(tally->spanning, 1);
    column->filled = filled;
    column->slack = sqrtf(1 + 4 * (ragged_odds - 1) * filled * (1 - filled));
}

/* The row is taken out of the tallies, lest it be drawn to wherever it already is. */
static void summarise_columns(row_view *self)
{
    const draft_row *row = self->row;
    const size_t length = row->placed ? row->length : 0;
    size_t next = 0;
    for (view_column *column = self->columns; column < self->columns + self->width; column++) {
        column_tally tally = self->work->tallies[column->column];
        const bool has_base = next < length && row->columns[next] == column->column;
        tally.spanning -= has_base || (next > 0 && next < length);
        if (has_base) {
            column->own_base = row->bases[next++];
            tally.bases[column->own_base]--;
        }
        summarise(column, &tally, self->work->background);
    }
}

static size_t reach_of(const draft_row *row)
{
    size_t unsure = 1;
    for (size_t i = 0; i < row->length; i++) {
        unsure += !row->sure[i];
    }
    return MAX(BAND_BUDGET / unsure, LEAST_REACH);
}

/* A base may go as far as the place of the base that is `reach` away, but not past many that are
 * sure of theirs. */
static void lay_band(row_view *self, const uint32_t *near, size_t reach)
{
    const size_t length = self->row->length;
    const bool *sure = self->row->sure;
    size_t behind = 0; /* the bases from here to before `ahead` lie within base i's band */
    size_t ahead = 0;
    size_t sure_behind = 0;
    size_t sure_ahead = 0;
    self->band[0].cell = 0;
    for (size_t i = 0; i < length; i++) {
        while (i - behind > reach || sure_behind > SURE_REACH) {
            sure_behind -= sure[behind++];
        }
        while (ahead < length && ahead - i <= reach && sure_ahead <= SURE_REACH) {
            sure_ahead += sure[ahead++];
        }
        band_row *row = &self->band[i];
        row->first = behind == 0 ? 0 : self->places[near[behind]];
        row->end = ahead == length ? (uint32_t)self->width : self->places[near[ahead - 1]] + 1;
        row[1].cell = row->cell + row->end - row->first;
        sure_behind += sure[i];
        sure_ahead -= sure[i];
    }
}

bioopt_status view_open(row_view *self, const draft *work, const draft_row *row,
                        const uint32_t *near, const partner *partners, size_t count)
{
    self->work = work;
    self->row = row;
    TRY(gather_columns(self, near, partners, count));
    summarise_columns(self);
    TRY(GROW(self->band, self->room.band, row->length + 1));
    size_t reach = reach_of(row);
    do { /* a row with many gaps has far more columns in reach than bases */
        lay_band(self, near, reach);
        reach = reach * 2 / 3;
    } while (self->band[row->length].cell > view_most_cells(row->length) && reach > 1);
    return BIOOPT_OK;
}
