#include "assembly/assembler/read_through.h"

#include "core/run.h"

enum { PROBE = 16, SHORTEST_FRAGMENT = 30, BASES_PER_MISMATCH = 8 };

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

void cut_read_through(read_store *store, const bioopt_run *run)
{
    for (size_t index = 0; index < store->count && !run_cancelled(run); index++) {
        const size_t mate = store->reads[index].mate;
        if (mate != NO_MATE && mate > index) {
            read_bases reads[2];
            read_store_get(store, index, &reads[0]);
            read_store_get(store, mate, &reads[1]);
            read_store_shorten(store, index, fragment_end(&reads[0], &reads[1]));
            read_store_shorten(store, mate, fragment_end(&reads[1], &reads[0]));
        }
    }
}
