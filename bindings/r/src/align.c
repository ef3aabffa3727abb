/* Alignments, and the runs that make and improve them. */
#include "glue.h"

static SEXP alignment_create(SEXP sequences, SEXP names)
{
    RETURN_NEW(alignment,
               bioopt_alignment_create(TEXTS(sequences), TEXTS(names), COUNT(sequences), out));
}

static SEXP alignment_read(SEXP path)
{
    RETURN_NEW(alignment, bioopt_alignment_read(PATH(path), out));
}

static SEXP alignment_rows(SEXP alignment)
{
    size_t count = 0;
    size_t width = 0;
    check(bioopt_alignment_shape(GET(alignment, alignment), &count, &width, NULL));
    SEXP rows = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)count));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)count));
    char *row = SCRATCH(char, width + 1);
    for (size_t i = 0; i < count; i++) {
        const char *name = NULL;
        check(bioopt_alignment_row(GET(alignment, alignment), i, &name, row));
        set_text(names, i, name);
        set_text(rows, i, row);
    }
    Rf_setAttrib(rows, R_NamesSymbol, names);
    UNPROTECT(2);
    return rows;
}

static SEXP alignment_format(SEXP alignment, SEXP format, SEXP path)
{
    bioopt_format chosen = BIOOPT_FORMAT_FASTA;
    check(bioopt_alignment_choose_format(TEXT(format), PATH(path), &chosen));
    RETURN_BYTES(bioopt_alignment_format(GET(alignment, alignment), chosen, out));
}

static SEXP alignment_accuracy(SEXP alignment, SEXP reference)
{
    double shares[3] = {0};
    check(bioopt_alignment_accuracy(GET(alignment, alignment), GET(alignment, reference),
                                    &shares[0], &shares[1], &shares[2]));
    SEXP record = record_start();
    put_number(record, "precision", shares[0]);
    put_number(record, "recall", shares[1]);
    put_number(record, "f1", shares[2]);
    return record_end(record);
}

static SEXP align_start(SEXP sequences, SEXP options)
{
    RETURN_NEW(run, bioopt_align_start(GET(alignment, sequences), GET(options, options), out));
}

static SEXP refine_start(SEXP alignment, SEXP options)
{
    RETURN_NEW(run, bioopt_refine_start(GET(alignment, alignment), GET(options, options), out));
}

static SEXP align_result(SEXP run)
{
    RETURN_NEW(alignment, bioopt_align_result(GET(run, run), out));
}

static SEXP align_details(SEXP run)
{
    RETURN_JSON(bioopt_align_report(GET(run, run), BIOOPT_FORMAT_JSON, out));
}

const R_CallMethodDef align_routines[] = {
    {ROUTINE(alignment_create, 2)},   {ROUTINE(alignment_read, 1)},
    {ROUTINE(alignment_rows, 1)},     {ROUTINE(alignment_format, 3)},
    {ROUTINE(alignment_accuracy, 2)}, {ROUTINE(align_start, 2)},
    {ROUTINE(refine_start, 2)},       {ROUTINE(align_result, 1)},
    {ROUTINE(align_details, 1)},      {0},
};
