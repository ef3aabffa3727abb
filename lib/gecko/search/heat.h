/* Searches that run side by side, a generation of each at a time, with all their individuals scored
 * in one parallel loop. Whenever a heat stops, its searches have had the same budget. */
#pragma once

#include "gecko/search/search.h"

/* A zeroed one is empty. */
typedef struct {
    size_t count; /* 0 until it begins */
    search *searches;
    score_request *requests;
    size_t generations;
    uint64_t evaluations;
    bioopt_buffer restored; /* from a checkpoint, until the searches exist to take it */
} heat;

/* Starts a search for each entry, and goes on from what a checkpoint left. */
CHECKED bioopt_status heat_begin(heat *self, const search_entry *entries, size_t count);
void heat_clear(heat *self);

/* If the run is cancelled meanwhile, the generation is left for the next call. */
CHECKED bioopt_status heat_run_generation(heat *self, scorer *judge, const bioopt_run *run);

/* The least of the searches' latest fitnesses; NaN before the first generation. */
double heat_best(const heat *self);

/* Whether every search rests, and whether any does so because it has settled. */
bool heat_rests(const heat *self);
bool heat_settled(const heat *self);

/* Whether it has begun, and rests or has run that many generations. */
bool heat_is_over(const heat *self, size_t generations);

/* How much is done of `count` heats of that length, when `done` are over and this is the next. */
double heat_fraction(const heat *self, size_t generations, size_t done, size_t count);

CHECKED bioopt_status heat_archive(heat *self, archive *state);
