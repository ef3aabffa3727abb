#include "msa/alignment.h"

#include "core/text.h"
#include "io/alignment/file.h"

#include <string.h>

bioopt_alignment *alignment_retain(const bioopt_alignment *self)
{
    bioopt_alignment *shared = (bioopt_alignment *)self;
    owners_add(&shared->holders);
    return shared;
}

/* Frees it, and gives the original that it held, if this was its last owner. */
static bioopt_alignment *release(bioopt_alignment *self)
{
    if (!owners_drop(&self->holders)) {
        return NULL;
    }
    bioopt_alignment *original = self->original;
    if (!original) {
        memory_free(self->starts);
        memory_free(self->letters);
        labels_clear(&self->labels);
    }
    memory_free(self->columns);
    memory_free(self->widths);
    memory_free(self);
    return original;
}

void bioopt_alignment_destroy(bioopt_alignment *alignment)
{
    while (alignment) {
        alignment = release(alignment);
    }
}

static bioopt_status keep_if_ok(bioopt_status status, bioopt_alignment **alignment)
{
    if (status != BIOOPT_OK) {
        bioopt_alignment_destroy(*alignment);
        *alignment = NULL;
    }
    return status;
}

static bioopt_status take_widths(bioopt_alignment *self, const row_builder *builder)
{
    bool ragged = false;
    for (size_t i = 0; i < self->count; i++) {
        self->width = MAX(self->width, builder->rows[i].row.width);
        ragged |= builder->rows[i].row.width != builder->rows[0].row.width;
    }
    if (ragged) {
        TRY(ALLOC(self->widths, self->count));
        for (size_t i = 0; i < self->count; i++) {
            self->widths[i] = (uint32_t)builder->rows[i].row.width;
        }
    }
    return BIOOPT_OK;
}

static bioopt_status pack(row_builder *builder, bioopt_alignment **alignment)
{
    TRY(ALLOC(*alignment, 1));
    bioopt_alignment *self = *alignment;
    self->count = builder->count;
    self->labels = builder->labels;
    builder->labels = (row_labels){0};
    TRY(ALLOC(self->starts, self->count + 1));
    TRY(ALLOC(self->letters, builder->letter_count));
    TRY(ALLOC(self->columns, builder->letter_count));
    for (size_t i = 0; i < self->count; i++) {
        const sparse_row *row = &builder->rows[i].row;
        const size_t start = self->starts[i];
        if (row->length > 0) {
            memcpy(self->letters + start, row->letters, row->length);
            memcpy(self->columns + start, row->columns, row->length * sizeof *row->columns);
        }
        self->starts[i + 1] = start + row->length;
    }
    return take_widths(self, builder);
}

/* Makes an alignment of the builder, if `status` is good. Either way the builder is left cleared.
 */
static bioopt_status hand_over(row_builder *builder, bioopt_status status,
                               bioopt_alignment **alignment)
{
    if (status == BIOOPT_OK) {
        status = pack(builder, alignment);
    }
    row_builder_clear(builder);
    return keep_if_ok(status, alignment);
}

static bioopt_status add_rows(row_builder *builder, const char *const *rows,
                              const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char numbered[32];
        text_format(numbered, sizeof numbered, "seq%zu", i + 1);
        const char *name = names ? names[i] : numbered;
        if (!rows[i] || !name) {
            return FAIL(BIOOPT_ERROR_ARGUMENT, "sequence %zu or its name is NULL", i + 1);
        }
        name += strspn(name, " \t");
        TRY(row_builder_add(builder, name, strlen(name), 0));
        TRY(row_builder_extend(builder, i, rows[i], strlen(rows[i]), 0));
    }
    return row_builder_check_nucleotides(builder);
}

bioopt_status bioopt_alignment_create(const char *const *rows, const char *const *names,
                                      size_t count, bioopt_alignment **alignment)
{
    REQUIRE_OUT(alignment);
    REQUIRE(rows || count == 0);
    row_builder builder = {0};
    return hand_over(&builder, add_rows(&builder, rows, names, count), alignment);
}

bioopt_status bioopt_alignment_read(const char *path, bioopt_alignment **alignment)
{
    REQUIRE_OUT(alignment);
    REQUIRE(path);
    row_builder builder = {0};
    return hand_over(&builder, alignment_file_read(source_file(path), &builder), alignment);
}

bioopt_status bioopt_alignment_parse(const void *bytes, size_t size, bioopt_alignment **alignment)
{
    REQUIRE_OUT(alignment);
    REQUIRE(bytes || size == 0);
    row_builder builder = {0};
    const source from = source_memory("the text", bytes, size);
    return hand_over(&builder, alignment_file_read(from, &builder), alignment);
}

/* `renumbered` is scratch, with a zero for each of the `width` columns. */
static bioopt_status place(bioopt_alignment *self, const uint32_t *columns, size_t width,
                           uint32_t *renumbered)
{
    for (size_t i = 0; i < self->count; i++) {
        for (size_t at = self->starts[i]; at < self->starts[i + 1]; at++) {
            REQUIRE(columns[at] < width &&
                    (at == self->starts[i] || columns[at - 1] < columns[at]));
            renumbered[columns[at]] = 1;
        }
    }
    for (size_t column = 0; column < width; column++) {
        const uint32_t used = renumbered[column];
        renumbered[column] = (uint32_t)self->width;
        self->width += used;
    }
    const size_t letter_count = self->starts[self->count];
    TRY(ALLOC(self->columns, letter_count));
    for (size_t at = 0; at < letter_count; at++) {
        self->columns[at] = renumbered[columns[at]];
    }
    return BIOOPT_OK;
}

bioopt_status alignment_rearrange(const bioopt_alignment *self, const uint32_t *columns,
                                  size_t width, bioopt_alignment **result)
{
    TRY(ALLOC(*result, 1));
    bioopt_alignment *moved = *result;
    moved->original = alignment_retain(self->original ? self->original : self);
    moved->count = self->count;
    moved->starts = self->starts;
    moved->letters = self->letters;
    moved->labels = self->labels;
    uint32_t *renumbered;
    bioopt_status status = ALLOC(renumbered, width);
    if (status == BIOOPT_OK) {
        status = place(moved, columns, width, renumbered);
    }
    memory_free(renumbered);
    return keep_if_ok(status, result);
}

const char *alignment_name(const bioopt_alignment *self, size_t sequence)
{
    return self->labels.rows[sequence].name;
}

bioopt_status alignment_check_aligned(const bioopt_alignment *self)
{
    const char *origin = self->labels.origin;
    for (size_t i = 1; self->widths && i < self->count; i++) {
        if (self->widths[i] != self->widths[0]) {
            return FAIL(BIOOPT_ERROR_INPUT,
                        "%s%sthe sequences are not aligned: '%.100s' has %u columns, but '%.100s' "
                        "has %u. Align them first",
                        origin ? origin : "", origin ? ": " : "", alignment_name(self, 0),
                        self->widths[0], alignment_name(self, i), self->widths[i]);
        }
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_alignment_shape(const bioopt_alignment *alignment, size_t *count,
                                     size_t *width, int32_t *aligned)
{
    REQUIRE(alignment);
    GIVE(count, alignment->count);
    GIVE(width, alignment->width);
    GIVE(aligned, !alignment->widths);
    return BIOOPT_OK;
}

static sparse_row row_of(const bioopt_alignment *self, size_t sequence)
{
    return (sparse_row){.letters = self->letters + self->starts[sequence],
                        .columns = self->columns + self->starts[sequence],
                        .length = alignment_length(self, sequence),
                        .width = self->widths ? self->widths[sequence] : self->width};
}

bioopt_status bioopt_alignment_row(const bioopt_alignment *alignment, size_t index,
                                   const char **name, char *row)
{
    REQUIRE(alignment && index < alignment->count);
    GIVE(name, alignment_name(alignment, index));
    if (row) {
        const sparse_row sparse = row_of(alignment, index);
        sparse_row_spell(sparse, '-', row);
        row[sparse.width] = '\0';
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_alignment_format(const bioopt_alignment *alignment, bioopt_format format,
                                      bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    REQUIRE(alignment);
    if (format == BIOOPT_FORMAT_STOCKHOLM || format == BIOOPT_FORMAT_CLUSTAL) {
        TRY(alignment_check_aligned(alignment));
    }
    sparse_row *rows;
    TRY(ALLOC(rows, alignment->count));
    for (size_t i = 0; i < alignment->count; i++) {
        rows[i] = row_of(alignment, i);
    }
    const labelled_rows from = {&alignment->labels, rows, .moved = alignment->original != NULL};
    bioopt_buffer written = {0};
    const bioopt_status status = alignment_file_write(from, format, &written);
    memory_free(rows);
    return buffer_hand_over(&written, status, text);
}
