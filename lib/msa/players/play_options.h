/* The options of playing puzzles, and of hints. */
#pragma once

#include "msa/players/player.h"

typedef struct {
    player_id player;
    bool front;
    int64_t effort;
    double time_limit; /* for each puzzle; NaN for none */
    int64_t seed;
    size_t threads;
} play_settings;

/* `options` is a caller's, or NULL for the defaults. */
CHECKED bioopt_status play_settings_read(const bioopt_options *options, play_settings *settings);
