/* What lies between the objects is passed over here, and each object goes to the parser. If it runs
 * off the end of the block in hand, more is read and it is parsed again. */
#include "io/json_objects.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/lines.h"

enum {
    BLOCK_SIZE = 1 << 18,
    LARGEST_OBJECT_MB = 16,
    LARGEST_FILE_MB = 32000,
    LONGEST_CHARACTER = 4
};

typedef struct {
    stream *input;
    bioopt_buffer block;
    size_t next; /* in `block` */
    size_t line; /* of that byte */
    bool ended;
    bool in_list;
} object_stream;

static size_t bytes_left(const object_stream *self)
{
    return self->block.size - self->next;
}

static bioopt_status read_more(object_stream *self)
{
    const size_t left = bytes_left(self);
    if (left >= (size_t)LARGEST_OBJECT_MB << 20) {
        return FAIL(BIOOPT_ERROR_LIMIT, "%s:%zu: the object is larger than the limit of %d MB",
                    stream_name(self->input), self->line, LARGEST_OBJECT_MB);
    }
    memmove(self->block.bytes, self->block.bytes + self->next, left);
    self->block.size = left;
    self->next = 0;
    return stream_append(self->input, MAX(left, BLOCK_SIZE), &self->block, &self->ended);
}

static void advance(object_stream *self, size_t size)
{
    const char *at = self->block.bytes + self->next;
    for (const char *end = at + size; (at = memchr(at, '\n', (size_t)(end - at))); at++) {
        self->line++;
    }
    self->next += size;
}

static bioopt_status refuse(const object_stream *self, const char *cause)
{
    return FAIL(BIOOPT_ERROR_INPUT, "%s:%zu: not valid JSON: %s", stream_name(self->input),
                self->line, cause);
}

static bioopt_status pass_separator(object_stream *self)
{
    const char *text = self->block.bytes + self->next;
    const char next = *text;
    const size_t filler = byte_order_mark_size(text) + strspn(text, " \t\r\n");
    if (filler > 0) {
        advance(self, filler);
        return BIOOPT_OK;
    }
    if (next == (self->in_list ? ']' : '[')) {
        self->in_list = !self->in_list;
    } else if (next != ',' || !self->in_list) {
        return refuse(self, "expected an object in UTF-8, which starts with '{'");
    }
    advance(self, 1);
    return BIOOPT_OK;
}

static bioopt_status visit_object(object_stream *self, json_visitor visit, void *context)
{
    const char *name = stream_name(self->input);
    size_t used = 0;
    json_reader json = json_begin_part(
        source_memory(name, self->block.bytes + self->next, bytes_left(self)), self->line, &used);
    const size_t first_line = self->line;
    if (json.status == BIOOPT_ERROR_INPUT && !self->ended &&
        used + LONGEST_CHARACTER > bytes_left(self)) {
        return read_more(self);
    }
    advance(self, used);
    if (json.status != BIOOPT_OK && self->line > first_line) {
        return FAIL(json.status, "%s, in the object that starts on line %zu", bioopt_last_error(),
                    first_line);
    }
    TRY(json.status);
    char place[ERROR_MESSAGE_SIZE];
    text_format(place, sizeof place, "%s:%zu", name, first_line);
    json.name = place;
    visit(&json, context);
    return json_end_reading(&json);
}

static bioopt_status visit_all(object_stream *self, json_visitor visit, void *context)
{
    TRY(stream_append(self->input, BLOCK_SIZE, &self->block, &self->ended));
    while (bytes_left(self) > 0 || !self->ended) {
        if (bytes_left(self) == 0) {
            TRY(read_more(self));
        } else if (self->block.bytes[self->next] == '{') {
            TRY(visit_object(self, visit, context));
        } else {
            TRY(pass_separator(self));
        }
    }
    return self->in_list ? refuse(self, "the list ends without its ']'") : BIOOPT_OK;
}

bioopt_status json_each_object(source from, json_visitor visit, void *context)
{
    object_stream self = {.line = 1};
    TRY(stream_open(from, &self.input));
    stream_limit(self.input, LARGEST_FILE_MB);
    const bioopt_status status = visit_all(&self, visit, context);
    buffer_clear(&self.block);
    stream_close(self.input);
    return status;
}
