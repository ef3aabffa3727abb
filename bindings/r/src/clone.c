/* Behaviour cloning, and clones as players. */
#include "glue.h"

static SEXP imitate_start(SEXP solutions, SEXP options)
{
    RETURN_NEW(run, bioopt_imitate_start(GET(puzzles, solutions), GET(options, options), out));
}

static SEXP imitate_result(SEXP run)
{
    RETURN_NEW(clone, bioopt_imitate_result(GET(run, run), out));
}

static SEXP imitate_report(SEXP run, SEXP format)
{
    RETURN_TEXT(bioopt_imitate_report(GET(run, run), (bioopt_format)WHOLE(format), out));
}

static SEXP clone_read(SEXP path)
{
    RETURN_NEW(clone, bioopt_clone_read(PATH(path), out));
}

static SEXP clone_parse(SEXP bytes)
{
    RETURN_NEW(clone, bioopt_clone_parse(BYTES(bytes), out));
}

static SEXP clone_encode(SEXP model)
{
    RETURN_BYTES(bioopt_clone_encode(GET(clone, model), out));
}

static SEXP clone_save(SEXP model, SEXP path)
{
    check(bioopt_clone_save(GET(clone, model), PATH(path)));
    return R_NilValue;
}

static SEXP clone_shape(SEXP model)
{
    const char *network = NULL;
    size_t weights = 0;
    check(bioopt_clone_shape(GET(clone, model), &network, &weights));
    SEXP record = record_start();
    put_text(record, "network", network);
    put_number(record, "weights", (double)weights);
    return record_end(record);
}

static SEXP clone_play_start(SEXP model, SEXP puzzles, SEXP options)
{
    RETURN_NEW(run, bioopt_clone_play_start(GET(clone, model), GET(puzzles, puzzles),
                                            GET(options, options), out));
}

static SEXP clone_compare_start(SEXP models, SEXP names, SEXP puzzles, SEXP options)
{
    const bioopt_clone **clones = SCRATCH(const bioopt_clone *, COUNT(names));
    for (size_t i = 0; i < COUNT(names); i++) {
        clones[i] = GET(clone, VECTOR_ELT(models, (R_xlen_t)i));
    }
    RETURN_NEW(run, bioopt_clone_compare_start(clones, TEXTS(names), COUNT(names),
                                               GET(puzzles, puzzles), GET(options, options), out));
}

const R_CallMethodDef clone_routines[] = {
    {ROUTINE(imitate_start, 2)},
    {ROUTINE(imitate_result, 1)},
    {ROUTINE(imitate_report, 2)},
    {ROUTINE(clone_read, 1)},
    {ROUTINE(clone_parse, 1)},
    {ROUTINE(clone_encode, 1)},
    {ROUTINE(clone_save, 2)},
    {ROUTINE(clone_shape, 1)},
    {ROUTINE(clone_play_start, 3)},
    {ROUTINE(clone_compare_start, 4)},
    {0},
};
