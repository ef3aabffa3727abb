#include "io/alignment/labels.h"

#include "core/memory.h"
#include "io/cell.h"
#include "io/lines.h"

#include <string.h>

#define BLANKS " \t\v\f"

bioopt_status labels_add(row_labels *labels, const char *name, size_t length)
{
    TRY(GROW(labels->rows, labels->capacity, labels->count + 1));
    row_label *label = &labels->rows[labels->count++];
    *label = (row_label){0};
    TRY(ALLOC(label->name, length + 1));
    memcpy(label->name, name, length);
    if (strcspn(label->name, "\r\n") < length) {
        return FAIL(BIOOPT_ERROR_INPUT, "the name of sequence %zu has a line break or a zero byte",
                    labels->count);
    }
    return cell_check_text(label->name, "sequence");
}

bioopt_status label_describe(row_label *label, const char *description)
{
    bioopt_buffer name = {0};
    buffer_puts(&name, label->name);
    buffer_printf(&name, " %s", description);
    memory_free(label->name);
    label->name = name.bytes;
    TRY(buffer_status(&name));
    return cell_check_text(label->name, "sequence");
}

void labels_clear(row_labels *labels)
{
    for (size_t i = 0; i < labels->count; i++) {
        memory_free(labels->rows[i].name);
        buffer_clear(&labels->rows[i].notes);
        buffer_clear(&labels->rows[i].tracks);
    }
    memory_free(labels->origin);
    memory_free(labels->rows);
    buffer_clear(&labels->notes);
    buffer_clear(&labels->tracks);
    *labels = (row_labels){0};
}

void label_spell_id(const char *name, size_t length, bioopt_buffer *id)
{
    const bool is_markup = length == 0 || name[0] == '#' || name[0] == '>' ||
                           strncmp(name, "//", 2) == 0 || strncmp(name, "CLUSTAL", 7) == 0 ||
                           byte_order_mark_size(name) > 0;
    buffer_rewind(id);
    buffer_puts(id, is_markup ? "_" : "");
    buffer_append(id, name, length);
    for (size_t i = 0; i < id->size; i++) {
        if ((unsigned char)id->bytes[i] <= ' ') {
            id->bytes[i] = '_';
        }
    }
}

typedef struct {
    name_list words; /* the rows' first words */
    size_t *word_of; /* each row's */
    size_t *uses;    /* of each first word */
    bioopt_buffer id;
} id_maker;

static bioopt_status count_first_words(id_maker *maker, const row_labels *labels)
{
    TRY(ALLOC(maker->word_of, labels->count));
    TRY(ALLOC(maker->uses, labels->count));
    for (size_t i = 0; i < labels->count; i++) {
        const char *name = labels->rows[i].name;
        label_spell_id(name, strcspn(name, BLANKS), &maker->id);
        TRY(buffer_status(&maker->id));
        TRY(names_add(&maker->words, maker->id.bytes, &maker->word_of[i]));
        maker->uses[maker->word_of[i]]++;
    }
    return BIOOPT_OK;
}

/* A row whose first word is its own always keeps it. */
static bool is_taken(const id_maker *maker, const name_list *ids)
{
    const size_t word = names_find(&maker->words, maker->id.bytes);
    return (word != NAME_ABSENT && maker->uses[word] == 1) ||
           names_find(ids, maker->id.bytes) != NAME_ABSENT;
}

static bioopt_status make_ids(id_maker *maker, const row_labels *labels, name_list *ids)
{
    TRY(count_first_words(maker, labels));
    for (size_t i = 0; i < labels->count; i++) {
        const char *id = names_at(&maker->words, maker->word_of[i]);
        if (maker->uses[maker->word_of[i]] > 1) {
            label_spell_id(labels->rows[i].name, strlen(labels->rows[i].name), &maker->id);
            while (!maker->id.failed && is_taken(maker, ids)) {
                buffer_printf(&maker->id, "_%zu", i + 1);
            }
            TRY(buffer_status(&maker->id));
            id = maker->id.bytes;
        }
        size_t index;
        TRY(names_add(ids, id, &index));
    }
    return BIOOPT_OK;
}

bioopt_status labels_identify(const row_labels *labels, name_list *ids)
{
    id_maker maker = {0};
    const bioopt_status status = make_ids(&maker, labels, ids);
    names_clear(&maker.words);
    memory_free(maker.word_of);
    memory_free(maker.uses);
    buffer_clear(&maker.id);
    return status;
}

const char *label_description(const row_label *label, const char *id)
{
    if (strlen(id) >= strlen(label->name)) {
        return "";
    }
    const char *rest = label->name + strcspn(label->name, BLANKS);
    return rest + strspn(rest, BLANKS);
}
