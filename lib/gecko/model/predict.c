/* The run that classifies new samples: count the model's k-mers if need be, then score. */
#include "core/parallel.h"
#include "gecko/model/familiarity.h"
#include "gecko/model/prediction.h"

#include <inttypes.h>

typedef struct {
    value_kind values;
    bool whole_table;
} predict_config;

static const option_spec predict_specs[] = {
    {"values", OPTION_CHOICE, offsetof(predict_config, values), "auto", VALUE_KIND_NAMES,
     .help = "What a table holds, if it does not look like what the model was trained on."},
    {"whole_table", OPTION_FLAG, offsetof(predict_config, whole_table), "false",
     .help = "Take a count table's totals as its library sizes, even though its features are not "
             "exactly those of the training table."},
};
static const option_group predict_options = {predict_specs, LENGTH(predict_specs)};
static const option_group *const groups[] = {&predict_options, &reference_options, &thread_options,
                                             &resource_options, NULL};

typedef struct {
    predict_config config;
    bioopt_model *model;
    bioopt_sheet *labels;
    name_list wanted;     /* the signature, then the landmarks */
    bioopt_run *counting; /* if there was no matrix */
    bioopt_matrix *matrix;
    column_summary *summaries; /* of a table */
    double *library_sizes;
    double *row;      /* one feature in every sample */
    float *signature; /* a row of features for each sample */
    landmark_tally *tallies;
    network_pass pass;
    bioopt_prediction *prediction;
} predict_job;

bioopt_status bioopt_predict_options_create(bioopt_options **options)
{
    return options_create(groups, options);
}

static void destroy_job(void *context)
{
    predict_job *job = context;
    bioopt_model_destroy(job->model);
    bioopt_sheet_destroy(job->labels);
    names_clear(&job->wanted);
    bioopt_run_destroy(job->counting);
    bioopt_matrix_destroy(job->matrix);
    memory_free(job->summaries);
    memory_free(job->library_sizes);
    memory_free(job->row);
    memory_free(job->signature);
    memory_free(job->tallies);
    network_pass_clear(&job->pass);
    bioopt_prediction_destroy(job->prediction);
    memory_free(job);
}

static const bioopt_sheet *samples_of(const predict_job *job)
{
    return matrix_samples(job->matrix);
}

static bioopt_status check_counted_alike(const predict_job *job)
{
    const kmer_spec ours = job->model->kmers;
    const kmer_spec theirs = *matrix_kmer_spec(job->matrix);
    if (theirs.k == 0) {
        return BIOOPT_OK;
    }
    if (theirs.k == ours.k && theirs.stranded == ours.stranded) {
        return trim_rules_equal(&theirs.trim, &ours.trim)
                   ? BIOOPT_OK
                   : FAIL(BIOOPT_ERROR_INPUT,
                          "%s holds counts of reads that were %s, but the model's were %s",
                          samples_of(job)->origin, trim_describe(&theirs.trim).text,
                          trim_describe(&ours.trim).text);
    }
    if (ours.k == 0) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "%s holds k-mer counts, but the model was made from a table",
                    samples_of(job)->origin);
    }
    return FAIL(BIOOPT_ERROR_INPUT,
                "%s holds %s %" PRId64 "-mers, but the model needs %s %" PRId64 "-mers",
                samples_of(job)->origin, theirs.stranded ? "stranded" : "canonical", theirs.k,
                ours.stranded ? "stranded" : "canonical", ours.k);
}

/* One missing column would shift all that follow it. */
static bioopt_status check_positions(const predict_job *job)
{
    const size_t trained = job->model->table.features;
    const size_t given =
        matrix_is_unnamed(job->matrix) ? matrix_table_features(job->matrix)->count : trained;
    if (given == trained) {
        return BIOOPT_OK;
    }
    return FAIL(BIOOPT_ERROR_INPUT,
                "the matrix has %zu unnamed features, but the model was trained on %zu: name them, "
                "or give the same ones",
                given, trained);
}

static bioopt_status gather_signature(predict_job *job)
{
    const size_t samples = samples_of(job)->names.count;
    const name_list *features = &job->model->features;
    TRY(ALLOC(job->row, samples));
    TRY(ALLOC(job->signature, samples * features->count));
    for (size_t j = 0; j < features->count; j++) {
        TRY(bioopt_matrix_lookup(job->matrix, names_at(features, j), job->row));
        for (size_t i = 0; i < samples; i++) {
            job->signature[i * features->count + j] = (float)job->row[i];
        }
    }
    return BIOOPT_OK;
}

static bool is_like_training_table(const predict_job *job)
{
    const name_list *features = matrix_table_features(job->matrix);
    return job->model->table.features == features->count &&
           job->model->table.fingerprint == feature_fingerprint(features);
}

/* Totals over another set of features would shift every value, and nothing would show it. */
static bioopt_status check_totals_will_do(const predict_job *job)
{
    const bool trained_on_totals = job->model->table.sizes_are_totals;
    if (job->library_sizes[0] > 0 || job->config.whole_table ||
        (trained_on_totals && is_like_training_table(job))) {
        return BIOOPT_OK;
    }
    return FAIL(BIOOPT_ERROR_INPUT,
                "%s: library sizes are needed, as %s: give them in a library_size column of the "
                "labels or, if the table leaves no counts out, set option whole_table",
                samples_of(job)->origin,
                trained_on_totals ? "its features are not those of the training table"
                                  : "the model was trained with them");
}

/* Only a whole table shows what it holds. */
static bioopt_status check_same_kind(const predict_job *job, const column_summary *summaries)
{
    const table_origin *trained = &job->model->table;
    const value_guess guess = guess_value_kind(summaries, samples_of(job)->names.count,
                                               trained->features, job->library_sizes[0] > 0);
    const bool may_be_either = guess.doubtful && trained->looked_like != VALUES_NORMALISED;
    if (job->config.values != VALUES_AUTO || !is_like_training_table(job) || may_be_either ||
        guess.kind == trained->looked_like || guess.kind == job->model->scale.kind) {
        return BIOOPT_OK;
    }
    return FAIL(BIOOPT_ERROR_INPUT,
                "%s: its values look like values=%s, but the model was trained on values=%s: "
                "give it values made in the same way or, if these are, set that option",
                samples_of(job)->origin, value_kind_name(guess.kind),
                value_kind_name(job->model->scale.kind));
}

static bioopt_status understand_table(predict_job *job)
{
    const size_t samples = samples_of(job)->names.count;
    TRY(ALLOC(job->summaries, samples));
    summarise_columns(job->matrix, job->summaries);
    TRY(check_same_kind(job, job->summaries));
    if (job->model->scale.kind != VALUES_COUNTS) {
        return BIOOPT_OK;
    }
    TRY(check_totals_will_do(job));
    return settle_library_sizes(job->matrix, job->summaries, job->library_sizes);
}

static bioopt_status find_library_sizes(predict_job *job)
{
    TRY(ALLOC(job->library_sizes, samples_of(job)->names.count));
    TRY(given_library_sizes(job->matrix, job->labels, job->library_sizes));
    return matrix_table_features(job->matrix) ? understand_table(job) : BIOOPT_OK;
}

static bioopt_status tally_landmarks(predict_job *job)
{
    const size_t samples = samples_of(job)->names.count;
    const familiarity *known = &job->model->known;
    TRY(ALLOC(job->tallies, samples));
    for (size_t l = 0; l < known->landmarks.count; l++) {
        const bioopt_status status =
            bioopt_matrix_lookup(job->matrix, names_at(&known->landmarks, l), job->row);
        if (status == BIOOPT_ERROR_INPUT) {
            continue; /* a table need not have more than the signature */
        }
        TRY(status);
        for (size_t i = 0; i < samples; i++) {
            landmark_tally_add(&job->tallies[i], job->model->scale.kind, known->landmark_ranges[l],
                               job->row[i], job->library_sizes[i]);
        }
    }
    return BIOOPT_OK;
}

static uint32_t truth_of(const predict_job *job, const char *sample)
{
    const size_t row = names_find(&job->labels->names, sample);
    const char *class_name = row == NAME_ABSENT ? NULL : job->labels->samples[row].class_name;
    return class_name ? (uint32_t)names_find(&job->model->classes, class_name) : LABEL_UNKNOWN;
}

static bioopt_status classify(predict_job *job)
{
    const bioopt_model *model = job->model;
    const name_list *samples = &samples_of(job)->names;
    TRY(check_counted_alike(job));
    TRY(check_positions(job));
    TRY(gather_signature(job));
    TRY(find_library_sizes(job));
    TRY(tally_landmarks(job));
    TRY(model_ready(model, &job->pass));
    TRY(prediction_create(&model->classes, samples->count, &job->prediction));
    for (size_t i = 0; i < samples->count; i++) {
        const char *name = names_at(samples, i);
        TRY(prediction_add(job->prediction, name, truth_of(job, name)));
        job->prediction->unusual[i] =
            model_classify(model, &job->pass, job->signature + i * model->features.count,
                           job->library_sizes[i], prediction_scores(job->prediction, i)) |
            (landmark_tally_is_foreign(job->tallies[i]) ? BIOOPT_UNUSUAL_CONTENT : 0U);
    }
    return prediction_measure(job->prediction, 1);
}

static bioopt_status do_round(void *context, const bioopt_run *run, run_report *report)
{
    predict_job *job = context;
    if (!job->matrix) {
        bool counted = false;
        TRY(run_delegate(run, job->counting, report, &counted));
        return counted ? bioopt_count_result(job->counting, &job->matrix) : BIOOPT_OK;
    }
    report->complete = true;
    return classify(job);
}

static const run_kind predict_kind = {
    .name = "classify samples", .round = do_round, .destroy = destroy_job};

static bioopt_status start_counting(predict_job *job, const bioopt_options *options)
{
    if (job->model->kmers.k == 0) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "the model was made from a table, so it classifies a table and not reads");
    }
    count_config counting = {.kmers = job->model->kmers, .filter = {1, 1}, .only = &job->wanted};
    TRY(options_read(options, &reference_options, &counting.reference));
    TRY(parallel_threads(options, &counting.threads));
    TRY(resources_read(options, &counting.allowed));
    TRY(names_add_all(&job->wanted, &job->model->features));
    TRY(names_add_all(&job->wanted, &job->model->known.landmarks));
    return count_start(job->labels, &counting, &job->counting);
}

/* A class that the model lacks is most likely misspelt, and would quietly spoil the accuracy. */
static bioopt_status check_labels(const predict_job *job)
{
    const bioopt_sheet *labels = job->labels;
    size_t matched = 0;
    for (size_t i = 0; i < labels->names.count; i++) {
        const char *class_name = labels->samples[i].class_name;
        if (job->matrix &&
            names_find(&samples_of(job)->names, names_at(&labels->names, i)) == NAME_ABSENT) {
            continue;
        }
        matched++;
        if (class_name && names_find(&job->model->classes, class_name) == NAME_ABSENT) {
            return sheet_blame(labels, i,
                               FAIL(BIOOPT_ERROR_INPUT,
                                    "the model has no class '%s'; leave the class empty to "
                                    "classify the sample anyway",
                                    class_name));
        }
    }
    return matched > 0 ? BIOOPT_OK
                       : FAIL(BIOOPT_ERROR_INPUT, "%s: it lists none of the samples to classify",
                              labels->origin);
}

static bioopt_status build_job(predict_job *job, const bioopt_sheet *sheet,
                               const bioopt_options *options)
{
    TRY(options_read(options, &predict_options, &job->config));
    if (job->config.values != VALUES_AUTO && job->config.values != job->model->scale.kind) {
        return FAIL(BIOOPT_ERROR_OPTION, "option values is %s, but the model was trained on %s",
                    value_kind_name(job->config.values), value_kind_name(job->model->scale.kind));
    }
    TRY(sheet_copy(sheet ? sheet : samples_of(job), &job->labels));
    TRY(matrix_require_whole(job->matrix, job->labels));
    TRY(check_labels(job));
    return job->matrix ? BIOOPT_OK : start_counting(job, options);
}

bioopt_status bioopt_predict_start(const bioopt_model *model, const bioopt_sheet *sheet,
                                   const bioopt_matrix *matrix, const bioopt_options *options,
                                   bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(model && (sheet || matrix));
    predict_job *job = NULL;
    TRY(ALLOC(job, 1));
    job->model = model_retain(model);
    job->matrix = matrix ? matrix_retain(matrix) : NULL;
    return run_create(&predict_kind, job, build_job(job, sheet, options), NULL, run);
}

bioopt_status bioopt_predict_result(const bioopt_run *run, bioopt_prediction **prediction)
{
    REQUIRE_OUT(prediction);
    const void *job = NULL;
    TRY(run_answer(run, &predict_kind, &job));
    *prediction = prediction_retain(((const predict_job *)job)->prediction);
    return BIOOPT_OK;
}
