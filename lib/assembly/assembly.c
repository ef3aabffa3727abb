/* Making an instance from reads, and looking into it. */
#include "assembly/assembly.h"

#include "assembly/bound.h"
#include "assembly/overlaps.h"
#include "core/sort.h"

#include <string.h>

enum {
    MOST_ALIGNED_BASES = 100000, /* aligning all pairs takes time as the square of this */
    LONGEST_GENOME = 1 << 24     /* places in it are exact as floats */
};

static const option_spec rule_specs[] = {
    {"reward", OPTION_CHOICE, offsetof(assembly_rules, reward), "overlap",
     "overlap|seminal|1.1|1.2|1.3|1.4", .paper = "1.4",
     .help = "The reward system: each read's overlap in bases, or one of the paper's."},
    {"repeats", OPTION_FLAG, offsetof(assembly_rules, repeats), "false",
     .help = "Let a read be placed again. Such an episode is not complete."},
    {"observation", OPTION_CHOICE, offsetof(assembly_rules, observation), "features",
     "features|order", .paper = "order",
     .help = "Observe three numbers for each read, or the reads so far followed by -1s."},
};
static const option_group rule_options = {rule_specs, LENGTH(rule_specs)};
const option_group *const assembly_groups[] = {&rule_options, &preset_options, NULL};

bioopt_status bioopt_assembly_options_create(bioopt_options **options)
{
    return options_create(assembly_groups, options);
}

void assembly_destroy(void *problem)
{
    assembly *self = problem;
    sequences_clear(&self->reads);
    sequences_clear(&self->genome);
    memory_free(self->overlaps);
    memory_free(self->alignments);
    memory_free(self->reference_order);
    memory_free(self);
}

static bioopt_status check_limit(const char *origin, size_t amount, size_t limit, const char *what)
{
    return amount <= limit
               ? BIOOPT_OK
               : FAIL(BIOOPT_ERROR_LIMIT, "%s: the assembly environment takes at most %zu %s",
                      origin, limit, what);
}

bioopt_status assembly_check_size(const char *origin, size_t reads, size_t longest, size_t bases)
{
    if (reads == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: there are no reads", origin);
    }
    TRY(check_limit(origin, reads, BIOOPT_ASSEMBLY_MAX_READS, "reads"));
    TRY(check_limit(origin, longest, BIOOPT_ASSEMBLY_MAX_READ_LENGTH, "bases in a read"));
    return check_limit(origin, bases, BIOOPT_ASSEMBLY_MAX_BASES, "bases in all its reads");
}

static bioopt_status align_all_pairs(assembly *self, const char *origin)
{
    const size_t count = self->reads.count;
    TRY(check_limit(origin, sequences_bases(&self->reads), MOST_ALIGNED_BASES,
                    "bases of reads with reward=seminal"));
    TRY(ALLOC(self->alignments, (count + 1) * count));
    int32_t *scratch = NULL;
    TRY(ALLOC(scratch, 3 * (self->reads.longest + 1)));
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a; b < count; b++) {
            self->alignments[a * count + b] = self->alignments[b * count + a] =
                alignment_score(&self->reads, a, b, scratch);
        }
    }
    memory_free(scratch);
    return BIOOPT_OK;
}

static bioopt_status order_by_place(assembly *self, const char *origin, float *earliness)
{
    const char *genome = sequences_at(&self->genome, 0);
    for (size_t read = 0; read < self->reads.count; read++) {
        const char *place = strstr(genome, sequences_at(&self->reads, read));
        if (!place) {
            return FAIL(BIOOPT_ERROR_INPUT,
                        "%s: sequence %zu is not in the genome; reads must be error-free and from "
                        "its forward strand",
                        origin, read + 1);
        }
        earliness[read] = (float)(genome - place);
    }
    return order_by_falling_score(earliness, self->reads.count, self->reference_order);
}

static bioopt_status find_reference(assembly *self, const char *origin)
{
    TRY(check_limit(origin, self->genome.longest, LONGEST_GENOME, "bases in their genome"));
    TRY(ALLOC(self->reference_order, self->reads.count));
    float *earliness = NULL;
    TRY(ALLOC(earliness, self->reads.count));
    const bioopt_status status = order_by_place(self, origin, earliness);
    memory_free(earliness);
    TRY(status);
    for (size_t i = 1; i < self->reads.count; i++) {
        self->reference_overlap +=
            assembly_overlap(self, self->reference_order[i - 1], self->reference_order[i]);
    }
    return BIOOPT_OK;
}

static bioopt_status prepare(assembly *self, const char *origin, const bioopt_options *options,
                             env_spec *spec)
{
    const sequence_list *reads = &self->reads;
    TRY(options_read(options, &rule_options, &self->rules));
    TRY(assembly_check_size(origin, reads->count, reads->longest, sequences_bases(reads)));
    if (self->rules.reward == REWARD_SEMINAL) {
        TRY(align_all_pairs(self, origin));
    }
    TRY(ALLOC(self->overlaps, (reads->count + 1) * reads->count));
    TRY(overlaps_find(reads, self->overlaps));
    if (self->genome.count > 0) {
        TRY(find_reference(self, origin));
    }
    int64_t bound = 0;
    TRY(overlap_bound(self->overlaps, reads->count, &bound));
    *spec = assembly_spec(self);
    spec->bound = (double)bound;
    return BIOOPT_OK;
}

bioopt_status assembly_finish(assembly *self, bioopt_status status, const char *origin,
                              const bioopt_options *options, bioopt_env **env)
{
    bioopt_options *own = NULL;
    env_spec spec = {0};
    if (status == BIOOPT_OK) {
        status = options_copy(options, assembly_groups, &own);
    }
    if (status == BIOOPT_OK) {
        status = prepare(self, origin, own, &spec);
    }
    status = env_create(&assembly_kind, self, status, &spec, own, env);
    bioopt_options_destroy(own);
    return status;
}

static bioopt_status take_strings(assembly *self, const char *const *reads, size_t count,
                                  const char *genome)
{
    for (size_t i = 0; i < count; i++) {
        const char *read = reads[i] ? reads[i] : "";
        TRY(sequences_add(&self->reads, "reads", read, strlen(read)));
    }
    return genome ? sequences_add(&self->genome, "genome", genome, strlen(genome)) : BIOOPT_OK;
}

bioopt_status bioopt_assembly_create(const char *const *reads, size_t count, const char *genome,
                                     const bioopt_options *options, bioopt_env **env)
{
    REQUIRE_OUT(env);
    REQUIRE(reads || count == 0);
    assembly *self = NULL;
    TRY(ALLOC(self, 1));
    return assembly_finish(self, take_strings(self, reads, count, genome), "reads", options, env);
}

static bioopt_status take_files(assembly *self, const char *reads_path, const char *genome_path)
{
    TRY(sequences_read(&self->reads, reads_path, BIOOPT_ASSEMBLY_MAX_BASES));
    if (genome_path) {
        TRY(sequences_read(&self->genome, genome_path, LONGEST_GENOME));
    }
    if (self->genome.count > 1) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: the genome must be one sequence, not several",
                    genome_path);
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_assembly_read(const char *reads_path, const char *genome_path,
                                   const bioopt_options *options, bioopt_env **env)
{
    REQUIRE_OUT(env);
    REQUIRE(reads_path);
    assembly *self = NULL;
    TRY(ALLOC(self, 1));
    return assembly_finish(self, take_files(self, reads_path, genome_path), reads_path, options,
                           env);
}
