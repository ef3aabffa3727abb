#include "msa/players/play_options.h"

#include "core/parallel.h"

#include <bioopt/play.h>

#define AT(field) offsetof(play_settings, field)

static const option_spec play_specs[] = {
    {"player", OPTION_CHOICE, AT(player), "exact", PLAYER_NAMES,
     .help = "The exact solver, one of the paper's players, or the source alignment's solution."},
    {"front", OPTION_FLAG, AT(front), "false",
     .help = "Also give the Pareto front of score against gaps, with a board for each point."},
    {"effort", OPTION_INT, AT(effort), SOLVER_EFFORT_TEXT, "1..",
     .help = "Leave a puzzle unproven after this much work; a hundred million takes about a third "
             "of a second."},
    {"time_limit", OPTION_REAL, AT(time_limit), NULL, "0..",
     .help = "Leave a puzzle unproven after this many seconds, in place of the default effort."},
    {"seed", OPTION_INT, AT(seed), "1", "0..",
     .help = "Seed of the random and stochastic players. The same seed gives the same result."},
};
static const option_group play_options = {play_specs, LENGTH(play_specs)};
static const option_group *const groups[] = {&play_options, &thread_options, NULL};

bioopt_status bioopt_play_options_create(bioopt_options **options)
{
    return options_create(groups, options);
}

static bioopt_status read_own(const bioopt_options *options, play_settings *settings)
{
    TRY(options_read(options, &play_options, settings));
    if (settings->front && settings->player != PLAYER_EXACT) {
        return FAIL(BIOOPT_ERROR_OPTION, "front needs the player exact, not %s",
                    player_name(settings->player));
    }
    if (options_given(options, "time_limit") && !options_given(options, "effort")) {
        settings->effort = INT64_MAX;
    }
    return parallel_threads(options, &settings->threads);
}

bioopt_status play_settings_read(const bioopt_options *options, play_settings *settings)
{
    bioopt_options *own = NULL;
    TRY(options_copy(options, groups, &own));
    const bioopt_status status = read_own(own, settings);
    bioopt_options_destroy(own);
    return status;
}
