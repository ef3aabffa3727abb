/* The codes and hints of a growing chain's actions.
 *
 * A plain hint counts the contacts that a move makes, less the sides of an H that it spoils by
 * putting a P there. That is cheap, but some chains fold best by putting contacts off until the
 * shape of their core is right. So varied hints also look at how far an H strays from the others,
 * and at the P that are buried in the box round them. No one balance of these suits every chain, so
 * it is drawn at random.
 *
 * With other energies, the strongest contact counts as 1, a side is spoilt by as much as its
 * contact falls short of the best that it could have, and the kinds that attract their like are the
 * H. */
#include "core/random.h"
#include "hp/bound.h"
#include "hp/environment.h"

static const hint_weights plain_weights = {.contact = 1, .spoilt = 0.5F};

/* A shorter chain is trapped too seldom for a look at pockets to pay. */
enum { LEAST_FOR_POCKETS = 80 };

static void fill_view(hp_problem *self, size_t kind, const int32_t *attractions, int32_t strongest)
{
    tally meanings[MAX_KINDS];
    for (size_t other = 0; other < self->contacts.kinds; other++) {
        const int64_t gain = -self->contacts.energies[kind][other];
        const int64_t lost = MAX(attractions[kind] + attractions[other] - 2 * gain, 0);
        const int64_t spoilt = MIN(lost, 4 * (int64_t)strongest) * SPOILT_UNIT / strongest;
        meanings[other] = (tally)gain + ((tally)1 << COUNT_SHIFT) + ((tally)spoilt << SPOILT_SHIFT);
    }
    tally *view = self->views + kind * (self->length + 1);
    for (size_t i = 0; i < self->length; i++) {
        view[i + 1] = meanings[self->chain.kinds[i]];
    }
}

bioopt_status hp_weigh_contacts(hp_problem *self)
{
    TRY(ALLOC(self->views, self->contacts.kinds * (self->length + 1)));
    TRY(ALLOC(self->in_core, self->length + 1));
    int32_t attractions[MAX_KINDS];
    chain_attractions(&self->chain, attractions);
    int32_t strongest = 1;
    for (size_t i = 0; i < self->length; i++) {
        strongest = MAX(strongest, attractions[self->chain.kinds[i]]);
    }
    for (size_t kind = 0; kind < self->contacts.kinds; kind++) {
        fill_view(self, kind, attractions, strongest);
    }
    for (size_t i = 0; i < self->length; i++) {
        const size_t kind = self->chain.kinds[i];
        self->in_core[i + 1] = -2 * self->contacts.energies[kind][kind] >= strongest;
        self->core_count += self->in_core[i + 1];
    }
    const size_t side = lattice_block_side(self->grid, self->core_count);
    self->core_size = (float)(side * (side + 1));
    self->per_gain = 1 / (float)strongest;
    self->axes_slant = 2 * (float)self->grid->axes[1][0];
    return BIOOPT_OK;
}

void hp_extend_core(const hp_problem *self, hp_state *state, size_t number)
{
    if (!self->in_core[number]) {
        return;
    }
    hp_core *core = &state->core;
    const site place = residue_site(state, number);
    core->box = core->count++ == 0 ? (site_box){place, place} : box_with(core->box, place);
    for (size_t axis = 0; axis < MAX_DIMENSIONS; axis++) {
        core->sums[axis] += site_coordinate(place, axis);
    }
}

static float draw_between(rng *random, float low, float high)
{
    return low + (high - low) * (float)rng_uniform(random);
}

void hp_vary_hints(const void *problem, void *bytes, uint64_t seed)
{
    hp_state *state = bytes;
    rng random = {seed};
    const float root = draw_between(&random, 0.7F, 1.4F);
    const float scale = root * root; /* against the noise of the search */
    /* With other energies, a buried P may have good contacts too. */
    const float most_buried = ((const hp_problem *)problem)->contacts.is_hp ? 0.5F : 0.125F;
    state->weights.contact = scale * draw_between(&random, 0, 1);
    state->weights.spoilt = scale * draw_between(&random, 0.1F, 0.6F);
    state->weights.spread = scale * draw_between(&random, 0, 1.5F);
    state->weights.buried = scale * draw_between(&random, 0, most_buried);
    state->varied = true;
    for (size_t number = 1; number <= state->placed; number++) {
        hp_extend_core(problem, state, number);
    }
}

/* What an H here adds to the core's moment of inertia. */
static float added_spread(const hp_problem *self, const hp_core *core, site place)
{
    const float count = (float)core->count;
    float gaps[MAX_DIMENSIONS];
    float squares = 0;
    for (size_t axis = 0; axis < MAX_DIMENSIONS; axis++) {
        gaps[axis] = count * (float)site_coordinate(place, axis) - (float)core->sums[axis];
        squares += gaps[axis] * gaps[axis];
    }
    return (squares + self->axes_slant * gaps[0] * gaps[1]) / (count * (count + 1));
}

/* The P that the core's box would take in, by growing to hold an H here. */
static uint32_t newly_buried(const hp_problem *self, const hp_state *state, site place)
{
    const site_box old = state->core.box;
    if (box_holds(old, place)) {
        return 0;
    }
    const site_box grown = box_with(old, place);
    uint32_t count = 0;
    for (size_t number = 1; number <= state->placed; number++) {
        const site other = residue_site(state, number);
        count +=
            (uint32_t)(box_holds(grown, other) ^ box_holds(old, other)) > self->in_core[number];
    }
    return count;
}

static float shape_cost(const hp_problem *self, const hp_state *state, site place, bool is_h)
{
    const hint_weights *weights = &state->weights;
    if (!is_h) {
        return weights->buried * (float)box_holds(state->core.box, place);
    }
    return weights->buried * (float)newly_buried(self, state, place) +
           weights->spread * added_spread(self, &state->core, place) / self->core_size;
}

/* `bad` has a bit for each action that overlaps, or leads into a trap. */
static float hint_of(const hp_problem *self, const hp_state *state, int32_t action, unsigned bad)
{
    const pose *now = &self->steer.poses[state->pose];
    const pose *next = &self->steer.poses[now->next[action]];
    const site place = residue_site(state, state->placed) + now->offsets[action];
    const tally *view = view_of(self, state->placed + 1);
    tally around = 0;
    for (size_t turn = 0; turn < self->steer.action_count; turn++) {
        around += tally_at(self, state, view, place + next->offsets[turn]);
    }
    around -= self->rules.actions == ACTIONS_ABSOLUTE ? view[state->placed] : 0;
    const bool is_h = self->in_core[state->placed + 1];
    const bool stuck =
        (tally_count(around) + 1 >= self->grid->neighbours && state->placed + 1 < self->length) ||
        (bad >> action & 1);
    const float dead_end = (float)self->length; /* more than anything else can outweigh */
    const hint_weights *weights = state->varied ? &state->weights : &plain_weights;
    const float worth = weights->contact * ((float)tally_gain(around) * self->per_gain) -
                        weights->spoilt * tally_spoilt(around) - dead_end * (float)stuck;
    return state->core.count > 0 ? worth - shape_cost(self, state, place, is_h) : worth;
}

/* The partial state space knows a residue's number and the direction of the bond that led to it. */
static size_t first_code(const hp_problem *self, const hp_state *state)
{
    size_t situation = state->placed - 1;
    if (self->rules.state_space == SPACE_PARTIAL && situation > 0) {
        situation =
            1 + (situation - 1) * self->grid->neighbours + self->steer.poses[state->pose].heading;
    }
    return situation * self->steer.action_count;
}

bioopt_status hp_describe(const void *problem, const void *bytes, const int32_t *actions,
                          size_t count, uint32_t *codes, float *hints)
{
    const hp_problem *self = problem;
    const hp_state *state = bytes;
    const size_t first = first_code(self, state);
    unsigned bad = ~(unsigned)state->vacant;
    if (self->length >= LEAST_FOR_POCKETS && self->grid->dimensions == 2) {
        bad |= hp_doomed_actions(self, state);
    }
    for (size_t i = 0; i < count; i++) {
        codes[i] = (uint32_t)first + (uint32_t)actions[i];
        hints[i] = hint_of(self, state, actions[i], bad);
    }
    return BIOOPT_OK;
}
