/* A list of distinct strings that can be found by number or by text. A zeroed one is empty. */
#pragma once

#include "core/buffer.h"

#define NAME_ABSENT SIZE_MAX

typedef struct {
    size_t count;
    bioopt_buffer text; /* every name, each with its zero byte */
    size_t *starts;
    size_t start_capacity;
    uint32_t *slots; /* open addressing: a name's number plus 1 */
    size_t slot_count;
} name_list;

/* Gives the number of `name`, adding it at the end if it is new: that is, if the count grew. */
CHECKED bioopt_status names_add(name_list *names, const char *name, size_t *index);

/* The same for the name in lower case. */
CHECKED bioopt_status names_add_folded(name_list *names, const char *name, size_t *index);

/* Adds the name or, if that is taken, the name with its place in the list, as in "x_2". */
CHECKED bioopt_status names_add_distinct(name_list *names, const char *name);

/* The number of `name`, or NAME_ABSENT. */
size_t names_find(const name_list *names, const char *name);

/* The text lasts until the next name is added. */
static inline const char *names_at(const name_list *names, size_t index)
{
    return names->text.bytes + names->starts[index];
}

/* Adds all of `source`, in order. */
CHECKED bioopt_status names_add_all(name_list *names, const name_list *source);
void names_clear(name_list *names);

/* The same on every platform and in every version: stored models hold sums of it. */
uint64_t name_hash(const char *name);
