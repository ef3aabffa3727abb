/* bioopt order. */
#include "cli.h"

static const flag scores_flag = {
    "scores", "FILE", .input = true,
    .help =
        "In place of reads, a square matrix of what each row's item gains if the column's comes "
        "next: CSV with no header, or TSPLIB."};
static const flag target_genome_flag = {
    "genome", "FILE", .input = true,
    .help = "The genome that the reads came from, which adds the measure DM to the result."};

static bioopt_status start_order(const invocation *call, bioopt_run **run)
{
    const char *reads = operand(call, 0);
    const char *scores = flag_value(call, &scores_flag);
    const char *genome = flag_value(call, &target_genome_flag);
    if ((reads != NULL) == (scores != NULL)) {
        return WRONG_USAGE("give exactly one of %s", call->command->operands);
    }
    if (scores && genome) {
        return WRONG_USAGE("--genome goes with reads, not with --scores");
    }
    TRY(sink_check(call));
    return scores ? bioopt_order_scores_read_start(scores, call->options, run)
                  : bioopt_order_read_start(reads, genome, call->options, run);
}

static bioopt_status format_ordering(const void *result, bioopt_format format, bioopt_buffer **text)
{
    return bioopt_ordering_format(result, format, text);
}

static bioopt_status order(const invocation *call, bioopt_run **run, bioopt_ordering **ordering)
{
    TRY(start_order(call, run));
    TRY(drive(call, *run));
    TRY(bioopt_order_result(*run, ordering));
    return write_report(call, format_ordering, *ordering);
}

static bioopt_status run_order(invocation *call)
{
    bioopt_run *run = NULL;
    bioopt_ordering *ordering = NULL;
    const bioopt_status status = order(call, &run, &ordering);
    bioopt_run_destroy(run);
    bioopt_ordering_destroy(ordering);
    return status;
}

const command order_command = {
    .name = "order",
    .summary =
        "Find the best order of reads or path through a matrix, and prove it where possible.",
    .operands = "(READS | --scores MATRIX)",
    .most_operands = 1,
    .example = "reads.fa --both-strands --mismatches 0.02",
    .flags = (const flag *const[]){&text_output_flag, &scores_flag, &target_genome_flag, NULL},
    .create_options = bioopt_order_options_create,
    .remark = "A TSPLIB file may also be given in place of READS.\n"
              "For a sequencer's reads, use bioopt assemble.",
    .run = run_order,
};
