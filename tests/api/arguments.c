/* The good value of each kind of argument, and the others that it offers. */
#include "api/trial.h"

#include "core/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool offer(trial *t, expectation expected, const char *change, const char *subject)
{
    if (++t->offers != t->variant) {
        return false;
    }
    t->expected = expected;
    (void)snprintf(t->change, sizeof t->change, "%s for %s", change, subject);
    return true;
}

void *optional(trial *t, const void *argument)
{
    t->expected = argument ? t->expected : EITHER;
    return (void *)argument;
}

/* Offers the specimens of every other row that has this type. The first of them is always of
 * another kind, and so is every set of options. */
static const row *choose_maker(trial *t, const row *good, bool kind_matters)
{
    const handle_type *type = specimen_of(good)->type;
    const bool options = strcmp(type->name, "options") == 0;
    for (const row *other = rows; t->variant > 0 && other < rows + row_count; other++) {
        if (other == good || specimen_of(other)->type != type ||
            (options && !strstr(other->name, "options_create"))) {
            continue;
        }
        if (offer(t, kind_matters ? REFUSED : EITHER, other->name, good->name)) {
            return other;
        }
        kind_matters &= options;
    }
    return good;
}

/* Preparing an argument is no part of the call, so no allocation fails here. */
static void *make_owned(trial *t, const row *maker, bool finished)
{
    const long countdown = fail_allocation(0);
    const handle made = specimen_anew(maker, t->isolated);
    if (finished && strcmp(made.type->name, "run") == 0) {
        assert_ok(bioopt_run_finish(made.pointer));
    }
    fail_allocation(countdown);
    t->owned[t->owned_count++] = made;
    return made.pointer;
}

void *shared_handle(trial *t, const char *name, bool kind_matters)
{
    const row *good = row_named(name);
    if (offer(t, REFUSED, "NULL", name)) {
        return NULL;
    }
    if (offer(t, EITHER, "a new one", name)) {
        return make_owned(t, good, false);
    }
    const row *maker = choose_maker(t, good, kind_matters);
    return t->isolated ? make_owned(t, maker, true) : specimen_of(maker)->pointer;
}

void *own_handle(trial *t, const char *name)
{
    if (offer(t, REFUSED, "NULL", name)) {
        return NULL;
    }
    t->changed = &t->owned[t->owned_count];
    return make_owned(t, choose_maker(t, row_named(name), false), false);
}

bioopt_options *own_options(trial *t, const char *name, const char *settings)
{
    const row *good = row_named(name);
    if (offer(t, EITHER, "NULL", name)) {
        return NULL;
    }
    const row *maker = choose_maker(t, good, true);
    bioopt_options *options = make_owned(t, maker, false);
    const long countdown = fail_allocation(0);
    const char *threads = NULL;
    set_options(options, maker == good ? settings : "");
    if (bioopt_options_get(options, "threads", &threads) == BIOOPT_OK) {
        assert_ok(bioopt_options_set(options, "threads", specimen_threads()));
    }
    fail_allocation(countdown);
    error_set("%s", "");
    return options;
}

void *handle_result(trial *t, const char *type)
{
    if (offer(t, REFUSED, "NULL", "the new handle")) {
        return NULL;
    }
    handle *slot = &t->made[t->made_count++];
    *slot = (handle){handle_types, .pointer = t}; /* which the function must overwrite */
    while (strcmp(slot->type->name, type) != 0) {
        slot->type++;
    }
    return &slot->pointer;
}

void *plain_result(trial *t, result_kind kind, expectation if_null)
{
    if (offer(t, if_null, "NULL", "a result")) {
        return NULL;
    }
    t->result_kinds[t->result_count] = kind;
    return t->results[t->result_count++];
}

const char *text_argument(trial *t, const char *text, expectation if_unknown)
{
    const char *const others[] = {"", ".", "no/such thing", "\xff%s%n"};
    for (size_t i = 0; i < LENGTH(others); i++) {
        if (offer(t, if_unknown, others[i], text)) {
            return others[i];
        }
    }
    return offer(t, REFUSED, "NULL", text) ? NULL : text;
}

const char *path_to_write(trial *t)
{
    const char *const others[] = {NULL, "", "table.tsv/below a file"};
    for (size_t i = 0; i < LENGTH(others); i++) {
        if (offer(t, REFUSED, others[i] ? others[i] : "NULL", "the path")) {
            return others[i];
        }
    }
    (void)snprintf(t->path, sizeof t->path, "written-%d", gettid());
    return t->path;
}

/* A NULL follows the items, which stops a function that trusts an absurd count. */
const void *list_argument(trial *t, const void *const *items, size_t count)
{
    const void **list = t->lists[t->list_count++];
    memcpy(list, items, count * sizeof *items);
    if (offer(t, REFUSED, "NULL", "the last item")) {
        list[count - 1] = NULL;
    }
    return offer(t, REFUSED, "NULL", "the list") ? NULL : list;
}

/* These are -1, a size that is 0 when doubled, and one that is good when cut to 32 bits. No
 * function can know that an array is shorter than the last. */
size_t size_argument(trial *t, size_t size, expectation if_absurd, bool counts_array)
{
    const size_t others[] = {SIZE_MAX, SIZE_MAX / 2 + 1, size + ((size_t)1 << 32)};
    for (size_t i = 0; i < LENGTH(others); i++) {
        if ((i < 2 || !counts_array) && offer(t, if_absurd, "an absurd number", "a size")) {
            return others[i];
        }
    }
    return size > 0 && offer(t, EITHER, "0", "a size") ? 0 : size;
}

double real_argument(trial *t, double value, expectation if_odd)
{
    const double others[] = {NAN, -1, -INFINITY};
    for (size_t i = 0; i < LENGTH(others); i++) {
        if (offer(t, if_odd, "NaN or a negative number", "a real")) {
            return others[i];
        }
    }
    return offer(t, EITHER, "1e300", "a real") ? 1e300 : value;
}

bioopt_format format_argument(trial *t, unsigned allowed)
{
    for (bioopt_format format = -1; format <= BIOOPT_FORMAT_GFA + 1; format++) {
        const char number[] = {(char)('0' + format), '\0'};
        if (offer(t, format >= 0 && allowed >> format & 1 ? ACCEPTED : REFUSED, number,
                  "the format")) {
            return format;
        }
    }
    return __builtin_ctz(allowed);
}
