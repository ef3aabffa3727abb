/* Cuts puzzles out of an alignment.
 *
 * A draw starts at a random letter, and takes its sequence and others that have letters nearby. The
 * board's rows are the next columns in which any of those has a letter, so insert columns that they
 * leave empty cost nothing. Each fragment is the first letters of its sequence in that window.
 *
 * Draws are repeated until one is new and meets the standard in force. A difficulty that fails for
 * too long lowers its standard, so that a poor alignment still gives what it can. */
#include "core/names.h"
#include "core/options.h"
#include "core/random.h"
#include "core/text.h"
#include "msa/alignment.h"
#include "msa/players/solver.h"
#include "msa/records.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    size_t count;
    size_t length;
    size_t rows;
    size_t least_tokens;
    size_t most_tokens;
} level_size;

static const level_size sizes[HARDEST] = {
    {6, 5, 8, 3, 6},      {7, 6, 9, 5, 8},      {7, 7, 10, 6, 10},
    {8, 8, 11, 8, 13},    {10, 9, 12, 10, 16},  {12, 9, 12, 12, 20},
    {14, 10, 13, 14, 23}, {16, 10, 13, 16, 26}, {19, 10, 13, 18, 30},
};

typedef enum {
    STANDARD_GAME,     /* of full size, with gaps that matter in the source, and par within reach */
    STANDARD_PLAYABLE, /* some move beats the start */
    STANDARD_REISSUED, /* the same, but a board may come again with other tokens */
    STANDARD_DULL,     /* the start may be the best */
    STANDARD_ANY,      /* and smaller boards are drawn too */
    STANDARD_SPENT
} standard;

enum {
    PATIENCE = 3000,        /* failures in a row that lower a standard */
    MOST_CANDIDATES = 4096, /* sequences that one draw looks at */
};

/* Under STANDARD_GAME: the share of count x length bricks that a board has, and the share of its
 * bricks that the source's gaps gain in points. */
static const double least_fill = 0.8;
static const double least_gain = 0.1;

typedef struct {
    int64_t count;
    int64_t difficulty;
    int64_t seed;
} carve_config;

static const option_spec carve_specs[] = {
    {"count", OPTION_INT, offsetof(carve_config, count), NULL, "1..10000000",
     .help = "How many puzzles to cut. Without it, 100, or as many as a tiny alignment gives."},
    {"difficulty", OPTION_INT, offsetof(carve_config, difficulty), NULL, "1..9",
     .help = "From 6 sequences of 5 bases to 19 of 10. Without it, the nine take turns."},
    {"seed", OPTION_INT, offsetof(carve_config, seed), "1", "0..",
     .help = "Seed of all random choices. The same seed gives the same puzzles."},
};
static const option_group carve_options = {carve_specs, LENGTH(carve_specs)};
static const option_group *const carve_groups[] = {&carve_options, NULL};

enum { USUAL_COUNT = 100 };

typedef struct {
    const bioopt_alignment *from;
    char (*guides)[3]; /* of each column */
    uint32_t *order;   /* the sequences that have letters, shuffled a little by each draw */
    size_t order_count;
    rng random;
    solver *solver;
    standard standards[HARDEST];
    name_list seen;
    bioopt_puzzles *list;
    puzzle_record record; /* the latest draw */
} carver;

typedef struct {
    size_t symbols[BASES + 1]; /* the last counts ambiguous letters, and then gaps */
    size_t begun;              /* sequences whose first letter is here */
    size_t ended;
} column_tally;

static void tally_sequence(const bioopt_alignment *from, size_t sequence, column_tally *tallies)
{
    const size_t first = from->starts[sequence];
    const size_t end = from->starts[sequence + 1];
    for (size_t at = first; at < end; at++) {
        tallies[from->columns[at]].symbols[letter_base(from->letters[at])]++;
    }
    tallies[from->columns[first]].begun++;
    tallies[from->columns[end - 1]].ended++;
}

/* The gaps before and after a sequence mean that it was not read there, so they do not count. */
static void choose_guides(carver *self, column_tally *tallies)
{
    size_t spanning = 0;
    for (size_t column = 0; column < self->from->width; column++) {
        size_t *symbols = tallies[column].symbols;
        spanning += tallies[column].begun;
        size_t letters = 0;
        for (size_t base = 0; base <= BASES; base++) {
            letters += symbols[base];
        }
        symbols[BASES] = spanning - letters;
        guide_choose(symbols, self->guides[column]);
        spanning -= tallies[column].ended;
    }
}

static bioopt_status survey(carver *self)
{
    const bioopt_alignment *from = self->from;
    column_tally *tallies = NULL;
    TRY(ALLOC(self->order, from->count));
    TRY(ALLOC(self->guides, from->width));
    TRY(ALLOC(tallies, from->width));
    for (size_t i = 0; i < from->count; i++) {
        if (alignment_length(from, i) > 0) {
            self->order[self->order_count++] = (uint32_t)i;
            tally_sequence(from, i, tallies);
        }
    }
    choose_guides(self, tallies);
    memory_free(tallies);
    return BIOOPT_OK;
}

/* The part of a sequence that is still to be laid on the board, as places in `letters`. */
typedef struct {
    uint32_t sequence;
    size_t next;
    size_t end;
} strand;

typedef struct {
    strand strands[MOST_COLUMNS]; /* by rising sequence */
    size_t count;
} strand_set;

static void add_strand(strand_set *set, strand added)
{
    size_t at = set->count++;
    for (; at > 0 && set->strands[at - 1].sequence > added.sequence; at--) {
        set->strands[at] = set->strands[at - 1];
    }
    set->strands[at] = added;
}

/* Draws without replacement, `taken` having been drawn. */
static uint32_t draw_sequence(carver *self, size_t taken)
{
    const size_t place = taken + rng_below(&self->random, self->order_count - taken);
    const uint32_t sequence = self->order[place];
    self->order[place] = self->order[taken];
    self->order[taken] = sequence;
    return sequence;
}

static void draw_strands(carver *self, level_size size, strand_set *set)
{
    const bioopt_alignment *from = self->from;
    const uint32_t leader = draw_sequence(self, 0);
    const size_t end = from->starts[leader + 1];
    const size_t start = end - 1 - rng_below(&self->random, alignment_length(from, leader));
    const uint32_t nearby = from->columns[MIN(start + size.length, end) - 1];
    set->count = 0;
    add_strand(set, (strand){leader, start, end});
    const size_t candidates = MIN(self->order_count, MOST_CANDIDATES);
    for (size_t taken = 1; taken < candidates && set->count < size.count; taken++) {
        const uint32_t sequence = draw_sequence(self, taken);
        const strand other = {sequence, alignment_seek(from, sequence, from->columns[start]),
                              from->starts[sequence + 1]};
        if (other.next < other.end && from->columns[other.next] <= nearby) {
            add_strand(set, other);
        }
    }
}

enum { NO_COLUMN = INT32_MAX };

static uint32_t next_column(const bioopt_alignment *from, const strand *part)
{
    return part->next < part->end ? from->columns[part->next] : NO_COLUMN;
}

/* Finds the window's columns, and for each strand the rows in which it has letters. */
static void find_window(const bioopt_alignment *from, strand_set set, size_t rows,
                        puzzle_origin *origin, row_set *occupied)
{
    for (origin->width = 0; origin->width < rows; origin->width++) {
        uint32_t column = NO_COLUMN;
        for (size_t i = 0; i < set.count; i++) {
            column = MIN(column, next_column(from, &set.strands[i]));
        }
        if (column == NO_COLUMN) {
            return;
        }
        origin->columns[origin->width] = column;
        for (size_t i = 0; i < set.count; i++) {
            const bool is_here = next_column(from, &set.strands[i]) == column;
            occupied[i] |= (row_set)is_here << origin->width;
            set.strands[i].next += is_here;
        }
    }
}

/* Spells the first `length` letters as the game would, and gives their rows. */
static row_set cut_fragment(const char *letters, row_set occupied, size_t length, char *fragment)
{
    row_set rest = occupied;
    for (size_t i = 0; rest && i < length; i++, rest &= rest - 1) {
        *fragment++ = "ACGTN"[letter_base(letters[i])];
    }
    *fragment = '\0';
    return occupied & ~rest;
}

static void draw_puzzle(carver *self, level_size size)
{
    puzzle_record *record = &self->record;
    puzzle_origin *origin = &record->origin;
    strand_set set;
    draw_strands(self, size, &set);
    row_set occupied[MOST_COLUMNS] = {0};
    find_window(self->from, set, size.rows, origin, occupied);

    char fragments[MOST_COLUMNS][MOST_ROWS + 1];
    const char *sequences[MOST_COLUMNS];
    const char *guides[MOST_ROWS];
    puzzle_text text = {sequences, 0, guides, size.rows, 0, NAN};
    for (size_t i = 0; i < set.count; i++) {
        if (occupied[i]) { /* another's long insertion may have filled the window */
            const char *letters = self->from->letters + set.strands[i].next;
            record->source[text.count] =
                cut_fragment(letters, occupied[i], size.length, fragments[i]);
            origin->sequences[text.count] = set.strands[i].sequence;
            sequences[text.count++] = fragments[i];
        }
    }
    for (size_t row = 0; row < size.rows; row++) {
        guides[row] = row < origin->width ? self->guides[origin->columns[row]] : "--";
    }
    text.tokens = size.most_tokens;
    puzzle_fill(&record->game, &text);
}

/* The same for boards that differ only in the order of their sequences. */
static uint64_t board_identity(const puzzle *game)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < game->column_count; i++) {
        hash += mix_bits(name_hash(game->columns[i].letters));
    }
    for (size_t base = 0; base < BASES; base++) {
        hash = rng_split(hash, game->accepts[base]);
    }
    return rng_split(hash, game->rows);
}

static bool is_like_the_game(const carver *self, level_size size)
{
    const puzzle *game = &self->record.game;
    size_t bricks = 0;
    for (size_t i = 0; i < game->column_count; i++) {
        if (strchr(game->columns[i].letters, 'N')) {
            return false;
        }
        bricks += game->columns[i].length;
    }
    row_set start[MOST_COLUMNS];
    board_start(game, start);
    const double gain =
        in_points(board_score(game, self->record.source) - board_score(game, start));
    const size_t count = MIN(size.count, self->order_count);
    return game->column_count == count && self->record.origin.width == size.rows &&
           (double)bricks >= least_fill * (double)(count * size.length) &&
           gain >= least_gain * (double)bricks;
}

/* Gives the puzzle's identity. At first its tokens follow from its board, so no board comes twice.
 */
static uint64_t draw_tokens(carver *self, level_size size, standard wanted)
{
    puzzle *game = &self->record.game;
    const uint64_t identity = board_identity(game);
    rng of_board = {identity};
    const size_t extra = rng_below(wanted < STANDARD_REISSUED ? &of_board : &self->random,
                                   size.most_tokens - size.least_tokens + 1);
    game->tokens = MIN(game->tokens, size.least_tokens + extra);
    return identity + game->tokens;
}

static bool is_worth_playing(carver *self, standard wanted)
{
    const puzzle *game = &self->record.game;
    if (wanted != STANDARD_GAME) {
        return wanted >= STANDARD_DULL || puzzle_has_good_move(game);
    }
    const pareto_front *best = solver_solve(self->solver, game, SOLVE_OPTIMUM, (solver_budget){0});
    return in_points(best->scores[best->gaps]) >= puzzle_par(game);
}

/* Draws once, and adds the puzzle if it is new and meets the standard. */
static bioopt_status try_to_add(carver *self, level_size size, standard wanted)
{
    if (wanted == STANDARD_ANY) {
        size.count -= rng_below(&self->random, size.count - 1);
        size.length -= rng_below(&self->random, size.length - 1);
        size.least_tokens = 1;
    }
    draw_puzzle(self, size);
    if (wanted == STANDARD_GAME && !is_like_the_game(self, size)) {
        return BIOOPT_OK;
    }
    char name[sizeof "ffffffffffffffff"];
    text_format(name, sizeof name, "%" PRIx64, draw_tokens(self, size, wanted));
    if (names_find(&self->seen, name) != NAME_ABSENT || !is_worth_playing(self, wanted)) {
        return BIOOPT_OK;
    }
    size_t index = 0;
    TRY(names_add(&self->seen, name, &index));
    return records_add(self->list, &self->record);
}

/* Adds one puzzle, unless the difficulty has no more down to the `lowest` standard. */
static bioopt_status carve_one(carver *self, size_t level, standard lowest)
{
    const size_t count = self->list->count;
    self->record.difficulty = (int32_t)level + 1;
    for (standard *wanted = &self->standards[level]; *wanted <= lowest; (*wanted)++) {
        for (size_t tries = 0; tries < PATIENCE; tries++) {
            TRY(try_to_add(self, sizes[level], *wanted));
            if (self->list->count > count) {
                return BIOOPT_OK;
            }
        }
    }
    return BIOOPT_OK;
}

static bioopt_status take_turns(carver *self, size_t count, size_t difficulty, standard lowest)
{
    for (size_t turn = 0, idle = 0; self->list->count < count && idle < HARDEST; turn++) {
        const size_t before = self->list->count;
        TRY(carve_one(self, difficulty ? difficulty - 1 : turn % HARDEST, lowest));
        idle = self->list->count > before ? 0 : idle + 1;
    }
    return BIOOPT_OK;
}

static bioopt_status carve_all(carver *self, carve_config config)
{
    TRY(records_create(&self->list));
    TRY(solver_create(&self->solver));
    TRY(survey(self));
    const size_t count = config.count ? (size_t)config.count : USUAL_COUNT;
    /* A dull puzzle is taken only when no difficulty has a better one. */
    for (standard lowest = STANDARD_REISSUED; lowest < STANDARD_SPENT; lowest++) {
        TRY(take_turns(self, count, (size_t)config.difficulty, lowest));
    }
    if (self->list->count < (size_t)config.count) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "the alignment is too small or too uniform for %zu distinct puzzles: it gave "
                    "%zu. Ask for no more than that",
                    count, self->list->count);
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_carve_options_create(bioopt_options **options)
{
    return options_create(carve_groups, options);
}

static bioopt_status read_config(const bioopt_options *given, carve_config *config)
{
    bioopt_options *options = NULL;
    TRY(options_copy(given, carve_groups, &options));
    const bioopt_status status = options_read(options, &carve_options, config);
    bioopt_options_destroy(options);
    return status;
}

bioopt_status bioopt_alignment_carve(const bioopt_alignment *alignment,
                                     const bioopt_options *options, bioopt_puzzles **puzzles)
{
    REQUIRE_OUT(puzzles);
    REQUIRE(alignment);
    carve_config config;
    TRY(read_config(options, &config));
    TRY(alignment_check_aligned(alignment));
    carver self = {.from = alignment,
                   .random = rng_stream((uint64_t)config.seed, 0),
                   .record.has_source = true};
    const bioopt_status status = carve_all(&self, config);
    memory_free(self.solver);
    memory_free(self.guides);
    memory_free(self.order);
    names_clear(&self.seen);
    return records_hand_over(self.list, status, puzzles);
}
