/* Options, and the runs that they shape. */
#include "glue.h"

#include <string.h>

static const struct {
    const char *name;
    bioopt_status (*create)(bioopt_options **options);
} components[] = {
    {"align", bioopt_align_options_create},
    {"assemble", bioopt_assemble_options_create},
    {"assembly", bioopt_assembly_options_create},
    {"batch", bioopt_batch_options_create},
    {"builder", bioopt_builder_options_create},
    {"carve", bioopt_carve_options_create},
    {"compare", bioopt_compare_options_create},
    {"count", bioopt_count_options_create},
    {"fold", bioopt_fold_options_create},
    {"gecko", bioopt_gecko_options_create},
    {"hp", bioopt_hp_options_create},
    {"imitate", bioopt_imitate_options_create},
    {"learn", bioopt_learn_options_create},
    {"order", bioopt_order_options_create},
    {"filter", bioopt_filter_options_create},
    {"play", bioopt_play_options_create},
    {"predict", bioopt_predict_options_create},
    {"puzzle", bioopt_puzzle_options_create},
};

static SEXP options_create(SEXP component)
{
    const char *name = TEXT(component);
    for (size_t i = 0; name && i < sizeof components / sizeof *components; i++) {
        if (strcmp(name, components[i].name) == 0) {
            RETURN_NEW(options, components[i].create(out));
        }
    }
    fail(BIOOPT_ERROR_ARGUMENT, "there is no such component; see ?bioopt_options");
}

static SEXP options_set(SEXP options, SEXP name, SEXP value)
{
    check(bioopt_options_set(GET(options, options), TEXT(name), TEXT(value)));
    return R_NilValue;
}

static SEXP options_table(SEXP options)
{
    static const char *const fields[] = {
        [BIOOPT_OPTION_NAME] = "name",       [BIOOPT_OPTION_TYPE] = "type",
        [BIOOPT_OPTION_DEFAULT] = "default", [BIOOPT_OPTION_RANGE] = "range",
        [BIOOPT_OPTION_PAPER] = "paper",     [BIOOPT_OPTION_HELP] = "help"};
    size_t count = 0;
    check(bioopt_options_count(GET(options, options), &count));
    SEXP record = record_start();
    for (bioopt_option_field field = 0; field <= BIOOPT_OPTION_HELP; field++) {
        SEXP column = put_vector(record, fields[field], STRSXP, count);
        for (size_t i = 0; i < count; i++) {
            const char *text = NULL;
            check(bioopt_options_describe(GET(options, options), i, field, &text));
            set_text(column, i, text);
        }
    }
    return record_end(record);
}

/* Works for one slice, lets R see an interrupt, and gives the run's state. */
static SEXP run_advance(SEXP run, SEXP seconds)
{
    check(bioopt_run_advance(GET(run, run), NUMBER(seconds), NULL));
    R_CheckUserInterrupt();

    bioopt_stop stop = BIOOPT_STOP_NONE;
    const char *stage = NULL;
    double fraction = 0;
    double best = 0;
    check(bioopt_run_state(GET(run, run), &stop, &stage, &fraction, &best, NULL));
    SEXP record = record_start();
    put_flag(record, "stopped", stop != BIOOPT_STOP_NONE);
    put_text(record, "stop_reason", bioopt_stop_name(stop));
    put_text(record, "stage", stage);
    put_number(record, "fraction", fraction);
    put_number(record, "best", best);
    return record_end(record);
}

/* Since R may already be unwinding, a failure is not raised. */
static SEXP run_checkpoint(SEXP run)
{
    return Rf_ScalarLogical(bioopt_run_checkpoint(GET(run, run)) == BIOOPT_OK);
}

/* NA past the last. */
static SEXP run_note(SEXP run, SEXP index)
{
    const char *text = NULL;
    check(bioopt_run_note(GET(run, run), WHOLE(index) - 1, &text));
    return new_text(text);
}

static SEXP run_extend(SEXP run, SEXP budget, SEXP amount)
{
    check(bioopt_run_extend(GET(run, run), TEXT(budget), NUMBER(amount)));
    return R_NilValue;
}

const R_CallMethodDef run_routines[] = {
    {ROUTINE(options_create, 1)}, {ROUTINE(options_set, 3)},
    {ROUTINE(options_table, 1)},  {ROUTINE(run_advance, 2)},
    {ROUTINE(run_extend, 3)},     {ROUTINE(run_checkpoint, 1)},
    {ROUTINE(run_note, 2)},       {0},
};
