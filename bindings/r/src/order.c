/* Ordering reads, or the rows of a matrix. */
#include "glue.h"

static SEXP order_start(SEXP reads, SEXP genome, SEXP options)
{
    RETURN_NEW(run, bioopt_order_start(TEXTS(reads), COUNT(reads), TEXT(genome),
                                       GET(options, options), out));
}

static SEXP order_read_start(SEXP path, SEXP genome_path, SEXP options)
{
    RETURN_NEW(run,
               bioopt_order_read_start(PATH(path), PATH(genome_path), GET(options, options), out));
}

static SEXP order_env_start(SEXP env, SEXP options)
{
    RETURN_NEW(run, bioopt_order_env_start(GET(env, env), GET(options, options), out));
}

/* `scores` is transposed, so that its rows lie one after another. */
static SEXP order_scores_start(SEXP scores, SEXP options)
{
    if (!Rf_isReal(scores) || !Rf_isMatrix(scores) || Rf_nrows(scores) != Rf_ncols(scores)) {
        fail(BIOOPT_ERROR_ARGUMENT, "scores must be a square matrix of numbers");
    }
    RETURN_NEW(run, bioopt_order_scores_start(REAL(scores), (size_t)Rf_nrows(scores),
                                              GET(options, options), out));
}

static SEXP order_scores_read_start(SEXP path, SEXP options)
{
    RETURN_NEW(run, bioopt_order_scores_read_start(PATH(path), GET(options, options), out));
}

static SEXP order_result(SEXP run)
{
    RETURN_NEW(ordering, bioopt_order_result(GET(run, run), out));
}

static SEXP ordering_format(SEXP ordering)
{
    RETURN_TEXT(bioopt_ordering_format(GET(ordering, ordering), BIOOPT_FORMAT_TEXT, out));
}

static SEXP ordering_details(SEXP ordering)
{
    RETURN_JSON(bioopt_ordering_format(GET(ordering, ordering), BIOOPT_FORMAT_JSON, out));
}

const R_CallMethodDef order_routines[] = {
    {ROUTINE(order_start, 3)},
    {ROUTINE(order_read_start, 3)},
    {ROUTINE(order_env_start, 2)},
    {ROUTINE(order_scores_start, 2)},
    {ROUTINE(order_scores_read_start, 2)},
    {ROUTINE(order_result, 1)},
    {ROUTINE(ordering_format, 1)},
    {ROUTINE(ordering_details, 1)},
    {0},
};
