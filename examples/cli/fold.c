/* bioopt fold. */
#include "cli.h"

#include <string.h>
#include <sys/stat.h>

static const flag moves_flag = {"moves", "FILE",
                                .help = "Save each fold's energy, bound and moves, as TSV."};
static const flag coordinates_flag = {"coordinates", "FILE",
                                      .help = "Save each residue's place, as TSV."};
static const flag pdb_flag = {"pdb", "FILE", .help = "Save the folds for a molecular viewer."};

/* It has either an environment and its folding, or a file's chains. */
typedef struct {
    bioopt_env *env;
    bioopt_folding *folding;
    bioopt_chains *chains;
    bioopt_run *run;
} fold_work;

/* No sequence has a dot or a slash, so a word with one is a file even if it is missing. */
static bool names_file(const char *word)
{
    struct stat found;
    return strcmp(word, "-") == 0 || strpbrk(word, "./") ||
           (stat(word, &found) == 0 && !S_ISDIR(found.st_mode));
}

static bioopt_status open_one(const invocation *call, fold_work *job)
{
    const char *given = operand(call, 0);
    const bioopt_status status = instance_open(call, &hp_problem, &job->env);
    if (given && status == BIOOPT_ERROR_INPUT &&
        strncmp(bioopt_last_error(), "sequence: ", strlen("sequence: ")) == 0) {
        return FAIL(status, "'%.40s%s' is neither a file nor a %s", given,
                    strlen(given) > 40 ? "..." : "", bioopt_last_error());
    }
    return status;
}

static bioopt_status fold_one(const invocation *call, fold_work *job)
{
    TRY(open_one(call, job));
    TRY(bioopt_fold_start(job->env, call->options, &job->run));
    TRY(drive(call, job->run));
    TRY(bioopt_fold_result(job->run, &job->folding));
    const char *name = flag_value(call, &instance_flag);
    return name ? bioopt_folding_set_name(job->folding, name) : BIOOPT_OK;
}

static bioopt_status fold_file(const invocation *call, fold_work *job)
{
    TRY(instance_check(call, &hp_problem));
    TRY(bioopt_chains_read(operand(call, 0), call->rules, &job->chains));
    TRY(bioopt_fold_many_start(job->chains, call->options, &job->run));
    return drive(call, job->run);
}

static bioopt_status format_result(const void *result, bioopt_format format, bioopt_buffer **text)
{
    const fold_work *job = result;
    return job->chains ? bioopt_fold_many_report(job->run, format, text)
                       : bioopt_folding_format(job->folding, format, text);
}

static bioopt_status save_file(const fold_work *job, const char *path, bioopt_format format)
{
    if (!path) {
        return BIOOPT_OK;
    }
    bioopt_buffer *text = NULL;
    TRY(format_result(job, format, &text));
    return write_file(path, text);
}

static bioopt_status save_files(const invocation *call, const fold_work *job)
{
    TRY(save_file(job, flag_value(call, &moves_flag), BIOOPT_FORMAT_TSV));
    TRY(save_file(job, flag_value(call, &coordinates_flag), BIOOPT_FORMAT_COORDINATES));
    return save_file(job, flag_value(call, &pdb_flag), BIOOPT_FORMAT_PDB);
}

static bioopt_status fold(const invocation *call, fold_work *job)
{
    TRY(check_outputs(call, (const flag *const[]){&moves_flag, &coordinates_flag, &pdb_flag,
                                                  &text_output_flag, NULL}));
    const char *given = operand(call, 0);
    TRY(given && names_file(given) ? fold_file(call, job) : fold_one(call, job));

    /* Saving comes first, as a closed pipe ends the process. The result is printed even if it
     * fails. */
    const bioopt_status saved = save_files(call, job);
    TRY(write_report(call, format_result, job));
    return saved;
}

static bioopt_status run_fold(invocation *call)
{
    fold_work job = {0};
    const bioopt_status status = fold(call, &job);
    bioopt_run_destroy(job.run);
    bioopt_chains_destroy(job.chains);
    bioopt_folding_destroy(job.folding);
    bioopt_env_destroy(job.env);
    return status;
}

const command fold_command = {
    .name = "fold",
    .summary = "Fold lattice chains to their lowest energy, and prove it where possible.",
    .operands = "(SEQUENCE | FILE | --instance NAME | --generate SIZES)",
    .most_operands = 1,
    .example = "HPHPPHHPHPPHPHHPPHPH --lattice cubic --pdb fold.pdb",
    .flags = (const flag *const[]){&text_output_flag, &moves_flag, &coordinates_flag, &pdb_flag,
                                   &instance_flag, &chain_sizes_flag, &instance_seed_flag, NULL},
    .create_options = bioopt_fold_options_create,
    .create_rules = bioopt_hp_options_create,
    .idle_rules = (const char *const[]){"criterion", "state_space", "actions", "symmetry", "reward",
                                        "trap_penalty", "overlap_penalty", "preset", NULL},
    .remark = "A FILE is FASTA, or has one chain a line. Each of its chains has the whole budget.\n"
              "bioopt learn hp --list names the standard instances.",
    .run = run_fold,
};
