#include "msa/aligner/realign.h"

#include <string.h>

/* What a pair costs. A base joins a column only if more than this share of its pairs are right. */
static const float pair_price = 0.25f;

/* A base is sure if this share of its pairs are right, in a column that half the partners use. */
static const float sure_share = 0.8f;

void realigner_clear(realigner *self)
{
    view_clear(&self->view);
    poll_clear(&self->poll);
    ladder_clear(&self->matches);
}

static bioopt_status offer_matches(realigner *self, size_t base)
{
    const row_view *view = &self->view;
    const band_row band = view->band[base];
    const int32_t *votes = self->poll.votes + band.cell;
    const size_t held = view->row->placed ? view->places[view->row->columns[base]] : SIZE_MAX;
    for (size_t place = band.end; place-- > band.first;) {
        if (votes[place - band.first] == 0) {
            continue;
        }
        const float price = pair_price - (place == held ? self->loyalty : 0);
        const int32_t gain = votes[place - band.first] -
                             (int32_t)(price * view->columns[place].occupancy * ALL_VOTES);
        if (gain > 0) {
            TRY(ladder_offer(&self->matches, base, place, gain));
        }
    }
    return BIOOPT_OK;
}

/* Bases first .. end - 1 match nothing, and go between the draft's columns `from` and `to`. They
 * take columns that no partner uses while there are any, which keeps a large alignment narrow. */
static void place_inserts(const row_view *view, size_t first, size_t end, size_t from, size_t to)
{
    size_t column = from;
    for (size_t base = first; base < end; base++) {
        while (column < to && view_is_occupied(view, column)) {
            column++;
        }
        view->row->wishes[base] = column < to ? wish_column(column++) : wish_new_column(to);
    }
}

static void take_match(const realigner *self, draft_row *row, const rung *match)
{
    const view_column *column = &self->view.columns[match->place];
    const float support =
        (float)self->poll.votes[self->poll.ballots[match->base] + match->place] / ALL_VOTES;
    row->wishes[match->base] = wish_column(column->column);
    row->sure[match->base] = support > sure_share * MAX(column->occupancy, 0.5f);
    row->expected.pairs += column->occupancy;
    row->expected.right_pairs += support;
}

static void set_wishes(const realigner *self, draft_row *row)
{
    const row_view *view = &self->view;
    size_t end = row->length;
    size_t to = view->work->width;
    memset(row->sure, 0, row->length * sizeof *row->sure);
    row->expected = (pair_count){0};
    for (const rung *match = ladder_last(&self->matches); match;
         match = ladder_before(&self->matches, match)) {
        const size_t column = view->columns[match->place].column;
        place_inserts(view, match->base + 1, end, column + 1, to);
        take_match(self, row, match);
        end = match->base;
        to = column;
    }
    place_inserts(view, 0, end, 0, to);
}

bioopt_status realign_row(realigner *self, const draft *work, draft_row *row, const uint32_t *near,
                          const partner *partners, size_t count)
{
    TRY(view_open(&self->view, work, row, near, partners, count));
    TRY(poll_partners(&self->poll, &self->view, partners, count));
    TRY(ladder_begin(&self->matches, self->view.width));
    for (size_t base = 0; base < row->length; base++) {
        TRY(offer_matches(self, base));
    }
    set_wishes(self, row);
    return BIOOPT_OK;
}
