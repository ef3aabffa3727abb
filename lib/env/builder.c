#include "env/custom.h"

#include <string.h>

#define AT(field) offsetof(declaration, field)

static const option_spec builder_specs[] = {
    {"actions", OPTION_INT, AT(actions), "2", "1..1000000", .help = "The number of actions."},
    {"state_size", OPTION_INT, AT(state_size), "0", "0..1e9",
     .help = "Bytes of state that the library keeps for the callbacks."},
    {"max_steps", OPTION_INT, AT(max_steps), "1000", "1..1e7",
     .help = "An episode is cut off after this many steps."},
    {"codes", OPTION_INT, AT(codes), NULL, "1..1e9",
     .help = "The number of action codes. Unless set, one for each action at each step."},
    {"deterministic", OPTION_FLAG, AT(deterministic), "false",
     .help = "The same actions always give the same episode, whatever the seed."},
    {"cloneable", OPTION_FLAG, AT(cloneable), "false",
     .help = "The state's bytes are all of the state, and hold no pointers."},
    {"permutation", OPTION_FLAG, AT(permutation), "false",
     .help = "A solution takes every action once. An action that was taken is no longer legal."},
    {"minimise", OPTION_FLAG, AT(minimise), "false",
     .help = "A lower objective is better. A higher reward still is."},
    {"bound", OPTION_REAL, AT(bound), NULL, NULL,
     .help = "An objective that no solution beats. A learner that meets it stops."},
};
static const option_group builder_options = {builder_specs, LENGTH(builder_specs)};
static const option_group *const groups[] = {&builder_options, NULL};

enum { MOST_DEFAULT_CODES = 1 << 22 };

void bioopt_builder_destroy(bioopt_builder *builder)
{
    if (!builder || !owners_drop(&builder->holders)) {
        return;
    }
    if (builder->release) {
        builder->release(builder->user);
    }
    memory_free(builder->name);
    memory_free(builder);
}

bioopt_status bioopt_builder_options_create(bioopt_options **options)
{
    return options_create(groups, options);
}

static bioopt_status start_builder(const char *name, const bioopt_options *options,
                                   bioopt_builder **builder)
{
    REQUIRE_OUT(builder);
    REQUIRE(name);
    declaration declared;
    TRY(options_read(options, &builder_options, &declared));
    if (declared.cloneable && declared.state_size == 0) {
        return FAIL(BIOOPT_ERROR_OPTION, "option cloneable needs option state_size");
    }
    TRY(ALLOC(*builder, 1));
    (*builder)->declared = declared;
    const int64_t steps = MAX(MIN(declared.max_steps, MOST_DEFAULT_CODES / declared.actions), 1);
    (*builder)->code_count =
        (size_t)(declared.codes > 0 ? declared.codes : steps * declared.actions);
    return COPY_STRING((*builder)->name, name);
}

bioopt_status bioopt_builder_create(const char *name, const bioopt_options *options, void *user,
                                    bioopt_release_fn release, bioopt_builder **builder)
{
    const bioopt_status status = start_builder(name, options, builder);
    if (status == BIOOPT_OK) {
        (*builder)->user = user;
        (*builder)->release = release;
        return BIOOPT_OK;
    }
    if (builder) {
        bioopt_builder_destroy(*builder);
        *builder = NULL;
    }
    if (release) {
        release(user);
    }
    return status;
}

#define DEFINE_SETTER(callback)                                                                    \
    bioopt_status bioopt_builder_set_##callback(bioopt_builder *builder,                           \
                                                bioopt_##callback##_fn callback)                   \
    {                                                                                              \
        REQUIRE(builder && !builder->finished);                                                    \
        builder->callback = callback;                                                              \
        return BIOOPT_OK;                                                                          \
    }

DEFINE_SETTER(reset)
DEFINE_SETTER(step)
DEFINE_SETTER(legal)
DEFINE_SETTER(objective)
DEFINE_SETTER(describe)
DEFINE_SETTER(key)
DEFINE_SETTER(render)

bioopt_status bioopt_builder_set_observe(bioopt_builder *builder, bioopt_observe_fn observe,
                                         const size_t *shape, size_t rank)
{
    REQUIRE(builder && !builder->finished && observe && shape && rank > 0 &&
            rank <= BIOOPT_MAX_RANK);
    for (size_t i = 0, room = INT32_MAX; i < rank; room /= shape[i++]) {
        if (shape[i] == 0 || shape[i] > room) {
            return FAIL(BIOOPT_ERROR_ARGUMENT, "an observation must have 1 to %d numbers",
                        INT32_MAX);
        }
    }
    builder->observe = observe;
    builder->rank = rank;
    memcpy(builder->shape, shape, rank * sizeof *shape);
    return BIOOPT_OK;
}

bioopt_status bioopt_builder_finish(bioopt_builder *builder, bioopt_env **env)
{
    REQUIRE_OUT(env);
    REQUIRE(builder);
    if (!builder->reset || !builder->step) {
        return FAIL(BIOOPT_ERROR_STATE, "the environment %s needs a %s callback", builder->name,
                    builder->reset ? "step" : "reset");
    }
    builder->finished = true;
    return custom_env_create(builder, env);
}
