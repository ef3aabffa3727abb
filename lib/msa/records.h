/* A list of records. A record is a puzzle and whatever is known of it. It takes over 10 KB, so the
 * list holds each in a few hundred bytes, and unpacks one on demand. */
#pragma once

#include "io/source.h"
#include "msa/board.h"

#include <bioopt/puzzles.h>

enum { HARDEST = 9 }; /* difficulties start at 1 */

/* Where in an alignment a puzzle was carved. All count from 0. */
typedef struct {
    size_t width;                /* the rows that stand for a column; 0 if there is no origin */
    uint32_t columns[MOST_ROWS]; /* of the alignment, for each of those rows; rising */
    uint32_t sequences[MOST_COLUMNS]; /* of the alignment, for each of the puzzle's */
} puzzle_origin;

/* What a player made of a puzzle. A zeroed one is no solution. */
typedef struct {
    bool present;
    bool proven_optimal;
    int32_t bound;      /* no solution scores more, in twentieths; 0 if that is not known */
    const char *player; /* or NULL */
    row_set board[MOST_COLUMNS];

    /* The Pareto front, if it was kept: boards of column_count sets each, by rising gaps. */
    const row_set *front;
    size_t front_count;
} puzzle_solution;

/* Apart from `game`, zero means absent. */
typedef struct {
    puzzle game;
    const char *id;
    const char *family; /* shared by puzzles that differ only in their tokens */
    int32_t difficulty;
    puzzle_origin origin;
    bool has_source;
    row_set source[MOST_COLUMNS]; /* the alignment's own solution, which may overspend the tokens */
    puzzle_solution solution;     /* within the tokens, unless it is `source` */
} puzzle_record;

struct bioopt_puzzles {
    owners holders;
    size_t count;
    size_t *starts; /* of each record in `packed` */
    size_t capacity;
    bioopt_buffer packed;
    char *unsolved_place; /* "FILE:LINE" of the first record without a solution, if it is known */
};

/* An empty list. Add to it only until it is shared. */
CHECKED bioopt_status records_create(bioopt_puzzles **list);

/* From JSON in any of the layouts of docs/puzzle.md. There is at least one record. */
CHECKED bioopt_status records_load(source from, bioopt_puzzles **list);

bioopt_puzzles *records_retain(const bioopt_puzzles *self);

/* Gives a new list to the caller if `status` is good, and otherwise destroys it. */
CHECKED bioopt_status records_hand_over(bioopt_puzzles *self, bioopt_status status,
                                        bioopt_puzzles **handle);

/* Copies the record and all that it points to, which must not be in this list. */
CHECKED bioopt_status records_add(bioopt_puzzles *self, const puzzle_record *record);

/* Copies records of another list without unpacking them. */
CHECKED bioopt_status records_add_range(bioopt_puzzles *self, const bioopt_puzzles *from,
                                        size_t first, size_t count);

/* The record's pointers last until the list is added to or destroyed. Threads may share a list. */
void records_get(const bioopt_puzzles *self, size_t index, puzzle_record *record);
