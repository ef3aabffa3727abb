#include "core/text.h"

#include "core/memory.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The C locale is built in, so asking for it allocates nothing and cannot fail. */
static locale_t enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t previous)
{
    freelocale(uselocale(previous));
}

size_t text_vformat(char *out, size_t size, const char *format, va_list arguments)
{
    locale_t previous = enter_c_locale();
    const int length = vsnprintf(out, size, format, arguments);
    leave_c_locale(previous);
    return length < 0 ? 0 : (size_t)length;
}

size_t text_format(char *out, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t length = text_vformat(out, size, format, arguments);
    va_end(arguments);
    return length;
}

bool text_to_real(const char *text, double *value)
{
    char *end = NULL;
    locale_t previous = enter_c_locale();
    *value = strtod(text, &end);
    leave_c_locale(previous);
    return end != text && *end == '\0' && isfinite(*value) && !strpbrk(text, "xX");
}

bool text_to_int(const char *text, int64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (end != text && *end == '\0') {
        return errno == 0;
    }
    double real = 0;
    if (!text_to_real(text, &real) || real != floor(real) || fabs(real) > 0x1p53) {
        return false;
    }
    *value = (int64_t)real;
    return true;
}

static char folded(char c)
{
    return (char)(c == '-' || c == ' ' ? '_' : text_lower(c));
}

bool text_same_name(const char *a, const char *b)
{
    while (*a && folded(*a) == folded(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

size_t text_distance(const char *a, const char *b)
{
    enum { LONGEST = 63 }; /* no name of ours is longer, so the rest cannot change a ranking */
    const size_t width = strnlen(b, LONGEST);
    size_t row[LONGEST + 1];
    for (size_t j = 0; j <= width; j++) {
        row[j] = j;
    }
    for (size_t i = 0; a[i] && i < LONGEST; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            const size_t substituted = diagonal + (folded(a[i]) != folded(b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(substituted, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[width];
}

void text_blank_controls(char *text)
{
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == 0x7f) {
            *text = ' ';
        }
    }
}
