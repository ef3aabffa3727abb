#include "assembly/assembler/read_through.h"

enum { PROBE = 16, SHORTEST_FRAGMENT = 30, BASES_PER_MISMATCH = 8 };

typedef struct {
    read_store *store;
    word_table *words;
} cutting;

static bool is_fragment(const read_bases *read, const read_bases *mate, size_t length)
{
    const size_t shared = MIN(length, mate->length);
    size_t mismatches = 0;
    for (size_t i = 0; i < shared; i++) {
        mismatches += (mate->bases[i] ^ 3) != read->bases[length - 1 - i];
    }
    return shared >= SHORTEST_FRAGMENT && mismatches * BASES_PER_MISMATCH <= shared;
}

/* The fragment ends where the read has the mate's start, or else not within the read. Either half
 * of the probe may have an error. In a tandem repeat, the last place is the safest. */
static size_t fragment_end(const read_bases *read, const read_bases *mate)
{
    uint32_t probe = 0;
    for (size_t i = PROBE; i-- > 0 && mate->length >= PROBE;) {
        probe = probe << 2 | (~mate->bases[i] & 3u);
    }
    size_t found = read->length;
    uint32_t window = 0;
    for (size_t end = 1; end <= read->length; end++) {
        window = window << 2 | (read->bases[end - 1] & 3u);
        const uint32_t differences = window ^ probe;
        if ((differences >> PROBE == 0 || differences << PROBE == 0) &&
            is_fragment(read, mate, end)) {
            found = end;
        }
    }
    return found;
}

static void cut_read(const cutting *self, size_t index, const read_bases *read, size_t length)
{
    word_cursor at = {.bases = read->bases, .length = read->length};
    while (length < read->length && cursor_next_word(&at)) {
        word_entry *entry = at.end > length ? words_find(self->words, at.word) : NULL;
        if (entry) {
            entry->count = entry->count > 2 ? entry->count - 1 : 0;
        }
    }
    read_store_shorten(self->store, index, length);
}

static bioopt_status cut_pair(void *context, size_t index, size_t worker)
{
    (void)worker;
    const cutting *self = context;
    const size_t mate = self->store->reads[index].mate;
    if (mate != NO_MATE && mate > index) {
        read_bases reads[2];
        read_store_get(self->store, index, &reads[0]);
        read_store_get(self->store, mate, &reads[1]);
        cut_read(self, index, &reads[0], fragment_end(&reads[0], &reads[1]));
        cut_read(self, mate, &reads[1], fragment_end(&reads[1], &reads[0]));
    }
    return BIOOPT_OK;
}

bioopt_status cut_read_through(read_store *store, word_table *words, const bioopt_run *run)
{
    TRY(words_index(words));
    return visit_reads((read_pass){store, 1, run}, cut_pair, &(cutting){store, words});
}
