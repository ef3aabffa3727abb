#include "gecko/search/voting.h"

#include "core/memory.h"
#include "gecko/streams.h"

static bioopt_status votes_add(vote_list *self, vote added)
{
    TRY(GROW(self->votes, self->capacity, self->count + 1));
    self->votes[self->count++] = added;
    return BIOOPT_OK;
}

static bioopt_status archive_votes(void *content, archive *state)
{
    vote_list *self = content;
    archive_number(state, &self->evaluations);
    archive_length(state, &self->count, WORDS_IN(vote));
    TRY(GROW(self->votes, self->capacity, self->count));
    archive_words(state, self->votes, self->count * WORDS_IN(vote));
    return BIOOPT_OK;
}

void voting_init(voting *self, const workbench *bench, bool shared)
{
    const size_t only = (size_t)bench->config.only_vote;
    self->bench = bench;
    self->shared = shared;
    self->done = only > 0 ? only - 1 : 0;
    self->end = only > 0 ? only : (size_t)bench->config.votes;
}

void voting_clear(voting *self)
{
    heat_clear(&self->searches);
    memory_free(self->cast.votes);
    *self = (voting){0};
}

static work_piece piece_for(const voting *self, vote_list *of_run)
{
    return (work_piece){"vote", self->done, archive_votes, of_run};
}

static bioopt_status count_votes(voting *self, const vote_list *of_run)
{
    for (size_t i = 0; i < of_run->count; i++) {
        TRY(votes_add(&self->cast, of_run->votes[i]));
    }
    self->cast.evaluations += of_run->evaluations;
    self->done++;
    heat_clear(&self->searches);
    return BIOOPT_OK;
}

static bioopt_status begin_searches(voting *self, const search_entry *last, size_t count)
{
    search_entry *entries = NULL;
    TRY(COPY(entries, last, count));
    for (size_t i = 0; i < count; i++) {
        entries[i].seed = rng_split(rng_split(last[i].seed, STREAM_VOTES), self->done);
    }
    const bioopt_status status = heat_begin(&self->searches, entries, count);
    memory_free(entries);
    return status;
}

static bioopt_status begin_run(voting *self, const search_entry *entries, size_t count,
                               const bioopt_run *run, vote_list *of_run)
{
    bool found = false;
    if (self->shared) {
        TRY(workbench_fetch(self->bench, piece_for(self, of_run), &found));
    }
    if (!found) {
        return begin_searches(self, entries, count);
    }
    TRY(run_note(run, "took voting run %zu from %s", self->done + 1,
                 journal_folder(self->bench->work)));
    return count_votes(self, of_run);
}

static bioopt_status vote_for_finalists(const voting *self, uint32_t index, vote_list *of_run)
{
    const search *voter = &self->searches.searches[index];
    bool *named = NULL;
    TRY(ALLOC(named, voter->pool->count));
    signature_list finalists = {0};
    bioopt_status status = search_finalists(voter, self->bench->judge, &finalists);
    for (size_t i = 0; status == BIOOPT_OK && i < finalists.count * finalists.size; i++) {
        const uint32_t rank = finalists.members[i];
        status = named[rank] ? BIOOPT_OK : votes_add(of_run, (vote){index, rank});
        named[rank] = true;
    }
    signatures_clear(&finalists);
    memory_free(named);
    return status;
}

static bioopt_status end_run(voting *self, const bioopt_run *run, vote_list *of_run)
{
    of_run->evaluations = self->searches.evaluations;
    for (uint32_t i = 0; i < self->searches.count; i++) {
        TRY(vote_for_finalists(self, i, of_run));
    }
    if (self->bench->config.only_vote > 0) {
        TRY(workbench_store(self->bench, piece_for(self, of_run)));
    } else if (self->shared) {
        TRY(workbench_try_to_store(self->bench, piece_for(self, of_run), run));
    }
    return count_votes(self, of_run);
}

bioopt_status voting_round(voting *self, const search_entry *entries, size_t count,
                           const bioopt_run *run, run_report *report)
{
    const size_t generations = workbench_generations(self->bench);
    const bool alone = self->bench->config.only_vote > 0;
    report->stage = "voting";
    report->fraction =
        heat_fraction(&self->searches, generations, alone ? 0 : self->done, alone ? 1 : self->end);
    if (self->searches.count > 0 && !heat_is_over(&self->searches, generations)) {
        return heat_run_generation(&self->searches, self->bench->judge, run);
    }
    vote_list of_run = {0};
    const bioopt_status status = self->searches.count == 0
                                     ? begin_run(self, entries, count, run, &of_run)
                                     : end_run(self, run, &of_run);
    memory_free(of_run.votes);
    return status;
}

bioopt_status voting_elect(const voting *self, size_t ground_index, const candidate_pool *whole,
                           candidate_pool *elected)
{
    uint32_t *ranks = NULL; /* at first, whether each has a vote */
    TRY(ALLOC(ranks, whole->count));
    for (const vote *v = self->cast.votes; v < self->cast.votes + self->cast.count; v++) {
        if (v->ground == ground_index && v->rank < whole->count) {
            ranks[v->rank] = true;
        }
    }
    size_t count = 0;
    for (uint32_t rank = 0; rank < whole->count; rank++) {
        if (ranks[rank]) {
            ranks[count++] = rank;
        }
    }
    const bioopt_status status = candidates_subset(elected, whole, ranks, count);
    memory_free(ranks);
    return status;
}

size_t voting_tally(const voting *self, size_t ground_index, const candidate_pool *whole,
                    uint32_t row)
{
    size_t runs = 0;
    for (const vote *v = self->cast.votes; v < self->cast.votes + self->cast.count; v++) {
        runs += v->ground == ground_index && v->rank < whole->count && whole->rows[v->rank] == row;
    }
    return runs;
}

bioopt_status voting_archive(voting *self, archive *state)
{
    archive_count(state, &self->done, self->end);
    TRY(archive_votes(&self->cast, state));
    return heat_archive(&self->searches, state);
}
