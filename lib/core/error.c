#include "core/error.h"

#include "core/text.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

static _Thread_local char message[ERROR_MESSAGE_SIZE];

void error_set(const char *format, ...)
{
    char draft[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(draft, sizeof draft, format, arguments);
    va_end(arguments);
    /* Messages quote users' files, whose control characters must not reach a terminal. */
    text_blank_controls(draft);
    memcpy(message, draft, strlen(draft) + 1);
}

void error_set_system(const char *path, const char *action)
{
    char scratch[128];
    const char *cause = strerror_r(errno, scratch, sizeof scratch);
    error_set("%s: cannot %s: %s", path, action, cause);
}

const char *bioopt_last_error(void)
{
    return message;
}

const char *bioopt_version(void)
{
    return BIOOPT_VERSION;
}
