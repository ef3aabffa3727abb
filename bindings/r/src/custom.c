/* An environment of R functions. Its state is a fixed number of doubles that the library keeps, so
 * it can be copied, hashed and observed without R.
 *
 * The callbacks' pointer is the list that R/custom.R makes. Each function in it takes a state and a
 * number, and gives doubles. The environment's handle keeps that list alive. */
#include "glue.h"

#include <stdio.h>
#include <string.h>

enum { STATE_LENGTH, RESET, STEP, LEGAL, OBJECTIVE, RENDER };

typedef struct {
    SEXP definition;
    int function;
    const double *state;
    double number;
    SEXP answer; /* unprotected, so it is read before R runs again */
} question;

static size_t state_length(SEXP definition)
{
    return (size_t)INTEGER(VECTOR_ELT(definition, STATE_LENGTH))[0];
}

static SEXP call_function(void *data)
{
    question *asked = data;
    const size_t length = state_length(asked->definition);
    SEXP state = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)length));
    memcpy(REAL(state), asked->state, length * sizeof(double));
    SEXP number = PROTECT(Rf_ScalarReal(asked->number));
    SEXP call = PROTECT(Rf_lang3(VECTOR_ELT(asked->definition, asked->function), state, number));
    asked->answer = PROTECT(Rf_eval(call, R_BaseEnv));
    /* A compact sequence takes its memory now, while a failure is still safe. */
    DATAPTR_RO(asked->answer);
    UNPROTECT(4);
    return R_NilValue;
}

/* NULL if the function failed or was interrupted. */
static SEXP ask(SEXP definition, int function, const void *state, double number)
{
    question asked = {definition, function, state, number, NULL};
    return guarded(call_function, &asked) == 0 ? asked.answer : NULL;
}

static int32_t reset(void *state, uint64_t seed, void *user)
{
    SEXP answer = ask(user, RESET, state, (double)(seed % INT32_MAX)); /* as set.seed() takes it */
    if (answer) {
        memcpy(state, REAL(answer), state_length(user) * sizeof(double));
    }
    return !answer;
}

static int32_t step(void *state, int32_t action, double *reward, int32_t *done, void *user)
{
    SEXP answer = ask(user, STEP, state, action + 1);
    if (answer) {
        *reward = REAL(answer)[0];
        *done = REAL(answer)[1] != 0;
        memcpy(state, &REAL(answer)[2], state_length(user) * sizeof(double));
    }
    return !answer;
}

static int32_t legal(const void *state, uint8_t *mask, void *user)
{
    SEXP answer = ask(user, LEGAL, state, 0);
    for (size_t i = 0; answer && i < COUNT(answer); i++) {
        mask[i] = REAL(answer)[i] != 0;
    }
    return !answer;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the builder dictates the type. */
static int32_t objective(const void *state, double *value, int32_t *complete, void *user)
{
    (void)complete;
    SEXP answer = ask(user, OBJECTIVE, state, 0);
    if (answer) {
        *value = REAL(answer)[0];
    }
    return !answer;
}

/* This function gives the bytes of a C string. */
static int32_t render(const void *state, char *text, size_t size, void *user)
{
    SEXP answer = ask(user, RENDER, state, 0);
    if (answer) {
        snprintf(text, size, "%s", (const char *)RAW(answer));
    }
    return !answer;
}

/* 64-bit FNV-1a. */
static int32_t key(const void *state, uint64_t *hash, void *user)
{
    const unsigned char *bytes = state;
    const size_t size = state_length(user) * sizeof(double);
    *hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i++) {
        *hash = (*hash ^ bytes[i]) * 0x100000001b3;
    }
    return 0;
}

static int32_t observe(const void *state, float *observation, void *user)
{
    const double *values = state;
    for (size_t i = 0; i < state_length(user); i++) {
        observation[i] = (float)values[i];
    }
    return 0;
}

static bool defines(SEXP definition, int function)
{
    return !Rf_isNull(VECTOR_ELT(definition, function));
}

static SEXP custom_create(SEXP name, SEXP definition, SEXP options)
{
    SEXP handle = PROTECT(new_handle(KIND_builder));
    check(bioopt_builder_create(TEXT(name), GET(options, options), definition, NULL,
                                &GET(builder, handle)));
    bioopt_builder *builder = GET(builder, handle);
    const size_t length = state_length(definition);
    check(bioopt_builder_set_reset(builder, reset));
    check(bioopt_builder_set_step(builder, step));
    check(bioopt_builder_set_key(builder, key));
    check(bioopt_builder_set_observe(builder, observe, &length, 1));
    check(bioopt_builder_set_legal(builder, defines(definition, LEGAL) ? legal : NULL));
    check(bioopt_builder_set_objective(builder, defines(definition, OBJECTIVE) ? objective : NULL));
    check(bioopt_builder_set_render(builder, render));

    SEXP env = PROTECT(new_handle(KIND_env));
    R_SetExternalPtrTag(env, definition);
    check(bioopt_builder_finish(builder, &GET(env, env)));
    UNPROTECT(2);
    return env;
}

const R_CallMethodDef custom_routines[] = {{ROUTINE(custom_create, 3)}, {0}};
