#include "core/options.h"

#include "core/memory.h"
#include "core/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    const option_spec *spec;
    char *given;          /* valid text, or NULL */
    const char *fallback; /* these two start as the spec's, and follow suggestions */
    const char *paper;
} option_entry;

struct bioopt_options {
    const option_group *const *groups;
    option_entry *entries;
    size_t count;
};

enum { WORD_SIZE = 32 };

static const option_spec preset_specs[] = {
    {"preset", OPTION_CHOICE, 0, "default", "default|paper",
     .help = "The best method known, or the method as published. Options that you set still win."},
};
const option_group preset_options = {preset_specs, LENGTH(preset_specs)};

/* The place of `text` in a list such as "a|b|c", or -1. */
static int64_t find_choice(const char *choices, const char *text)
{
    for (int64_t index = 0; *choices; index++) {
        char word[WORD_SIZE];
        const size_t length = strcspn(choices, "|");
        text_format(word, sizeof word, "%.*s", (int)length, choices);
        if (text_same_name(word, text)) {
            return index;
        }
        choices += length + (choices[length] == '|');
    }
    return -1;
}

static bool in_range(const char *range, double number)
{
    if (!range) {
        return true;
    }
    const char *dots = strstr(range, "..");
    char low[WORD_SIZE];
    text_format(low, sizeof low, "%.*s", (int)(dots - range), range);
    char high[WORD_SIZE];
    text_format(high, sizeof high, "%.*s", (int)strcspn(dots + 2, "|"), dots + 2);
    double bound = 0;
    return !(text_to_real(low, &bound) && number < bound) &&
           !(text_to_real(high, &bound) && number > bound);
}

static bool means_auto(const option_spec *spec, const char *text)
{
    return spec->type != OPTION_CHOICE && spec->range && strstr(spec->range, "|auto") &&
           text_same_name(text, "auto");
}

/* Units are powers of 1024, and may end in B or iB. */
static bool interpret_bytes(const char *text, int64_t *bytes)
{
    const size_t digits = strspn(text, "0123456789.");
    const int64_t unit = find_choice("b|k|m|g|t|b|kb|mb|gb|tb|b|kib|mib|gib|tib", text + digits);
    char number[WORD_SIZE];
    double amount = 0;
    if (text_format(number, sizeof number, "%.*s", (int)digits, text) >= sizeof number ||
        !text_to_real(number, &amount) || (unit < 0 && text[digits] != '\0')) {
        return false;
    }
    amount = ldexp(amount, unit < 0 ? 0 : 10 * (int)(unit % 5));
    *bytes = amount < 0x1p62 ? (int64_t)amount : 0;
    return *bytes > 0;
}

/* Fills in the numbers of a value from its text. False if the text is not allowed. */
static bool interpret(option_value *value)
{
    const char *range = value->spec->range;
    value->is_auto = means_auto(value->spec, value->text);
    if (value->is_auto) {
        value->whole = OPTION_AUTO;
        value->real = OPTION_AUTO;
        return true;
    }
    switch (value->spec->type) {
    case OPTION_FLAG:
        value->whole = find_choice("false|true|0|1|no|yes|off|on", value->text) % 2;
        return value->whole >= 0;
    case OPTION_INT:
        return text_to_int(value->text, &value->whole) && in_range(range, (double)value->whole);
    case OPTION_REAL:
        return text_to_real(value->text, &value->real) && in_range(range, value->real);
    case OPTION_BYTES:
        return interpret_bytes(value->text, &value->whole);
    case OPTION_CHOICE:
        value->whole = find_choice(range, value->text);
        return value->whole >= 0;
    default:
        return true;
    }
}

static bioopt_status check_value(const option_spec *spec, const char *text)
{
    static const char *const wanted[] = {"true or false", "a whole number", "a number",
                                         "a size such as 512M or 2G", "one of"};
    option_value value = {.spec = spec, .text = text};
    if (interpret(&value)) {
        return BIOOPT_OK;
    }
    const char *joint = spec->type == OPTION_CHOICE ? " " : " in the range ";
    return FAIL(BIOOPT_ERROR_OPTION, "option %s is '%s', but must be %s%s%s", spec->name, text,
                wanted[spec->type], spec->range ? joint : "", spec->range ? spec->range : "");
}

static option_entry *find_entry(const bioopt_options *options, const char *name)
{
    for (size_t i = 0; options && i < options->count; i++) {
        if (text_same_name(options->entries[i].spec->name, name)) {
            return &options->entries[i];
        }
    }
    return NULL;
}

static bioopt_status refuse_name(const bioopt_options *options, const char *name)
{
    const char *nearest = "";
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < options->count; i++) {
        const size_t distance = text_distance(name, options->entries[i].spec->name);
        if (distance < least) {
            least = distance;
            nearest = options->entries[i].spec->name;
        }
    }
    return FAIL(BIOOPT_ERROR_OPTION, "there is no option %s; the nearest is %s", name, nearest);
}

static const char *text_in_force(const bioopt_options *options, const option_spec *spec)
{
    const option_entry *entry = find_entry(options, spec->name);
    if (!entry || entry->given) {
        return entry ? entry->given : spec->fallback;
    }
    const option_entry *preset = entry->paper ? find_entry(options, "preset") : NULL;
    const bool paper = preset && preset->given && text_same_name(preset->given, "paper");
    return paper ? entry->paper : entry->fallback;
}

static option_value value_in_force(const bioopt_options *options, const option_spec *spec)
{
    option_value value = {.spec = spec, .text = text_in_force(options, spec), .real = NAN};
    if (value.text) {
        interpret(&value);
    }
    return value;
}

static void store(option_value value, void *field)
{
    switch (value.spec->type) {
    case OPTION_FLAG:
        *(bool *)field = value.whole != 0;
        break;
    case OPTION_INT:
    case OPTION_BYTES:
        *(int64_t *)field = value.whole;
        break;
    case OPTION_REAL:
        *(double *)field = value.real;
        break;
    case OPTION_CHOICE:
        memcpy(field, &(int){(int)value.whole}, sizeof(int));
        break;
    case OPTION_TEXT:
        *(const char **)field = value.text;
        break;
    }
}

static bioopt_status refuse_component(void)
{
    return FAIL(BIOOPT_ERROR_ARGUMENT, "these options were made for another component");
}

bioopt_status options_read(const bioopt_options *options, const option_group *group, void *config)
{
    for (const option_spec *spec = group->specs; spec < group->specs + group->count; spec++) {
        const option_entry *entry = find_entry(options, spec->name);
        if (options && (!entry || entry->spec != spec)) {
            return refuse_component();
        }
        store(value_in_force(options, spec), (char *)config + spec->offset);
    }
    return BIOOPT_OK;
}

static bioopt_status list_defaults(bioopt_options *options)
{
    size_t count = 0;
    for (const option_group *const *group = options->groups; *group; group++) {
        count += (*group)->count;
    }
    TRY(ALLOC(options->entries, count));
    for (const option_group *const *group = options->groups; *group; group++) {
        for (size_t i = 0; i < (*group)->count; i++) {
            const option_spec *spec = &(*group)->specs[i];
            options->entries[options->count++] =
                (option_entry){spec, NULL, spec->fallback, spec->paper};
        }
    }
    return BIOOPT_OK;
}

static bioopt_status fill(bioopt_options *options, const bioopt_options *source)
{
    TRY(list_defaults(options));
    for (size_t i = 0; source && i < options->count; i++) {
        options->entries[i] = source->entries[i];
        if (source->entries[i].given) {
            TRY(COPY_STRING(options->entries[i].given, source->entries[i].given));
        }
    }
    return BIOOPT_OK;
}

bioopt_status options_copy(const bioopt_options *given, const option_group *const *groups,
                           bioopt_options **options)
{
    REQUIRE_OUT(options);
    if (given && given->groups != groups) {
        return refuse_component();
    }
    TRY(ALLOC(*options, 1));
    (*options)->groups = groups;
    const bioopt_status status = fill(*options, given);
    if (status != BIOOPT_OK) {
        bioopt_options_destroy(*options);
        *options = NULL;
    }
    return status;
}

bioopt_status options_create(const option_group *const *groups, bioopt_options **options)
{
    return options_copy(NULL, groups, options);
}

void options_suggest(bioopt_options *options, option_suggestion suggestion)
{
    option_entry *entry = find_entry(options, suggestion.name);
    entry->fallback = suggestion.value ? suggestion.value : entry->fallback;
    entry->paper = suggestion.paper ? suggestion.paper : entry->paper;
}

bioopt_status options_clone(const bioopt_options *source, bioopt_options **options)
{
    return options_copy(source, source->groups, options);
}

bool options_given(const bioopt_options *options, const char *name)
{
    const option_entry *entry = find_entry(options, name);
    return entry && entry->given;
}

size_t options_size(const bioopt_options *options)
{
    return options->count;
}

option_value options_at(const bioopt_options *options, size_t index)
{
    return value_in_force(options, options->entries[index].spec);
}

void bioopt_options_destroy(bioopt_options *options)
{
    if (!options) {
        return;
    }
    for (size_t i = 0; i < options->count; i++) {
        memory_free(options->entries[i].given);
    }
    memory_free(options->entries);
    memory_free(options);
}

bioopt_status bioopt_options_set(bioopt_options *options, const char *name, const char *value)
{
    REQUIRE(options && name);
    option_entry *entry = find_entry(options, name);
    if (!entry) {
        return refuse_name(options, name);
    }
    char *copy = NULL;
    if (value) {
        TRY(check_value(entry->spec, value));
        TRY(COPY_STRING(copy, value));
    }
    memory_free(entry->given);
    entry->given = copy;
    return BIOOPT_OK;
}

bioopt_status bioopt_options_set_int(bioopt_options *options, const char *name, int64_t value)
{
    char text[WORD_SIZE];
    text_format(text, sizeof text, "%" PRId64, value);
    return bioopt_options_set(options, name, text);
}

bioopt_status bioopt_options_set_real(bioopt_options *options, const char *name, double value)
{
    char text[WORD_SIZE];
    text_format(text, sizeof text, "%.17g", value);
    return bioopt_options_set(options, name, text);
}

bioopt_status bioopt_options_get(const bioopt_options *options, const char *name,
                                 const char **value)
{
    REQUIRE(options && name && value);
    const option_entry *entry = find_entry(options, name);
    if (!entry) {
        return refuse_name(options, name);
    }
    *value = text_in_force(options, entry->spec);
    return BIOOPT_OK;
}

bioopt_status bioopt_options_count(const bioopt_options *options, size_t *count)
{
    REQUIRE(options && count);
    *count = options->count;
    return BIOOPT_OK;
}

bioopt_status bioopt_options_describe(const bioopt_options *options, size_t index,
                                      bioopt_option_field field, const char **text)
{
    static const char *const type_names[] = {"flag", "int", "real", "bytes", "choice", "text"};
    REQUIRE(options && text && index < options->count);
    const option_entry *entry = &options->entries[index];
    const option_spec *spec = entry->spec;
    const char *const fields[] = {
        [BIOOPT_OPTION_NAME] = spec->name,         [BIOOPT_OPTION_TYPE] = type_names[spec->type],
        [BIOOPT_OPTION_DEFAULT] = entry->fallback, [BIOOPT_OPTION_RANGE] = spec->range,
        [BIOOPT_OPTION_PAPER] = entry->paper,      [BIOOPT_OPTION_HELP] = spec->help,
    };
    REQUIRE(field >= 0 && field <= BIOOPT_OPTION_HELP);
    *text = fields[field];
    return BIOOPT_OK;
}
