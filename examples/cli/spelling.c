/* Names as a user types them, and the nearest real name to a misspelt one. */
#include "cli.h"

#include <string.h>

flag_name spell_as_flag(const char *name, size_t length)
{
    flag_name spelt = {{0}};
    for (size_t i = 0; i < length && i < NAME_SIZE - 1 && name[i]; i++) {
        spelt.text[i] = (char)(name[i] == '_' ? '-' : name[i]);
    }
    return spelt;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The insertions and deletions that turn one name into the other. With no substitutions, a name cut
 * short is nearer to its full form than to an unrelated name of its own length. */
static size_t distance_between(const char *typed, const flag_name *name)
{
    const size_t width = strlen(name->text);
    size_t row[NAME_SIZE] = {0};
    for (size_t j = 0; j <= width; j++) {
        row[j] = j;
    }
    for (; *typed; typed++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            const size_t above = row[j];
            row[j] = *typed == name->text[j - 1] ? diagonal : smaller(above, row[j - 1]) + 1;
            diagonal = above;
        }
    }
    return row[width];
}

void suggestion_offer(suggestion *best, const char *candidate)
{
    const flag_name name = spell_as_flag(candidate, NAME_SIZE);
    const bool completes = strncmp(name.text, best->typed, strlen(best->typed)) == 0;
    const size_t distance = completes ? 1 : distance_between(best->typed, &name);
    /* Names are alike if they share at least two thirds of their letters, in order. */
    const bool alike = completes || 3 * distance <= strlen(best->typed) + strlen(name.text);
    if (alike && (!best->nearest.text[0] || distance < best->distance)) {
        best->nearest = name;
        best->distance = distance;
    }
}

const char *last_word(const command *named)
{
    const char *space = strrchr(named->name, ' ');
    return space ? space + 1 : named->name;
}

const char *option_field(const bioopt_options *options, size_t index, bioopt_option_field field)
{
    const char *text = NULL;
    return bioopt_options_describe(options, index, field, &text) == BIOOPT_OK ? text : NULL;
}
