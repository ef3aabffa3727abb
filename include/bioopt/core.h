/* Statuses, messages, the version and byte buffers: what every other header needs.
 *
 * Rules that hold for the whole library:
 *  - A function that can fail returns a bioopt_status. bioopt_last_error() then says why.
 *  - A handle that a function hands out belongs to the caller, who passes it to its _destroy. On
 *    failure it is set to NULL. Every _destroy accepts NULL, and handles may go in any order.
 *  - Inputs are copied or reference-counted: nothing has to outlive the call that took it.
 *  - A `const char **` result is borrowed from the handle, and lasts until that changes or goes.
 *  - An accessor with several results skips those whose pointer is NULL.
 *  - Any number of threads may use a handle through `const` pointers at once. A call that takes a
 *    handle without `const` needs it to itself, unless its comment says otherwise. */
#ifndef BIOOPT_CORE_H
#define BIOOPT_CORE_H

#include <stddef.h>
#include <stdint.h>

#define BIOOPT_VERSION "1.0.0"
#define BIOOPT_VERSION_NUMBER 10000 /* for #if: 1.2.3 is 10203 */

#ifdef __GNUC__
#define BIOOPT_API __attribute__((visibility("default")))
#define BIOOPT_CHECKED __attribute__((visibility("default"), warn_unused_result))
#else
#define BIOOPT_API
#define BIOOPT_CHECKED
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t bioopt_status;
enum {
    BIOOPT_OK = 0,
    BIOOPT_ERROR_ARGUMENT = 1, /* a NULL pointer, an index out of range, or the wrong handle */
    BIOOPT_ERROR_OPTION = 2,   /* an unknown option, a bad value, or options that conflict */
    BIOOPT_ERROR_INPUT = 3,    /* malformed or unsuitable data */
    BIOOPT_ERROR_FILE = 4,     /* the system could not open, read or write a file */
    BIOOPT_ERROR_MEMORY = 5,
    BIOOPT_ERROR_LIMIT = 6,    /* input beyond a stated limit */
    BIOOPT_ERROR_STATE = 7,    /* a call too early or too late, such as for an unfinished result */
    BIOOPT_ERROR_INTERNAL = 8, /* a fault of the library or of a dependency */
    BIOOPT_ERROR_ACTION = 9,   /* an action that the environment does not allow now */
    BIOOPT_ERROR_CALLBACK = 10 /* a callback of the caller's failed */
};

/* The version of the library that is running, which may be newer than BIOOPT_VERSION. */
BIOOPT_API const char *bioopt_version(void);

/* Why this thread's last failing call failed, with the file, line or option at fault. */
BIOOPT_API const char *bioopt_last_error(void);

/* Bytes that the library made: text, JSON or the content of a file. */
typedef struct bioopt_buffer bioopt_buffer;

/* The bytes and their number. A zero byte follows them, so text is also a C string. */
BIOOPT_CHECKED bioopt_status bioopt_buffer_view(const bioopt_buffer *buffer, const char **bytes,
                                                size_t *size);
BIOOPT_API void bioopt_buffer_destroy(bioopt_buffer *buffer);

/* The forms in which a result can be written out. A _format function writes a handle, and a _report
 * function says what a run did. Each names the forms that it has, and refuses the others. */
typedef int32_t bioopt_format;
enum {
    BIOOPT_FORMAT_TEXT = 0,        /* for a person */
    BIOOPT_FORMAT_JSON = 1,        /* one object */
    BIOOPT_FORMAT_TSV = 2,         /* one table with a header */
    BIOOPT_FORMAT_COORDINATES = 3, /* of folds: TSV with a row for each residue */
    BIOOPT_FORMAT_PDB = 4,
    BIOOPT_FORMAT_FASTA = 5,
    BIOOPT_FORMAT_STOCKHOLM = 6,
    BIOOPT_FORMAT_CLUSTAL = 7,
    BIOOPT_FORMAT_GFA = 8
};

#ifdef __cplusplus
}
#endif
#endif
