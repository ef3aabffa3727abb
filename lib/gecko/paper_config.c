/* The file is lines of key=value. They are all collected first, since what one key means can depend
 * on another, and then turned into options. A line is only judged if it is needed: setting an
 * option oneself gets round any value that would be refused. */
#include "gecko/paper_config.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/cell.h"
#include "io/lines.h"

#include <bioopt/gecko.h>
#include <math.h>

static const option_spec specs[] = {
    {"config", OPTION_TEXT, 0,
     .help = "A configuration file of the published GECKO. It implies preset=paper. Options that "
             "you set still win."},
};
const option_group paper_config_options = {specs, LENGTH(specs)};

typedef enum {
    USE_COPIED,    /* its value is its option's */
    USE_RAVINDRAN, /* the same, but only with rates=ravindran */
    USE_OTHER_RATES,
    USE_BY_NAME, /* a function below reads it */
    USE_NONE,    /* it is about logs, or another method */
    USE_REFUSED
} key_use;

static const struct {
    const char *name;
    key_use use;
    const char *option;
    const char *built_in; /* the published program's default, if the preset's is another */
} keys[] = {
    {"generation", USE_COPIED, "generations", "10"},
    {"individuals", USE_COPIED, "population", "200"},
    {"elite", USE_COPIED, "elite", "1"},
    {"killRatio", USE_COPIED, "kill_ratio", "0.5"},
    {"mutationmode_1kmeronly", USE_COPIED, "mutate_one", NULL},
    {"testRate", USE_COPIED, "inner_test_fraction", "0.3"},
    {"mutationRate1", USE_OTHER_RATES, "mutation_worst", "0.25"},
    {"mutationRate2", USE_OTHER_RATES, "mutation_average", "0.05"},
    {"mutationRate3", USE_OTHER_RATES, "mutation_best", "0"},
    {"TranslocationRate1", USE_OTHER_RATES, "crossover_worst", "0.8"},
    {"TranslocationRate2", USE_OTHER_RATES, "crossover_average", "0.5"},
    {"TranslocationRate3", USE_OTHER_RATES, "crossover_best", "0.1"},
    {"Pmmax", USE_RAVINDRAN, "mutation_worst", "0.1"},
    {"Pmmin", USE_RAVINDRAN, "mutation_average", "0.05"},
    {"Pcmax", USE_RAVINDRAN, "crossover_worst", "0.9"},
    {"Pcmin", USE_RAVINDRAN, "crossover_average", "0.6"},
    {"lambda", USE_RAVINDRAN, "steepness", NULL},
    {"AlgorithmType", USE_BY_NAME, "rates", NULL},
    {"method", USE_BY_NAME, "classifier", NULL},
    {"hiddenNeuron", USE_BY_NAME, "hidden", NULL},
    {"kmer", USE_BY_NAME, "size", "5"},
    {"outterRate", USE_BY_NAME, "test_fraction", "0.17"},
    {"kselection", USE_BY_NAME, "tournament", "1"},
    {"scoreMaxThreshold", USE_BY_NAME, "target", NULL},
    {"computeconvergence", USE_BY_NAME, "stop_slope", "0"},
    {"nRotativeTest", USE_BY_NAME, "inner_splits", "1"},
    {"shufTrainTestDataType", USE_BY_NAME, "noise", NULL},
    {"noisefactor", USE_BY_NAME, "noise", NULL},
    {"killelite", USE_BY_NAME, NULL, NULL},
    {"pathData", USE_BY_NAME, NULL, NULL},
    {"pathLog", USE_BY_NAME, NULL, NULL},
    {"generationkillingelite", USE_NONE, NULL, NULL},
    {"generationRefreshLog", USE_NONE, NULL, NULL},
    {"allResultHistoryBOOL", USE_NONE, NULL, NULL},
    {"computeAllOutters", USE_NONE, NULL, NULL},
    {"computeoutersforpopulation", USE_NONE, NULL, NULL},
    {"thresholdindividualtest", USE_NONE, NULL, NULL},
    {"thresholdindividualouter", USE_NONE, NULL, NULL},
    {"detailResFile", USE_NONE, NULL, NULL},
    {"startFromPopulation", USE_REFUSED, NULL, NULL},
    {"startFromOuter", USE_REFUSED, NULL, NULL},
    {"startfromKmerSubset", USE_REFUSED, NULL, NULL},
};

enum {
    KEYS = LENGTH(keys),
    MOST_LINES = 1000,
    LARGEST_FILE_MB = 16,
    LONGEST_LINE_MB = 1,
    NOISY_REPEATS = 3
};

typedef struct {
    size_t key;
    size_t line;
    char *value; /* NULL if the file gives none */
} setting;

typedef struct {
    stream *input;
    line_reader lines;
    setting settings[KEYS];
    name_list *remarks;
    bioopt_options *options;
} config_file;

static void config_file_clear(config_file *file)
{
    for (size_t key = 0; key < KEYS; key++) {
        memory_free(file->settings[key].value);
    }
    lines_clear(&file->lines);
    stream_close(file->input);
}

/* KEYS if there is none. */
static size_t find_key(const char *name)
{
    size_t key = 0;
    while (key < KEYS && !text_same_name(keys[key].name, name)) {
        key++;
    }
    return key;
}

static bioopt_status remark(const config_file *file, size_t line, const char *key, const char *text)
{
    char whole[ERROR_MESSAGE_SIZE];
    text_format(whole, sizeof whole, "%s:%zu: %s %s", stream_name(file->input), line, key, text);
    text_blank_controls(whole);
    return file->remarks ? names_add(file->remarks, whole, NULL) : BIOOPT_OK;
}

static char *trimmed(char *text)
{
    text += strspn(text, " \t");
    for (char *end = text + strlen(text); end > text && strchr(" \t", end[-1]);) {
        *--end = '\0';
    }
    return text;
}

static char *unquoted(char *text)
{
    const size_t length = strlen(text);
    if (length < 2 || !strchr("\"'", text[0]) || text[length - 1] != text[0]) {
        return text;
    }
    text[length - 1] = '\0';
    return text + 1;
}

/* A # inside a word may be part of a path. */
static void drop_comment(char *text)
{
    char *mark = strchr(text, '#');
    while (mark && mark > text && !strchr(" \t", mark[-1])) {
        mark = strchr(mark + 1, '#');
    }
    if (mark) {
        *mark = '\0';
    }
}

static bioopt_status read_line(config_file *file, char *text)
{
    drop_comment(text);
    text = trimmed(text);
    char *equals = strchr(text, '=');
    if (!equals) {
        return *text
                   ? FAIL(BIOOPT_ERROR_INPUT, "'%.60s' is neither key=value nor a # comment", text)
                   : BIOOPT_OK;
    }
    *equals = '\0';
    const char *value = unquoted(trimmed(equals + 1));
    const char *name = trimmed(text);
    TRY(cell_check_name(name, "key"));
    const size_t key = find_key(name);
    if (key == KEYS) {
        return remark(file, file->lines.number, name, "is not a known key, and was ignored.");
    }
    setting *kept = &file->settings[key];
    if (kept->value && strcmp(kept->value, value) != 0) {
        TRY(remark(file, kept->line, keys[key].name,
                   "is given again later, which overrides this."));
    }
    memory_free(kept->value);
    *kept = (setting){key, file->lines.number, NULL};
    return *value ? COPY_STRING(kept->value, value) : BIOOPT_OK;
}

/* An empty file is more likely a mistake, or a pipe that was read before, than a wish. */
static bioopt_status refuse_empty(const config_file *file)
{
    for (size_t key = 0; key < KEYS; key++) {
        if (file->settings[key].value) {
            return BIOOPT_OK;
        }
    }
    return FAIL(BIOOPT_ERROR_INPUT, "%s: it has no GECKO settings, such as generation=1000",
                stream_name(file->input));
}

static bioopt_status read_file(config_file *file, const char *path)
{
    TRY(stream_open(source_file(path), &file->input));
    stream_limit(file->input, LARGEST_FILE_MB);
    TRY(lines_open(&file->lines, file->input, LONGEST_LINE_MB));
    for (text_line line = {0};;) {
        TRY(lines_next(&file->lines, &line));
        if (!line.text) {
            return refuse_empty(file);
        }
        if (file->lines.number > MOST_LINES || memchr(line.text, '\0', line.length)) {
            return FAIL(BIOOPT_ERROR_INPUT,
                        "%s: not a configuration file, which is text of up to %d lines",
                        stream_name(file->input), MOST_LINES);
        }
        line.text[line.length] = '\0';
        TRY(blame_line(stream_name(file->input), file->lines.number, read_line(file, line.text)));
    }
}

/* Fails with the present message, after the setting's place. A list is refused whatever else is
 * wrong with it. */
static bioopt_status blame(const config_file *file, const setting *given)
{
    const char *list =
        "give one value, with a point for decimals; run a grid as one command for each";
    return FAIL(BIOOPT_ERROR_INPUT, "%s:%zu: %s=%.60s: %s", stream_name(file->input), given->line,
                keys[given->key].name, given->value,
                strchr(given->value, ',') ? list : bioopt_last_error());
}

#define REFUSE(file, given, ...) (error_set(__VA_ARGS__), blame(file, given))

/* NULL unless the file gives this key, and its option is still open. */
static const setting *wanted(const config_file *file, const char *name)
{
    const size_t key = find_key(name);
    const bool taken = keys[key].option && options_given(file->options, keys[key].option);
    return file->settings[key].value && !taken ? &file->settings[key] : NULL;
}

static bioopt_status set_option(const config_file *file, const setting *given, const char *value)
{
    const bioopt_status status = bioopt_options_set(file->options, keys[given->key].option, value);
    return status == BIOOPT_ERROR_OPTION ? blame(file, given) : status;
}

static bioopt_status copy_value(const config_file *file, const char *name)
{
    const setting *given = wanted(file, name);
    return given ? set_option(file, given, given->value) : BIOOPT_OK;
}

/* `words` is pairs of the file's word and ours, and ends with NULL. `ours` stays as it is if
 * `given` is NULL. */
static bioopt_status translate(const config_file *file, const setting *given,
                               const char *const *words, const char *advice, const char **ours)
{
    for (; given && *words; words += 2) {
        if (text_same_name(given->value, words[0])) {
            *ours = words[1];
            return BIOOPT_OK;
        }
    }
    return given ? REFUSE(file, given, "%s", advice) : BIOOPT_OK;
}

static bioopt_status copy_word(const config_file *file, const char *name, const char *const *words,
                               const char *advice)
{
    const setting *given = wanted(file, name);
    const char *ours = NULL;
    TRY(translate(file, given, words, advice, &ours));
    return given ? set_option(file, given, ours) : BIOOPT_OK;
}

static bioopt_status apply_words(const config_file *file)
{
    static const char *const rates[] = {"GA",   "fixed",          "AGA",       "aga", "IAGA",
                                        "iaga", "IAGA_Ravindran", "ravindran", NULL};
    static const char *const methods[] = {"linSVC", "svm", "MLP", "network", NULL};
    static const char *const slopes[] = {"0", "0", "false", "0", "1", "0.01", "true", "0.01", NULL};
    TRY(copy_word(file, "AlgorithmType", rates, "it must be GA, AGA, IAGA or IAGA_Ravindran"));
    TRY(copy_word(file, "method", methods,
                  "only linSVC and MLP are available; or choose with option classifier"));
    return copy_word(file, "computeconvergence", slopes, "it must be 0 or 1");
}

/* Files give hiddenNeuron whatever their method. */
static bioopt_status apply_network(const config_file *file)
{
    const char *classifier = NULL;
    TRY(bioopt_options_get(file->options, "classifier", &classifier));
    return text_same_name(classifier, "network") ? copy_value(file, "hiddenNeuron") : BIOOPT_OK;
}

static bioopt_status apply_table(const config_file *file)
{
    const char *rates = NULL;
    TRY(bioopt_options_get(file->options, "rates", &rates));
    const key_use unused = text_same_name(rates, "ravindran") ? USE_OTHER_RATES : USE_RAVINDRAN;
    for (size_t key = 0; key < KEYS; key++) {
        const key_use use = keys[key].use;
        if (use == USE_REFUSED && file->settings[key].value) {
            return REFUSE(file, &file->settings[key],
                          "the published program's restart files cannot be read");
        }
        if (use != unused && keys[key].built_in) {
            options_suggest(file->options,
                            (option_suggestion){keys[key].option, NULL, keys[key].built_in});
        }
        if (use != unused && use < USE_BY_NAME) {
            TRY(copy_value(file, keys[key].name));
        }
    }
    return BIOOPT_OK;
}

/* NaN unless the setting is given, and is a number. */
static double number_of(const setting *given)
{
    double number = 0;
    return given && text_to_real(given->value, &number) ? number : NAN;
}

static bioopt_status apply_exceptions(const config_file *file)
{
    const setting *draws = wanted(file, "kselection");
    const setting *cull = wanted(file, "killelite");
    if (!options_given(file->options, "noise_floor")) {
        options_suggest(file->options, (option_suggestion){"noise_floor", NULL, "5"});
        options_suggest(file->options, (option_suggestion){"min_count", NULL, "6"});
    }
    TRY(options_given(file->options, "sizes") ? BIOOPT_OK : copy_value(file, "kmer"));
    TRY(options_given(file->options, "folds") ? BIOOPT_OK : copy_value(file, "outterRate"));
    TRY(number_of(draws) == 0 ? set_option(file, draws, "1") : copy_value(file, "kselection"));
    TRY(number_of(wanted(file, "scoreMaxThreshold")) > 1 ? BIOOPT_OK
                                                         : copy_value(file, "scoreMaxThreshold"));
    if (cull && number_of(cull) != 0 && !text_same_name(cull->value, "false")) {
        return remark(file, cull->line, "killelite", "is not followed: the elite always survive.");
    }
    return BIOOPT_OK;
}

/* The published program trains three times on each noisy split. We draw three times the splits. */
static bioopt_status apply_splits(const config_file *file, bool noisy)
{
    const setting *splits = wanted(file, "nRotativeTest");
    if (noisy) {
        options_suggest(file->options, (option_suggestion){"inner_splits", NULL, "3"});
    }
    TRY(copy_value(file, "nRotativeTest"));
    if (!splits || !noisy) {
        return BIOOPT_OK;
    }
    char tripled[32];
    text_format(tripled, sizeof tripled, "%.0f", NOISY_REPEATS * number_of(splits));
    return set_option(file, splits, tripled);
}

static bioopt_status apply_noise(const config_file *file)
{
    static const char *const levels[] = {"1", "1", "2", "1", "3", "0", NULL};
    const setting *mode = wanted(file, "shufTrainTestDataType");
    const setting *factor = wanted(file, "noisefactor");
    const char *level = "0";
    TRY(translate(file, mode, levels, "it must be 1, 2 or 3", &level));
    const bool noisy = strcmp(level, "0") != 0;
    if (number_of(mode) == 2) {
        TRY(remark(file, mode->line, "shufTrainTestDataType",
                   "2 was run as 1: three noisy trainings, not one on tripled samples."));
    }
    if (!mode && factor && number_of(factor) != 0) {
        TRY(remark(file, factor->line, "noisefactor",
                   "has no effect without shufTrainTestDataType=1."));
    }
    if (mode) {
        TRY(noisy && factor ? copy_value(file, "noisefactor") : set_option(file, mode, level));
    }
    return apply_splits(file, noisy);
}

static bioopt_status apply_file(config_file *file, const char *path)
{
    TRY(read_file(file, path));
    if (!options_given(file->options, "preset")) {
        TRY(bioopt_options_set(file->options, "preset", "paper"));
    }
    TRY(apply_words(file));
    TRY(apply_network(file));
    TRY(apply_table(file));
    TRY(apply_exceptions(file));
    return apply_noise(file);
}

bioopt_status paper_config_apply(bioopt_options *options, name_list *remarks)
{
    const char *path = NULL;
    TRY(options_read(options, &paper_config_options, &path));
    config_file file = {.remarks = remarks, .options = options};
    const bioopt_status status = path ? apply_file(&file, path) : BIOOPT_OK;
    config_file_clear(&file);
    return status;
}

static bioopt_status give_path(const config_file *file, const char *name, const char *suffix,
                               bioopt_buffer **path)
{
    const setting *given = wanted(file, name);
    if (!given) {
        return BIOOPT_OK;
    }
    bioopt_buffer text = {0};
    buffer_printf(&text, "%s%s", given->value, suffix);
    return buffer_hand_over(&text, BIOOPT_OK, path);
}

static bioopt_status read_paths(config_file *file, const char *path, bioopt_buffer **matrix,
                                bioopt_buffer **folder)
{
    TRY(read_file(file, path));
    TRY(give_path(file, "pathData", "", matrix));
    return give_path(file, "pathLog", "Dir", folder);
}

bioopt_status bioopt_gecko_config_paths(const char *path, bioopt_buffer **matrix,
                                        bioopt_buffer **folder)
{
    GIVE(folder, NULL);
    REQUIRE_OUT(matrix);
    REQUIRE_OUT(folder);
    REQUIRE(path);
    config_file file = {0};
    const bioopt_status status = read_paths(&file, path, matrix, folder);
    config_file_clear(&file);
    if (status != BIOOPT_OK) {
        bioopt_buffer_destroy(*matrix);
        *matrix = NULL;
    }
    return status;
}
