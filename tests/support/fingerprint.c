#include "support/support.h"

#include "core/digest.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char *current;
static digester sum;

__attribute__((destructor)) static void print_current(void)
{
    if (current) {
        printf("fingerprint %s %016" PRIx64 "\n", current, digest_end(&sum).words[0]);
    }
}

void fingerprint(const char *name, const void *bytes, size_t size)
{
    if (!current || strcmp(name, current) != 0) {
        print_current();
        current = name;
        sum = (digester){0};
    }
    digest_bytes(&sum, bytes, size);
}
