/* Turns the words of a command line into operands, the command's own flags and library options.
 *
 * The forms are --name VALUE, --name=VALUE, -k VALUE, -kVALUE, --switch and --no-switch. Flags and
 * operands may come in any order, and every word after "--" is an operand. */
#include "cli.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

const flag json_flag = {"json", .help = "Print one JSON object in place of text."};
const flag quiet_flag = {"quiet", .letter = 'q', .help = "Show no progress and no notes."};
const flag force_flag = {"force", .help = "Replace a finished result in the output folder."};
const flag help_flag = {"help", .letter = 'h', .help = "Show this help."};
const flag version_flag = {"version", .help = "Show the version."};
const flag *const common_flags[] = {&json_flag, &quiet_flag, &help_flag, &version_flag, NULL};

/* What a name on the command line stands for. Neither field is set if it is unknown. */
typedef struct {
    const flag *flag;
    const char *option;
    bool is_switch;
} meaning;

typedef struct {
    char **next;
    char **end;
} word_queue;

bool is_idle_rule(const command *asked, const char *option)
{
    const char *const *idle = asked->idle_rules;
    while (idle && *idle && strcmp(*idle, option) != 0) {
        idle++;
    }
    return idle && *idle;
}

static meaning look_up_option(const command *asked, const bioopt_options *options, const char *name,
                              suggestion *best)
{
    const char *option = NULL;
    for (size_t i = 0; (option = option_field(options, i, BIOOPT_OPTION_NAME)); i++) {
        if (is_idle_rule(asked, option)) {
            continue;
        }
        if (strcmp(spell_as_flag(option, NAME_SIZE).text, name) == 0) {
            const char *type = option_field(options, i, BIOOPT_OPTION_TYPE);
            return (meaning){.option = option, .is_switch = strcmp(type, "flag") == 0};
        }
        suggestion_offer(best, option);
    }
    return (meaning){0};
}

/* Looks `name` up, and offers every name that it passes over to `best`. */
static meaning look_up(const invocation *call, const char *name, suggestion *best)
{
    const flag *const *const lists[] = {call->command->flags, common_flags};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        for (const flag *const *own = lists[i]; *own; own++) {
            const char letter[] = {(*own)->letter, '\0'};
            if (strcmp((*own)->name, name) == 0 || (*letter && strcmp(letter, name) == 0)) {
                return (meaning){.flag = *own, .is_switch = !(*own)->value};
            }
            suggestion_offer(best, (*own)->name);
        }
    }
    const meaning meant = look_up_option(call->command, call->options, name, best);
    return meant.option ? meant : look_up_option(call->command, call->rules, name, best);
}

static bioopt_status set_option(const invocation *call, const char *name, const char *value)
{
    bioopt_options *const sets[] = {call->options, call->rules};
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++) {
        const char *old = NULL;
        if (bioopt_options_get(sets[i], name, &old) == BIOOPT_OK) {
            TRY(bioopt_options_set(sets[i], name, value));
        }
    }
    return BIOOPT_OK;
}

static const char *dashes(const char *name)
{
    return strlen(name) == 1 ? "-" : "--";
}

/* Finds what `name` means, and whether it is a switch with "no-" before it. */
static bioopt_status resolve(const invocation *call, const char *name, meaning *meant,
                             bool *negated)
{
    suggestion best = {.typed = name};
    *meant = look_up(call, name, &best);
    if (meant->flag || meant->option) {
        return BIOOPT_OK;
    }
    if (strncmp(name, "no-", 3) == 0) {
        *meant = look_up(call, name + 3, &best);
        *negated = meant->is_switch;
    }
    if (*negated) {
        return BIOOPT_OK;
    }
    if (!best.nearest.text[0]) {
        return WRONG_USAGE("there is no option %s%s", dashes(name), name);
    }
    return WRONG_USAGE("there is no option %s%s; the nearest is %s%s", dashes(name), name,
                       dashes(best.nearest.text), best.nearest.text);
}

static bioopt_status record(invocation *call, const flag *given, const char *value)
{
    if (given && given->value && !given->repeats && flag_value(call, given)) {
        return WRONG_USAGE("--%s is given twice", given->name);
    }
    call->arguments[call->argument_count++] = (argument){given, value};
    return !given || given->input ? add_inputs(call, &value, 1) : BIOOPT_OK;
}

static bioopt_status set_switch(invocation *call, meaning meant, bool on)
{
    if (meant.option) {
        return set_option(call, meant.option, on ? "true" : "false");
    }
    return record(call, meant.flag, on ? "" : NULL);
}

/* Splits "--name=value" or "-kvalue". `value` is NULL if the word has none. */
static flag_name split_flag(const char *word, const char **value)
{
    const bool is_long = word[1] == '-';
    const char *name = word + (is_long ? 2 : 1);
    const size_t length = is_long ? strcspn(name, "=") : 1;
    *value = name[length] ? name + length + (name[length] == '=') : NULL;
    return spell_as_flag(name, length);
}

static bioopt_status parse_flag(invocation *call, const char *word, word_queue *rest)
{
    const char *value = NULL;
    const flag_name name = split_flag(word, &value);
    meaning meant = {0};
    bool negated = false;
    TRY(resolve(call, name.text, &meant, &negated));
    if (meant.is_switch && !value) {
        return set_switch(call, meant, !negated);
    }
    if (meant.is_switch && (meant.flag || negated)) {
        return WRONG_USAGE("%s%s takes no value", dashes(name.text), name.text);
    }
    /* A value may be "-" or a negative number, but a word such as --json means that it is missing.
     */
    if (!value && rest->next < rest->end && strncmp(*rest->next, "--", 2) != 0) {
        value = *rest->next++;
    }
    if (!value || !*value) {
        return WRONG_USAGE("%s%s needs a value", dashes(name.text), name.text);
    }
    return meant.option ? set_option(call, meant.option, value) : record(call, meant.flag, value);
}

/* The value of a library option; NULL if it has none, or this command has no such option. */
static const char *option_value(const bioopt_options *options, const char *name)
{
    const char *value = NULL;
    return bioopt_options_get(options, name, &value) == BIOOPT_OK ? value : NULL;
}

static bioopt_status parse_words(invocation *call, word_queue rest)
{
    for (bool flags_ended = false; rest.next < rest.end;) {
        const char *word = *rest.next++;
        if (flags_ended || word[0] != '-' || !word[1]) {
            TRY(record(call, NULL, word));
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else {
            TRY(parse_flag(call, word, &rest));
        }
    }
    return BIOOPT_OK;
}

bioopt_status invocation_parse(invocation *call, char **words, size_t count)
{
    call->arguments = calloc(count + 1, sizeof *call->arguments);
    if (!call->arguments) {
        return OUT_OF_MEMORY();
    }
    if (call->command->create_options) {
        TRY(call->command->create_options(&call->options));
    }
    if (call->command->create_rules) {
        TRY(call->command->create_rules(&call->rules));
    }
    /* A library must not take its host's CPUs unasked, but a command is expected to. */
    if (option_value(call->options, "threads")) {
        TRY(bioopt_options_set_int(call->options, "threads", 0));
    }
    TRY(parse_words(call, (word_queue){words, words + count}));
    const char *reference = option_value(call->options, "reference");
    const char *energies = option_value(call->rules, "energies");
    TRY(reference ? add_inputs(call, &reference, 1) : BIOOPT_OK);
    return energies && strcmp(energies, "hp") != 0 ? add_inputs(call, &energies, 1) : BIOOPT_OK;
}

bioopt_status invocation_check_operands(const invocation *call)
{
    const command *wanted = call->command;
    const char *extra = operand(call, wanted->most_operands);
    if (extra) {
        return WRONG_USAGE("%s is one argument too many: give %s", extra, wanted->operands);
    }
    if (wanted->least_operands > 0 && !operand(call, wanted->least_operands - 1)) {
        return WRONG_USAGE("an argument is missing: give %s", wanted->operands);
    }
    return BIOOPT_OK;
}

void invocation_clear(invocation *call)
{
    bioopt_options_destroy(call->options);
    bioopt_options_destroy(call->rules);
    free(call->arguments);
    free(call->inputs);
    *call = (invocation){0};
}

const char *operand(const invocation *call, size_t index)
{
    for (size_t i = 0; i < call->argument_count; i++) {
        if (!call->arguments[i].flag && index-- == 0) {
            return call->arguments[i].value;
        }
    }
    return NULL;
}

const char *flag_value(const invocation *call, const flag *wanted)
{
    for (size_t i = call->argument_count; i-- > 0;) {
        if (call->arguments[i].flag == wanted) {
            return call->arguments[i].value;
        }
    }
    return NULL;
}

bioopt_status flag_numbers(const invocation *call, const flag *wanted, uint64_t *numbers,
                           size_t count)
{
    const char *text = flag_value(call, wanted);
    for (size_t i = 0; text && i < count; i++) {
        char *end = NULL;
        errno = 0;
        numbers[i] = strtoull(text, &end, 10);
        if (!isdigit((unsigned char)*text) || errno != 0 || *end != (i + 1 < count ? ',' : '\0')) {
            return WRONG_USAGE("--%s is '%s', but must be %s, in whole numbers", wanted->name,
                               flag_value(call, wanted), wanted->value);
        }
        text = end + 1;
    }
    return BIOOPT_OK;
}

bioopt_status add_inputs(invocation *call, const char *const *paths, size_t count)
{
    const char **inputs = realloc(call->inputs, (call->input_count + count + 1) * sizeof *inputs);
    if (!inputs) {
        return OUT_OF_MEMORY();
    }
    call->inputs = inputs;
    for (size_t i = 0; i < count; i++) {
        inputs[call->input_count++] = paths[i];
    }
    return BIOOPT_OK;
}
