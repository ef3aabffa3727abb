/* Simulates a short stretch of an alignment, one site for each row. The sequences are its rows
 * without their gaps, and a guide is the two commonest symbols at its site. The alignment tends to
 * have more gaps than there are tokens, so a player must choose. */
#include "msa/puzzle_generator.h"

#include "core/random.h"

#include <math.h>

static const char symbols[] = "ACGT-";
enum { GAP = BASES, SYMBOLS };

/* Shares of the sites, and of the sequences. */
static const double conserved_share = 0.4;
static const double gappy_share = 0.25;
static const double short_share = 0.25;

typedef struct {
    size_t major;
    size_t minor;
    double minor_chance;
    double stray_chance; /* of any base at all */
    double gap_chance;
    size_t counts[SYMBOLS];
} site;

static site draw_site(rng *random, double gap_rate)
{
    site drawn = {.major = rng_below(random, BASES)};
    drawn.minor = (drawn.major + 1 + rng_below(random, BASES - 1)) % BASES;
    const bool conserved = rng_chance(random, conserved_share);
    drawn.minor_chance = (conserved ? 0.1 : 0.5) * rng_uniform(random);
    drawn.stray_chance = conserved ? 0.03 : 0.4;
    drawn.gap_chance = MIN(0.7, gap_rate * (rng_chance(random, gappy_share) ? 4 : 0.4));
    return drawn;
}

static size_t draw_symbol(rng *random, const site *at, bool may_be_gap)
{
    if (may_be_gap && rng_chance(random, at->gap_chance)) {
        return GAP;
    }
    if (rng_chance(random, at->stray_chance)) {
        return rng_below(random, BASES);
    }
    return rng_chance(random, at->minor_chance) ? at->minor : at->major;
}

/* The alignment goes on above the sequence's last base, so every site gets a symbol. */
static void draw_sequence(rng *random, site *sites, size_t rows, size_t length, char *letters)
{
    size_t taken = 0;
    for (size_t row = 0; row < rows; row++) {
        const size_t symbol = draw_symbol(random, &sites[row], rows - row > length - taken);
        sites[row].counts[symbol]++;
        if (symbol != GAP && taken < length) {
            letters[taken++] = symbols[symbol];
        }
    }
    letters[taken] = '\0';
}

bioopt_status puzzle_generate(puzzle_size size, uint64_t seed, puzzle *game)
{
    TRY(puzzle_check_size(size.count, size.rows));
    if (size.length == 0 || size.length > size.rows) {
        return FAIL(BIOOPT_ERROR_INPUT, "the length is %zu, but must be from 1 to the %zu rows",
                    size.length, size.rows);
    }
    rng random = rng_stream(seed, 0);
    site sites[MOST_ROWS];
    for (size_t row = 0; row < size.rows; row++) {
        sites[row] = draw_site(&random, (double)size.tokens / (double)(size.count * size.length));
    }
    char letters[MOST_COLUMNS][MOST_ROWS + 1];
    const char *sequences[MOST_COLUMNS];
    for (size_t i = 0; i < size.count; i++) {
        const bool is_short = i > 0 && size.length > 1 && rng_chance(&random, short_share);
        draw_sequence(&random, sites, size.rows, size.length - is_short, letters[i]);
        sequences[i] = letters[i];
    }
    char pairs[MOST_ROWS][3];
    const char *guides[MOST_ROWS];
    for (size_t row = 0; row < size.rows; row++) {
        guide_choose(sites[row].counts, pairs[row]);
        guides[row] = pairs[row];
    }
    /* So that every puzzle of this size has the same tokens, however many sequences are short. */
    const size_t tokens = MIN(size.tokens, size.count * (size.rows - size.length));
    return puzzle_init(game, &(puzzle_text){sequences, size.count, guides, size.rows, tokens, NAN});
}
