#include "msa/aligner/realign.h"

#include "msa/aligner/stretch.h"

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

/* Ambiguous bases have no say. One that no partner speaks for stays with any other rows that share
 * its column. */
static bioopt_status offer_matches(realigner *self, size_t base)
{
    const row_view *view = &self->view;
    const band_row band = view->band[base];
    const int32_t *votes = self->poll.votes + band.cell;
    const size_t held = view->row->placed ? view->places[view->row->columns[base]] : SIZE_MAX;
    for (size_t place = band.end;
         place-- > band.first && view->row->bases[base] != BASE_AMBIGUOUS;) {
        if (votes[place - band.first] == 0 && place != held) {
            continue;
        }
        const view_column *column = &view->columns[place];
        const float price = pair_price - (place == held ? self->loyalty : 0);
        const int32_t gain = votes[place - band.first] + column->shared -
                             (int32_t)(price * column->occupancy * ALL_VOTES);
        if (gain > 0) {
            TRY(ladder_offer(&self->matches, base, place, gain));
        }
    }
    return BIOOPT_OK;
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
    stretch loose = {.end = row->length, .to = view->width};
    memset(row->sure, 0, row->length * sizeof *row->sure);
    row->expected = (pair_count){0};
    for (const rung *match = ladder_last(&self->matches); match;
         match = ladder_before(&self->matches, match)) {
        loose.first = match->base + 1;
        loose.from = match->place + 1;
        settle_stretch(view, loose);
        take_match(self, row, match);
        loose = (stretch){.end = match->base, .to = match->place};
    }
    settle_stretch(view, loose);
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
