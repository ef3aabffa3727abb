/* The exact solver's time for a puzzle, boards included, and each player's share of the optimum.
 *
 *     puzzles [ALIGNMENT...]    generated puzzles of several sizes, and the hardest carved ones
 *
 * A puzzle's time is the least CPU time of a few trials.
 */
#include "must.h"

#include "msa/players/player.h"
#include "msa/puzzle_generator.h"
#include "msa/records.h"

#include <math.h>
#include <time.h>

enum { TRIALS = 3, TITLE_SIZE = 64 };

static const double long_enough = 0.01; /* seconds, for one trial to do */

static const struct {
    puzzle_size size;
    size_t count;
} generated[] = {
    {{6, 5, 8, 6}, 2000},    {{12, 9, 12, 20}, 2000}, {{19, 10, 13, 30}, 2000},
    {{32, 20, 24, 64}, 200}, {{32, 32, 40, 128}, 20}, {{64, 56, 64, 255}, 10},
};

typedef struct {
    char title[TITLE_SIZE];
    bioopt_puzzles *puzzles;
} subject;

static subject generate(puzzle_size size, size_t count)
{
    subject made = {0};
    snprintf(made.title, sizeof made.title, "%zux%zu, %zu rows, %zu tokens", size.count,
             size.length, size.rows, size.tokens);
    must(records_create(&made.puzzles));
    puzzle_record record = {0};
    for (size_t seed = 1; seed <= count; seed++) {
        must(puzzle_generate(size, seed, &record.game));
        must(records_add(made.puzzles, &record));
    }
    return made;
}

/* Equally many from each alignment, all with the most tokens that carving gives. */
static subject carve(char **paths, size_t count)
{
    subject made = {.title = "Carved 19x10, 13 rows, 30 tokens"};
    must(records_create(&made.puzzles));
    bioopt_options *options = NULL;
    must(bioopt_carve_options_create(&options));
    must(bioopt_options_set_int(options, "difficulty", HARDEST));
    must(bioopt_options_set_int(options, "count", 250));
    for (char **path = paths; path < paths + count; path++) {
        bioopt_alignment *alignment = NULL;
        bioopt_puzzles *carved = NULL;
        must(bioopt_alignment_read(*path, &alignment));
        must(bioopt_alignment_carve(alignment, options, &carved));
        for (size_t i = 0; i < carved->count; i++) {
            puzzle_record record;
            records_get(carved, i, &record);
            record.game.tokens = 30;
            must(records_add(made.puzzles, &record));
        }
        bioopt_puzzles_destroy(carved);
        bioopt_alignment_destroy(alignment);
    }
    bioopt_options_destroy(options);
    return made;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double time_one(solver *search, const puzzle *game, solver_goal goal)
{
    double least = INFINITY;
    for (size_t trial = 0; trial < TRIALS && (trial == 0 || least < long_enough); trial++) {
        const double start = cpu_seconds();
        solver_solve(search, game, goal, (solver_budget){0});
        least = fmin(least, cpu_seconds() - start);
    }
    return 1e6 * least;
}

static void print_times(solver *search, const bioopt_puzzles *puzzles, solver_goal goal)
{
    const size_t count = puzzles->count;
    double *times = NULL;
    must(ALLOC(times, count));
    size_t proven = 0;
    puzzle_record record;
    for (size_t i = 0; i < count; i++) {
        records_get(puzzles, i, &record);
        times[i] = time_one(search, &record.game, goal);
        proven += solver_front(search)->proven;
    }
    qsort(times, count, sizeof *times, compare_times);
    printf(" %s | %.1f | %.0f | %.0f | %zu of %zu |\n", goal == SOLVE_FRONT ? "front" : "optimum",
           times[count / 2], times[count * 99 / 100], times[count - 1], proven, count);
    memory_free(times);
}

/* Shares are of the exact player's score, and the last is that of its bound. */
static void print_shares(solver *search, const bioopt_puzzles *puzzles)
{
    double totals[PLAYERS] = {0};
    double bounds = 0;
    puzzle_record record;
    row_set board[MOST_COLUMNS];
    for (size_t i = 0; i < puzzles->count; i++) {
        records_get(puzzles, i, &record);
        player_turn turn = {.game = &record.game, .random = rng_stream(1, i), .scratch = search};
        for (player_id player = 0; player < PLAYER_SOURCE; player++) {
            player_play(player, &turn, board);
            totals[player] += board_score(&record.game, board);
            bounds += player == PLAYER_EXACT ? solver_front(search)->bound : 0;
        }
    }
    for (player_id player = PLAYER_RANDOM; player < PLAYER_SOURCE; player++) {
        printf(" %.3f |", totals[player] / totals[PLAYER_EXACT]);
    }
    printf(" %.3f |\n", bounds / totals[PLAYER_EXACT]);
}

static void print_tables(const subject *subjects, size_t count)
{
    solver *search = NULL;
    must(solver_create(&search));
    puts("| Puzzles | Goal | Median, µs | 99th percentile | Worst | Proven |");
    for (const subject *each = subjects; each < subjects + count; each++) {
        for (solver_goal goal = SOLVE_OPTIMUM; goal <= SOLVE_FRONT; goal++) {
            printf("| %s |", each->title);
            print_times(search, each->puzzles, goal);
        }
    }
    printf("\n| Puzzles |");
    for (player_id player = PLAYER_RANDOM; player < PLAYER_SOURCE; player++) {
        printf(" %s |", player_name(player));
    }
    puts(" Bound |");
    for (const subject *each = subjects; each < subjects + count; each++) {
        printf("| %s |", each->title);
        print_shares(search, each->puzzles);
    }
    memory_free(search);
}

int main(int argc, char **argv)
{
    subject subjects[LENGTH(generated) + 1];
    size_t count = 0;
    for (; count < LENGTH(generated); count++) {
        subjects[count] = generate(generated[count].size, generated[count].count);
    }
    if (argc > 1) {
        subjects[count++] = carve(argv + 1, (size_t)argc - 1);
    }
    print_tables(subjects, count);
    for (size_t i = 0; i < count; i++) {
        bioopt_puzzles_destroy(subjects[i].puzzles);
    }
    return EXIT_SUCCESS;
}
