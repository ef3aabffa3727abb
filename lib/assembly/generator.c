/* Instances by seed: a target is cut from a genome or made up, and reads are cut from the target.
 */
#include "assembly/assembly.h"

#include "core/random.h"
#include "core/sort.h"

#include <string.h>

/* A run of plain bases in the genome, long enough for a target. */
typedef struct {
    size_t start;
    size_t places; /* where a target can start in it */
} stretch;

typedef struct {
    size_t length;
    size_t reads;
    size_t read_length;
    bioopt_options *options;
    overlap_rules matching;
    sequence_list genome; /* empty if targets are random */
    stretch *stretches;
    size_t stretch_count;
    size_t stretch_capacity;
    size_t places;
} recipe;

static void destroy_recipe(void *context)
{
    recipe *plan = context;
    bioopt_options_destroy(plan->options);
    sequences_clear(&plan->genome);
    memory_free(plan->stretches);
    memory_free(plan);
}

static bioopt_status cut_target(const recipe *plan, rng *random, sequence_list *target)
{
    size_t place = rng_below(random, plan->places);
    const stretch *within = plan->stretches;
    for (; place >= within->places; within++) {
        place -= within->places;
    }
    return sequences_add(target, "genome", plan->genome.text.bytes + within->start + place,
                         plan->length);
}

static bioopt_status invent_target(const recipe *plan, rng *random, sequence_list *target)
{
    char *bases = NULL;
    TRY(ALLOC(bases, plan->length));
    for (size_t i = 0; i < plan->length; i++) {
        bases[i] = "ACGT"[rng_below(random, 4)];
    }
    const bioopt_status status = sequences_add(target, "genome", bases, plan->length);
    memory_free(bases);
    return status;
}

/* Uniform places in rising order, each then moved as little as lets it overlap the one before and
 * leaves the rest able to reach the end. */
static void place_reads(const recipe *plan, rng *random, double *starts)
{
    const size_t last = plan->reads - 1;
    const size_t span = plan->length - plan->read_length;
    const double stride = (double)plan->read_length - 1;
    for (size_t i = 0; i <= last; i++) {
        starts[i] = (double)rng_below(random, span + 1);
    }
    starts[last] = (double)span;
    starts[0] = 0;
    sort_reals(starts, plan->reads);
    for (size_t i = 1; (double)last * stride >= (double)span && i < last; i++) {
        const double earliest = (double)span - (double)(last - i) * stride;
        starts[i] = MIN(MAX(starts[i], earliest), starts[i - 1] + stride);
    }
}

static bioopt_status cut_reads(const recipe *plan, uint64_t seed, double *starts, assembly *self)
{
    rng random = rng_stream(seed, 0);
    TRY(plan->genome.count > 0 ? cut_target(plan, &random, &self->genome)
                               : invent_target(plan, &random, &self->genome));
    place_reads(plan, &random, starts);
    for (size_t left = plan->reads; left > 0; left--) {
        double *chosen = &starts[rng_below(&random, left)];
        TRY(sequences_add(&self->reads, "reads", sequences_at(&self->genome, 0) + (size_t)*chosen,
                          plan->read_length));
        *chosen = starts[left - 1];
        if (plan->matching.both_strands && rng_chance(&random, 0.5)) {
            const size_t start = sequences_start(&self->reads, self->reads.count - 1);
            sequence_reverse(self->reads.text.bytes + start, plan->read_length);
        }
    }
    return BIOOPT_OK;
}

static bioopt_status draw(const void *context, uint64_t seed, bioopt_env **instance)
{
    const recipe *plan = context;
    assembly *self = NULL;
    TRY(ALLOC(self, 1));
    double *starts = NULL;
    bioopt_status status = ALLOC(starts, plan->reads);
    if (status == BIOOPT_OK) {
        status = cut_reads(plan, seed, starts, self);
    }
    memory_free(starts);
    return assembly_finish(self, status, "generator", plan->options, instance);
}

static bioopt_status find_stretches(recipe *plan, const char *origin)
{
    const bioopt_buffer *text = &plan->genome.text;
    for (size_t start = 0; start < text->size;) {
        const size_t plain = strspn(text->bytes + start, "ACGT");
        if (plain >= plan->length) {
            const stretch found = {start, plain - plan->length + 1};
            TRY(GROW(plan->stretches, plan->stretch_capacity, plan->stretch_count + 1));
            plan->stretches[plan->stretch_count++] = found;
            plan->places += found.places;
        }
        start += plain + 1;
    }
    if (plan->places == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: there is no stretch of %zu bases of A, C, G and T",
                    origin, plan->length);
    }
    return BIOOPT_OK;
}

static bioopt_status read_genome(sequence_list *genome, const char *path)
{
    const size_t most_sequences = 10000000;
    const size_t most_bases = 4000000000;
    TRY(sequences_read(genome, path, most_sequences, most_bases));
    return genome->count <= most_sequences && sequences_bases(genome) <= most_bases
               ? BIOOPT_OK
               : FAIL(BIOOPT_ERROR_LIMIT,
                      "%s: a genome to cut from has at most %zu bases in %zu sequences", path,
                      most_bases, most_sequences);
}

static bioopt_status fill_recipe(recipe *plan, const char *genome, const char *path,
                                 const bioopt_options *options)
{
    if (plan->read_length == 0 || plan->read_length > plan->length) {
        return FAIL(BIOOPT_ERROR_ARGUMENT, "reads of %zu bases cannot be cut from a target of %zu",
                    plan->read_length, plan->length);
    }
    TRY(assembly_check_size("generator", plan->reads, plan->read_length,
                            MAX(plan->reads * plan->read_length, plan->length)));
    TRY(options_copy(options, assembly_groups, &plan->options));
    TRY(options_read(plan->options, &overlap_options, &plan->matching));
    if (path) {
        TRY(read_genome(&plan->genome, path));
    } else if (genome) {
        TRY(sequences_add(&plan->genome, "genome", genome, strlen(genome)));
    }
    return plan->genome.count > 0 ? find_stretches(plan, path ? path : "genome") : BIOOPT_OK;
}

static bioopt_status create(recipe sizes, const char *genome, const char *path,
                            const bioopt_options *options, bioopt_env **env)
{
    static const generator_kind kind = {draw, destroy_recipe};
    recipe *plan = NULL;
    TRY(COPY(plan, &sizes, 1));
    return env_create_generator(&kind, plan, fill_recipe(plan, genome, path, options), env);
}

bioopt_status bioopt_assembly_generator(const char *genome, size_t length, size_t reads,
                                        size_t read_length, const bioopt_options *options,
                                        bioopt_env **env)
{
    REQUIRE_OUT(env);
    const recipe sizes = {.length = length, .reads = reads, .read_length = read_length};
    return create(sizes, genome, NULL, options, env);
}

bioopt_status bioopt_assembly_generator_read(const char *genome_path, size_t length, size_t reads,
                                             size_t read_length, const bioopt_options *options,
                                             bioopt_env **env)
{
    REQUIRE_OUT(env);
    REQUIRE(genome_path);
    const recipe sizes = {.length = length, .reads = reads, .read_length = read_length};
    return create(sizes, NULL, genome_path, options, env);
}
