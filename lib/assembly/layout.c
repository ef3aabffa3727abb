/* What an order of reads amounts to: its consensus, its measures and its picture. */
#include "assembly/assembly.h"

#include "assembly/overlaps.h"
#include "env/episode.h"
#include "io/json.h"

#include <string.h>

enum { WIDEST_PICTURE = 100 };

static size_t overlap_before(const assembly *self, const assembly_state *state, size_t step)
{
    return step > 0 ? assembly_overlap(self, state->lists[step - 1], state->lists[step]) : 0;
}

/* The bases that a step adds to the consensus. */
static const char *added_bases(const assembly *self, const assembly_state *state, size_t step)
{
    return sequences_at(&self->reads, state->lists[step]) + overlap_before(self, state, step);
}

static void append_consensus(const assembly *self, const assembly_state *state, bioopt_buffer *text)
{
    for (size_t step = 0; step < state->steps; step++) {
        buffer_puts(text, added_bases(self, state, step));
    }
}

static bool meets_dm(const assembly *self, const assembly_state *state)
{
    const char *rest = sequences_at(&self->genome, 0);
    for (size_t step = 0; step < state->steps; step++) {
        const char *added = added_bases(self, state, step);
        const size_t length = strlen(added);
        if (strncmp(rest, added, length) != 0) {
            return false;
        }
        rest += length;
    }
    return assembly_is_complete(state) && *rest == '\0';
}

static bool meets_rm(const assembly *self, const assembly_state *state)
{
    return assembly_is_complete(state) && state->overlap >= self->reference_overlap;
}

/* Each read stands under its place in the consensus. */
static void draw_reads(const assembly *self, const assembly_state *state, bioopt_buffer *text)
{
    size_t end = 0;
    for (size_t step = 0; step < state->steps; step++) {
        end += strlen(added_bases(self, state, step));
        buffer_printf(text, "%*s  read %d\n", (int)end,
                      sequences_at(&self->reads, state->lists[step]), state->lists[step]);
    }
}

bioopt_status assembly_render(const void *problem, const void *block, bioopt_buffer *text)
{
    const assembly *self = problem;
    const assembly_state *state = block;
    buffer_printf(text, "%u of %zu reads placed, overlap %u\n", state->steps, self->reads.count,
                  state->overlap);
    const size_t start = text->size;
    append_consensus(self, state, text);
    const bool narrow = text->size - start <= WIDEST_PICTURE;
    buffer_puts(text, state->steps > 0 ? "\n" : "");
    if (narrow) {
        draw_reads(self, state, text);
    }
    if (self->genome.count > 0 && assembly_is_complete(state)) {
        buffer_printf(text, "Spells the genome (DM): %s. Reaches its overlap of %zu (RM): %s.\n",
                      meets_dm(self, state) ? "yes" : "no", self->reference_overlap,
                      meets_rm(self, state) ? "yes" : "no");
    }
    return buffer_status(text);
}

bioopt_status assembly_report(const void *problem, const void *block, json_writer *json)
{
    const assembly *self = problem;
    const assembly_state *state = block;
    json_open_array(json, "order");
    for (size_t step = 0; step < state->steps; step++) {
        json_put_int(json, NULL, state->lists[step]);
    }
    json_close(json);
    bioopt_buffer consensus = {0};
    append_consensus(self, state, &consensus);
    const bioopt_status status = buffer_status(&consensus);
    json_put_text(json, "sequence", consensus.size > 0 ? consensus.bytes : "");
    buffer_clear(&consensus);
    if (self->genome.count > 0) {
        json_put_count(json, "reference_overlap", self->reference_overlap);
        json_put_flag(json, "dm", meets_dm(self, state));
        json_put_flag(json, "rm", meets_rm(self, state));
    }
    return status;
}

static bioopt_status instance_of(const bioopt_env *env, const assembly **self)
{
    const void *problem = NULL;
    TRY(env_problem(env, &assembly_kind, "assembly", &problem));
    *self = problem;
    return BIOOPT_OK;
}

static bioopt_status instance_with_genome(const bioopt_env *env, const assembly **self)
{
    TRY(instance_of(env, self));
    return (*self)->genome.count > 0
               ? BIOOPT_OK
               : FAIL(BIOOPT_ERROR_STATE, "this instance was made without its genome");
}

bioopt_status bioopt_assembly_sequence(const bioopt_env *env, size_t read, const char **bases)
{
    const assembly *self = NULL;
    TRY(instance_of(env, &self));
    REQUIRE(bases && read < self->reads.count);
    *bases = sequences_at(&self->reads, read);
    return BIOOPT_OK;
}

bioopt_status bioopt_assembly_overlap(const bioopt_env *env, size_t read, size_t next,
                                      size_t *overlap)
{
    const assembly *self = NULL;
    TRY(instance_of(env, &self));
    REQUIRE(overlap && read < self->reads.count && next < self->reads.count);
    *overlap = assembly_overlap(self, read, next);
    return BIOOPT_OK;
}

bioopt_status bioopt_assembly_reference(const bioopt_env *env, const char **genome, int32_t *order,
                                        size_t *overlap)
{
    const assembly *self = NULL;
    TRY(instance_with_genome(env, &self));
    GIVE(genome, sequences_at(&self->genome, 0));
    if (order) {
        memcpy(order, self->reference_order, self->reads.count * sizeof *order);
    }
    GIVE(overlap, self->reference_overlap);
    return BIOOPT_OK;
}

bioopt_status bioopt_assembly_consensus(const bioopt_episode *episode, bioopt_buffer **sequence)
{
    REQUIRE_OUT(sequence);
    REQUIRE(episode);
    const assembly *self = NULL;
    TRY(instance_of(episode->env, &self));
    bioopt_buffer draft = {0};
    append_consensus(self, episode->state, &draft);
    return buffer_hand_over(&draft, BIOOPT_OK, sequence);
}

static bioopt_status align_neighbours(const assembly *self, const assembly_state *state, double *pm)
{
    int32_t *scratch = NULL;
    TRY(ALLOC(scratch, 3 * (self->reads.longest + 1)));
    int64_t sum = 0;
    for (size_t step = 1; step < state->steps; step++) {
        sum += alignment_score(&self->reads, state->lists[step - 1], state->lists[step], scratch);
    }
    memory_free(scratch);
    *pm = (double)sum / ALIGNMENT_SCALE;
    return BIOOPT_OK;
}

bioopt_status bioopt_assembly_pm(const bioopt_episode *episode, double *pm, double *pm_norm)
{
    REQUIRE(episode);
    const assembly *self = NULL;
    TRY(instance_of(episode->env, &self));
    const assembly_state *state = episode->state;
    GIVE(pm_norm, state->overlap / assembly_scale(self));
    return pm ? align_neighbours(self, state, pm) : BIOOPT_OK;
}

bioopt_status bioopt_assembly_measures(const bioopt_episode *episode, int32_t *dm, int32_t *rm)
{
    REQUIRE(episode);
    const assembly *self = NULL;
    TRY(instance_with_genome(episode->env, &self));
    GIVE(dm, meets_dm(self, episode->state));
    GIVE(rm, meets_rm(self, episode->state));
    return BIOOPT_OK;
}
