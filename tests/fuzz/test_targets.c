/* Every fuzz target accepts its seeds, and keeps its properties on a seeded stream of mutants. */
#include "fuzz/fuzz.h"

#include "core/random.h"
#include "learn/policy.h"

#include <string.h>

enum { MUTANTS = 400, MOST_EDITS = 3, LONGEST_SPAN = 12 };

static const char *const awkward[] = {
    "\n", "\r", "\t", " ",  ",", ";",  "\"",   "#",     ">",          "-",    "(",
    "[",  "{",  "0",  "-1", ".", "NA", "null", "1e308", "4294967296", "\xFF", "\xFF\xFF\xFF\x7F",
};

static void splice(bioopt_buffer *text, size_t at, size_t removed, const char *bytes, size_t size)
{
    bioopt_buffer edited = {0};
    at = MIN(at, text->size);
    removed = MIN(removed, text->size - at);
    buffer_append(&edited, text->bytes, at);
    buffer_append(&edited, bytes, size);
    buffer_append(&edited, text->bytes + at + removed, text->size - at - removed);
    buffer_clear(text);
    *text = edited;
}

static const bioopt_buffer *any_seed(const seed_list *seeds, rng *random)
{
    return &seeds->items[rng_below(random, seeds->count)];
}

/* Edits that keep the size leave a binary file's layout whole, and so reach further into it. */
static void edit(bioopt_buffer *text, const seed_list *seeds, rng *random)
{
    const size_t at = rng_below(random, text->size + 1);
    const size_t span = 1 + rng_below(random, LONGEST_SPAN);
    const char *word = awkward[rng_below(random, LENGTH(awkward))];
    const bioopt_buffer *other = any_seed(seeds, random);
    const size_t from = rng_below(random, other->size);
    const char flipped = (char)(text->bytes[at] ^ 1 << rng_below(random, 8));
    switch (rng_below(random, 8)) {
    case 0:
        splice(text, at, span, "", 0);
        break;
    case 1:
        splice(text, at, SIZE_MAX, "", 0);
        break;
    case 2:
        splice(text, at, 0, other->bytes + from, MIN(span, other->size - from));
        break;
    case 3:
        splice(text, at, 0, word, strlen(word));
        break;
    case 4:
        splice(text, at, strlen(word), word, strlen(word));
        break;
    default:
        splice(text, at, 1, &flipped, 1);
    }
}

static void survives_mutants(void **state)
{
    const fuzz_target *target = *state;
    seed_list seeds = target_prepare(target);
    for (size_t i = 0; i < seeds.count; i++) {
        assert_ok(target_run(target, seeds.items[i].bytes, seeds.items[i].size));
    }
    size_t refused = 0;
    for (size_t i = 0; i < MUTANTS; i++) {
        rng random = rng_stream(1, i);
        const bioopt_buffer *seed = any_seed(&seeds, &random);
        bioopt_buffer mutant = {0};
        buffer_append(&mutant, seed->bytes, seed->size);
        for (size_t edits = 1 + rng_below(&random, MOST_EDITS); edits > 0; edits--) {
            edit(&mutant, &seeds, &random);
        }
        refused += target_run(target, mutant.bytes, mutant.size) != BIOOPT_OK;
        buffer_clear(&mutant);
    }
    assert_in_range(refused, 1, MUTANTS - 1);
    seeds_clear(&seeds);
}

#define FOUND(target, text)                                                                        \
    {                                                                                              \
        &(target), text, sizeof(text) - 1                                                          \
    }

static void inputs_that_once_failed_do_not(void **state)
{
    (void)state;
    static const struct {
        const fuzz_target *target;
        const char *bytes;
        size_t size;
    } found[] = {
        /* A line feed, where the start of the text had only carriage returns. */
        FOUND(sheet_target, "a,x\r#\0\r\"b\",y\nc,z\r"),
        /* And a lone carriage return, among line feeds. */
        FOUND(contigs_target, "S\ta\rb\tACGT\n"),
        /* A blank mark, which would end its line once the gaps had gone. */
        FOUND(alignment_target, "# STOCKHOLM 1.0\na AC--\n#=GR a SS < ..\n//\n"),
        /* Names that cannot start a line of Clustal or Stockholm. */
        FOUND(alignment_target, ">>a\nAC\n>b\nAC\n"),
        FOUND(alignment_target, ">\xEF\xBB\xBFx described\nAC\n"),
    };
    for (size_t i = 0; i < LENGTH(found); i++) {
        target_run(found[i].target, found[i].bytes, found[i].size);
    }
}

static void a_table_of_illegal_actions_plays_legal_ones(void **state)
{
    (void)state;
    seed_list seeds = target_prepare(&policy_target);
    const bioopt_buffer *of_reads = &seeds.items[1]; /* in which no action may be repeated */
    bioopt_policy *policy = NULL;
    bioopt_buffer *forged = NULL;
    assert_ok(bioopt_policy_parse(of_reads->bytes, of_reads->size, &policy));
    policy->table.indexed = false;
    *q_edges(&policy->table, 0) = (q_edge){.action = 0, .value = 1e9F, .appeal = 1, .child = 0};
    assert_ok(bioopt_policy_encode(policy, &forged));
    assert_ok(target_run(&policy_target, forged->bytes, forged->size));
    bioopt_buffer_destroy(forged);
    bioopt_policy_destroy(policy);
    seeds_clear(&seeds);
}

/* Generations that left no winner, and voting runs that elected nothing. */
static void a_checkpoint_may_claim_work_that_it_lacks(void **state)
{
    (void)state;
    seed_list seeds = target_prepare(&checkpoint_target);
    for (const bioopt_buffer *seed = seeds.items; seed < seeds.items + seeds.count; seed++) {
        const char no_votes[1 + 2 * sizeof(uint64_t)] = {seed->bytes[0]};
        target_run(&checkpoint_target, no_votes, sizeof no_votes);
        /* A heat that has just begun: no generations, no evaluations, and a bred population. */
        static const uint64_t fresh[] = {0, 0, 1};
        char *generations = memmem(seed->bytes, seed->size, fresh, sizeof fresh);
        for (; generations;
             generations =
                 memmem(generations + 1, (size_t)(seed->bytes + seed->size - generations - 1),
                        fresh, sizeof fresh)) {
            *generations = 2;
            target_run(&checkpoint_target, seed->bytes, seed->size);
            *generations = 0;
        }
    }
    seeds_clear(&seeds);
}

int main(void)
{
    struct CMUnitTest tests[TARGET_COUNT + 3] = {
        [TARGET_COUNT] = cmocka_unit_test(inputs_that_once_failed_do_not),
        cmocka_unit_test(a_table_of_illegal_actions_plays_legal_ones),
        cmocka_unit_test(a_checkpoint_may_claim_work_that_it_lacks),
    };
    for (size_t i = 0; i < TARGET_COUNT; i++) {
        tests[i] = (struct CMUnitTest){fuzz_targets[i]->name, survives_mutants,
                                       .initial_state = (void *)fuzz_targets[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
