#include "core/buffer.h"

#include "core/memory.h"
#include "core/text.h"

#include <string.h>

char *buffer_reserve(bioopt_buffer *buffer, size_t size)
{
    if (buffer->failed || size >= SIZE_MAX - buffer->size ||
        GROW(buffer->bytes, buffer->capacity, buffer->size + size + 1) != BIOOPT_OK) {
        buffer->failed = true;
        return NULL;
    }
    return buffer->bytes + buffer->size;
}

void buffer_commit(bioopt_buffer *buffer, size_t size)
{
    buffer->size += size;
    buffer->bytes[buffer->size] = '\0';
}

void buffer_append(bioopt_buffer *buffer, const void *bytes, size_t size)
{
    char *room = buffer_reserve(buffer, size);
    if (room) {
        if (size > 0) {
            memcpy(room, bytes, size);
        }
        buffer_commit(buffer, size);
    }
}

void buffer_puts(bioopt_buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

static void append_formatted(bioopt_buffer *buffer, const char *format, va_list arguments)
{
    size_t length = 127; /* a guess that spares most calls a second pass */
    for (char *room; (room = buffer_reserve(buffer, length));) {
        const size_t available = length;
        va_list copy;
        va_copy(copy, arguments);
        length = text_vformat(room, available + 1, format, copy);
        va_end(copy);
        if (length <= available) {
            buffer_commit(buffer, length);
            return;
        }
    }
}

void buffer_printf(bioopt_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_formatted(buffer, format, arguments);
    va_end(arguments);
}

void buffer_show(bioopt_buffer *buffer, const char *format, ...)
{
    const size_t start = buffer->size;
    va_list arguments;
    va_start(arguments, format);
    append_formatted(buffer, format, arguments);
    va_end(arguments);
    if (!buffer->failed) {
        text_blank_controls(buffer->bytes + start);
    }
}

bioopt_status buffer_status(const bioopt_buffer *buffer)
{
    return buffer->failed ? FAIL(BIOOPT_ERROR_MEMORY, "out of memory") : BIOOPT_OK;
}

void buffer_rewind(bioopt_buffer *buffer)
{
    buffer->size = 0;
    if (buffer->bytes) {
        buffer->bytes[0] = '\0';
    }
}

void buffer_clear(bioopt_buffer *buffer)
{
    memory_free(buffer->bytes);
    *buffer = (bioopt_buffer){0};
}

bioopt_status buffer_hand_over(bioopt_buffer *buffer, bioopt_status status, bioopt_buffer **handle)
{
    if (status == BIOOPT_OK) {
        status = buffer_status(buffer);
    }
    if (status == BIOOPT_OK) {
        status = COPY(*handle, buffer, 1);
    }
    if (status == BIOOPT_OK) {
        *buffer = (bioopt_buffer){0};
    }
    buffer_clear(buffer);
    return status;
}

bioopt_status bioopt_buffer_view(const bioopt_buffer *buffer, const char **bytes, size_t *size)
{
    REQUIRE(buffer);
    GIVE(bytes, buffer->bytes ? buffer->bytes : "");
    GIVE(size, buffer->size);
    return BIOOPT_OK;
}

void bioopt_buffer_destroy(bioopt_buffer *buffer)
{
    if (buffer) {
        buffer_clear(buffer);
        memory_free(buffer);
    }
}
