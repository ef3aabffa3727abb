/* The comparison table: for each player and band of difficulty, means over the puzzles. */
#pragma once

#include "io/json.h"
#include "msa/analysis/measures.h"

/* Columns are counted by their gaps: 0, 1, 2, and 3 or more. */
enum { GAP_CLASSES = 4 };

/* What is measured of each solution. */
typedef enum {
    FIGURE_SCORE,
    FIGURE_SHARE,
    FIGURE_OPTIMAL,
    FIGURE_GAPS,
    FIGURE_OVERSPENT,
    FIGURE_COLUMNS,
    FIGURE_COSINE = FIGURE_COLUMNS + GAP_CLASSES, /* from here on they need a reference */
    FIGURE_HAMMING,
    FIGURE_JENSEN_SHANNON,
    FIGURE_LEVENSHTEIN,
    FIGURE_INCOMPATIBILITIES,
    FIGURES
} figure;

typedef struct {
    double of[FIGURES];
} figures;

/* `reference` may be NULL, which leaves the figures that need it at 0. */
figures figures_measure(const puzzle *game, const row_set *board, int32_t optimum,
                        const consensus *reference);

typedef enum { BAND_EASY, BAND_MEDIUM, BAND_HARD, BAND_UNRATED, BAND_ALL, BANDS } band;

band band_of(int32_t difficulty);

typedef struct {
    size_t puzzles;
    size_t compared; /* the puzzles that have a reference */
    size_t solutions;
    figures sums; /* over the puzzles, of the mean of each one's solutions */
} band_tally;

/* NaN if there is nothing to average. */
double tally_mean(const band_tally *tally, size_t which);

/* Adds the mean of each figure to the open object. */
void tally_put_json(const band_tally *tally, json_writer *json);

typedef struct {
    const char *name;
    bool recorded; /* rather than played here */
    band_tally bands[BANDS];
} standing;

/* Adds one of the `count` solutions that a player has of a puzzle. `first` marks one of them. */
typedef struct {
    band level;
    bool compared;
    size_t count;
    bool first;
} solution_place;

void standing_add(standing *self, const figures *found, solution_place place);

typedef struct {
    standing *players;
    size_t player_count;
    bool recorded_reference; /* or else it is the exact solver */
    const char *reference;   /* the one recorded player who is the reference, or NULL */
    size_t puzzles;          /* that have been played */
    size_t unplayed;
    size_t unproven;
    const bioopt_options *options;
} standings;

CHECKED bioopt_status standings_print(const standings *self, bioopt_format format,
                                      bioopt_buffer *text);
