#include "gecko/search/heat.h"

#include "core/memory.h"
#include "core/parallel.h"

static bioopt_status archive_searches(heat *self, archive state)
{
    archive_count(&state, &self->generations, SIZE_MAX);
    archive_number(&state, &self->evaluations);
    for (size_t i = 0; i < self->count; i++) {
        search *runner = &self->searches[i];
        TRY(search_archive(runner, &state));
        /* A search that has run, or is over, has a winner from which to take its result. */
        state.misfit |=
            runner->winners.count == 0 && (self->generations > 0 || search_rests(runner));
    }
    return archive_end(&state);
}

bioopt_status heat_begin(heat *self, const search_entry *entries, size_t count)
{
    TRY(ALLOC(self->requests, count));
    TRY(ALLOC(self->searches, count));
    self->count = count;
    for (size_t i = 0; i < count; i++) {
        TRY(search_init(&self->searches[i], entries[i]));
    }
    if (self->restored.size > 0) {
        TRY(archive_searches(self, archive_reader(&self->restored)));
        buffer_clear(&self->restored);
    }
    return BIOOPT_OK;
}

void heat_clear(heat *self)
{
    for (size_t i = 0; i < self->count; i++) {
        search_clear(&self->searches[i]);
    }
    memory_free(self->searches);
    memory_free(self->requests);
    buffer_clear(&self->restored);
    *self = (heat){0};
}

static bioopt_status propose(void *context, size_t task, size_t worker)
{
    (void)worker;
    heat *self = context;
    search *runner = &self->searches[task];
    self->requests[task] = search_rests(runner) ? (score_request){0} : search_propose(runner);
    return BIOOPT_OK;
}

bioopt_status heat_run_generation(heat *self, scorer *judge, const bioopt_run *run)
{
    TRY(parallel_for(self->searches[0].config->threads, self->count, propose, self));
    TRY(scorer_run(judge, self->requests, self->count, run));
    if (run_cancelled(run)) {
        return BIOOPT_OK;
    }
    for (size_t i = 0; i < self->count; i++) {
        if (self->requests[i].count > 0) {
            TRY(search_accept(&self->searches[i]));
        }
        self->evaluations += self->requests[i].count;
    }
    self->generations++;
    return BIOOPT_OK;
}

double heat_best(const heat *self)
{
    double least = NAN;
    for (size_t i = 0; i < self->count; i++) {
        least = fmin(least, search_best(&self->searches[i]));
    }
    return least;
}

bool heat_rests(const heat *self)
{
    bool all = true;
    for (size_t i = 0; i < self->count; i++) {
        all &= search_rests(&self->searches[i]);
    }
    return all;
}

bool heat_settled(const heat *self)
{
    bool any = false;
    for (size_t i = 0; i < self->count; i++) {
        any |= self->searches[i].drift.settled;
    }
    return any;
}

bool heat_is_over(const heat *self, size_t generations)
{
    return self->count > 0 && (self->generations >= generations || heat_rests(self));
}

double heat_fraction(const heat *self, size_t generations, size_t done, size_t count)
{
    return ((double)done + (double)self->generations / (double)generations) / (double)count;
}

bioopt_status heat_archive(heat *self, archive *state)
{
    if (self->count == 0) {
        return archive_parcel(state, &self->restored);
    }
    bioopt_buffer parcel = {0};
    bioopt_status status = archive_searches(self, archive_writer(&parcel));
    if (status == BIOOPT_OK) {
        status = archive_parcel(state, &parcel);
    }
    buffer_clear(&parcel);
    return status;
}
