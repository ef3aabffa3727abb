#include "gecko/experiment.h"

#include "core/memory.h"

bioopt_status experiment_init(experiment *self, const workbench *bench, const roster *study,
                              bool shuffled)
{
    self->bench = bench;
    self->study = study;
    self->first = shuffled && study->folds > 0;
    self->count = study->selections - self->first;
    voting_init(&self->votes, bench, !shuffled);
    return bench->config.size == OPTION_AUTO ? sizing_init(&self->sizes, bench, study, self->first)
                                             : BIOOPT_OK;
}

void experiment_clear(experiment *self)
{
    heat_clear(&self->searches);
    for (size_t i = 0; self->elected && i < self->count; i++) {
        candidates_clear(&self->elected[i]);
    }
    memory_free(self->elected);
    voting_clear(&self->votes);
    memory_free(self->entries);
    grounds_clear(&self->grounds);
    sizing_clear(&self->sizes);
    *self = (experiment){0};
}

static bioopt_status lay_grounds(experiment *self)
{
    TRY(ALLOC(self->entries, self->count));
    TRY(grounds_make_room(&self->grounds, self->count, self->bench->demand));
    for (size_t i = 0; i < self->count; i++) {
        const size_t selection = self->first + i;
        self->entries[i] = (search_entry){.pool = &self->grounds.items[i].pool,
                                          .seed = rng_split(self->study->seed, selection)};
        TRY(grounds_add(&self->grounds, self->bench, self->study,
                        holdout_of_selection(self->study, selection), self->entries[i].seed));
    }
    return grounds_check_memory(&self->grounds, self->bench);
}

static bioopt_status settle_sizes(experiment *self)
{
    for (size_t i = 0; i < self->count; i++) {
        self->entries[i].size = self->bench->sizes.values[0];
        if (self->sizes.count > 0) {
            TRY(sizing_choose(&self->sizes, self->first + i, &self->entries[i].size));
        }
    }
    return BIOOPT_OK;
}

static bioopt_status begin_searches(experiment *self)
{
    if (self->votes.end > 0) {
        TRY(ALLOC(self->elected, self->count));
        for (size_t i = 0; i < self->count; i++) {
            TRY(voting_elect(&self->votes, i, self->entries[i].pool, &self->elected[i]));
            if (self->elected[i].count < self->entries[i].size) {
                return FAIL(BIOOPT_ERROR_INPUT,
                            "the votes in the work folder do not fit this run; remove the folder");
            }
            self->entries[i].pool = &self->elected[i];
        }
    }
    return heat_begin(&self->searches, self->entries, self->count);
}

bioopt_status experiment_prepare(experiment *self, const bioopt_run *run, run_report *report)
{
    if (self->grounds.count == 0) {
        return lay_grounds(self);
    }
    if (self->sizes.done < self->sizes.count) {
        return sizing_round(&self->sizes, run, report);
    }
    if (self->entries[0].size == 0) {
        report->stage = "ranking";
        report->fraction = 0;
        return settle_sizes(self);
    }
    if (!grounds_are_ready(&self->grounds)) {
        report->fraction = (double)self->grounds.ready / (double)self->count;
        return grounds_prepare(&self->grounds, self->bench, run);
    }
    if (self->votes.done < self->votes.end) {
        return voting_round(&self->votes, self->entries, self->count, run, report);
    }
    return begin_searches(self);
}

uint64_t experiment_evaluations(const experiment *self)
{
    return self->sizes.evaluations + self->votes.cast.evaluations + self->searches.evaluations;
}

bioopt_status experiment_archive(experiment *self, archive *state)
{
    TRY(sizing_archive(&self->sizes, state));
    TRY(voting_archive(&self->votes, state));
    return heat_archive(&self->searches, state);
}
