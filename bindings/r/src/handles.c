/* A handle is an external pointer to a slot, which lives in a raw vector that the pointer protects.
 * It is dead once it is released, and when it comes back from serialisation. */
#include "glue.h"

#include <string.h>

#define DESTROY(type)                                                                              \
    case KIND_##type:                                                                              \
        bioopt_##type##_destroy(held->type##_object);                                              \
        break;

static slot *live_slot(SEXP handle)
{
    return TYPEOF(handle) == EXTPTRSXP ? R_ExternalPtrAddr(handle) : NULL;
}

static void finalise(SEXP handle)
{
    const slot *held = live_slot(handle);
    if (held) {
        R_ClearExternalPtr(handle);
        switch (held->kind) {
            EACH_KIND(DESTROY)
        }
    }
}

SEXP new_handle(handle_kind kind)
{
    SEXP memory = PROTECT(Rf_allocVector(RAWSXP, sizeof(slot)));
    slot *held = memset(RAW(memory), 0, sizeof(slot));
    held->kind = kind;
    SEXP handle = PROTECT(R_MakeExternalPtr(held, R_NilValue, memory));
    R_RegisterCFinalizerEx(handle, finalise, FALSE);
    UNPROTECT(2);
    return handle;
}

slot *slot_of(SEXP handle, handle_kind kind)
{
    slot *held = live_slot(handle);
    if (!held) {
        fail(BIOOPT_ERROR_STATE, "this object cannot be used outside the R process that made it");
    }
    if (held->kind != kind) {
        fail(BIOOPT_ERROR_ARGUMENT, "this is the wrong kind of bioopt object");
    }
    return held;
}

SEXP take_text(SEXP buffer)
{
    const char *bytes = NULL;
    check(bioopt_buffer_view(GET(buffer, buffer), &bytes, NULL));
    SEXP text = new_text(bytes);
    finalise(buffer);
    return text;
}

SEXP take_bytes(SEXP buffer)
{
    const char *bytes = NULL;
    size_t size = 0;
    check(bioopt_buffer_view(GET(buffer, buffer), &bytes, &size));
    SEXP raw = Rf_allocVector(RAWSXP, (R_xlen_t)size);
    memcpy(RAW(raw), bytes, size);
    finalise(buffer);
    return raw;
}

static SEXP is_alive(SEXP handle)
{
    return Rf_ScalarLogical(live_slot(handle) != NULL);
}

/* R's collector cannot see how large an object is, so the large ones are released by hand. */
static SEXP release(SEXP handle)
{
    finalise(handle);
    return R_NilValue;
}

const R_CallMethodDef handle_routines[] = {{ROUTINE(is_alive, 1)}, {ROUTINE(release, 1)}, {0}};
