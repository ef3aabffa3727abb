/* Lists of puzzles: reading, carving, playing and comparing them. */
#include "glue.h"

static SEXP puzzles_read(SEXP path)
{
    RETURN_NEW(puzzles, bioopt_puzzles_read(PATH(path), out));
}

static SEXP puzzles_parse(SEXP bytes)
{
    /* An empty file is refused, but an empty list is not. */
    RETURN_NEW(puzzles, COUNT(bytes) > 0 ? bioopt_puzzles_parse(BYTES(bytes), out)
                                         : bioopt_puzzles_create(NULL, 0, out));
}

static SEXP puzzles_of_env(SEXP env)
{
    const bioopt_env *only = GET(env, env);
    RETURN_NEW(puzzles, bioopt_puzzles_create(&only, 1, out));
}

static SEXP puzzles_format(SEXP puzzles, SEXP format)
{
    size_t count = 0;
    check(bioopt_puzzles_count(GET(puzzles, puzzles), &count));
    RETURN_BYTES(
        bioopt_puzzles_format(GET(puzzles, puzzles), 0, count, (bioopt_format)WHOLE(format), out));
}

static SEXP puzzles_filter(SEXP puzzles, SEXP options)
{
    RETURN_NEW(puzzles, bioopt_puzzles_filter(GET(puzzles, puzzles), GET(options, options), out));
}

static SEXP carve(SEXP alignment, SEXP options)
{
    RETURN_NEW(puzzles,
               bioopt_alignment_carve(GET(alignment, alignment), GET(options, options), out));
}

static SEXP alignment_patch(SEXP alignment, SEXP solved)
{
    SEXP record = record_start();
    SEXP patched = put(record, "handle", new_handle(KIND_alignment));
    size_t applied = 0;
    check(bioopt_alignment_patch(GET(alignment, alignment), GET(puzzles, solved), &applied,
                                 &GET(alignment, patched)));
    put_number(record, "applied", (double)applied);
    return record_end(record);
}

static SEXP play_start(SEXP puzzles, SEXP options)
{
    RETURN_NEW(run, bioopt_play_start(GET(puzzles, puzzles), GET(options, options), out));
}

static SEXP play_result(SEXP run)
{
    RETURN_NEW(puzzles, bioopt_play_result(GET(run, run), out));
}

static SEXP puzzle_hint(SEXP env, SEXP position, SEXP options)
{
    int32_t column = 0;
    int32_t row = 0;
    double score = 0;
    int32_t proven = 0;
    check(bioopt_puzzle_hint(GET(env, env), TEXTS(position), COUNT(position), GET(options, options),
                             &column, &row, &score, &proven));
    SEXP record = record_start();
    put_number(record, "sequence", column < 0 ? NA_REAL : column + 1);
    put_number(record, "row", row < 0 ? NA_REAL : row + 1);
    put_number(record, "score", score);
    put_flag(record, "proven_optimal", proven);
    return record_end(record);
}

static SEXP compare_report(SEXP run)
{
    RETURN_TEXT(bioopt_compare_report(GET(run, run), BIOOPT_FORMAT_TEXT, out));
}

static SEXP compare_details(SEXP run)
{
    RETURN_JSON(bioopt_compare_report(GET(run, run), BIOOPT_FORMAT_JSON, out));
}

const R_CallMethodDef play_routines[] = {
    {ROUTINE(puzzles_read, 1)},
    {ROUTINE(puzzles_parse, 1)},
    {ROUTINE(puzzles_of_env, 1)},
    {ROUTINE(puzzles_format, 2)},
    {ROUTINE(puzzles_filter, 2)},
    {ROUTINE(carve, 2)},
    {ROUTINE(alignment_patch, 2)},
    {ROUTINE(play_start, 2)},
    {ROUTINE(play_result, 1)},
    {ROUTINE(puzzle_hint, 3)},
    {ROUTINE(compare_report, 1)},
    {ROUTINE(compare_details, 1)},
    {0},
};
