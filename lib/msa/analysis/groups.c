#include "msa/analysis/groups.h"

#include "core/names.h"

/* A key has a byte for each guide and each base, one after each column, and three more. */
enum { KEY_SIZE = MOST_ROWS + MOST_COLUMNS * (MOST_ROWS + 1) + 3 };

/* Text that two puzzles share only if they are the same. */
static void spell_key(const puzzle *game, grouping rule, char *key)
{
    const size_t tokens = rule == TOKENS_APART ? game->tokens : 0;
    *key++ = (char)('a' + tokens / 16);
    *key++ = (char)('a' + tokens % 16);
    for (size_t row = 0; row < game->rows; row++) {
        int accepted = 0;
        for (size_t base = 0; base < BASES; base++) {
            accepted = 2 * accepted + rows_have(game->accepts[base], row);
        }
        *key++ = (char)('A' + accepted);
    }
    for (size_t column = 0; column < game->column_count; column++) {
        *key++ = ' ';
        for (size_t brick = 0; brick < game->columns[column].length; brick++) {
            *key++ = (char)('0' + game->columns[column].bases[brick]);
        }
    }
    *key = '\0';
}

typedef struct {
    name_list keys;
    size_t *group_of; /* each record */
} numbering;

static bioopt_status number_records(const bioopt_puzzles *list, grouping rule, record_visitor visit,
                                    void *context, numbering *found)
{
    TRY(ALLOC(found->group_of, list->count));
    for (size_t i = 0; i < list->count; i++) {
        puzzle_record record;
        char key[KEY_SIZE];
        records_get(list, i, &record);
        spell_key(&record.game, rule, key);
        TRY(names_add(&found->keys, key, &found->group_of[i]));
        TRY(visit(context, i, &record));
    }
    return BIOOPT_OK;
}

/* A counting sort, which fills each group from its end. */
static bioopt_status gather(const numbering *found, size_t records, puzzle_groups *groups)
{
    groups->count = found->keys.count;
    TRY(ALLOC(groups->starts, groups->count + 1));
    TRY(ALLOC(groups->members, records));
    for (size_t i = 0; i < records; i++) {
        groups->starts[found->group_of[i]]++;
    }
    for (size_t group = 0; group < groups->count; group++) {
        groups->starts[group + 1] += groups->starts[group];
    }
    for (size_t i = records; i-- > 0;) {
        groups->members[--groups->starts[found->group_of[i]]] = i;
    }
    return BIOOPT_OK;
}

bioopt_status groups_find(const bioopt_puzzles *list, grouping rule, record_visitor visit,
                          void *context, puzzle_groups *groups)
{
    numbering found = {0};
    bioopt_status status = number_records(list, rule, visit, context, &found);
    if (status == BIOOPT_OK) {
        status = gather(&found, list->count, groups);
    }
    names_clear(&found.keys);
    memory_free(found.group_of);
    return status;
}

void groups_clear(puzzle_groups *groups)
{
    memory_free(groups->starts);
    memory_free(groups->members);
    *groups = (puzzle_groups){0};
}
