/* bioopt assemble. */
#include "cli.h"

#include <string.h>
#include <strings.h>

static const flag gfa_flag = {
    "gfa", "FILE", .help = "Also write the contigs and the links between them, as GFA 1."};
static const flag true_genome_flag = {
    "genome", "FILE", .input = true,
    .help =
        "Report genome fraction, identity and misjoins against this FASTA file, or else against "
        "--reference. It does not affect the result."};

typedef struct {
    bioopt_sheet *reads;
    bioopt_contigs *genome;
    bioopt_run *run;
    bioopt_contigs *contigs;
} assembly_work;

static bool names_graph(const char *path)
{
    const char *extension = path ? strrchr(path, '.') : NULL;
    return extension && strcasecmp(extension, ".gfa") == 0;
}

static bioopt_status list_reads(const invocation *call, bioopt_sheet **reads)
{
    TRY(bioopt_sheet_create(reads));
    TRY(bioopt_sheet_add_sample(*reads, "reads", NULL));
    for (size_t i = 0; operand(call, i); i++) {
        TRY(bioopt_sheet_add_file(*reads, "reads", operand(call, i), BIOOPT_MATE_AUTO));
    }
    return BIOOPT_OK;
}

static bioopt_status insist_on_contigs(const invocation *call, const bioopt_contigs *contigs)
{
    size_t count = 0;
    const char *least = NULL;
    TRY(bioopt_contigs_shape(contigs, &count, NULL, NULL));
    TRY(bioopt_options_get(call->options, "min_length", &least));
    return count > 0
               ? BIOOPT_OK
               : FAIL(
                     BIOOPT_ERROR_INPUT,
                     "the reads give no contig of %s bases (--min-length), so nothing was written: "
                     "they may be too few or too short to overlap",
                     least);
}

static bioopt_status write_contigs(const char *path, const bioopt_contigs *contigs, bool as_graph)
{
    bioopt_buffer *text = NULL;
    TRY(bioopt_contigs_format(contigs, as_graph ? BIOOPT_FORMAT_GFA : BIOOPT_FORMAT_FASTA, &text));
    return write_file(path, text);
}

/* Standard output may hold the contigs, so text goes to standard error. */
static bioopt_status print_report(const invocation *call, const assembly_work *job)
{
    const bool as_json = flag_value(call, &json_flag) != NULL;
    if (!as_json && !job->genome && flag_value(call, &quiet_flag)) {
        return BIOOPT_OK;
    }
    bioopt_buffer *text = NULL;
    TRY(bioopt_contigs_report(job->contigs, job->genome, report_format(call), &text));
    return print_text(as_json ? stdout : stderr, text);
}

/* A CRAM file's reference is mostly the genome itself, but may be a host's, and far too large. */
static bioopt_status read_genome(const invocation *call, bioopt_contigs **genome)
{
    const char *path = flag_value(call, &true_genome_flag);
    if (path) {
        return bioopt_contigs_read(path, genome);
    }
    TRY(bioopt_options_get(call->options, "reference", &path));
    const bioopt_status status = path ? bioopt_contigs_read(path, genome) : BIOOPT_OK;
    return status == BIOOPT_ERROR_LIMIT ? BIOOPT_OK : status;
}

static bioopt_status assemble(const invocation *call, assembly_work *job)
{
    const char *graph = flag_value(call, &gfa_flag);
    TRY(check_outputs(call, (const flag *const[]){&text_output_flag, &gfa_flag, NULL}));
    TRY(read_genome(call, &job->genome));
    TRY(list_reads(call, &job->reads));
    TRY(bioopt_assemble_start(job->reads, call->options, &job->run));
    TRY(drive(call, job->run));
    TRY(bioopt_assemble_result(job->run, &job->contigs));
    TRY(insist_on_contigs(call, job->contigs));
    if (table_wanted(call)) {
        TRY(write_contigs(text_path(call), job->contigs, names_graph(text_path(call))));
    }
    TRY(graph ? write_contigs(graph, job->contigs, true) : BIOOPT_OK);
    return print_report(call, job);
}

static bioopt_status run_assemble(invocation *call)
{
    assembly_work job = {0};
    const bioopt_status status = assemble(call, &job);
    bioopt_contigs_destroy(job.contigs);
    bioopt_run_destroy(job.run);
    bioopt_contigs_destroy(job.genome);
    bioopt_sheet_destroy(job.reads);
    return status;
}

const command assemble_command = {
    .name = "assemble",
    .summary = "Assemble short reads of a virus, organelle, plasmid or amplicon into contigs.",
    .operands = "READS...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .example = "reads_1.fq.gz reads_2.fq.gz -o contigs.fa --gfa graph.gfa",
    .flags = (const flag *const[]){&text_output_flag, &gfa_flag, &true_genome_flag, NULL},
    .create_options = bioopt_assemble_options_create,
    .remark =
        "READS are FASTA, FASTQ, BAM or CRAM files of one sample: paired, interleaved or single.",
    .run = run_assemble,
};
