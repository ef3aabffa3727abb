/* Making an instance from reads, and looking into it. */
#include "assembly/assembly.h"

#include "assembly/bound.h"
#include "assembly/contigs/contigs.h"
#include "core/sort.h"

#include <string.h>

enum {
    MOST_ALIGNED_BASES = 100000, /* aligning all pairs takes time as the square of this */
    LONGEST_GENOME = 1 << 24,    /* places in it are exact as floats */
    BASES_PER_ERROR = 4          /* at the least, in a read that is placed with mismatches */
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
const option_group *const assembly_groups[] = {&rule_options, &overlap_options, &preset_options,
                                               NULL};

bioopt_status bioopt_assembly_options_create(bioopt_options **options)
{
    return options_create(assembly_groups, options);
}

void assembly_destroy(void *problem)
{
    assembly *self = problem;
    sequences_clear(&self->reads);
    sequences_clear(&self->strands);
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
    const size_t count = self->strands.count;
    TRY(check_limit(origin, sequences_bases(&self->strands), MOST_ALIGNED_BASES,
                    "bases of reads with reward=seminal"));
    TRY(ALLOC(self->alignments, (count + 1) * count));
    int32_t *scratch = NULL;
    TRY(ALLOC(scratch, 3 * (self->reads.longest + 1)));
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a; b < count; b++) {
            self->alignments[a * count + b] = self->alignments[b * count + a] =
                alignment_score(&self->strands, a, b, scratch);
        }
    }
    memory_free(scratch);
    return BIOOPT_OK;
}

/* Of a read cut into one more piece than it has errors, some piece is in the genome as it is. */
static const char *find_in_genome(const assembly *self, size_t strand, size_t errors)
{
    const char *bases = sequences_at(&self->strands, strand);
    const size_t length = sequences_length(&self->strands, strand);
    const size_t piece = length / (errors + 1);
    const char *genome = sequences_at(&self->genome, 0);
    if (length > self->genome.longest) {
        return NULL;
    }
    for (size_t offset = 0; offset <= errors * piece; offset += piece) {
        const char *end = genome + self->genome.longest - length + offset + piece;
        for (const char *at = genome + offset;
             (at = memmem(at, (size_t)(end - at), bases + offset, piece)); at++) {
            if (bases_match(at - offset, bases, length, errors)) {
                return at - offset;
            }
        }
    }
    return NULL;
}

/* Gives the read's place, or NULL, and the strand that lies there. */
static const char *place_read(const assembly *self, size_t read, uint32_t *strand)
{
    const bool both = self->matching.both_strands;
    const size_t most =
        self->matching.mismatches > 0 ? sequences_length(&self->reads, read) / BASES_PER_ERROR : 0;
    for (size_t errors = 0;; errors = MIN(2 * errors + 1, most)) {
        for (*strand = (uint32_t)read << both; *strand >> both == read; ++*strand) {
            const char *place = find_in_genome(self, *strand, errors);
            if (place) {
                return place;
            }
        }
        if (errors == most) {
            return NULL;
        }
    }
}

static bioopt_status order_by_place(assembly *self, const char *origin, float *earliness,
                                    uint32_t *strands)
{
    for (size_t read = 0; read < self->reads.count; read++) {
        const char *place = place_read(self, read, &strands[read]);
        if (!place) {
            return FAIL(BIOOPT_ERROR_INPUT,
                        "%s: sequence %zu is not in the genome; reads must be error-free and from "
                        "its forward strand, unless options mismatches and both_strands allow more",
                        origin, read + 1);
        }
        /* An empty read goes first, where it parts no others. */
        const bool is_empty = sequences_length(&self->reads, read) == 0;
        earliness[read] = is_empty ? 1 : (float)(sequences_at(&self->genome, 0) - place);
    }
    TRY(order_by_falling_score(earliness, self->reads.count, self->reference_order));
    for (size_t i = 0; i < self->reads.count; i++) {
        self->reference_order[i] = strands[self->reference_order[i]];
    }
    return BIOOPT_OK;
}

static bioopt_status find_reference(assembly *self, const char *origin)
{
    TRY(check_limit(origin, self->genome.longest, LONGEST_GENOME, "bases in their genome"));
    TRY(ALLOC(self->reference_order, self->reads.count));
    float *earliness = NULL;
    TRY(ALLOC(earliness, self->reads.count));
    uint32_t *strands = NULL;
    bioopt_status status = ALLOC(strands, self->reads.count);
    if (status == BIOOPT_OK) {
        status = order_by_place(self, origin, earliness, strands);
    }
    memory_free(strands);
    memory_free(earliness);
    TRY(status);
    for (size_t i = 1; i < self->reads.count; i++) {
        self->reference_overlap +=
            assembly_overlap(self, self->reference_order[i - 1], self->reference_order[i]);
    }
    return BIOOPT_OK;
}

/* An order of both strands, and then its reverse, make an order of every strand with at least twice
 * the overlap. */
static bioopt_status find_bound(const assembly *self, int64_t *bound)
{
    TRY(overlap_bound(self->overlaps, self->strands.count, assembly_is_exact(self), bound));
    *bound /= self->matching.both_strands ? 2 : 1;
    return BIOOPT_OK;
}

static bioopt_status make_table(assembly *self, const char *origin)
{
    const bool both = self->matching.both_strands;
    TRY(check_limit(origin, both ? self->reads.count : 0, BIOOPT_ASSEMBLY_MAX_READS / 2,
                    "reads with both_strands"));
    TRY(sequences_add_strands(&self->strands, &self->reads, both));
    if (self->rules.reward == REWARD_SEMINAL) {
        TRY(align_all_pairs(self, origin));
    }
    return ALLOC(self->overlaps, (self->strands.count + 1) * self->strands.count);
}

static bioopt_status measure_overlaps(assembly *self, const char *origin,
                                      const bioopt_options *options)
{
    const sequence_list *reads = &self->reads;
    TRY(options_read(options, &rule_options, &self->rules));
    TRY(options_read(options, &overlap_options, &self->matching));
    TRY(assembly_check_size(origin, reads->count, reads->longest, sequences_bases(reads)));
    TRY(make_table(self, origin));
    return overlaps_tabulate(&self->strands, self->matching.mismatches, self->overlaps);
}

static bioopt_status prepare(assembly *self, const char *origin, const bioopt_options *options,
                             env_spec *spec)
{
    if (!self->overlaps_given) {
        TRY(measure_overlaps(self, origin, options));
    }
    if (self->genome.count > 0) {
        TRY(find_reference(self, origin));
    }
    for (size_t strand = 0; self->overlaps_given && strand < self->strands.count; strand++) {
        self->overlaps[strand * self->strands.count + strand] =
            (uint16_t)MIN(sequences_length(&self->strands, strand), UINT16_MAX);
    }
    int64_t bound = 0;
    TRY(find_bound(self, &bound));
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

static bioopt_status take_sequences(assembly *self, const sequence_list *sequences,
                                    const char *origin, const bioopt_options *given)
{
    TRY(options_read(given, &rule_options, &self->rules));
    self->matching.both_strands = true;
    self->overlaps_given = true;
    TRY(assembly_check_size(origin, sequences->count, 0, sequences_bases(sequences)));
    TRY(sequences_add_strands(&self->reads, sequences, false));
    return make_table(self, origin);
}

bioopt_status assembly_from_graph(const sequence_list *sequences, const given_overlap *overlaps,
                                  size_t count, const char *origin, const bioopt_options *options,
                                  bioopt_env **env)
{
    bioopt_options *own = NULL;
    assembly *self = NULL;
    TRY(ALLOC(self, 1));
    bioopt_status status = options_copy(options, assembly_groups, &own);
    if (status == BIOOPT_OK) {
        options_suggest(own, (option_suggestion){"both_strands", "true", NULL});
        status = take_sequences(self, sequences, origin, own);
    }
    for (size_t i = 0; status == BIOOPT_OK && i < count; i++) {
        const given_overlap link = overlaps[i];
        uint16_t *forward = &self->overlaps[link.from * self->strands.count + link.to];
        *forward = (uint16_t)MAX(*forward, link.length);
        self->overlaps[(link.to ^ 1) * self->strands.count + (link.from ^ 1)] = *forward;
    }
    status = assembly_finish(self, status, origin, own, env);
    bioopt_options_destroy(own);
    return status;
}

bioopt_status assembly_take_strings(sequence_list *list, sequence_list *genome_list,
                                    const char *const *reads, size_t count, const char *genome)
{
    for (size_t i = 0; i < count; i++) {
        REQUIRE(reads[i]);
        TRY(sequences_add(list, "reads", reads[i], strlen(reads[i])));
    }
    TRY(count > 0 ? sequences_check_bases(list, "reads") : BIOOPT_OK);
    if (!genome) {
        return BIOOPT_OK;
    }
    TRY(sequences_add(genome_list, "genome", genome, strlen(genome)));
    return sequences_check_bases(genome_list, "genome");
}

bioopt_status bioopt_assembly_create(const char *const *reads, size_t count, const char *genome,
                                     const bioopt_options *options, bioopt_env **env)
{
    REQUIRE_OUT(env);
    REQUIRE(reads || count == 0);
    assembly *self = NULL;
    TRY(ALLOC(self, 1));
    const bioopt_status status =
        assembly_take_strings(&self->reads, &self->genome, reads, count, genome);
    return assembly_finish(self, status, "reads", options, env);
}

bioopt_status assembly_read_genome(sequence_list *genome, const char *path)
{
    if (path) {
        TRY(sequences_read(genome, path, 1, LONGEST_GENOME));
    }
    if (genome->count > 1) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: the genome must be one sequence, not several", path);
    }
    return BIOOPT_OK;
}

/* Takes over `input`. */
static bioopt_status take_files(assembly *self, stream *input, const char *genome_path)
{
    TRY(sequences_take(&self->reads, input, BIOOPT_ASSEMBLY_MAX_READS, BIOOPT_ASSEMBLY_MAX_BASES));
    return assembly_read_genome(&self->genome, genome_path);
}

bioopt_status bioopt_assembly_read(const char *reads_path, const char *genome_path,
                                   const bioopt_options *options, bioopt_env **env)
{
    REQUIRE_OUT(env);
    REQUIRE(reads_path);
    stream *input = NULL;
    TRY(stream_open(source_file(reads_path), &input));
    assembly *self = NULL;
    bioopt_status status = BIOOPT_OK;
    if (!contigs_is_graph(input)) {
        status = ALLOC(self, 1);
    } else if (genome_path) {
        status = FAIL(BIOOPT_ERROR_OPTION, "a genome goes with reads, not with a graph of contigs");
    } else {
        status = contigs_read_env(input, options, env);
    }
    if (!self) {
        stream_close(input);
        return status;
    }
    return assembly_finish(self, take_files(self, input, genome_path), reads_path, options, env);
}
