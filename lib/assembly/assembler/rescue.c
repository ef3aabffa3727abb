#include "assembly/assembler/rescue.h"

enum {
    NEAR_END = 2 * WORD,
    PROBE_EVERY = 4,
    /* A deeper end is a true one, and only a chimeric read would go on. */
    DEEPEST_THIN_END = 30
};

typedef struct {
    const unitig_graph *graph;
    const read_store *store;
    bool *thin_ends;      /* for each strand */
    word_table near_ends; /* few of the graph's words, so that looking for one stays in the cache */
    number_list *found;
} rescue;

/* Where the words of a read start that lead off an end, as it is read and as it is turned. */
typedef struct {
    size_t after;
    size_t before;
} loose_parts;

static bool nears_thin_end(const rescue *self, const word_entry *entry, word_pair word)
{
    const word_place place = graph_place(self->graph, entry, word);
    return self->thin_ends[place.strand] &&
           graph_unitig(self->graph, place.strand)->length - place.offset <= NEAR_END;
}

static loose_parts find_loose_parts(const rescue *self, const read_bases *read)
{
    loose_parts loose = {read->length, 0};
    word_cursor at = {.bases = read->bases, .length = read->length};
    while (cursor_next_word(&at)) {
        const word_entry *entry =
            at.end % PROBE_EVERY == WORD % PROBE_EVERY || at.end == read->length
                ? words_find(&self->near_ends, at.word)
                : NULL;
        if (entry && nears_thin_end(self, entry, at.word)) {
            loose.after = MIN(loose.after, at.end);
        }
        if (entry && nears_thin_end(self, entry, word_turn(at.word))) {
            loose.before = at.end;
        }
    }
    return loose;
}

static bioopt_status rescue_read(void *context, size_t index, size_t worker)
{
    const rescue *self = context;
    read_bases read;
    read_store_get(self->store, index, &read);
    const loose_parts loose = find_loose_parts(self, &read);
    word_cursor at = {.bases = read.bases, .length = read.length};
    while ((loose.before > 0 || loose.after < read.length) && cursor_next_word(&at)) {
        if ((at.end < loose.before || at.end > loose.after) &&
            !words_find(&self->graph->words, at.word)) {
            TRY(numbers_add(&self->found[worker], word_key(at.word)));
        }
    }
    return BIOOPT_OK;
}

static bioopt_status find_thin_ends(rescue *self)
{
    const unitig_graph *graph = self->graph;
    TRY(ALLOC(self->thin_ends, 2 * graph->count));
    for (uint32_t strand = 0; strand < 2 * graph->count; strand++) {
        self->thin_ends[strand] = graph_after(graph, strand).count == 0 &&
                                  graph_strand(graph, strand ^ 1)->entry_depth <= DEEPEST_THIN_END;
    }
    for (size_t i = 0; i < graph->words.count; i++) {
        const word_entry *entry = &graph->words.entries[i];
        const word_pair word = word_of_key(entry->key);
        if (nears_thin_end(self, entry, word) || nears_thin_end(self, entry, word_turn(word))) {
            TRY(words_add(&self->near_ends, *entry));
        }
    }
    return words_index(&self->near_ends);
}

static bioopt_status find_words(rescue *self, read_pass reads)
{
    TRY(find_thin_ends(self));
    TRY(ALLOC_ALIGNED(self->found, reads.threads));
    TRY(self->near_ends.count > 0 ? visit_reads(reads, rescue_read, self) : BIOOPT_OK);
    return numbers_pool(self->found, reads.threads);
}

static bioopt_status add_words(unitig_graph *graph, const number_list *found)
{
    for (size_t i = 0; i < found->count; i++) {
        TRY(graph_add_word(graph, found->items[i]));
    }
    return graph_build(graph);
}

bioopt_status graph_rescue(unitig_graph *graph, read_pass reads, bool *added)
{
    rescue self = {.graph = graph, .store = reads.store};
    bioopt_status status = find_words(&self, reads);
    *added = status == BIOOPT_OK && self.found->count > 0;
    status = *added ? add_words(graph, self.found) : status;
    numbers_destroy(self.found, reads.threads);
    words_clear(&self.near_ends);
    memory_free(self.thin_ends);
    return status;
}
