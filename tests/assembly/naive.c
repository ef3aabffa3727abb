#include "naive.h"

#include <string.h>

size_t naive_overlap(const char *a, const char *b, size_t percent)
{
    for (;; a++) {
        const size_t size = strlen(a);
        size_t differing = 0;
        size_t at = 0;
        for (; at < size && b[at] && 100 * differing <= percent * size; at++) {
            differing += a[at] != b[at];
        }
        if (at == size && 100 * differing <= percent * size) {
            return size;
        }
    }
}

void naive_reverse(const char *bases, char *reverse)
{
    static const char letters[] = "ACNGT";
    const size_t length = strlen(bases);
    for (size_t i = 0; i < length; i++) {
        reverse[length - 1 - i] = letters[4 - (strchr(letters, bases[i]) - letters)];
    }
    reverse[length] = '\0';
}
