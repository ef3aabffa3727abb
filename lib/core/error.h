/* How a failure travels: a status goes up the stack, and the message waits in the thread. */
#pragma once

#include <bioopt/core.h>

#define CHECKED __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

enum { ERROR_MESSAGE_SIZE = 1024 };

/* Sets this thread's message. Arguments may include bioopt_last_error(), to add context to it. */
void error_set(const char *format, ...) PRINTF_LIKE(1);

/* Sets the message "PATH: cannot ACTION: what errno means". */
void error_set_system(const char *path, const char *action);

/* These are macros so that compilers and analysers see that the status is not BIOOPT_OK. */
#define FAIL(status, ...) (error_set(__VA_ARGS__), (bioopt_status)(status))
#define FAIL_SYSTEM(path, action) (error_set_system(path, action), (bioopt_status)BIOOPT_ERROR_FILE)

/* Returns from the calling function if `call` fails. Use it only where nothing needs freeing: put
 * resources in a struct whose owner frees it, however far its construction went. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const bioopt_status tried_ = (call);                                                       \
        if (tried_ != BIOOPT_OK) {                                                                 \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

/* Refuses a bad argument to a public function. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            return FAIL(BIOOPT_ERROR_ARGUMENT, "%s: bad argument: needs %s", __func__,             \
                        #condition);                                                               \
        }                                                                                          \
    } while (0)

/* Opens a public function that hands out a handle, which must be NULL if anything fails. */
#define REQUIRE_OUT(out)                                                                           \
    do {                                                                                           \
        REQUIRE(out);                                                                              \
        *(out) = NULL;                                                                             \
    } while (0)

/* Stores a result that the caller may have declined. */
#define GIVE(out, value)                                                                           \
    do {                                                                                           \
        if (out) {                                                                                 \
            *(out) = (value);                                                                      \
        }                                                                                          \
    } while (0)
