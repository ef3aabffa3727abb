/* The kernel, against a sum over every alignment of two short sequences. */
#include "support/support.h"

#include "core/random.h"
#include "msa/aligner/pair_hmm.h"

#include <math.h>
#include <string.h>

enum { LONGEST = 9, WIDTH = 9, SAY = 1 << 20 };

static const gap_weights gaps = {0.1f, 0.4f, 0.02f, 0.2f};

typedef struct {
    uint8_t bases[LONGEST];
    size_t length;
    panel_floats odds[BASES + 1][WIDTH];
    panel_floats before[WIDTH];
    panel_floats after[WIDTH];
    size_t lane;             /* that is asked */
    uint32_t columns[WIDTH]; /* of that lane's bases */
    size_t partner_length;

    double total;
    double weights[LONGEST][WIDTH];
} trial;

static double gap_weight(size_t length)
{
    return gaps.short_open * pow(gaps.short_extend, (double)length - 1) + gaps.long_open;
}

/* Of all the ways to go on after matching base i to the partner's base j. */
static double between(const trial *self, size_t i, size_t j, size_t next_i, size_t next_j)
{
    const size_t own = next_i - i - 1;
    const size_t other = next_j - j - 1;
    if (own > 0 && other > 0) {
        return 0;
    }
    return own + other == 0
               ? 1
               : self->after[self->columns[j]].of[self->lane] * gap_weight(own + other) *
                     self->before[self->columns[next_j]].of[self->lane];
}

static double overhang(size_t own, size_t other)
{
    if (own > 0 && other > 0) {
        return 0;
    }
    return own + other > 0 ? gaps.overhang : 1;
}

/* An alignment is a set of bases, and as large a set of the partner's. */
static void add_alignment(trial *self, unsigned own, unsigned other)
{
    size_t pairs[LONGEST][2] = {{0}};
    size_t count = 0;
    double weight = 1;
    for (; own; own &= own - 1, other &= other - 1, count++) {
        const size_t i = pairs[count][0] = rows_lowest(own);
        const size_t j = pairs[count][1] = rows_lowest(other);
        weight *=
            count ? between(self, pairs[count - 1][0], pairs[count - 1][1], i, j) : overhang(i, j);
        weight *= self->odds[self->bases[i]][self->columns[j]].of[self->lane];
    }
    weight *= overhang(self->length - 1 - pairs[count - 1][0],
                       self->partner_length - 1 - pairs[count - 1][1]);
    self->total += weight;
    for (size_t p = 0; p < count; p++) {
        self->weights[pairs[p][0]][self->columns[pairs[p][1]]] += weight;
    }
}

static void enumerate(trial *self)
{
    self->total = gaps.overhang * gaps.overhang;
    for (unsigned own = 1; own < 1u << self->length; own++) {
        for (unsigned other = 1; other < 1u << self->partner_length; other++) {
            if (rows_count(own) == rows_count(other)) {
                add_alignment(self, own, other);
            }
        }
    }
}

static void draw_trial(trial *self, rng *random)
{
    *self = (trial){.length = 1 + rng_below(random, LONGEST), .lane = rng_below(random, PANEL)};
    for (size_t i = 0; i < self->length; i++) {
        self->bases[i] = (uint8_t)rng_below(random, BASES + 1);
    }
    float slack = 1;
    for (uint32_t column = 0; column < WIDTH; column++) {
        if (rng_chance(random, 0.3) && (self->partner_length > 0 || column < WIDTH - 1)) {
            continue;
        }
        self->columns[self->partner_length++] = column;
        for (size_t base = 0; base <= BASES; base++) {
            self->odds[base][column].of[self->lane] = (float)(0.2 + 3 * rng_uniform(random));
        }
        self->before[column].of[self->lane] = slack;
        self->after[column].of[self->lane] = slack = (float)(1 + rng_uniform(random));
    }
    self->after[self->columns[self->partner_length - 1]].of[self->lane] = 1;
}

static void vote(trial *self, cpu_isa isa, int32_t *votes)
{
    static panel_floats cells[LONGEST * WIDTH];
    static panel_floats states[3 * WIDTH];
    static panel_floats scales[LONGEST];
    static const uint32_t places[WIDTH] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    band_row band[LONGEST];
    ptrdiff_t ballots[LONGEST];
    for (size_t i = 0; i < LONGEST; i++) {
        band[i] = (band_row){0, WIDTH, i * WIDTH};
        ballots[i] = (ptrdiff_t)(i * WIDTH);
    }
    panel lanes = {WIDTH, .slack_before = self->before, .slack_after = self->after};
    for (size_t base = 0; base <= BASES; base++) {
        lanes.odds[base] = self->odds[base];
    }
    lanes.say.of[self->lane] = SAY;
    memset(votes, 0, LONGEST * WIDTH * sizeof *votes);
    CHOOSE_KERNEL(pair_hmm_vote, isa)
    (&(pair_task){self->bases, self->length, band, lanes, gaps, votes, ballots, places, cells,
                  states, scales});
}

static void votes_are_the_posteriors_on_every_instruction_set(void **state)
{
    (void)state;
    cpu_isa widest = ISA_BASELINE;
    assert_ok(cpu_choose_isa(&widest));
    rng random = {7};
    static trial drawn;
    for (size_t round = 0; round < 300; round++) {
        draw_trial(&drawn, &random);
        enumerate(&drawn);
        int32_t votes[ISA_COUNT][LONGEST * WIDTH];
        for (cpu_isa isa = ISA_BASELINE; isa <= widest; isa++) {
            vote(&drawn, isa, votes[isa]);
            assert_memory_equal(votes[isa], votes[ISA_BASELINE], sizeof votes[isa]);
        }
        fingerprint("pair_hmm_kernel", votes[ISA_BASELINE], sizeof *votes);
        for (size_t cell = 0; cell < LONGEST * WIDTH; cell++) {
            const double expected = drawn.weights[cell / WIDTH][cell % WIDTH] / drawn.total;
            const int32_t got = votes[ISA_BASELINE][cell];
            assert_near((double)got / SAY, expected, got == 0 ? 0.01001 : 1e-5);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(votes_are_the_posteriors_on_every_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
