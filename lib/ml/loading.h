/* For the libraries that are opened by name. */
#pragma once

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

/* Sets the function pointer at `function`. `library` is what dlopen() gave, which may be NULL. */
static inline bool find_function(void *library, const char *name, void *function)
{
    void *address = library ? dlsym(library, name) : NULL;
    memcpy(function, &address, sizeof address);
    return address != NULL;
}
