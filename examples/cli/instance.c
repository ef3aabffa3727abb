/* An instance of a problem: from the operand, by name, or from a generator. */
#include "cli.h"

#include <math.h>

enum { MOST_SIZES = 4 };

const flag instance_flag = {"instance", "NAME", .help = "Take a standard instance."};
const flag list_flag = {"list",
                        .help = "List the standard instances with their best-known values."};
const flag instance_seed_flag = {"instance-seed", "N",
                                 .help = "Which instance --generate makes. [default: 1]"};
const flag genome_flag = {
    "genome", "FILE", .input = true,
    .help = "The genome that the reads came from, which adds the measures DM and RM to the result; "
            "or the one that --generate cuts from, in place of a random one."};
const flag reads_sizes_flag = {"generate", "LENGTH,READS,READ_LENGTH",
                               .help = "Cut random reads from a genome of this length."};
const flag chain_sizes_flag = {"generate", "LENGTH,PERCENT_H", .help = "Make a random chain."};
const flag puzzle_sizes_flag = {"generate", "SEQUENCES,LENGTH,ROWS,TOKENS",
                                .help = "Make a random puzzle."};

struct problem {
    const flag *sizes_flag;
    size_t size_count;
    bioopt_status (*read)(const invocation *call, const char *given, bioopt_env **env);
    bioopt_status (*generator)(const invocation *call, const uint64_t *sizes, bioopt_env **env);
    bioopt_status (*standard)(const char *name, const bioopt_options *rules, bioopt_env **env);
    bioopt_status (*standard_name)(size_t index, const char **name);
};

static bioopt_status read_reads(const invocation *call, const char *path, bioopt_env **env)
{
    return bioopt_assembly_read(path, flag_value(call, &genome_flag), call->rules, env);
}

static bioopt_status generate_reads(const invocation *call, const uint64_t *sizes, bioopt_env **env)
{
    const char *genome = flag_value(call, &genome_flag);
    return genome ? bioopt_assembly_generator_read(genome, sizes[0], sizes[1], sizes[2],
                                                   call->rules, env)
                  : bioopt_assembly_generator(NULL, sizes[0], sizes[1], sizes[2], call->rules, env);
}

const problem assembly_problem = {
    .sizes_flag = &reads_sizes_flag,
    .size_count = 3,
    .read = read_reads,
    .generator = generate_reads,
    .standard = bioopt_assembly_standard,
    .standard_name = bioopt_assembly_standard_name,
};

static bioopt_status read_chain(const invocation *call, const char *sequence, bioopt_env **env)
{
    return bioopt_hp_create(sequence, call->rules, env);
}

static bioopt_status generate_chain(const invocation *call, const uint64_t *sizes, bioopt_env **env)
{
    if (sizes[1] > 100) {
        return WRONG_USAGE("--generate asks for more than 100 percent H");
    }
    return bioopt_hp_generator(sizes[0], (double)sizes[1] / 100, call->rules, env);
}

const problem hp_problem = {
    .sizes_flag = &chain_sizes_flag,
    .size_count = 2,
    .read = read_chain,
    .generator = generate_chain,
    .standard = bioopt_hp_standard,
    .standard_name = bioopt_hp_standard_name,
};

static bioopt_status read_puzzle(const invocation *call, const char *path, bioopt_env **env)
{
    return bioopt_puzzle_read(path, call->rules, env);
}

static bioopt_status generate_puzzle(const invocation *call, const uint64_t *sizes,
                                     bioopt_env **env)
{
    return bioopt_puzzle_generator(sizes[0], sizes[1], sizes[2], sizes[3], call->rules, env);
}

const problem puzzle_problem = {
    .sizes_flag = &puzzle_sizes_flag,
    .size_count = 4,
    .read = read_puzzle,
    .generator = generate_puzzle,
    .standard = bioopt_puzzle_standard,
    .standard_name = bioopt_puzzle_standard_name,
};

bioopt_status instance_generator(const invocation *call, const problem *kind, bioopt_env **env)
{
    uint64_t sizes[MOST_SIZES] = {0};
    TRY(flag_numbers(call, kind->sizes_flag, sizes, kind->size_count));
    return kind->generator(call, sizes, env);
}

static bioopt_status generate(const invocation *call, const problem *kind, bioopt_env **env)
{
    uint64_t seed = 1;
    bioopt_env *generator = NULL;
    TRY(flag_numbers(call, &instance_seed_flag, &seed, 1));
    TRY(instance_generator(call, kind, &generator));
    const bioopt_status status = bioopt_env_draw(generator, seed, env);
    bioopt_env_destroy(generator);
    return status;
}

bioopt_status instance_check(const invocation *call, const problem *kind)
{
    const char *given = operand(call, 0);
    const char *name = flag_value(call, &instance_flag);
    const char *sizes = flag_value(call, kind->sizes_flag);
    if ((given != NULL) + (name != NULL) + (sizes != NULL) != 1) {
        return WRONG_USAGE("give exactly one of %s", call->command->operands);
    }
    if (!sizes && flag_value(call, &instance_seed_flag)) {
        return WRONG_USAGE("--instance-seed goes with --generate");
    }
    if (name && flag_value(call, &genome_flag)) {
        return WRONG_USAGE("a standard instance has its own genome, so --genome does not apply");
    }
    return BIOOPT_OK;
}

bioopt_status instance_open(const invocation *call, const problem *kind, bioopt_env **env)
{
    TRY(instance_check(call, kind));
    if (operand(call, 0)) {
        return kind->read(call, operand(call, 0), env);
    }
    const char *name = flag_value(call, &instance_flag);
    return name ? kind->standard(name, call->rules, env) : generate(call, kind, env);
}

static bioopt_status list_one(const problem *kind, const char *name)
{
    bioopt_env *env = NULL;
    double best_known = NAN;
    int32_t proven = 0;
    TRY(kind->standard(name, NULL, &env));
    const bioopt_status status = bioopt_env_objective(env, NULL, NULL, &best_known, &proven);
    bioopt_env_destroy(env);
    TRY(status);
    printf("%s\t%.10g\t%s\n", name, best_known, proven ? "yes" : "no");
    return BIOOPT_OK;
}

bioopt_status instance_list(const invocation *call, const problem *kind)
{
    if (flag_value(call, &json_flag) || flag_value(call, &text_output_flag)) {
        return WRONG_USAGE("--list prints a table, so it takes neither --json nor -o");
    }
    puts("instance\tbest_known\tproven");
    for (size_t i = 0;; i++) {
        const char *name = NULL;
        TRY(kind->standard_name(i, &name));
        if (!name) {
            return BIOOPT_OK;
        }
        TRY(list_one(kind, name));
    }
}
