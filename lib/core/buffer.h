/* A growing run of bytes. A zeroed one is empty.
 *
 * Appending returns nothing: a buffer that could not grow remembers it and ignores what follows,
 * so a writer checks once, at the end. */
#pragma once

#include "core/error.h"

#include <stdbool.h>

struct bioopt_buffer {
    char *bytes; /* followed by a zero byte, once there are any */
    size_t size;
    size_t capacity;
    bool failed;
};

void buffer_append(bioopt_buffer *buffer, const void *bytes, size_t size);
void buffer_puts(bioopt_buffer *buffer, const char *text);
void buffer_printf(bioopt_buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

/* The same with a space for each control character, so that users' names keep to their line and
 * cannot move a terminal's cursor. */
void buffer_show(bioopt_buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

/* Room for `size` more bytes, or NULL. Say how many were used with buffer_commit(). */
char *buffer_reserve(bioopt_buffer *buffer, size_t size);
void buffer_commit(bioopt_buffer *buffer, size_t size);

CHECKED bioopt_status buffer_status(const bioopt_buffer *buffer);

/* Empties the buffer: the first keeps its memory, the second frees it. */
void buffer_rewind(bioopt_buffer *buffer);
void buffer_clear(bioopt_buffer *buffer);

/* Moves the bytes into a new handle for the caller, if `status` and the buffer are both good.
 * Either way `buffer` is left cleared. */
CHECKED bioopt_status buffer_hand_over(bioopt_buffer *buffer, bioopt_status status,
                                       bioopt_buffer **handle);
