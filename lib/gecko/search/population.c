/* Individuals change in place and never move, and ranks are kept beside them. So a decision always
 * falls on the individual that it was made for, and exactly `elite` individuals are spared, however
 * many tie for first place. */
#include "gecko/search/population.h"

#include "core/memory.h"
#include "core/sort.h"

#include <string.h>

/* An operator tries this often to make a set that is new, and then leaves the individual alone. */
enum { ATTEMPTS = 8 };

uint64_t signature_hash(const uint32_t *members, size_t size)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < size; i++) {
        sum += mix_bits((uint64_t)members[i] + 1);
    }
    return sum | 1;
}

/* Records a set. False if this generation has already had it. */
static bool record_if_new(population *herd, const uint32_t *members)
{
    const uint64_t hash = signature_hash(members, herd->size);
    size_t slot = (hash >> 1) & (herd->hash_slots - 1);
    while (herd->hashes[slot] != 0 && herd->hashes[slot] != hash) {
        slot = (slot + 1) & (herd->hash_slots - 1);
    }
    const bool is_new = herd->hashes[slot] == 0;
    herd->hashes[slot] = hash;
    return is_new;
}

/* Puts the draft in an individual's place, if its set is new. */
static bool adopt_draft(population *herd, size_t index)
{
    const bool is_new = record_if_new(herd, herd->draft);
    if (is_new) {
        memcpy(population_individual(herd, index), herd->draft, herd->size * sizeof *herd->draft);
    }
    return is_new;
}

static void fill_draft(population *herd, rng *random, size_t filled)
{
    for (; filled < herd->size; filled++) {
        herd->draft[filled] = candidates_draw(herd->pool, random, herd->draft, filled);
    }
}

static bool replace_at_random(population *herd, rng *random, size_t index)
{
    for (size_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        fill_draft(herd, random, 0);
        if (adopt_draft(herd, index)) {
            return true;
        }
    }
    return false;
}

/* Steps a rising list to the next combination of `features`. False after the last. */
static bool next_combination(uint32_t *members, size_t size, size_t features)
{
    size_t at = size;
    while (at > 0 && members[at - 1] == features - size + at - 1) {
        at--;
    }
    if (at == 0) {
        return false;
    }
    for (members[at - 1]++; at < size; at++) {
        members[at] = members[at - 1] + 1;
    }
    return true;
}

/* Gives each individual the next combination, and drops any individuals that are left over. */
static void enumerate(population *herd)
{
    for (uint32_t i = 0; i < herd->size; i++) {
        herd->draft[i] = i;
    }
    size_t made = 0;
    do {
        memcpy(population_individual(herd, made++), herd->draft, herd->size * sizeof *herd->draft);
        herd->exhaustive = !next_combination(herd->draft, herd->size, herd->pool->count);
    } while (!herd->exhaustive && made < herd->count);
    herd->count = made;
}

static bioopt_status make_room(population *herd)
{
    /* A generation records each individual, and at most three changes to it. */
    for (herd->hash_slots = 1; herd->hash_slots < 8 * herd->count;) {
        herd->hash_slots *= 2;
    }
    TRY(ALLOC(herd->hashes, herd->hash_slots));
    TRY(ALLOC(herd->members, herd->count * herd->size));
    TRY(ALLOC(herd->fitness, herd->count));
    TRY(ALLOC(herd->order, herd->count));
    TRY(ALLOC(herd->survivors, herd->count));
    TRY(ALLOC(herd->newborn, herd->count));
    return ALLOC(herd->draft, herd->size);
}

static void record_everyone(population *herd)
{
    memset(herd->hashes, 0, herd->hash_slots * sizeof *herd->hashes);
    for (size_t i = 0; i < herd->count; i++) {
        record_if_new(herd, population_individual(herd, i));
    }
}

bioopt_status population_init(population *herd, const candidate_pool *pool, size_t size,
                              rng *random)
{
    herd->pool = pool;
    herd->config = &pool->config->breeding;
    herd->count = (size_t)herd->config->population;
    herd->size = size;
    TRY(make_room(herd));
    /* Starting from distinct combinations keeps all distinct even where new ones are hard to find.
     */
    enumerate(herd);
    record_everyone(herd);
    /* The first is the best-ranked features, so that even a short search can do as well as they. */
    const size_t kept = pool->config->draws == DRAWS_RANKED;
    for (size_t i = kept; !herd->exhaustive && i < herd->count; i++) {
        replace_at_random(herd, random, i);
    }
    return BIOOPT_OK;
}

void population_clear(population *herd)
{
    memory_free(herd->members);
    memory_free(herd->fitness);
    memory_free(herd->order);
    memory_free(herd->survivors);
    memory_free(herd->newborn);
    memory_free(herd->draft);
    memory_free(herd->hashes);
    *herd = (population){0};
}

bioopt_status population_rank(population *herd)
{
    return order_by_falling_score(herd->fitness, herd->count, herd->order);
}

/* The paper gives rank X of N the weight 2X / (N (N + 1)). An individual dies with the summed
 * weight of its own rank and all better ones, times twice the kill ratio. */
static void cull(population *herd, rng *random)
{
    const double count = (double)herd->count;
    herd->survivor_count = 0;
    for (size_t place = 0; place < herd->count; place++) {
        const uint32_t index = herd->order[place];
        const double rank = (double)place + 1;
        const double risk =
            2 * herd->config->kill_ratio * rank * (rank + 1) / (count * (count + 1));
        const bool spared = place < (size_t)herd->config->elite || place == 0;
        herd->newborn[index] =
            !spared && rng_chance(random, risk) && replace_at_random(herd, random, index);
        if (!herd->newborn[index]) {
            herd->survivors[herd->survivor_count++] = index;
        }
    }
}

static fitness_range survivors_range(const population *herd)
{
    double sum = 0;
    for (size_t i = 0; i < herd->survivor_count; i++) {
        sum += herd->fitness[herd->survivors[i]];
    }
    return (fitness_range){
        .lowest = herd->fitness[herd->survivors[herd->survivor_count - 1]],
        .mean = sum / (double)herd->survivor_count,
        .highest = herd->fitness[herd->survivors[0]],
    };
}

/* A newborn has no fitness yet, and counts as the worst. */
static double rate_of(const population *herd, rate_constants constants, fitness_range range,
                      size_t index)
{
    const double fitness = herd->newborn[index] ? range.lowest : herd->fitness[index];
    return adaptive_rate(herd->config->rates, constants, herd->config->steepness, range, fitness);
}

/* Starts the draft with the features that escape mutation, and returns their number. */
static size_t spare_from_mutation(population *herd, rng *random, size_t index, double rate)
{
    const uint32_t *members = population_individual(herd, index);
    const bool one = herd->config->mutate_one;
    const size_t chosen =
        one && rng_chance(random, rate) ? rng_below(random, herd->size) : SIZE_MAX;
    size_t kept = 0;
    for (size_t i = 0; i < herd->size; i++) {
        herd->draft[kept] = members[i];
        kept += one ? i != chosen : !rng_chance(random, rate);
    }
    return kept;
}

static void mutate(population *herd, rng *random, size_t index, double rate)
{
    const size_t kept = spare_from_mutation(herd, random, index, rate);
    for (size_t attempt = 0; kept < herd->size && attempt < ATTEMPTS; attempt++) {
        fill_draft(herd, random, kept);
        if (adopt_draft(herd, index)) {
            return;
        }
    }
}

/* The best of `tournament` uniform draws, sampled in one step. */
static const uint32_t *choose_donor(const population *herd, rng *random)
{
    const double share = 1 - pow(1 - rng_uniform(random), 1 / (double)herd->config->tournament);
    const size_t place = (size_t)(share * (double)herd->survivor_count);
    return population_individual(herd, herd->survivors[MIN(place, herd->survivor_count - 1)]);
}

/* Drafts the receiver without a run of its features, and with a run of the donor's. */
static void translocate(population *herd, rng *random, const uint32_t *receiver, size_t length)
{
    const uint32_t *donor = choose_donor(herd, random);
    const size_t cut = rng_below(random, herd->size - length + 1);
    const size_t from = rng_below(random, herd->size - length + 1);
    size_t filled = herd->size - length;
    memcpy(herd->draft, receiver, cut * sizeof *receiver);
    memcpy(herd->draft + cut, receiver + cut + length, (filled - cut) * sizeof *receiver);
    for (size_t i = from; i < from + length; i++) {
        if (!has_member(herd->draft, filled, donor[i])) {
            herd->draft[filled++] = donor[i];
        }
    }
    fill_draft(herd, random, filled);
}

static void cross_over(population *herd, rng *random, size_t index, double rate)
{
    const size_t length = rng_chance(random, rate) ? rng_below(random, herd->size) : 0;
    for (size_t attempt = 0; length > 0 && attempt < ATTEMPTS; attempt++) {
        translocate(herd, random, population_individual(herd, index), length);
        if (adopt_draft(herd, index)) {
            return;
        }
    }
}

void population_breed(population *herd, rng *random)
{
    const breeding_config *config = herd->config;
    record_everyone(herd);
    cull(herd, random);
    const fitness_range range = survivors_range(herd);
    for (size_t place = (size_t)config->elite; place < herd->survivor_count; place++) {
        const size_t index = herd->survivors[place];
        mutate(herd, random, index, rate_of(herd, config->mutation, range, index));
    }
    /* From worst to best, so that a donor gives before it receives. */
    for (size_t place = herd->count; place-- > (size_t)config->elite;) {
        const size_t index = herd->order[place];
        cross_over(herd, random, index, rate_of(herd, config->crossover, range, index));
    }
}
