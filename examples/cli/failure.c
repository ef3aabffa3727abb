/* The message of a failure that the command found, rather than the library. */
#include "cli.h"

#include <ctype.h>
#include <stdarg.h>

static char message[1024];

void failure_set(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    /* A message quotes arguments, whose control characters must not reach a terminal. */
    for (char *c = message; *c; c++) {
        if (iscntrl((unsigned char)*c)) {
            *c = ' ';
        }
    }
}

const char *failure_message(void)
{
    return *message ? message : bioopt_last_error();
}
