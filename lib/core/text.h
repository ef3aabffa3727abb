/* Numbers to and from text, and comparisons, that do not depend on the host's locale. */
#pragma once

#include "core/error.h"

#include <stdarg.h>
#include <stdbool.h>

/* As snprintf, in the C locale. Both return the length of the whole text. */
size_t text_format(char *out, size_t size, const char *format, ...) PRINTF_LIKE(3);
size_t text_vformat(char *out, size_t size, const char *format, va_list arguments);

/* Each is false unless all of `text` is one finite number. "1e6" is a fine integer. */
bool text_to_real(const char *text, double *value);
bool text_to_int(const char *text, int64_t *value);

static inline char text_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

/* The ending of a noun that follows this number. */
static inline const char *text_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* Compares names as people type them: letter case aside, and with ' ', '-' and '_' alike. */
bool text_same_name(const char *a, const char *b);

/* The number of edits that turn one name into the other, under the same rules. */
size_t text_distance(const char *a, const char *b);

/* Replaces each control character with a space. */
void text_blank_controls(char *text);

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}
