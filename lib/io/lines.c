#include "io/lines.h"

enum { BLOCK_SIZE = 1 << 18 }; /* small enough to stay in the cache while it is parsed */

/* So that no line holds a line feed, even if the file changes its line ends further on. */
static void unify_ends(line_reader *lines, size_t from)
{
    for (size_t i = from; lines->terminator == '\r' && i < lines->block.size; i++) {
        lines->block.bytes[i] =
            (char)(lines->block.bytes[i] == '\n' ? '\r' : lines->block.bytes[i]);
    }
}

bioopt_status lines_open(line_reader *lines, stream *input, size_t longest_mb)
{
    *lines = (line_reader){.input = input, .longest_mb = longest_mb, .terminator = '\n'};
    TRY(stream_append(input, BLOCK_SIZE, &lines->block, &lines->ended));
    const char *text = lines->block.bytes;
    lines->next = byte_order_mark_size(text);
    const char *line_feed = strchr(text, '\n');
    const char *carriage_return = strchr(text, '\r');
    if (!line_feed && carriage_return && carriage_return[1] != '\0') {
        lines->terminator = '\r';
    }
    unify_ends(lines, 0);
    return BIOOPT_OK;
}

void lines_clear(line_reader *lines)
{
    buffer_clear(&lines->block);
}

bioopt_status lines_refill(line_reader *lines, char **end)
{
    bioopt_buffer *block = &lines->block;
    block->size -= lines->next;
    memmove(block->bytes, block->bytes + lines->next, block->size);
    lines->next = 0;
    for (*end = NULL; !*end && (block->size > 0 || !lines->ended);) {
        const size_t searched = block->size;
        if (searched > lines->longest_mb << 20) {
            return FAIL(BIOOPT_ERROR_LIMIT, "%s:%zu: the line is longer than the limit of %zu MB",
                        stream_name(lines->input), lines->number + 1, lines->longest_mb);
        }
        if (lines->ended) {
            buffer_append(block, &lines->terminator, 1);
            TRY(buffer_status(block));
        } else {
            TRY(stream_append(lines->input, BLOCK_SIZE, block, &lines->ended));
            unify_ends(lines, searched);
        }
        *end = memchr(block->bytes + searched, lines->terminator, block->size - searched);
    }
    return BIOOPT_OK;
}
