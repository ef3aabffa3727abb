/* Writing Stockholm as one block, with the annotation that still holds. */
#include "core/memory.h"
#include "io/alignment/formats.h"

/* Takes the first line off `rest`, which is not empty. */
static text_line take_line(text_line *rest)
{
    const text_line line = {rest->text, strcspn(rest->text, "\n")};
    *rest = (text_line){rest->text + line.length + 1, rest->length - line.length - 1};
    return line;
}

static text_line lines_of(const bioopt_buffer *lines)
{
    return (text_line){lines->bytes, lines->size};
}

static size_t longest_tag(const bioopt_buffer *tracks)
{
    size_t longest = 0;
    for (text_line rest = lines_of(tracks); rest.length > 0;) {
        text_line line = take_line(&rest);
        const size_t length = take_word(&line).length;
        longest = MAX(longest, length);
    }
    return longest;
}

/* Where the columns start, so that rows and tracks line up. */
static int find_indent(const row_labels *labels, const name_list *ids)
{
    size_t tag = longest_tag(&labels->tracks);
    for (size_t i = 0; i < labels->count; i++) {
        const size_t length = longest_tag(&labels->rows[i].tracks);
        tag = MAX(tag, length);
    }
    return (int)(longest_id(ids) + 1 + (tag > 0 ? strlen("#=GR ") + tag + 1 : 0));
}

static void write_notes(const row_labels *labels, const name_list *ids, bioopt_buffer *text)
{
    for (text_line rest = lines_of(&labels->notes); rest.length > 0;) {
        const text_line note = take_line(&rest);
        buffer_printf(text, "#=GF %.*s\n", (int)note.length, note.text);
    }
    for (size_t i = 0; i < labels->count; i++) {
        const char *id = names_at(ids, i);
        const char *description = label_description(&labels->rows[i], id);
        if (*description) {
            buffer_printf(text, "#=GS %s DE %s\n", id, description);
        }
        for (text_line rest = lines_of(&labels->rows[i].notes); rest.length > 0;) {
            const text_line note = take_line(&rest);
            buffer_printf(text, "#=GS %s %.*s\n", id, (int)note.length, note.text);
        }
    }
}

static void write_row(labelled_rows from, size_t index, const char *id, int indent,
                      bioopt_buffer *text)
{
    sparse_row row = from.rows[index];
    buffer_printf(text, "%-*s", indent, id);
    sparse_row_append(row, '-', text);
    buffer_puts(text, "\n");
    for (text_line rest = lines_of(&from.labels->rows[index].tracks); rest.length > 0;) {
        const text_line track = take_line(&rest);
        const text_line tag = {track.text, strcspn(track.text, " ")};
        if (from.moved && line_is(tag, "PP")) {
            continue; /* how sure an aligner was of each letter's old column */
        }
        buffer_printf(text, "#=GR %s %-*.*s", id, indent - (int)(strlen("#=GR  ") + strlen(id)),
                      (int)tag.length, tag.text);
        row.letters = track.text + tag.length + 1;
        sparse_row_append(row, '.', text);
        buffer_puts(text, "\n");
    }
}

void stockholm_write(labelled_rows from, const name_list *ids, bioopt_buffer *text)
{
    const int indent = find_indent(from.labels, ids);
    buffer_puts(text, "# STOCKHOLM 1.0\n");
    write_notes(from.labels, ids, text);
    buffer_puts(text, "\n");
    for (size_t i = 0; i < ids->count; i++) {
        write_row(from, i, names_at(ids, i), indent, text);
    }
    for (text_line rest = lines_of(&from.labels->tracks); rest.length > 0 && !from.moved;) {
        text_line marks = take_line(&rest);
        const text_line tag = take_word(&marks);
        buffer_printf(text, "#=GC %-*.*s%.*s\n", indent - (int)strlen("#=GC "), (int)tag.length,
                      tag.text, (int)marks.length, marks.text);
    }
    buffer_puts(text, "//\n");
}
