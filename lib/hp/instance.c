/* Making HP environments: from text, by name, or at random. */
#include "core/names.h"
#include "core/random.h"
#include "core/text.h"
#include "hp/bound.h"
#include "hp/contacts.h"
#include "hp/environment.h"
#include "hp/sequence.h"
#include "hp/standard.h"

#include <bioopt/hp.h>

#include <math.h>
#include <string.h>

#define AT(field) offsetof(hp_rules, field)

static const option_spec rule_specs[] = {
    {"lattice", OPTION_CHOICE, AT(lattice), "square", "square|cubic|triangular|fcc",
     .help = "The lattice; fcc is face-centred cubic."},
    {"energies", OPTION_TEXT, AT(energies), "hp",
     .help = "The energies of contacts, which also give the sequence its letters: hp, hpnx, pairs "
             "such as HH=-2.3,HP=-1, or a CSV or TSV file of a matrix."},
    {"hydrophobic", OPTION_TEXT, AT(hydrophobic),
     .help = "Read the sequence as amino acids, of which these count as H, such as ACFILMVWY."},
    {"criterion", OPTION_CHOICE, AT(criterion), "rigid", "rigid|flexible",
     .help = "Whether a move to an occupied site is illegal, or only penalised."},
    {"state_space", OPTION_CHOICE, AT(state_space), "full", "full|partial",
     .help = "Whether Q-learning knows the whole fold, or only the last residue's number and the "
             "direction of its bond."},
    {"actions", OPTION_CHOICE, AT(actions), "relative", "relative|absolute",
     .help = "Whether an action is a turn or a direction."},
    {"symmetry", OPTION_CHOICE, AT(symmetry), "remove", "remove|keep", .paper = "keep",
     .help = "Whether only one of a fold's rotations and mirror images can be made."},
    {"reward", OPTION_CHOICE, AT(reward), "dense", "dense|terminal", .paper = "terminal",
     .help = "Reward each contact when it is made, or all of them at the end."},
    {"trap_penalty", OPTION_REAL, AT(trap_penalty), "1", "0..1e6", .paper = "0",
     .help = "A trapped chain returns this much less than 0, or than the worst fold could if some "
             "energies are positive."},
    {"overlap_penalty", OPTION_REAL, AT(overlap_penalty), "10", "0..1e6",
     .help = "What a move to an occupied site costs under the flexible criterion."},
    {"observation", OPTION_CHOICE, AT(observation), "chain", "chain|surroundings",
     .help = "Observe every residue's kind and place, or what lies round the last one. The learner "
             "dqn always sees the second."},
};
static const option_group rule_options = {rule_specs, LENGTH(rule_specs)};
static const option_group *const groups[] = {&rule_options, &preset_options, NULL};

static const learner_suggestion suggestions[] = {
    {NULL, {"learner", "beam", "qlearning"}},
    {"beam", {"width", "2048", NULL}},
    {"beam", {"steps", "5e6", NULL}},
    {"nrpa", {"hint_weight", "3", NULL}},
    {"qlearning", {"alpha", NULL, "0.01"}},
    {"qlearning", {"epsilon", "0.2", "0.5"}},
    {"qlearning", {"hint_weight", "2", NULL}},
    {"pruning", {"hint_weight", "2", NULL}},
    {"qlearning", {"gamma", NULL, "0.9"}},
    {"qlearning", {"episodes", NULL, "5e6"}},
    {"qlearning", {"steps", NULL, "1e15"}},
    {"dqn", {"gamma", "1", NULL}},
    {0},
};

static const learner_suggestion for_partial_states[] = {
    {NULL, {"learner", "qlearning", NULL}},
    {"qlearning", {"states", "compact", "compact"}},
    {0},
};

enum { CELLS_PER_RESIDUE = 4 };

bioopt_status bioopt_hp_options_create(bioopt_options **options)
{
    return options_create(groups, options);
}

/* The cells wind round like a helix, so that the cell of (x, y, z) is x + side * (y + side * z). */
static void lay_out_cells(hp_problem *self)
{
    size_t cells = 1;
    while (cells < CELLS_PER_RESIDUE * self->length) {
        cells *= 2;
    }
    self->cell_mask = cells - 1;
    self->cells_at = sizeof(hp_state) + (self->length + 1) * sizeof(site);
    size_t side = lattice_block_side(self->grid, cells);
    if (self->rules.lattice == LATTICE_FCC) {
        side -= side % 2; /* or its sites, whose coordinates have an even sum, miss the odd cells */
    }
    uint64_t stride = 1;
    for (size_t axis = 0; axis < self->grid->dimensions; axis++, stride *= side) {
        self->wrap += stride << (LINK_SHIFT - COORDINATE_BITS * axis);
    }
}

static void list_masks(hp_problem *self)
{
    for (size_t mask = 1; mask < LENGTH(self->listed); mask++) {
        uint8_t *listed = self->listed[mask];
        for (size_t rest = mask; rest != 0; rest &= rest - 1) {
            listed[++listed[0]] = (uint8_t)__builtin_ctzll(rest);
        }
    }
}

/* Fills in the part of a zeroed problem that does not depend on the chain. */
static bioopt_status read_rules(hp_problem *self, const bioopt_options *options)
{
    TRY(options_read(options, &rule_options, &self->rules));
    TRY(contacts_load(self->rules.energies, &self->contacts));
    self->grid = lattice_of(self->rules.lattice);
    steering_init(&self->steer, self->grid, self->rules.actions == ACTIONS_RELATIVE,
                  self->rules.symmetry == SYMMETRY_KEEP);
    list_masks(self);
    hp_survey(self);
    return BIOOPT_OK;
}

/* No fold is above this: each free side has the worst contact, which two sides share. */
static double highest_energy(const lattice_chain *chain)
{
    const contact_table *table = chain->contacts;
    int32_t worst[MAX_KINDS] = {0};
    for (size_t a = 0; a < table->kinds; a++) {
        for (size_t b = 0; b < table->kinds; b++) {
            worst[a] = MAX(worst[a], table->energies[a][b]);
        }
    }
    int64_t sum = worst[chain->kinds[0]] + worst[chain->kinds[chain->length - 1]];
    for (size_t i = 0; i < chain->length; i++) {
        sum += worst[chain->kinds[i]] * (int64_t)(chain->grid->neighbours - 2);
    }
    return (double)sum / 2 / table->scale;
}

static bioopt_status add_chain(hp_problem *self, const char *chain)
{
    self->length = strlen(chain);
    TRY(contacts_check_length(&self->contacts, self->grid, self->length));
    lay_out_cells(self);
    TRY(COPY_STRING(self->sequence, chain));
    TRY(ALLOC(self->blank_rows, self->length * hp_row_width(self)));
    uint8_t *kinds = NULL;
    TRY(ALLOC(kinds, self->length));
    self->chain = (lattice_chain){self->grid, &self->contacts, kinds, self->length};
    uint8_t kind_of[MAX_KINDS] = {0};
    for (size_t kind = 0; kind < self->contacts.kinds; kind++) {
        kind_of[self->contacts.letters[kind] - 'A'] = (uint8_t)kind;
    }
    for (size_t i = 0; i < self->length; i++) {
        kinds[i] = kind_of[self->sequence[i] - 'A'];
        self->blank_rows[i * hp_row_width(self)] = kinds[i];
    }
    self->trapped = 0 - self->rules.trap_penalty - highest_energy(&self->chain);
    return hp_weigh_contacts(self);
}

static uint64_t fingerprint_of(const hp_problem *self, const char *sequence)
{
    const hp_rules *rules = &self->rules;
    char text[128];
    text_format(text, sizeof text, "hp %u %u %u %u %u %u %a %a", rules->lattice, rules->criterion,
                rules->state_space, rules->actions, rules->symmetry, rules->reward,
                rules->trap_penalty, rules->overlap_penalty);
    uint64_t hash = rng_split(name_hash(text), name_hash(sequence));
    const contact_table *table = &self->contacts;
    if (!table->is_hp) {
        hash = rng_split(rng_split(hash, name_hash(table->letters)), (uint64_t)table->scale);
        for (size_t i = 0; i < table->kinds * table->kinds; i++) {
            hash = rng_split(hash, (uint64_t)table->energies[i / table->kinds][i % table->kinds]);
        }
    }
    return hash;
}

static env_spec spec_of(const hp_problem *self)
{
    const size_t length = self->length;
    const size_t given = self->rules.actions == ACTIONS_RELATIVE ? 2 : 1;
    const bool partial = self->rules.state_space == SPACE_PARTIAL;
    const size_t situations = partial ? 1 + self->grid->neighbours * (length - 1) : length;
    env_spec spec = {
        .name = "hp",
        .objective = "energy",
        .traits = BIOOPT_ENV_DETERMINISTIC | BIOOPT_ENV_CLONEABLE | BIOOPT_ENV_KEYED |
                  BIOOPT_ENV_HINTED | BIOOPT_ENV_MINIMISE,
        .state_size = self->cells_at + (self->cell_mask + 1) * sizeof(uint16_t),
        .action_count = self->steer.action_count,
        .code_count = situations * self->steer.action_count,
        .max_steps = length > given ? length - given : 1,
        .observation_rank = 2,
        .observation_shape = {length, hp_row_width(self)},
        .observation_low = -(double)length,
        .observation_high = (double)MAX(length, self->contacts.kinds - 1),
        .bound = (double)chain_bound(&self->chain) / self->contacts.scale,
        .perception_size = hp_surroundings_size(self),
        .fingerprint = fingerprint_of(self, self->sequence),
        .rules_fingerprint = fingerprint_of(self, ""),
        .suggestions = {suggestions, partial ? for_partial_states : NULL},
    };
    if (self->rules.observation == OBSERVE_SURROUNDINGS) {
        spec.observation_rank = 1;
        spec.observation_shape[0] = spec.perception_size;
        spec.observation_low = -INFINITY;
        spec.observation_high = INFINITY;
    }
    return spec;
}

/* `ruled` has no chain yet, `chain` is plain letters of its table, and `options` are settled. */
static bioopt_status create_from_chain(const hp_problem *ruled, const char *chain,
                                       const bioopt_options *options, bioopt_env **env)
{
    hp_problem *self = NULL;
    TRY(COPY(self, ruled, 1));
    const bioopt_status status = add_chain(self, chain);
    const env_spec spec = status == BIOOPT_OK ? spec_of(self) : (env_spec){0};
    return env_create(&hp_kind, self, status, &spec, options, env);
}

bioopt_status hp_create_from_text(const hp_problem *ruled, const char *text,
                                  const bioopt_options *options, bioopt_env **env)
{
    bioopt_buffer chain = {0};
    bioopt_status status =
        sequence_parse(text, &ruled->contacts, ruled->rules.hydrophobic, &chain, NULL);
    if (status == BIOOPT_OK) {
        status = create_from_chain(ruled, chain.bytes, options, env);
    }
    buffer_clear(&chain);
    return status;
}

bioopt_status hp_settle_rules(const bioopt_options *given, bioopt_options **settled,
                              hp_problem *ruled)
{
    TRY(options_copy(given, groups, settled));
    return read_rules(ruled, *settled);
}

bioopt_status bioopt_hp_create(const char *sequence, const bioopt_options *options,
                               bioopt_env **env)
{
    REQUIRE_OUT(env);
    REQUIRE(sequence);
    bioopt_options *settled = NULL;
    hp_problem ruled = {0};
    bioopt_status status = hp_settle_rules(options, &settled, &ruled);
    if (status == BIOOPT_OK) {
        status = hp_create_from_text(&ruled, sequence, settled, env);
    }
    bioopt_options_destroy(settled);
    return status;
}

static bioopt_status create_standard(const standard_chain *standard, bioopt_options *options,
                                     bioopt_env **env)
{
    const char *home = lattice_of(standard->lattice)->name;
    options_suggest(options, (option_suggestion){"lattice", home, home});
    hp_problem ruled = {0};
    TRY(read_rules(&ruled, options));
    const char *misfit = ruled.rules.hydrophobic                    ? "hydrophobic"
                         : ruled.rules.lattice != standard->lattice ? "lattice"
                         : !ruled.contacts.is_hp                    ? "energies"
                                                                    : NULL;
    if (misfit) {
        return FAIL(BIOOPT_ERROR_OPTION, "option %s does not fit %s, an HP chain on the %s lattice",
                    misfit, standard->name, home);
    }
    TRY(hp_create_from_text(&ruled, standard->sequence, options, env));
    (*env)->best_known = standard->energy;
    (*env)->proven = standard->proven;
    return BIOOPT_OK;
}

bioopt_status bioopt_hp_standard(const char *name, const bioopt_options *options, bioopt_env **env)
{
    REQUIRE_OUT(env);
    REQUIRE(name);
    const standard_chain *standard = NULL;
    TRY(standard_chain_find(name, &standard));
    bioopt_options *settled = NULL;
    TRY(options_copy(options, groups, &settled));
    const bioopt_status status = create_standard(standard, settled, env);
    bioopt_options_destroy(settled);
    return status;
}

typedef struct {
    size_t length;
    double h_fraction;
    bioopt_options *options;
    hp_problem ruled;
} chain_recipe;

/* H, or else any other letter of the table. */
static char draw_letter(const chain_recipe *recipe, size_t kind_of_h, rng *random)
{
    const contact_table *table = &recipe->ruled.contacts;
    const bool is_h = rng_chance(random, recipe->h_fraction);
    size_t other = table->kinds > 2 ? rng_below(random, table->kinds - 1) : 0;
    other += other >= kind_of_h;
    return table->letters[is_h ? kind_of_h : other];
}

static bioopt_status draw_chain(const void *context, uint64_t seed, bioopt_env **instance)
{
    const chain_recipe *recipe = context;
    char chain[BIOOPT_HP_MAX_LENGTH + 1];
    rng random = rng_stream(seed, 0);
    const size_t kind_of_h = contacts_kind(&recipe->ruled.contacts, 'H');
    for (size_t i = 0; i < recipe->length; i++) {
        chain[i] = draw_letter(recipe, kind_of_h, &random);
    }
    chain[recipe->length] = '\0';
    return create_from_chain(&recipe->ruled, chain, recipe->options, instance);
}

static void destroy_recipe(void *context)
{
    bioopt_options_destroy(((chain_recipe *)context)->options);
    memory_free(context);
}

static bioopt_status settle_recipe(chain_recipe *recipe, const bioopt_options *options)
{
    TRY(hp_settle_rules(options, &recipe->options, &recipe->ruled));
    const contact_table *table = &recipe->ruled.contacts;
    if (table->kinds < 2 || contacts_kind(table, 'H') == table->kinds) {
        return FAIL(BIOOPT_ERROR_OPTION,
                    "option energies: a generator needs H and another letter, not just %s",
                    table->letters);
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_hp_generator(size_t length, double h_fraction, const bioopt_options *options,
                                  bioopt_env **env)
{
    static const generator_kind random_chains = {draw_chain, destroy_recipe};
    REQUIRE_OUT(env);
    if (length < 1 || length > BIOOPT_HP_MAX_LENGTH || !(h_fraction >= 0 && h_fraction <= 1)) {
        return FAIL(
            BIOOPT_ERROR_ARGUMENT,
            "a generated chain needs 1 to %d residues and a share of H from 0 to 1, not %zu and %g",
            BIOOPT_HP_MAX_LENGTH, length, h_fraction);
    }
    chain_recipe *recipe = NULL;
    TRY(ALLOC(recipe, 1));
    recipe->length = length;
    recipe->h_fraction = h_fraction;
    return env_create_generator(&random_chains, recipe, settle_recipe(recipe, options), env);
}

bioopt_status bioopt_hp_chain(const bioopt_env *env, const char **sequence, size_t *length,
                              size_t *dimensions)
{
    const void *problem = NULL;
    TRY(env_problem(env, &hp_kind, "hp", &problem));
    const hp_problem *self = problem;
    GIVE(sequence, self->sequence);
    GIVE(length, self->length);
    GIVE(dimensions, self->grid->dimensions);
    return BIOOPT_OK;
}

bioopt_status bioopt_hp_energies(const bioopt_env *env, const char **letters, double *energies)
{
    const void *problem = NULL;
    TRY(env_problem(env, &hp_kind, "hp", &problem));
    const contact_table *table = &((const hp_problem *)problem)->contacts;
    GIVE(letters, table->letters);
    for (size_t i = 0; energies && i < table->kinds * table->kinds; i++) {
        const int32_t scaled = table->energies[i / table->kinds][i % table->kinds];
        energies[i] = (double)scaled / table->scale;
    }
    return BIOOPT_OK;
}
