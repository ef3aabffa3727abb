/* What every test needs: CMocka, checks of statuses, scratch files and failing allocations. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <bioopt/bioopt.h>

#define assert_ok(call) check_status(call, BIOOPT_OK, "", __FILE__, __LINE__)

/* The call fails with `status`, and its message contains `words`. */
#define assert_fails(call, status, words) check_status(call, status, words, __FILE__, __LINE__)

#define assert_near(actual, expected, tolerance)                                                   \
    check_between(actual, (expected) - (tolerance), (expected) + (tolerance), __FILE__, __LINE__)
#define assert_between(actual, low, high) check_between(actual, low, high, __FILE__, __LINE__)
#define assert_contains(text, words) check_contains(text, words, __FILE__, __LINE__)

void check_status(bioopt_status actual, bioopt_status expected, const char *words, const char *file,
                  int line);
void check_between(double actual, double low, double high, const char *file, int line);
void check_contains(const char *text, const char *words, const char *file, int line);

/* Paths are freed, and the scratch folder is removed, when the program ends. */
const char *scratch_path(const char *name);
const char *scratch_write(const char *name, const void *bytes, size_t size);
const char *scratch_text(const char *name, const char *text);

/* Removes a file, or a folder and all in it, if there is one. */
void remove_tree(const char *path);

/* A path in the public data named by BIOOPT_DATA. Skips the test if it is absent. */
const char *data_path(const char *name);

/* Adds to a digest of results that must have the same bits in every build. It is printed, as
 * "fingerprint NAME DIGEST", when the name changes or the program ends. */
void fingerprint(const char *name, const void *bytes, size_t size);

/* Sets options from text such as "size=5 seed=2". */
void set_options(bioopt_options *options, const char *settings);

/* Runs `scenario` with its first allocation failing, then its second, and so on until it succeeds.
 * It must free what it made and return BIOOPT_ERROR_MEMORY each time. */
void fail_each_allocation(bioopt_status (*scenario)(void *context), void *context);

/* Makes the nth allocation from now fail, or with 0 none. Gives what was left of the last wish. */
long fail_allocation(long nth);

long allocations_so_far(void);
