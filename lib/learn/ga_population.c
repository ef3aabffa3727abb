#include "learn/ga_population.h"

#include "learn/choice.h"
#include "learn/ga_genes.h"

#define AT(field) offsetof(ga_config, field)

static const option_spec ga_specs[] = {
    {"population", OPTION_INT, AT(size), "32", "2..1000000", .help = "The number of genomes."},
    {"crossover", OPTION_REAL, AT(crossover), "0.3", "0..1",
     .help = "The share of children that come from crossover. The others come from mutation."},
    {"patience", OPTION_INT, AT(patience), "200", "0..", .paper = "0",
     .help = "Renew the population after this many generations without a gain; 0 for never."},
    {"guided", OPTION_FLAG, AT(guided), "true", .paper = "false",
     .help = "Let step rewards and hints say where to cut genomes, and how to join them."},
    {"keep_best", OPTION_FLAG, AT(keep_best), "true", .paper = "false",
     .help = "Keep the fittest genome when the population is renewed, and the best episode in the "
             "hybrid's policy."},
};
const option_group ga_options = {ga_specs, LENGTH(ga_specs)};

/* Hints may mislead, so some children are bred without them. */
static const double unhinted_share = 0.1;

bioopt_status ga_init(ga_population *population, const learning *study)
{
    const bioopt_env *env = study->env;
    TRY(options_read(study->options, &ga_options, &population->config));
    population->permutes = env_has(env, BIOOPT_ENV_PERMUTATION);
    const size_t size = (size_t)population->config.size;
    const size_t length = population->permutes ? env->spec.action_count : env->spec.max_steps;
    if (length > (size_t)study->memory / size / (sizeof(int32_t) + sizeof(float))) {
        return FAIL(BIOOPT_ERROR_LIMIT, "a population of %zu needs more than option memory allows",
                    size);
    }
    population->length = length;
    TRY(ALLOC(population->members, size));
    TRY(ALLOC(population->all_genes, size * length));
    TRY(ALLOC(population->all_rewards, size * length));
    TRY(ALLOC(population->child, length));
    TRY(ALLOC(population->scratch, length));
    for (size_t i = 0; i < size; i++) {
        population->members[i].genes = population->all_genes + i * length;
        population->members[i].rewards = population->all_rewards + i * length;
    }
    const bool has_links =
        population->config.guided && population->permutes && learning_has_hints(study);
    return has_links ? links_init(&population->links, study) : BIOOPT_OK;
}

void ga_clear(ga_population *population)
{
    links_clear(&population->links);
    memory_free(population->members);
    memory_free(population->all_genes);
    memory_free(population->all_rewards);
    memory_free(population->child);
    memory_free(population->scratch);
    *population = (ga_population){0};
}

static void blank_from(const ga_population *population, int32_t *genes, size_t first)
{
    for (size_t i = first; i < population->length; i++) {
        genes[i] = GENE_BLANK;
    }
}

static void store(ga_population *population, size_t place, const bioopt_episode *episode)
{
    ga_member *member = &population->members[place];
    const env_outcome fittest = population->members[population->fittest].outcome;
    if (env_is_better(episode->env, episode->outcome, fittest)) {
        population->fittest = place;
        population->barren = 0;
    }
    member->outcome = episode->outcome;
    member->steps = MIN(episode->steps, population->length);
    for (size_t i = 0; i < member->steps; i++) {
        member->rewards[i] = (float)episode->rewards[i];
    }
    if (population->permutes) {
        genes_from_actions(member->genes, population->length, episode->actions, episode->steps,
                           population->scratch);
    } else {
        memcpy(member->genes, episode->actions, member->steps * sizeof *member->genes);
        blank_from(population, member->genes, member->steps);
    }
}

void ga_add(ga_population *population, const bioopt_episode *episode)
{
    store(population, population->count++, episode);
}

static bioopt_status take_drawn_action(learning *study)
{
    move_list *moves = &study->moves;
    if (study->hint_weight == 0) {
        const uint64_t bits = rng_next(&study->random);
        return episode_step(&study->episode, episode_sample(&study->episode, bits, moves->actions));
    }
    TRY(moves_describe(moves, study->env, study->episode.state));
    softmax_weights(moves->hints, moves->count, (float)study->hint_weight, study->weights);
    const size_t chosen = choose_by_weight(&study->random, study->weights, moves->count);
    return episode_step(&study->episode, moves->actions[chosen]);
}

static bioopt_status play(const ga_population *population, learning *study, const int32_t *genes)
{
    bioopt_episode *episode = &study->episode;
    TRY(learning_begin(study));
    while (!episode_is_over(episode)) {
        const int32_t gene =
            episode->steps < population->length ? genes[episode->steps] : GENE_BLANK;
        const bioopt_status status =
            gene == GENE_BLANK ? BIOOPT_ERROR_ACTION : episode_step(episode, gene);
        TRY(status == BIOOPT_ERROR_ACTION ? take_drawn_action(study) : status);
    }
    return BIOOPT_OK;
}

bioopt_status ga_add_random(ga_population *population, learning *study)
{
    blank_from(population, population->child, 0);
    TRY(play(population, study, population->child));
    learning_record(study, &study->episode);
    ga_add(population, &study->episode);
    return BIOOPT_OK;
}

bioopt_status ga_play_fittest(ga_population *population, learning *study)
{
    TRY(play(population, study, population->members[population->fittest].genes));
    study->steps += study->episode.steps;
    return BIOOPT_OK;
}

/* `mate` is NULL for a mutation. */
static void breed_permutation(ga_population *population, rng *random, const float *rewards,
                              const int32_t *mate)
{
    int32_t *child = population->child;
    if (population->links.nodes > 0 && !rng_chance(random, unhinted_share)) {
        if (!mate || !links_cross(&population->links, random, child, mate)) {
            links_mutate(&population->links, random, child);
        }
    } else if (mate) {
        genes_cross_orders(random, child, mate, population->length, population->scratch);
    } else {
        genes_swap_segments(random, child, rewards, population->length, population->scratch);
    }
}

static void breed(ga_population *population, rng *random, const ga_member *parent)
{
    const float *rewards = population->config.guided ? parent->rewards : NULL;
    const int32_t *mate = rng_chance(random, population->config.crossover)
                              ? population->members[rng_below(random, population->count)].genes
                              : NULL;
    const size_t steps = MAX(parent->steps, 1);
    memcpy(population->child, parent->genes, population->length * sizeof *parent->genes);
    if (population->permutes) {
        breed_permutation(population, random, rewards, mate);
    } else if (mate) {
        genes_cross_places(random, population->child, mate, steps);
    } else {
        genes_blank(random, population->child, rewards, steps);
    }
}

bioopt_status ga_evolve(ga_population *population, learning *study)
{
    if (!links_are_ready(&population->links)) {
        return links_measure(&population->links, study);
    }
    const size_t place = population->children % population->count;
    const ga_member *parent = &population->members[place];
    breed(population, &study->random, parent);
    TRY(play(population, study, population->child));
    learning_record(study, &study->episode);
    population->children++;
    population->barren++;
    if (!env_is_better(study->env, parent->outcome, study->episode.outcome)) {
        store(population, place, &study->episode);
    }
    return BIOOPT_OK;
}

void ga_renew(ga_population *population)
{
    const ga_member fittest = population->members[population->fittest];
    population->members[population->fittest] = population->members[0];
    population->members[0] = fittest;
    population->count = population->config.keep_best;
    population->fittest = 0;
    population->children = 0;
    population->barren = 0;
}
