#include "hp/folding/chain_list.h"

#include "core/text.h"
#include "hp/contacts.h"
#include "hp/sequence.h"
#include "io/cell.h"

enum { MOST_CHAINS = 1000000, MOST_RESIDUES = 250000000 };

bioopt_status chain_list_make(const bioopt_options *options, chain_filler fill, const void *context,
                              bioopt_chains **chains)
{
    bioopt_chains *list = NULL;
    TRY(ALLOC(list, 1));
    bioopt_status status = hp_settle_rules(options, &list->options, &list->ruled);
    if (status == BIOOPT_OK) {
        status = fill(list, context);
    }
    if (status != BIOOPT_OK) {
        bioopt_chains_destroy(list);
        return status;
    }
    *chains = list;
    return BIOOPT_OK;
}

static bioopt_status take_kinds(const bioopt_buffer *letters, lattice_chain *chain)
{
    uint8_t *kinds = NULL;
    TRY(contacts_check_length(chain->contacts, chain->grid, letters->size));
    TRY(ALLOC(kinds, letters->size));
    for (size_t i = 0; i < letters->size; i++) {
        kinds[i] = (uint8_t)contacts_kind(chain->contacts, letters->bytes[i]);
    }
    chain->kinds = kinds;
    chain->length = letters->size;
    return BIOOPT_OK;
}

static bioopt_status read_chain(const hp_problem *ruled, const char *text, lattice_chain *chain,
                                size_t *fault)
{
    *chain = (lattice_chain){.grid = ruled->grid, .contacts = &ruled->contacts};
    bioopt_buffer letters = {0};
    bioopt_status status =
        sequence_parse(text, &ruled->contacts, ruled->rules.hydrophobic, &letters, fault);
    if (status == BIOOPT_OK) {
        status = take_kinds(&letters, chain);
    }
    buffer_clear(&letters);
    return status;
}

bioopt_status chain_list_add(bioopt_chains *chains, const char *name, const char *text,
                             size_t *fault)
{
    char numbered[32];
    text_format(numbered, sizeof numbered, "chain%zu", chains->count + 1);
    TRY(name ? cell_check_text(name, "chain") : BIOOPT_OK);
    TRY(names_add_distinct(&chains->names, name ? name : numbered));
    TRY(GROW(chains->entries, chains->capacity, chains->count + 1));
    chain_entry *entry = &chains->entries[chains->count++];
    *entry = (chain_entry){0};
    TRY(COPY_STRING(entry->text, text));
    const bioopt_status status = read_chain(&chains->ruled, text, &entry->chain, fault);
    chains->residues += entry->chain.length;
    if (chains->count > MOST_CHAINS || chains->residues > MOST_RESIDUES) {
        return FAIL(BIOOPT_ERROR_LIMIT, "a list has at most %d chains, with %d residues in all",
                    MOST_CHAINS, MOST_RESIDUES);
    }
    if (status != BIOOPT_ERROR_INPUT && status != BIOOPT_ERROR_LIMIT) {
        return status;
    }
    return name ? FAIL(status, "chain %zu, '%.100s': %s", chains->count, name, bioopt_last_error())
                : FAIL(status, "chain %zu: %s", chains->count, bioopt_last_error());
}

typedef struct {
    const char *const *sequences;
    const char *const *names;
    size_t count;
} given_chains;

static bioopt_status fill_from_texts(bioopt_chains *chains, const void *context)
{
    const given_chains *given = context;
    for (size_t i = 0; i < given->count; i++) {
        const char *name = given->names ? given->names[i] : NULL;
        REQUIRE(given->sequences[i]);
        TRY(chain_list_add(chains, name && *name ? name : NULL, given->sequences[i], NULL));
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_chains_create(const char *const *sequences, const char *const *names,
                                   size_t count, const bioopt_options *options,
                                   bioopt_chains **chains)
{
    REQUIRE_OUT(chains);
    if (count == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "there are no chains");
    }
    REQUIRE(sequences);
    return chain_list_make(options, fill_from_texts, &(given_chains){sequences, names, count},
                           chains);
}

bioopt_chains *chain_list_retain(const bioopt_chains *chains)
{
    bioopt_chains *shared = (bioopt_chains *)chains;
    owners_add(&shared->holders);
    return shared;
}

bioopt_status chain_list_env(const bioopt_chains *chains, size_t index, bioopt_env **env)
{
    return hp_create_from_text(&chains->ruled, chains->entries[index].text, chains->options, env);
}

void bioopt_chains_destroy(bioopt_chains *chains)
{
    if (!chains || !owners_drop(&chains->holders)) {
        return;
    }
    for (size_t i = 0; i < chains->count; i++) {
        memory_free(chains->entries[i].text);
        memory_free((void *)chains->entries[i].chain.kinds);
    }
    memory_free(chains->entries);
    names_clear(&chains->names);
    bioopt_options_destroy(chains->options);
    memory_free(chains);
}

bioopt_status bioopt_chains_count(const bioopt_chains *chains, size_t *count)
{
    REQUIRE(chains && count);
    *count = chains->count;
    return BIOOPT_OK;
}

bioopt_status bioopt_chains_entry(const bioopt_chains *chains, size_t index, const char **name,
                                  const char **sequence)
{
    REQUIRE(chains && index < chains->count);
    GIVE(name, names_at(&chains->names, index));
    GIVE(sequence, chains->entries[index].text);
    return BIOOPT_OK;
}
