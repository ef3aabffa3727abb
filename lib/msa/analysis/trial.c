#include "msa/analysis/trial.h"

#include <string.h>

typedef struct {
    const trial_rules *rules;
    trial_scratch *scratch;
    size_t group;
    const size_t *members;
    size_t count;
    puzzle_record record; /* the first, with what only the later ones know */
    row_set best[MOST_COLUMNS];
    int32_t optimum;
    const consensus *reference; /* or NULL */
} trial;

static row_set *recorded_board(const trial *self, size_t member)
{
    return self->scratch->boards + member * self->record.game.column_count;
}

static bioopt_status read_records(trial *self)
{
    puzzle_record *own = &self->record;
    records_get(self->rules->list, self->members[0], own);
    const size_t columns = own->game.column_count;
    TRY(GROW(self->scratch->boards, self->scratch->board_capacity, self->count * columns));
    for (size_t i = 0; i < self->count; i++) {
        puzzle_record other;
        records_get(self->rules->list, self->members[i], &other);
        if (other.solution.present) {
            memcpy(recorded_board(self, i), other.solution.board, columns * sizeof(row_set));
        }
        if (other.has_source && !own->has_source) {
            own->has_source = true;
            memcpy(own->source, other.source, columns * sizeof(row_set));
        }
        own->difficulty = own->difficulty ? own->difficulty : other.difficulty;
    }
    return BIOOPT_OK;
}

/* Each player has the same random stream, so its results do not depend on who else plays. */
static void play(const trial *self, player_id player, row_set *board)
{
    const bool recorded = self->reference && self->rules->field->recorded_reference;
    player_turn turn = {.game = &self->record.game,
                        .source = self->record.has_source ? self->record.source : NULL,
                        .recorded = recorded ? self->reference->centroid : NULL,
                        .random = rng_stream(self->rules->seed, self->group),
                        .budget = self->rules->budget,
                        .scratch = self->scratch->solver};
    player_play(player, &turn, board);
}

static bioopt_status build_reference(trial *self)
{
    trial_scratch *scratch = self->scratch;
    TRY(GROW(scratch->reference, scratch->reference_capacity, self->count));
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (lineup_is_reference(self->rules->field, self->members[i])) {
            scratch->reference[count++] = recorded_board(self, i);
        }
    }
    if (!self->rules->field->recorded_reference) {
        scratch->reference[count++] = self->best;
    }
    if (count == 0) {
        return BIOOPT_OK;
    }
    self->reference = &scratch->agreed;
    return consensus_build(&scratch->agreed, &self->record.game, scratch->reference, count);
}

static figures measure(const trial *self, const row_set *board)
{
    return figures_measure(&self->record.game, board, self->optimum, self->reference);
}

static void measure_all(const trial *self, trial_result *result)
{
    const lineup *field = self->rules->field;
    for (size_t i = 0; i < field->player_count; i++) {
        const player_id player = field->players[i];
        if (player == PLAYER_EXACT) {
            result->played[i] = measure(self, self->best);
        } else if (player != PLAYER_SOURCE || self->record.has_source) {
            row_set board[MOST_COLUMNS];
            play(self, player, board);
            result->played[i] = measure(self, board);
        }
    }
    for (size_t i = 0; i < self->count; i++) {
        if (field->author[self->members[i]] != NO_SOLUTION) {
            result->recorded[i] = measure(self, recorded_board(self, i));
        }
    }
}

static bioopt_status measure_clones(const trial *self, figures *played)
{
    const lineup *field = self->rules->field;
    for (size_t i = 0; i < field->clone_names.count; i++) {
        row_set board[MOST_COLUMNS];
        TRY(clone_play(field->clones[i], &self->record.game, &self->scratch->cloning, board));
        played[i] = measure(self, board);
    }
    return BIOOPT_OK;
}

bioopt_status trial_hold(const trial_rules *rules, size_t group, trial_scratch *scratch,
                         trial_result *result)
{
    const puzzle_groups *groups = &rules->field->groups;
    trial self = {.rules = rules,
                  .scratch = scratch,
                  .group = group,
                  .members = groups->members + groups->starts[group],
                  .count = group_size(groups, group)};
    TRY(scratch->solver ? BIOOPT_OK : solver_create(&scratch->solver));
    TRY(read_records(&self));
    play(&self, PLAYER_EXACT, self.best);
    self.optimum = board_score(&self.record.game, self.best);
    result->proven = solver_front(scratch->solver)->proven;
    TRY(build_reference(&self));
    result->level = band_of(self.record.difficulty);
    result->compared = self.reference != NULL;
    result->has_source = self.record.has_source;
    measure_all(&self, result);
    return measure_clones(&self, result->played + rules->field->player_count);
}

void trial_scratch_clear(trial_scratch *scratch)
{
    memory_free(scratch->solver);
    clone_scratch_clear(&scratch->cloning);
    consensus_clear(&scratch->agreed);
    memory_free(scratch->boards);
    memory_free(scratch->reference);
}
