/* Assembling real reads, and contigs. */
#include "glue.h"

static SEXP assemble_start(SEXP reads, SEXP options)
{
    RETURN_NEW(run, bioopt_assemble_start(GET(sheet, reads), GET(options, options), out));
}

static SEXP assemble_result(SEXP run)
{
    RETURN_NEW(contigs, bioopt_assemble_result(GET(run, run), out));
}

static SEXP contigs_read(SEXP path)
{
    RETURN_NEW(contigs, bioopt_contigs_read(PATH(path), out));
}

static SEXP contigs_parse(SEXP bytes)
{
    RETURN_NEW(contigs, bioopt_contigs_parse(BYTES(bytes), out));
}

static SEXP contigs_format(SEXP contigs, SEXP as_graph)
{
    const bioopt_format format = Rf_asLogical(as_graph) ? BIOOPT_FORMAT_GFA : BIOOPT_FORMAT_FASTA;
    RETURN_BYTES(bioopt_contigs_format(GET(contigs, contigs), format, out));
}

static SEXP contigs_details(SEXP contigs, SEXP reference)
{
    RETURN_JSON(bioopt_contigs_report(GET(contigs, contigs), OPTIONAL(contigs, reference),
                                      BIOOPT_FORMAT_JSON, out));
}

static SEXP contigs_summary(SEXP contigs)
{
    RETURN_TEXT(bioopt_contigs_report(GET(contigs, contigs), NULL, BIOOPT_FORMAT_TEXT, out));
}

/* From GFA, which an environment can keep in order to make itself again. */
static SEXP assembly_graph(SEXP bytes, SEXP options)
{
    SEXP contigs = PROTECT(contigs_parse(bytes));
    SEXP env = PROTECT(new_handle(KIND_env));
    check(bioopt_contigs_env(GET(contigs, contigs), GET(options, options), &GET(env, env)));
    UNPROTECT(2);
    return env;
}

const R_CallMethodDef assemble_routines[] = {
    {ROUTINE(assemble_start, 2)},  {ROUTINE(assemble_result, 1)}, {ROUTINE(contigs_read, 1)},
    {ROUTINE(contigs_parse, 1)},   {ROUTINE(contigs_format, 2)},  {ROUTINE(contigs_details, 2)},
    {ROUTINE(contigs_summary, 1)}, {ROUTINE(assembly_graph, 2)},  {0},
};
