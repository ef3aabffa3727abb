/* The model reads the same in both directions, so one sweep serves for both. The backward sweep
 * keeps its match weights; the forward one multiplies them by its own, and votes. */
#include "msa/aligner/pair_hmm.h"

#include "core/vector.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

enum {
    WIDE_BAND = 400, /* columns */
    RESCALE_EVERY = 8 /* rows */,
    FAINTEST = 100 /* a probability below 1 in this has no vote */
};

/* What a row hands to the next, for one column. */
typedef struct {
    floats ready;     /* the weight of all paths that may match next */
    floats short_gap; /* of those that leave the next base unmatched */
    floats long_gap;
} state;

/* Rows and columns are counted in the sweep's own direction. */
typedef struct {
    pair_task task; /* a copy, which the compiler knows that no store changes */
    size_t slice;   /* which vector of a panel_floats */
    bool forward;
    state *states;
    state entry; /* of each lane's last base before the band */
    size_t first;
    size_t end;
    lane_mask exponent; /* of the power of two that the weights are short of */
    floats total;       /* of all paths, once it is known */
    lane_mask total_exponent;
} sweep;

INLINE floats slice_of(const sweep *self, const panel_floats *items, size_t column)
{
    const size_t at = self->forward ? column : self->task.partners.width - 1 - column;
    return ((const floats *)(items + at))[self->slice];
}

INLINE lane_mask has_base(const sweep *self, size_t column)
{
    return slice_of(self, self->task.partners.odds[0], column) > 0;
}

INLINE floats power_of_two(lane_mask exponent)
{
    const floats held =
        smaller(larger(__builtin_convertvector(exponent, floats), broadcast(-126)), broadcast(126));
    return (floats)((__builtin_convertvector(held, lane_mask) + 127) << 23);
}

INLINE void move_band(sweep *self, size_t first, size_t end)
{
    for (; self->end < end; self->end++) {
        self->states[self->end] = (state){0};
    }
    for (; self->first < first; self->first++) {
        const lane_mask present = has_base(self, self->first);
        const state *left = &self->states[self->first];
        self->entry = (state){choose(present, left->ready, self->entry.ready),
                              choose(present, left->short_gap, self->entry.short_gap),
                              choose(present, left->long_gap, self->entry.long_gap)};
    }
}

INLINE void scale_state(state *at, floats factor)
{
    *at = (state){at->ready * factor, at->short_gap * factor, at->long_gap * factor};
}

INLINE void rescale(sweep *self)
{
    floats top = larger(self->entry.ready, broadcast(0x1p-100f));
    for (size_t j = self->first; j < self->end; j++) {
        top = larger(top, keep_where(has_base(self, j), self->states[j].ready));
    }
    const lane_mask exponent = ((lane_mask)top >> 23) - 127;
    const floats factor = power_of_two(-exponent);
    self->exponent += exponent;
    scale_state(&self->entry, factor);
    for (size_t j = self->first; j < self->end; j++) {
        scale_state(&self->states[j], factor);
    }
}

/* Votes are whole numbers, so their sum does not depend on the width of a vector. */
INLINE void vote(const sweep *self, size_t base, size_t column, floats probability)
{
    const floats faintest = broadcast(1.0f / FAINTEST);
    if (nonzero_lanes(keep_where(probability > faintest, probability))) {
        const pair_task *task = &self->task;
        const floats share = keep_where(probability > faintest, smaller(probability, broadcast(1)));
        const floats say = ((const floats *)&task->partners.say)[self->slice];
        const lane_mask votes = __builtin_convertvector(share * say, lane_mask);
        int32_t sum = 0;
        for (size_t lane = 0; lane < LANES; lane++) {
            sum += votes[lane];
        }
        task->votes[task->ballots[base] + task->places[column]] += sum;
    }
}

/* A long gap may end in any column, so where the band is very wide its weight is shared among
 * them. Otherwise chance matches far away would outweigh the true ones. */
INLINE float crossing_weight(const sweep *self, size_t base)
{
    const pair_task *task = &self->task;
    const size_t earlier = self->forward || base == 0 ? base : base - 1;
    const size_t later = MIN(earlier + 1, task->length - 1);
    const uint32_t columns = task->band[later].end - task->band[earlier].first;
    return MIN(1, (float)WIDE_BAND / (float)MAX(columns, 1));
}

/* `kept` has the row's match weights, in the backward sweep's order. */
INLINE void sweep_row(sweep *self, size_t base, floats *kept, floats to_probability)
{
    const panel *partners = &self->task.partners;
    const panel_floats *odds = partners->odds[self->task.bases[base]];
    const panel_floats *slacks = self->forward ? partners->slack_after : partners->slack_before;
    const gap_weights gaps = self->task.gaps;
    const float crossing = crossing_weight(self, base);
    floats diagonal = self->entry.ready;
    floats short_gap = {0}; /* these two leave the partner's base unmatched */
    floats long_gap = {0};
    for (size_t j = self->first; j < self->end; j++) {
        const state above = self->states[j];
        const floats odd = slice_of(self, odds, j);
        const floats slack = slice_of(self, slacks, j);
        const lane_mask present = odd > 0;
        const floats match = odd * diagonal;
        if (self->forward) {
            vote(self, base, j, diagonal * to_probability * kept[self->end - 1 - j]);
        } else {
            kept[j - self->first] = match;
        }
        const floats short_open = gaps.short_open * slack * match;
        const floats long_open = gaps.long_open * slack * match;
        const floats in_gap = (above.short_gap + above.long_gap) + (short_gap + long_gap);
        self->states[j] =
            (state){match + slack * in_gap, short_open + gaps.short_extend * above.short_gap,
                    long_open + above.long_gap};
        short_gap =
            short_open + choose(present, broadcast(gaps.short_extend), broadcast(1)) * short_gap;
        long_gap += crossing * long_open;
        diagonal = choose(present, above.ready, diagonal);
    }
    self->entry.ready = self->entry.short_gap + self->entry.long_gap;
    self->entry.short_gap *= gaps.short_extend;
}

INLINE void sweep_all(sweep *self)
{
    const pair_task *task = &self->task;
    const size_t width = task->partners.width;
    const floats overhang = broadcast(task->gaps.overhang);
    self->entry = (state){.ready = broadcast(1), .long_gap = overhang};
    for (size_t i = 0; i < task->length; i++) {
        const size_t base = self->forward ? i : task->length - 1 - i;
        const band_row row = task->band[base];
        move_band(self, self->forward ? row.first : width - row.end,
                  self->forward ? row.end : width - row.first);
        for (size_t j = 0; i == 0 && j < self->end; j++) {
            self->states[j].ready = overhang;
        }
        if (i % RESCALE_EVERY == RESCALE_EVERY - 1) {
            rescale(self);
        }
        floats *scale = (floats *)task->scales + base;
        floats to_probability = {0};
        if (self->forward) {
            to_probability =
                power_of_two(self->exponent + (lane_mask)*scale - self->total_exponent) /
                self->total;
        } else {
            *scale = (floats)self->exponent;
        }
        sweep_row(self, base, (floats *)task->cells + row.cell, to_probability);
    }
}

/* Sums the finished backward sweep's paths by their first match: of both first bases, of only one
 * of them, or none at all. */
INLINE floats total_weight(sweep *self)
{
    const gap_weights gaps = self->task.gaps;
    const floats *kept = (const floats *)self->task.cells;
    floats any = {0};
    floats corner = {0};
    for (size_t j = self->first; j < self->end; j++) {
        any += kept[j - self->first];
        corner = choose(has_base(self, j), kept[j - self->first], corner);
    }
    move_band(self, self->end, self->end);
    const floats none = gaps.overhang * power_of_two(-self->exponent);
    return gaps.overhang * (any + self->entry.long_gap / gaps.long_open + none) +
           (1 - 2 * gaps.overhang) * corner;
}

void KERNEL(pair_hmm_vote)(const pair_task *task)
{
#ifdef __x86_64__
    /* Weights far from the alignment fade to nothing, and subnormal numbers are slow. */
    const unsigned int mode = _mm_getcsr();
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
    for (size_t slice = 0; slice < PANEL / LANES; slice++) {
        if (!nonzero_lanes(((const floats *)&task->partners.say)[slice])) {
            continue;
        }
        sweep backward = {.task = *task, .slice = slice, .states = (state *)task->states};
        sweep forward = backward;
        sweep_all(&backward);
        forward.forward = true;
        forward.total = total_weight(&backward);
        forward.total_exponent = backward.exponent;
        sweep_all(&forward);
    }
#ifdef __x86_64__
    _mm_setcsr(mode);
#endif
}
