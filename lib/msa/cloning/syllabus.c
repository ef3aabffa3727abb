/* Puzzles are held out whole: with all their solutions, and under every token limit. Each set is
 * then sorted by the size of its boards and cut into shards, so that no board needs padding. */
#include "msa/cloning/syllabus.h"

#include "msa/analysis/filter.h"
#include "msa/analysis/groups.h"

#include <math.h>

enum { SIZES = MOST_COLUMNS * MOST_ROWS };
enum { MOST_SHARD_CELLS = SIZES };   /* which bounds a pass's memory */
enum { USUAL_MOST_HELD_OUT = 1000 }; /* puzzles */

typedef struct {
    uint16_t size; /* (columns - 1) * MOST_ROWS + rows - 1 */
    bool legal;
    shard_set *set; /* NULL if it is in neither */
} entry;

typedef struct {
    syllabus_rules rules;
    entry *entries; /* for each record of the list */
    puzzle_groups groups;
    uint32_t *usable; /* the groups that have a legal solution */
} sorting;

static bioopt_status check_solved(const bioopt_puzzles *list)
{
    for (size_t i = 0; i < list->count; i++) {
        puzzle_record record;
        records_get(list, i, &record);
        if (!record.solution.present) {
            return FAIL(
                BIOOPT_ERROR_INPUT,
                "%s: record %zu has no solution to imitate; have a player solve the puzzles "
                "first",
                list->unsolved_place ? list->unsolved_place : "the puzzles", i + 1);
        }
    }
    return BIOOPT_OK;
}

static bioopt_status survey_record(void *context, size_t index, const puzzle_record *record)
{
    const puzzle *game = &record->game;
    entry *entries = context;
    entries[index].size = (uint16_t)((game->column_count - 1) * MOST_ROWS + game->rows - 1);
    entries[index].legal = board_gaps(game, record->solution.board) <= game->tokens;
    return BIOOPT_OK;
}

/* Puts a group's legal records in a set, and says whether it has any. */
static bool assign_group(sorting *work, size_t group, shard_set *set)
{
    bool any = false;
    for (size_t i = work->groups.starts[group]; i < work->groups.starts[group + 1]; i++) {
        entry *each = &work->entries[work->groups.members[i]];
        each->set = each->legal ? set : NULL;
        any |= each->legal;
    }
    return any;
}

/* One puzzle at least is left to train on. Of very few, none is held out unless asked, as chance
 * would then choose the weights. */
static size_t count_held_out(double share, size_t puzzles)
{
    enum { FEWEST_TO_SPLIT = 20 };
    if (share == OPTION_AUTO && puzzles < FEWEST_TO_SPLIT) {
        return 0;
    }
    const double wanted = share == OPTION_AUTO ? fmin(0.1 * (double)puzzles, USUAL_MOST_HELD_OUT)
                                               : share * (double)puzzles;
    return MIN(MAX((size_t)lround(wanted), wanted > 0), puzzles - 1);
}

static bioopt_status split(syllabus *self, sorting *work)
{
    TRY(ALLOC(work->usable, work->groups.count));
    size_t puzzles = 0;
    for (size_t group = 0; group < work->groups.count; group++) {
        if (assign_group(work, group, &self->training)) {
            work->usable[puzzles++] = (uint32_t)group;
        }
    }
    if (puzzles == 0) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "there is nothing to imitate: every solution has more gaps than tokens");
    }
    rng random = {work->rules.seed};
    rng_shuffle(&random, work->usable, puzzles);
    self->held_out.puzzles = count_held_out(work->rules.held_out, puzzles);
    self->training.puzzles = puzzles - self->held_out.puzzles;
    for (size_t i = 0; i < self->held_out.puzzles; i++) {
        assign_group(work, work->usable[i], &self->held_out);
    }
    return BIOOPT_OK;
}

/* Adds shards for `count` more boards of one size. */
static void cut(shard_set *set, size_t size, size_t count, size_t shard_boards)
{
    const size_t columns = size / MOST_ROWS + 1;
    const size_t rows = size % MOST_ROWS + 1;
    const size_t most = MIN(shard_boards, MOST_SHARD_CELLS / (columns * rows));
    for (size_t left = (count + most - 1) / most; left > 0; left--) {
        const shard part = {set->records + set->count, count / left, columns, rows};
        set->order[set->shard_count] = (uint32_t)set->shard_count;
        set->shards[set->shard_count++] = part;
        set->count += part.count;
        set->cells += shard_cells(&part);
        count -= part.count;
    }
}

/* A counting sort by size. */
static bioopt_status gather(shard_set *set, const sorting *work, size_t records)
{
    uint32_t places[SIZES] = {0};
    size_t total = 0;
    for (size_t i = 0; i < records; i++) {
        places[work->entries[i].size] += work->entries[i].set == set;
        total += work->entries[i].set == set;
    }
    TRY(ALLOC(set->records, total));
    TRY(ALLOC(set->shards, total));
    TRY(ALLOC(set->order, total));
    for (size_t size = 0; size < SIZES; size++) {
        const size_t count = places[size];
        places[size] = (uint32_t)set->count;
        cut(set, size, count, work->rules.shard_boards);
    }
    for (size_t i = 0; i < records; i++) {
        if (work->entries[i].set == set) {
            set->records[places[work->entries[i].size]++] = (uint32_t)i;
        }
    }
    return BIOOPT_OK;
}

static bioopt_status sort_out(syllabus *self, sorting *work)
{
    const size_t records = self->list->count;
    TRY(ALLOC(work->entries, records));
    TRY(groups_find(self->list, TOKENS_POOLED, survey_record, work->entries, &work->groups));
    TRY(split(self, work));
    TRY(gather(&self->training, work, records));
    TRY(gather(&self->held_out, work, records));
    self->overspent = records - self->training.count - self->held_out.count;
    return BIOOPT_OK;
}

bioopt_status syllabus_init(syllabus *self, const bioopt_puzzles *demonstrations,
                            const bioopt_options *options, syllabus_rules rules)
{
    self->given = demonstrations->count;
    if (self->given == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "there is nothing to imitate: the list has no records");
    }
    TRY(check_solved(demonstrations));
    if (rules.filter) {
        TRY(filter_records(demonstrations, options, &self->list));
    } else {
        self->list = records_retain(demonstrations);
    }
    sorting work = {.rules = rules};
    const bioopt_status status = sort_out(self, &work);
    memory_free(work.entries);
    memory_free(work.usable);
    groups_clear(&work.groups);
    return status;
}

void shard_set_shuffle(shard_set *self, rng *random)
{
    size_t start = 0;
    size_t end = 0;
    for (size_t i = 0; i < self->shard_count; i++) {
        const shard *part = &self->shards[i];
        end += part->count;
        if (end == self->count || part[1].columns != part->columns || part[1].rows != part->rows) {
            rng_shuffle(random, self->records + start, end - start);
            start = end;
        }
    }
    rng_shuffle(random, self->order, self->shard_count);
}

static void shard_set_clear(shard_set *self)
{
    memory_free(self->records);
    memory_free(self->shards);
    memory_free(self->order);
}

void syllabus_clear(syllabus *self)
{
    shard_set_clear(&self->training);
    shard_set_clear(&self->held_out);
    bioopt_puzzles_destroy(self->list);
}
