/* bioopt learn assembly, hp and puzzle. */
#include "cli.h"

static const flag load_flag = {"load-policy", "FILE", .input = true,
                               .help =
                                   "Go on from a saved policy. With --episodes 1, only play it."};
static const flag save_flag = {"save-policy", "FILE", .help = "Save the learner's final policy."};
static const flag curve_flag = {"curve", "FILE", .help = "Save the learning curve, as TSV."};
static const flag many_flag = {
    "many", .help = "With --generate and dqn, play a new instance in every episode."};

typedef struct {
    bioopt_env *env;
    bioopt_policy *policy;
    bioopt_run *run;
    bioopt_lesson *lesson;
} learning;

static bioopt_status take_policy(learning *job)
{
    bioopt_policy_destroy(job->policy);
    return bioopt_learn_policy(job->run, &job->policy);
}

/* A learner that keeps no policy is found out now, not at the end. */
static bioopt_status check_policy_is_kept(learning *job)
{
    const bioopt_status status = take_policy(job);
    return status == BIOOPT_ERROR_STATE
               ? WRONG_USAGE("--save-policy does not apply: %s", bioopt_last_error())
               : status;
}

static bioopt_status save_files(const invocation *call, learning *job)
{
    bioopt_buffer *text = NULL;
    if (flag_value(call, &save_flag)) {
        TRY(take_policy(job));
        TRY(bioopt_policy_save(job->policy, flag_value(call, &save_flag)));
    }
    if (flag_value(call, &curve_flag)) {
        TRY(bioopt_lesson_format(job->lesson, BIOOPT_FORMAT_TSV, &text));
        TRY(write_file(flag_value(call, &curve_flag), text));
    }
    return BIOOPT_OK;
}

static bioopt_status format_lesson(const void *lesson, bioopt_format format, bioopt_buffer **text)
{
    return bioopt_lesson_format(lesson, format, text);
}

static bioopt_status open_environment(const invocation *call, const problem *kind, bioopt_env **env)
{
    if (!flag_value(call, &many_flag)) {
        return instance_open(call, kind, env);
    }
    if (flag_value(call, &instance_seed_flag)) {
        return WRONG_USAGE("--many draws its instances by --seed, not --instance-seed");
    }
    TRY(instance_check(call, kind));
    if (operand(call, 0) || flag_value(call, &instance_flag)) {
        return WRONG_USAGE("--many goes with --generate");
    }
    return instance_generator(call, kind, env);
}

static bioopt_status learn(const invocation *call, const problem *kind, learning *job)
{
    TRY(check_outputs(call,
                      (const flag *const[]){&save_flag, &curve_flag, &text_output_flag, NULL}));
    TRY(open_environment(call, kind, &job->env));
    if (flag_value(call, &load_flag)) {
        TRY(bioopt_policy_read(flag_value(call, &load_flag), &job->policy));
    }
    TRY(bioopt_learn_start(job->env, job->policy, call->options, &job->run));
    if (flag_value(call, &save_flag)) {
        TRY(check_policy_is_kept(job));
    }
    TRY(drive(call, job->run));
    TRY(bioopt_learn_result(job->run, &job->lesson));

    /* Saving comes first, as a closed pipe ends the process. The result is printed even if it
     * fails. */
    const bioopt_status saved = save_files(call, job);
    TRY(write_report(call, format_lesson, job->lesson));
    return saved;
}

static bioopt_status run_on(const invocation *call, const problem *kind)
{
    if (flag_value(call, &list_flag)) {
        return instance_list(call, kind);
    }
    learning job = {0};
    const bioopt_status status = learn(call, kind, &job);
    bioopt_lesson_destroy(job.lesson);
    bioopt_run_destroy(job.run);
    bioopt_policy_destroy(job.policy);
    bioopt_env_destroy(job.env);
    return status;
}

static bioopt_status run_assembly(invocation *call)
{
    return run_on(call, &assembly_problem);
}

static bioopt_status run_hp(invocation *call)
{
    return run_on(call, &hp_problem);
}

static bioopt_status run_puzzle(invocation *call)
{
    return run_on(call, &puzzle_problem);
}

#define LEARNING_FLAGS(...)                                                                        \
    (const flag *const[])                                                                          \
    {                                                                                              \
        &text_output_flag, &curve_flag, &save_flag, &load_flag, &instance_flag, &list_flag,        \
            __VA_ARGS__, &instance_seed_flag, &many_flag, NULL                                     \
    }

static const char remark[] =
    "Each problem changes some of the learners' defaults above to suit itself.\n"
    "--json records the values that were used. An option that the learner does not use is refused.";

static const command assembly_command = {
    .name = "learn assembly",
    .summary = "Put reads in the order with the greatest overlap. The default learner is hybrid.",
    .operands = "(READS | --instance NAME | --generate SIZES)",
    .most_operands = 1,
    .example = "reads.fa --learner hybrid --genome genome.fa",
    .flags = LEARNING_FLAGS(&genome_flag, &reads_sizes_flag),
    .create_options = bioopt_learn_options_create,
    .create_rules = bioopt_assembly_options_create,
    .remark = remark,
    .run = run_assembly,
};

static const command hp_command = {
    .name = "learn hp",
    .summary = "Fold a chain of H and P residues on a lattice. The default learner is beam.",
    .operands = "(SEQUENCE | --instance NAME | --generate SIZES)",
    .most_operands = 1,
    .example = "HPHPPHHPHPPHPHHPPHPH --lattice square --learner qlearning",
    .flags = LEARNING_FLAGS(&chain_sizes_flag),
    .create_options = bioopt_learn_options_create,
    .create_rules = bioopt_hp_options_create,
    .remark = remark,
    .run = run_hp,
};

static const command puzzle_command = {
    .name = "learn puzzle",
    .summary = "Play an alignment puzzle of Borderlands Science. The default learner is beam.",
    .operands = "(PUZZLE.json | --instance NAME | --generate SIZES)",
    .most_operands = 1,
    .example = "puzzle.json --learner qlearning --episodes 10000",
    .flags = LEARNING_FLAGS(&puzzle_sizes_flag),
    .create_options = bioopt_learn_options_create,
    .create_rules = bioopt_puzzle_options_create,
    .remark = remark,
    .run = run_puzzle,
};

const command learn_command = {
    .name = "learn",
    .summary = "Let a learner play read assembly, HP folding or the alignment puzzle.",
    .operands = "assembly, hp or puzzle",
    .parts = (const command *const[]){&assembly_command, &hp_command, &puzzle_command, NULL},
};
