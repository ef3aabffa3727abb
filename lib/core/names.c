#include "core/names.h"

#include "core/memory.h"
#include "core/random.h"
#include "core/text.h"

#include <string.h>

uint64_t name_hash(const char *name)
{
    uint64_t hash = 0xcbf29ce484222325; /* FNV-1a */
    for (; *name; name++) {
        hash = (hash ^ (unsigned char)*name) * 0x100000001b3;
    }
    return mix_bits(hash);
}

/* The slot that holds `name`, or the empty one where it belongs. */
static uint32_t *slot_of(const name_list *names, const char *name)
{
    const size_t mask = names->slot_count - 1;
    size_t at = name_hash(name) & mask;
    while (names->slots[at] && strcmp(names_at(names, names->slots[at] - 1), name) != 0) {
        at = (at + 1) & mask;
    }
    return &names->slots[at];
}

static bioopt_status make_room(name_list *names)
{
    if (names->count >= UINT32_MAX - 1) {
        return FAIL(BIOOPT_ERROR_LIMIT, "more than %u names", UINT32_MAX - 1);
    }
    TRY(GROW(names->starts, names->start_capacity, names->count + 1));
    if (2 * (names->count + 1) <= names->slot_count) {
        return BIOOPT_OK;
    }
    const size_t slot_count = MAX(4 * names->slot_count, 16);
    uint32_t *slots = NULL;
    TRY(ALLOC(slots, slot_count));
    memory_free(names->slots);
    names->slots = slots;
    names->slot_count = slot_count;
    for (size_t i = 0; i < names->count; i++) {
        *slot_of(names, names_at(names, i)) = (uint32_t)i + 1;
    }
    return BIOOPT_OK;
}

bioopt_status names_add(name_list *names, const char *name, size_t *index)
{
    TRY(make_room(names));
    uint32_t *slot = slot_of(names, name);
    if (*slot == 0) {
        names->starts[names->count] = names->text.size;
        buffer_append(&names->text, name, strlen(name) + 1);
        TRY(buffer_status(&names->text));
        *slot = (uint32_t)++names->count;
    }
    GIVE(index, *slot - 1);
    return BIOOPT_OK;
}

size_t names_find(const name_list *names, const char *name)
{
    const uint32_t slot = names->count > 0 ? *slot_of(names, name) : 0;
    return slot ? slot - 1 : NAME_ABSENT;
}

bioopt_status names_add_folded(name_list *names, const char *name, size_t *index)
{
    char *folded = NULL;
    TRY(COPY(folded, name, strlen(name) + 1));
    for (char *at = folded; *at; at++) {
        *at = text_lower(*at);
    }
    const bioopt_status status = names_add(names, folded, index);
    memory_free(folded);
    return status;
}

bioopt_status names_add_distinct(name_list *names, const char *name)
{
    bioopt_buffer distinct = {0};
    buffer_puts(&distinct, name);
    while (!distinct.failed && names_find(names, distinct.bytes) != NAME_ABSENT) {
        buffer_printf(&distinct, "_%zu", names->count + 1);
    }
    const bioopt_status status =
        distinct.failed ? buffer_status(&distinct) : names_add(names, distinct.bytes, NULL);
    buffer_clear(&distinct);
    return status;
}

bioopt_status names_add_all(name_list *names, const name_list *source)
{
    for (size_t i = 0; i < source->count; i++) {
        TRY(names_add(names, names_at(source, i), NULL));
    }
    return BIOOPT_OK;
}

void names_clear(name_list *names)
{
    buffer_clear(&names->text);
    memory_free(names->starts);
    memory_free(names->slots);
    *names = (name_list){0};
}
