/* What an alignment file says besides its letters and gaps: names, and Stockholm's annotation. */
#pragma once

#include "core/names.h"

/* Annotation is kept as lines of "TAG text". */
typedef struct {
    char *name;           /* with any description after its first word */
    bioopt_buffer notes;  /* #=GS */
    bioopt_buffer tracks; /* #=GR, with one mark for each letter, so that it moves with them */
} row_label;

/* A zeroed one is empty. */
typedef struct {
    char *origin; /* the file's name, or NULL */
    row_label *rows;
    size_t count;
    size_t capacity;
    bioopt_buffer notes;  /* #=GF */
    bioopt_buffer tracks; /* #=GC, with one mark for each column */
} row_labels;

/* Names may repeat, or be empty. */
CHECKED bioopt_status labels_add(row_labels *labels, const char *name, size_t length);
CHECKED bioopt_status label_describe(row_label *label, const char *description);
void labels_clear(row_labels *labels);

/* Gives each row, in order, a distinct word that no format takes for markup. That is the first word
 * of its name. Rows that share one use the whole name, and are numbered if they share that too. */
CHECKED bioopt_status labels_identify(const row_labels *labels, name_list *ids);

/* Replaces `id` with the first `length` bytes of `name`, made into one such word. */
void label_spell_id(const char *name, size_t length, bioopt_buffer *id);

/* What the name says that its `id` does not. */
const char *label_description(const row_label *label, const char *id);
