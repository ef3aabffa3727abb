/* The pair model leans on what the whole alignment knows. Where a partner's base has changed, it
 * has changed to what the column favours; and gaps are cheaper where other rows have them. */
#include "msa/aligner/poll.h"

#include <math.h>
#include <string.h>

/* Vectors for each of a panel's columns: the odds, two slacks, and three states. */
enum { PANEL_VECTORS = BASES + 1 + 2, STATE_VECTORS = 3 };

static const gap_weights gaps = {
    .short_open = 0.008f, .short_extend = 0.25f, .long_open = 0.0015f, .overhang = 0.01f};

/* A match's weight is its odds times this, which is what two bases would pay in a long gap. */
static const float match_bonus = 1.12f;

/* The share of changes that are transitions, beyond what the column would give. */
static const float transition_share = 0.1f;

void poll_clear(partner_poll *self)
{
    memory_free(self->votes);
    memory_free(self->ballots);
    memory_free(self->places);
    memory_free(self->ranks);
    memory_free(self->band);
    memory_free(self->vectors);
    *self = (partner_poll){0};
}

/* The chance that a base is simply copied between the row and a partner, by their identity now. It
 * is far below the truth, because the model ignores that neighbouring bases change together. */
static float kinship_of(const row_view *view, const draft_row *other)
{
    size_t same = 0;
    size_t both = 0;
    for (size_t i = 0; i < other->length; i++) {
        const uint8_t own = view->columns[view->places[other->columns[i]]].own_base;
        const bool known = own != BASE_AMBIGUOUS && other->bases[i] != BASE_AMBIGUOUS;
        both += known;
        same += known && own == other->bases[i];
    }
    /* A row that is not placed yet has the prior alone. */
    const float identity = ((float)same + 7) / ((float)both + 10);
    return MAX(0.05f, 0.6f * identity - 0.14f);
}

/* The odds of each base against a partner's are fixed[base] + changed * the column's own. */
typedef struct {
    float fixed[BASES];
    float changed;
} substitution;

static void weigh_substitutions(float kinship, const float *background,
                                substitution rules[BASES + 1])
{
    const float transition = transition_share * (1 - kinship);
    for (size_t base = 0; base < BASES; base++) {
        rules[base] = (substitution){.changed = match_bonus * (1 - kinship - transition)};
        rules[base].fixed[base] = match_bonus * kinship / background[base];
        rules[base].fixed[base ^ 2] = match_bonus * transition / background[base ^ 2];
    }
    rules[BASE_AMBIGUOUS] = (substitution){.changed = match_bonus};
}

/* For a gap between two of a partner's bases, which are in these places of the view. */
static float slack_between(const row_view *view, size_t from, size_t to)
{
    float slack = 1;
    for (size_t place = from; place <= to; place++) {
        slack = MAX(slack, view->columns[place].slack);
    }
    return slack;
}

static void fill_lane(const partner_poll *self, const row_view *view, const panel *partners,
                      size_t lane, const draft_row *other)
{
    substitution rules[BASES + 1];
    weigh_substitutions(kinship_of(view, other), view->work->background, rules);
    float slack = 1;
    for (size_t i = 0; i < other->length; i++) {
        const size_t place = view->places[other->columns[i]];
        const size_t at = self->ranks[place];
        const substitution *rule = &rules[other->bases[i]];
        for (size_t base = 0; base < BASES; base++) {
            partners->odds[base][at].of[lane] =
                rule->fixed[base] + rule->changed * view->columns[place].odds[base];
        }
        partners->odds[BASE_AMBIGUOUS][at].of[lane] = match_bonus;
        partners->slack_before[at].of[lane] = slack;
        slack = i + 1 < other->length
                    ? slack_between(view, place, view->places[other->columns[i + 1]])
                    : 1;
        partners->slack_after[at].of[lane] = slack;
    }
}

/* Leaves out the view's columns that none of these partners uses, and gives the number left. */
static size_t narrow_view(partner_poll *self, const row_view *view, const partner *partners,
                          size_t count)
{
    memset(self->ranks, 0, view->width * sizeof *self->ranks);
    for (size_t p = 0; p < count; p++) {
        for (size_t i = 0; i < partners[p].row->length; i++) {
            self->ranks[view->places[partners[p].row->columns[i]]] = 1;
        }
    }
    uint32_t width = 0;
    for (uint32_t place = 0; place < view->width; place++) {
        const uint32_t used = self->ranks[place];
        self->ranks[place] = width;
        self->places[width] = place;
        width += used;
    }
    self->ranks[view->width] = width;
    self->band[0].cell = 0;
    for (size_t i = 0; i < view->row->length; i++) {
        band_row *row = &self->band[i];
        row->first = self->ranks[view->band[i].first];
        row->end = self->ranks[view->band[i].end];
        row[1].cell = row->cell + row->end - row->first;
    }
    return width;
}

static bioopt_status make_room(partner_poll *self, size_t vectors)
{
    if (vectors > self->room.vectors) {
        memory_free(self->vectors);
        self->room.vectors = 0;
        TRY(ALLOC_ALIGNED(self->vectors, vectors + vectors / 4));
        self->room.vectors = vectors + vectors / 4;
    }
    return BIOOPT_OK;
}

static bioopt_status poll_panel(partner_poll *self, const row_view *view, const partner *partners,
                                size_t count)
{
    const size_t length = view->row->length;
    const size_t width = narrow_view(self, view, partners, count);
    TRY(make_room(self,
                  (PANEL_VECTORS + STATE_VECTORS) * width + length + self->band[length].cell));
    panel lanes = {width, .slack_before = self->vectors, .slack_after = self->vectors + width};
    for (size_t base = 0; base <= BASES; base++) {
        lanes.odds[base] = self->vectors + (2 + base) * width;
    }
    memset(self->vectors, 0, PANEL_VECTORS * width * sizeof *self->vectors);
    for (size_t lane = 0; lane < count; lane++) {
        lanes.say.of[lane] = partners[lane].say * ALL_VOTES;
        fill_lane(self, view, &lanes, lane, partners[lane].row);
    }
    panel_floats *states = self->vectors + PANEL_VECTORS * width;
    panel_floats *scales = states + STATE_VECTORS * width;
    self->kernel(&(pair_task){view->row->bases, length, self->band, lanes, gaps, self->votes,
                              self->ballots, self->places, scales + length, states, scales});
    return BIOOPT_OK;
}

bioopt_status poll_partners(partner_poll *self, const row_view *view, const partner *partners,
                            size_t count)
{
    const size_t length = view->row->length;
    TRY(GROW(self->votes, self->room.votes, view->band[length].cell));
    TRY(GROW(self->ballots, self->room.ballots, length));
    TRY(GROW(self->places, self->room.places, view->width + 1));
    TRY(GROW(self->ranks, self->room.ranks, view->width + 1));
    TRY(GROW(self->band, self->room.band, length + 1));
    memset(self->votes, 0, view->band[length].cell * sizeof *self->votes);
    for (size_t i = 0; i < length; i++) {
        self->ballots[i] = (ptrdiff_t)view->band[i].cell - (ptrdiff_t)view->band[i].first;
    }
    for (size_t first = 0; first < count; first += PANEL) {
        TRY(poll_panel(self, view, partners + first, MIN(count - first, PANEL)));
    }
    return BIOOPT_OK;
}
