/* A tournament among the inputs gives the next k-mer. */
#include "kmer/storage/tournament.h"

/* An input's next k-mer. Ties go to the lower rank, so a row's cells come in column order. */
typedef struct {
    uint64_t high;
    uint64_t low;
    uint64_t rank; /* the input's number, or SPENT */
} contender;

#define SPENT UINT64_MAX

/* Node 1 is the final, node n is played between the winners of 2n and 2n + 1, and input i enters at
 * node `size` + i. A node keeps its loser, whom the winner's successor must meet on its way up. */
typedef struct {
    size_t size;
    contender *nodes;
    store_cursor *cursors;
    kmer last;
} tournament;

static kmer key_of(contender player)
{
    return (kmer)player.high << 64 | player.low;
}

static inline contender next_of(const tournament *games, size_t input)
{
    store_cursor *cursor = &games->cursors[input];
    if (!cursor_next(cursor) || cursor->key > games->last) {
        return (contender){UINT64_MAX, UINT64_MAX, SPENT};
    }
    /* There are more inputs than streams that a CPU follows by itself. */
    __builtin_prefetch(cursor->steps + MEMORY_ALIGNMENT);
    __builtin_prefetch(cursor->counts + MEMORY_ALIGNMENT);
    return (contender){(uint64_t)(cursor->key >> 64), (uint64_t)cursor->key, input};
}

/* Gives the winner and leaves the loser in the node. The outcome cannot be predicted, so they are
 * swapped under a mask and not by a branch. */
static inline contender play(contender player, contender *node)
{
    const contender held = *node;
    uint64_t wins = held.rank < player.rank;
    wins = (held.low < player.low) | ((held.low == player.low) & wins);
    wins = (held.high < player.high) | ((held.high == player.high) & wins);
    const uint64_t swap = -wins;
    const contender change = {(held.high ^ player.high) & swap, (held.low ^ player.low) & swap,
                              (held.rank ^ player.rank) & swap};
    *node = (contender){held.high ^ change.high, held.low ^ change.low, held.rank ^ change.rank};
    return (contender){player.high ^ change.high, player.low ^ change.low,
                       player.rank ^ change.rank};
}

/* Plays every game below a node for the first time, and gives their winner. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static contender play_first_games(const tournament *games, size_t node)
{
    if (node >= games->size) {
        return next_of(games, node - games->size);
    }
    games->nodes[node] = play_first_games(games, 2 * node);
    return play(play_first_games(games, 2 * node + 1), &games->nodes[node]);
}

static inline contender next_winner(const tournament *games, size_t last_winner)
{
    contender player = next_of(games, last_winner);
    for (size_t node = (games->size + last_winner) / 2; node > 0; node /= 2) {
        player = play(player, &games->nodes[node]);
    }
    return player;
}

/* Adds an input's cells to the `count` that a row has so far, and gives their new number. */
static inline size_t take_cells(store_cursor *cursor, size_t column, kmer_cell *cells, size_t count)
{
    size_t added = 1;
    if (cursor->columns == 1) {
        cells[count] = (kmer_cell){column, cursor_count(cursor)};
    } else {
        added = cursor_cells(cursor, cells + count);
        for (size_t i = count; i < count + added; i++) {
            cells[i].column += column;
        }
    }
    if (count > 0 && cells[count - 1].column == cells[count].column) {
        cells[count - 1].count += cells[count].count;
        if (--added > 0) {
            memmove(cells + count, cells + count + 1, added * sizeof *cells);
        }
    }
    return count + added;
}

static bioopt_status write_rows(const tournament *games, const entrant *entrants,
                                count_filter filter, kmer_cell *cells, kmer_store *merged)
{
    store_writer writer;
    writer_begin(&writer, merged);
    for (contender winner = play_first_games(games, 1); winner.rank != SPENT;) {
        const kmer key = key_of(winner);
        size_t count = 0;
        do {
            count = take_cells(&games->cursors[winner.rank], entrants[winner.rank].column, cells,
                               count);
            winner = next_winner(games, winner.rank);
        } while (key_of(winner) == key && winner.rank != SPENT);
        if (filter_passes(filter, cells, count)) {
            writer_add_row(&writer, key, cells, count);
        }
    }
    return writer_end(&writer);
}

/* The same for the runs of one sample, with no filter. */
static bioopt_status write_sums(const tournament *games, kmer_store *merged)
{
    sum_writer sums;
    sums_begin(&sums, merged);
    for (contender winner = play_first_games(games, 1); winner.rank != SPENT;
         winner = next_winner(games, winner.rank)) {
        sums_add(&sums, key_of(winner), cursor_count(&games->cursors[winner.rank]));
    }
    return sums_end(&sums);
}

bioopt_status tournament_merge(const entrant *entrants, size_t count, kmer_range range,
                               count_filter filter, kmer_store *merged)
{
    const tournament games = {
        .size = count,
        .nodes = memory_array(count, sizeof(contender)),
        .cursors = memory_array(count, sizeof(store_cursor)),
        .last = range.high,
    };
    kmer_cell *cells = memory_array(merged->columns + 1, sizeof(kmer_cell));
    bioopt_status status = BIOOPT_ERROR_MEMORY;
    if (games.nodes && games.cursors && cells) {
        for (size_t i = 0; i < count; i++) {
            games.cursors[i] = cursor_at_kmer(entrants[i].store, range.low);
        }
        status = merged->columns == 1 && !filter_drops_kmers(filter)
                     ? write_sums(&games, merged)
                     : write_rows(&games, entrants, filter, cells, merged);
    }
    memory_free(games.nodes);
    memory_free(games.cursors);
    memory_free(cells);
    return status;
}
