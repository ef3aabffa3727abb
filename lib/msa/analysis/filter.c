/* The paper's Pareto filter. A puzzle's front is that of its recorded solutions: for each number of
 * gaps, the best score with no more. A solution's proportion is its lead over the puzzle's worst
 * solution, divided by the front's lead at its own number of gaps. So 1 is on the front.
 *
 * Players tend to spend every token, so the game offers a puzzle with several limits to trace its
 * front. Solutions are therefore pooled over the limits. */
#include "msa/analysis/filter.h"

#include "msa/analysis/groups.h"

typedef struct {
    double threshold;
} filter_config;

static const option_spec filter_specs[] = {
    {"threshold", OPTION_REAL, offsetof(filter_config, threshold), "0.7", "0..1",
     .help = "Keep a solution that is at least this far from its puzzle's worst one to the Pareto "
             "front. 1 keeps only the front."},
};
const option_group filter_options = {filter_specs, LENGTH(filter_specs)};
static const option_group *const filter_groups[] = {&filter_options, NULL};

bioopt_status bioopt_filter_options_create(bioopt_options **options)
{
    return options_create(filter_groups, options);
}

typedef struct {
    int32_t score;
    uint16_t gaps;
    bool kept; /* at first, whether the record has a solution */
} point;

typedef struct {
    filter_config config;
    point *points; /* of each record */
    size_t solutions;
    puzzle_groups groups;
    bioopt_puzzles *kept;
} filtering;

static bioopt_status plot_record(void *context, size_t index, const puzzle_record *record)
{
    filtering *work = context;
    if (record->solution.present) {
        const row_set *board = record->solution.board;
        work->points[index] = (point){board_score(&record->game, board),
                                      (uint16_t)board_gaps(&record->game, board), true};
        work->solutions++;
    }
    return BIOOPT_OK;
}

/* Fills front[gaps] as far as any solution goes, and gives the worst score. */
static int32_t trace_front(const point *points, const size_t *members, size_t count, int32_t *front)
{
    int32_t worst = INT32_MAX;
    size_t traced = 0;
    for (size_t i = 0; i < count; i++) {
        const point each = points[members[i]];
        if (each.kept) {
            while (traced <= each.gaps) {
                front[traced++] = 0;
            }
            front[each.gaps] = MAX(front[each.gaps], each.score);
            worst = MIN(worst, each.score);
        }
    }
    for (size_t gaps = 1; gaps < traced; gaps++) {
        front[gaps] = MAX(front[gaps], front[gaps - 1]);
    }
    return worst;
}

static void judge_group(filtering *work, size_t group)
{
    const size_t *members = work->groups.members + work->groups.starts[group];
    const size_t count = group_size(&work->groups, group);
    int32_t front[MOST_COLUMNS * MOST_ROWS];
    const int32_t worst = trace_front(work->points, members, count, front);
    for (size_t i = 0; i < count; i++) {
        point *each = &work->points[members[i]];
        if (each->kept && each->score < front[each->gaps]) {
            const double proportion = (each->score - worst) / (double)(front[each->gaps] - worst);
            each->kept = proportion >= work->config.threshold;
        }
    }
}

static bioopt_status filter(const bioopt_puzzles *solved, const bioopt_options *options,
                            filtering *work)
{
    TRY(options_read(options, &filter_options, &work->config));
    TRY(ALLOC(work->points, solved->count));
    TRY(groups_find(solved, TOKENS_POOLED, plot_record, work, &work->groups));
    if (work->solutions == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "there is nothing to filter: no record has a solution");
    }
    for (size_t group = 0; group < work->groups.count; group++) {
        judge_group(work, group);
    }
    TRY(records_create(&work->kept));
    for (size_t i = 0; i < solved->count; i++) {
        TRY(work->points[i].kept ? records_add_range(work->kept, solved, i, 1) : BIOOPT_OK);
    }
    return BIOOPT_OK;
}

bioopt_status filter_records(const bioopt_puzzles *solved, const bioopt_options *options,
                             bioopt_puzzles **kept)
{
    filtering work = {0};
    const bioopt_status status = filter(solved, options, &work);
    memory_free(work.points);
    groups_clear(&work.groups);
    return records_hand_over(work.kept, status, kept);
}

bioopt_status bioopt_puzzles_filter(const bioopt_puzzles *solved, const bioopt_options *options,
                                    bioopt_puzzles **kept)
{
    REQUIRE_OUT(kept);
    REQUIRE(solved);
    bioopt_options *own = NULL;
    TRY(options_copy(options, filter_groups, &own));
    const bioopt_status status = filter_records(solved, own, kept);
    bioopt_options_destroy(own);
    return status;
}
