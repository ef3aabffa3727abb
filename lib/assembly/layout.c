/* What an order of reads amounts to: its consensus, its measures and its picture. */
#include "assembly/assembly.h"

#include "assembly/consensus.h"
#include "env/episode.h"
#include "io/json.h"

#include <string.h>

enum { WIDEST_PICTURE = 100 };

/* What the steps of an episode amount to. */
typedef struct {
    placed_read *steps;
    read_layout layout;
    bioopt_buffer consensus;
    bool dm;
    bool rm;
} episode_reading;

/* Clear the reading even if this fails. */
static bioopt_status read_episode(const assembly *self, const assembly_state *state,
                                  episode_reading *reading)
{
    *reading = (episode_reading){0};
    TRY(ALLOC(reading->steps, state->steps));
    for (size_t step = 0; step < state->steps; step++) {
        const size_t before = step > 0 ? state->lists[step - 1] : self->strands.count;
        reading->steps[step] = (placed_read){
            state->lists[step], (uint32_t)assembly_overlap(self, before, state->lists[step])};
    }
    reading->layout =
        (read_layout){&self->strands, self->matching, false, reading->steps, state->steps};
    if (self->genome.count > 0 && assembly_is_complete(state)) {
        reading->rm = state->overlap >= self->reference_overlap;
        TRY(layout_spells(&reading->layout, sequences_at(&self->genome, 0), &reading->dm));
    }
    return layout_spell(&reading->layout, &reading->consensus);
}

static void clear_reading(episode_reading *reading)
{
    memory_free(reading->steps);
    buffer_clear(&reading->consensus);
}

/* Each read stands under its place in the consensus. */
static void draw_reads(const read_layout *layout, bioopt_buffer *text)
{
    size_t end = 0;
    for (size_t step = 0; step < layout->count; step++) {
        const placed_read read = layout->reads[step];
        end += sequences_length(layout->strands, read.strand) - read.overlap;
        buffer_printf(text, "%*s  read %zu%s\n", (int)end,
                      sequences_at(layout->strands, read.strand), layout_read(layout, step),
                      layout_is_reversed(layout, step) ? ", reversed" : "");
    }
}

static void draw_reading(const assembly *self, const assembly_state *state,
                         const episode_reading *reading, bioopt_buffer *text)
{
    buffer_printf(text, "%u of %zu reads placed, overlap %u\n%s%s", state->steps, self->reads.count,
                  state->overlap, reading->consensus.bytes, state->steps > 0 ? "\n" : "");
    if (reading->consensus.size <= WIDEST_PICTURE) {
        draw_reads(&reading->layout, text);
    }
    if (self->genome.count > 0 && assembly_is_complete(state)) {
        buffer_printf(text, "Spells the genome (DM): %s. Reaches its overlap of %zu (RM): %s.\n",
                      reading->dm ? "yes" : "no", self->reference_overlap,
                      reading->rm ? "yes" : "no");
    }
}

bioopt_status assembly_render(const void *problem, const void *block, bioopt_buffer *text)
{
    episode_reading reading;
    const bioopt_status status = read_episode(problem, block, &reading);
    if (status == BIOOPT_OK) {
        draw_reading(problem, block, &reading, text);
    }
    clear_reading(&reading);
    return status == BIOOPT_OK ? buffer_status(text) : status;
}

bioopt_status assembly_report(const void *problem, const void *block, json_writer *json)
{
    const assembly *self = problem;
    episode_reading reading;
    const bioopt_status status = read_episode(self, block, &reading);
    layout_put_order(&reading.layout, json);
    json_put_text(json, "sequence", reading.consensus.bytes);
    if (self->genome.count > 0) {
        json_put_count(json, "reference_overlap", self->reference_overlap);
        json_put_flag(json, "dm", reading.dm);
        json_put_flag(json, "rm", reading.rm);
    }
    clear_reading(&reading);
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
    REQUIRE(overlap && read < self->strands.count && next < self->strands.count);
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
    episode_reading reading;
    bioopt_status status = read_episode(self, episode->state, &reading);
    status = buffer_hand_over(&reading.consensus, status, sequence);
    clear_reading(&reading);
    return status;
}

static bioopt_status align_neighbours(const assembly *self, const assembly_state *state, double *pm)
{
    int32_t *scratch = NULL;
    TRY(ALLOC(scratch, 3 * (self->reads.longest + 1)));
    int64_t sum = 0;
    for (size_t step = 1; step < state->steps; step++) {
        sum += alignment_score(&self->strands, state->lists[step - 1], state->lists[step], scratch);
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
    episode_reading reading;
    const bioopt_status status = read_episode(self, episode->state, &reading);
    GIVE(dm, reading.dm);
    GIVE(rm, reading.rm);
    clear_reading(&reading);
    return status;
}
