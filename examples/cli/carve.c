/* bioopt carve and bioopt patch: from an alignment to puzzles, and back. */
#include "cli.h"

typedef struct {
    bioopt_alignment *alignment;
    bioopt_puzzles *puzzles;
    bioopt_alignment *patched;
} carving;

static bioopt_status carve(const invocation *call, carving *job)
{
    size_t count = 0;
    TRY(bioopt_alignment_read(operand(call, 0), &job->alignment));
    TRY(bioopt_alignment_carve(job->alignment, call->options, &job->puzzles));
    TRY(bioopt_puzzles_count(job->puzzles, &count));
    TRY(write_puzzles(call, job->puzzles, BIOOPT_FORMAT_JSON));
    note(call, "puzzles carved: %zu", count);
    return BIOOPT_OK;
}

static bioopt_status patch(const invocation *call, carving *job)
{
    bioopt_format format = BIOOPT_FORMAT_FASTA;
    size_t count = 0;
    size_t applied = 0;
    if (!table_wanted(call)) {
        return WRONG_USAGE("with --json the alignment needs somewhere to go: give -o FILE");
    }
    TRY(choose_alignment_format(call, &format));
    TRY(bioopt_alignment_read(operand(call, 0), &job->alignment));
    TRY(read_puzzles(call, 1, &job->puzzles));
    TRY(bioopt_puzzles_count(job->puzzles, &count));
    TRY(bioopt_alignment_patch(job->alignment, job->puzzles, &applied, &job->patched));
    TRY(write_alignment(call, job->patched, format));
    if (flag_value(call, &json_flag)) {
        printf("{\"puzzles\": %zu, \"applied\": %zu}\n", count, applied);
    }
    note(call, "solutions written back: %zu of %zu", applied, count);
    return BIOOPT_OK;
}

static bioopt_status run_either(invocation *call)
{
    carving job = {0};
    TRY(sink_check(call));
    const bioopt_status status =
        call->command == &carve_command ? carve(call, &job) : patch(call, &job);
    bioopt_alignment_destroy(job.patched);
    bioopt_puzzles_destroy(job.puzzles);
    bioopt_alignment_destroy(job.alignment);
    return status;
}

const command carve_command = {
    .name = "carve",
    .summary = "Cut puzzles out of a nucleotide alignment.",
    .operands = "ALIGNMENT",
    .least_operands = 1,
    .most_operands = 1,
    .example = "16S.fa --count 1000 -o puzzles.jsonl",
    .flags = (const flag *const[]){&text_output_flag, NULL},
    .create_options = bioopt_carve_options_create,
    .run = run_either,
};

const command patch_command = {
    .name = "patch",
    .summary = "Write solved puzzles back into the alignment that they were carved from.",
    .operands = "ALIGNMENT SOLVED...",
    .least_operands = 2,
    .most_operands = SIZE_MAX,
    .example = "16S.fa solved.jsonl -o patched.fa",
    .flags = (const flag *const[]){&text_output_flag, &alignment_format_flag, NULL},
    .remark = "The game's score can make an alignment worse. To improve one, use bioopt refine.",
    .run = run_either,
};
