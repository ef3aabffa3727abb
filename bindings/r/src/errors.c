/* Statuses as R conditions, and R's jumps held back until the library has returned. */
#include "glue.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

/* R has one thread, and no R code runs while a jump is held, so one of each is enough. */
static SEXP continuation;
static bool jump_held;

void fail(bioopt_status status, const char *format, ...)
{
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("bioopt"))));
    SEXP code = PROTECT(Rf_ScalarInteger(status));
    SEXP text = PROTECT(new_text(message));
    Rf_eval(PROTECT(Rf_lang3(Rf_install("fail_with_status"), code, text)), package);
    Rf_error("%s", message); /* not reached */
}

void check(bioopt_status status)
{
    if (jump_held) {
        jump_held = false;
        R_ContinueUnwind(continuation);
    }
    if (status != BIOOPT_OK) {
        fail(status, "%s", bioopt_last_error());
    }
}

static void hold_jump(void *landing, Rboolean jumping)
{
    if (jumping) {
        longjmp(*(jmp_buf *)landing, 1);
    }
}

void prepare_guard(void)
{
    continuation = R_MakeUnwindCont();
    R_PreserveObject(continuation);
}

int32_t guarded(SEXP (*body)(void *data), void *data)
{
    if (jump_held) {
        return 1;
    }
    jmp_buf landing;
    if (setjmp(landing) != 0) {
        jump_held = true;
        return 1;
    }
    R_UnwindProtect(body, data, hold_jump, &landing, continuation);
    return 0;
}
