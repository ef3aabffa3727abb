/* Targets for what a GECKO study reads besides its data: settings, results and checkpoints. */
#include "fuzz/fuzz.h"

#include "io/files.h"
#include "io/journal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROUNDS = 200 };

static const char small_search[] = "generations=2 population=4 folds=2 inner_splits=1 finalists=2 "
                                   "final_splits=1 trees=1 model_trees=2 hidden=2 model_steps=2";

/* Samples in three classes, each with a read of its class and one that they share. */
static bioopt_sheet *study_samples;
static bioopt_matrix *study_kmers;
static bioopt_matrix *study_table;

static void prepare_study(void)
{
    enum { SAMPLES = 18, FEATURES = 4, CLASSES = 3 };
    static const char *const classes[CLASSES] = {"AACCA", "CATGG", "GAGAC"};
    if (study_samples) {
        return;
    }
    double values[FEATURES * SAMPLES];
    for (size_t i = 0; i < LENGTH(values); i++) {
        values[i] = (double)(i % 5 + (i % CLASSES == i / SAMPLES ? 40 : 9));
    }
    assert_ok(
        bioopt_matrix_create(values, FEATURES, SAMPLES, SAMPLES, 1, NULL, NULL, &study_table));
    assert_ok(bioopt_sheet_create(&study_samples));
    for (size_t i = 0; i < SAMPLES; i++) {
        const char *name = NULL;
        bioopt_buffer reads = {0};
        for (size_t copy = 0; copy < 9 + i; copy++) {
            buffer_printf(&reads, ">a\n%s\n>b\nTTTTA\n", classes[i % CLASSES]);
        }
        assert_ok(bioopt_matrix_sample(study_table, i, &name, NULL, NULL, NULL));
        assert_ok(bioopt_sheet_add_sample(study_samples, name, classes[i % CLASSES]));
        assert_ok(bioopt_sheet_add_bytes(study_samples, name, reads.bytes, reads.size, 0));
        buffer_clear(&reads);
    }
    bioopt_options *options = options_with(bioopt_count_options_create, "k=5 trim=1");
    bioopt_run *run = NULL;
    assert_ok(bioopt_count_start(study_samples, options, &run));
    assert_ok(bioopt_run_finish(run));
    assert_ok(bioopt_count_result(run, &study_kmers));
    bioopt_run_destroy(run);
    bioopt_options_destroy(options);
}

static const char *const setting_texts[] = {
    "# a study\npathData = counts.bin\npathLog=out/\ngeneration=3\nindividuals=8 # few\nkmer=2\n"
    "elite=1\nkillRatio=0.5\ntestRate=0.3\noutterRate=0.25\nkselection=0\nkillelite=1\n",
    "AlgorithmType=IAGA_Ravindran\r\nmethod=MLP\r\nhiddenNeuron=2\r\nPmmax=0.2\r\nlambda=1\r\n"
    "shufTrainTestDataType=2\r\nnoisefactor=0.5\r\nnRotativeTest=2\r\nkmer=1\r\n"
    "scoreMaxThreshold=1\r\ncomputeconvergence=true\r\n",
    "kmer=1\nsizes=1,2, 3\nmemory=1.5G\ntrim=yes\nadapters=truseq,ACGTAC\nnoise-floor=auto",
    "kmer=1\npart=2/3\nk=7\nplayers=greedy,nw\nagainst=exact\neffort=1e3",
    "kmer=1\nhydrophobic=AVILM\nlattice=fcc\npreset=paper\nenergies=HH=-2.5,HP=-1",
    NULL,
};

static void prepare_settings(seed_list *seeds)
{
    (void)seeds;
    prepare_study();
}

/* Each starts its component, which is where lists in options of text are parsed. */
static void start_gecko(const bioopt_options *options)
{
    bioopt_run *run = NULL;
    accepted(bioopt_gecko_start(study_samples, study_table, options, &run));
    bioopt_run_destroy(run);
}

static void start_count(const bioopt_options *options)
{
    bioopt_run *run = NULL;
    accepted(bioopt_count_start(study_samples, options, &run));
    bioopt_run_destroy(run);
}

static void start_compare(const bioopt_options *options)
{
    static const char record[] = "{\"sequences\":[\"A\",\"C\"],\"guides\":[\"A\"],\"tokens\":0}";
    bioopt_puzzles *puzzles = NULL;
    bioopt_run *run = NULL;
    assert_ok(bioopt_puzzles_parse(record, strlen(record), &puzzles));
    accepted(bioopt_compare_start(puzzles, options, &run));
    bioopt_run_destroy(run);
    bioopt_puzzles_destroy(puzzles);
}

static void start_hp(const bioopt_options *options)
{
    bioopt_env *env = NULL;
    if (accepted(bioopt_hp_create("HPPHHPH", options, &env))) {
        play_briefly(env);
    }
    bioopt_env_destroy(env);
}

/* These would lead outside the scratch folder. */
static bool names_a_path(const char *name, const char *value)
{
    return strcasestr(name, "dir") || strcasestr(name, "config") || strcasestr(name, "reference") ||
           (strcasestr(name, "energies") && (strcspn(value, "=/") != 2 || value[2] != '='));
}

static bool has_option(const bioopt_options *options, const char *name)
{
    size_t count = 0;
    const char *known = "";
    assert_ok(bioopt_options_count(options, &count));
    for (size_t i = 0; i < count; i++) {
        assert_ok(bioopt_options_describe(options, i, BIOOPT_OPTION_NAME, &known));
        if (strcmp(name, known) == 0) {
            return true;
        }
    }
    return false;
}

/* Sets what it can from lines of name=value. Gives whether that was anything. Only the last
 * line may have an unknown name, as seeking the name that was meant would take most of the time. */
static bool set_lines(bioopt_options *options, const char *bytes, size_t size)
{
    bioopt_buffer text = {0};
    buffer_append(&text, bytes, size);
    bool any = false;
    for (char *rest = text.bytes; rest;) {
        char *value = strsep(&rest, "\n");
        const char *name = strsep(&value, "=");
        any |= value && (!rest || has_option(options, name)) && !names_a_path(name, value) &&
               accepted(bioopt_options_set(options, name, value));
    }
    buffer_clear(&text);
    return any;
}

static void load_option_values(const char *bytes, size_t size)
{
    static const struct {
        bioopt_status (*create)(bioopt_options **);
        void (*start)(const bioopt_options *);
    } components[] = {
        {bioopt_gecko_options_create, start_gecko},
        {bioopt_count_options_create, start_count},
        {bioopt_compare_options_create, start_compare},
        {bioopt_hp_options_create, start_hp},
    };
    for (size_t i = 0; i < LENGTH(components); i++) {
        bioopt_options *options = options_with(components[i].create, "");
        if (set_lines(options, bytes, size)) {
            components[i].start(options);
        }
        bioopt_options_destroy(options);
    }
}

/* The lines serve both as options and as the published GECKO's configuration file. */
static bioopt_status load_settings(const char *bytes, size_t size)
{
    load_option_values(bytes, size);
    const char *path = as_file(bytes, size);
    bioopt_buffer *matrix = NULL;
    bioopt_buffer *folder = NULL;
    const bioopt_status status = bioopt_gecko_config_paths(path, &matrix, &folder);
    if (accepted(status)) {
        bioopt_options *options = options_with(bioopt_gecko_options_create, "");
        assert_ok(bioopt_options_set(options, "config", path));
        start_gecko(options);
        bioopt_options_destroy(options);
    }
    bioopt_buffer_destroy(matrix);
    bioopt_buffer_destroy(folder);
    return status;
}

const fuzz_target settings_target = {"settings", load_settings, setting_texts,
                                     .prepare = prepare_settings};

static bioopt_run *start_study(const bioopt_matrix *matrix, const char *settings, const char *work)
{
    bioopt_options *options = options_with(bioopt_gecko_options_create, small_search);
    bioopt_run *run = NULL;
    set_options(options, settings);
    assert_ok(bioopt_options_set(options, "work_dir", work));
    assert_ok(bioopt_gecko_start(study_samples, matrix, options, &run));
    bioopt_options_destroy(options);
    return run;
}

static const char *result_folder;

static void prepare_result(seed_list *seeds)
{
    static const char *const studies[] = {"size=2", "size=2 classifier=forest",
                                          "size=1 classifier=network scaling=unit_length"};
    prepare_study();
    result_folder = scratch_path("result");
    for (size_t i = 0; i < LENGTH(studies); i++) {
        bioopt_run *run = start_study(i == 0 ? study_kmers : study_table, studies[i], NULL);
        bioopt_selection *selection = NULL;
        bioopt_model *model = NULL;
        bioopt_buffer *file = NULL;
        assert_ok(bioopt_run_finish(run));
        assert_ok(bioopt_gecko_result(run, &selection));
        assert_ok(bioopt_selection_model(selection, &model));
        assert_ok(bioopt_model_encode(model, &file));
        seeds_take(seeds, file);
        if (i == 0) {
            assert_ok(bioopt_selection_encode(selection, &file));
            seeds_take(seeds, file);
        }
        bioopt_model_destroy(model);
        bioopt_selection_destroy(selection);
        bioopt_run_destroy(run);
    }
}

static void predict(const bioopt_model *model, const bioopt_matrix *matrix)
{
    bioopt_run *run = NULL;
    bioopt_prediction *prediction = NULL;
    if (accepted(bioopt_predict_start(model, study_samples, matrix, NULL, &run)) &&
        run_briefly(run, MOST_ROUNDS)) {
        assert_ok(bioopt_predict_result(run, &prediction));
        try_writing(bioopt_prediction_format, prediction, BIOOPT_FORMAT_TEXT);
        try_writing(bioopt_prediction_format, prediction, BIOOPT_FORMAT_JSON);
    }
    bioopt_prediction_destroy(prediction);
    bioopt_run_destroy(run);
}

/* A model, or an encoded selection. */
static bioopt_status load_result(const char *bytes, size_t size)
{
    if (accepted(bioopt_selection_save_encoded(bytes, size, result_folder, 1))) {
        return BIOOPT_OK;
    }
    bioopt_model *loaded = NULL;
    const bioopt_status status = bioopt_model_parse(bytes, size, &loaded);
    if (accepted(status)) {
        assert_round_trip(model, bioopt_model_encode, loaded);
        predict(loaded, study_table);
        predict(loaded, study_kmers);
    }
    bioopt_model_destroy(loaded);
    return status;
}

const fuzz_target result_target = {"result", load_result, .prepare = prepare_result};

/* An input is a byte that picks one of the pieces that this study keeps, and then its content. */
static const char kept_study[] = "sizes=1,2 folds=3 votes=2 permutations=1";
static const char *work_folder;
static struct piece_name {
    char kind[16];
    digest key;
} pieces[32];
static size_t piece_count;

/* `file` is KIND-KEY.bioopt. */
static size_t piece_index(const char *file)
{
    struct piece_name piece = {0};
    char words[2][17];
    assert_int_equal(sscanf(file, "%15[a-z]-%16s%16s", piece.kind, words[0], words[1]), 3);
    piece.key = (digest){{strtoull(words[0], NULL, 16), strtoull(words[1], NULL, 16)}};
    size_t index = 0;
    while (index < piece_count && memcmp(&pieces[index], &piece, sizeof piece) != 0) {
        index++;
    }
    assert_true(index < LENGTH(pieces));
    pieces[index] = piece;
    piece_count = MAX(piece_count, index + 1);
    return index;
}

/* Makes a seed of each piece, and removes it. */
static void harvest(const journal *work, seed_list *seeds)
{
    struct dirent **files = NULL;
    const int count = scandir(work_folder, &files, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (files[i]->d_name[0] != '.') {
            const size_t index = piece_index(files[i]->d_name);
            bioopt_buffer content = {0};
            bool found = false;
            assert_ok(journal_get(work, pieces[index].kind, pieces[index].key, &content, &found));
            seeds_add(seeds, &(uint8_t){(uint8_t)index}, 1);
            buffer_append(&seeds->items[seeds->count - 1], content.bytes, content.size);
            buffer_clear(&content);
            journal_remove(work, pieces[index].kind, pieces[index].key);
        }
        free(files[i]);
    }
    free(files);
}

static void prepare_checkpoint(seed_list *seeds)
{
    prepare_study();
    work_folder = scratch_path("work");
    journal *work = NULL;
    assert_ok(journal_open(work_folder, &work));
    bioopt_run *run = start_study(study_table, kept_study, work_folder);
    for (bool stopped = false; !stopped;) {
        stopped = run_briefly(run, 4);
        assert_ok(bioopt_run_checkpoint(run));
        harvest(work, seeds);
    }
    bioopt_run_destroy(run);
    journal_close(work);
}

static bioopt_status load_checkpoint(const char *bytes, size_t size)
{
    if (size == 0) {
        return BIOOPT_OK;
    }
    const struct piece_name *piece = &pieces[(uint8_t)bytes[0] % piece_count];
    journal *work = NULL;
    assert_ok(journal_open(work_folder, &work));
    assert_ok(journal_put(work, piece->kind, piece->key, bytes + 1, size - 1));
    journal_close(work);
    bioopt_run *run = start_study(study_table, kept_study, work_folder);
    bioopt_selection *selection = NULL;
    const bool stopped = run_briefly(run, MOST_ROUNDS);
    if (stopped && accepted(bioopt_gecko_result(run, &selection))) {
        try_writing(bioopt_selection_encode, selection);
    }
    bioopt_selection_destroy(selection);
    bioopt_run_destroy(run);
    assert_ok(bioopt_work_remove(work_folder));
    return stopped ? BIOOPT_OK : BIOOPT_ERROR_INPUT;
}

const fuzz_target checkpoint_target = {"checkpoint", load_checkpoint,
                                       .prepare = prepare_checkpoint};
