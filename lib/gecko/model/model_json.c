/* model.json, as docs/gecko.md describes it. */
#include "gecko/model/forest_json.h"
#include "gecko/model/perceptron_json.h"
#include "io/output.h"

#include <string.h>

static const char format_name[] = "bioopt-model";
static const char *const scaling_names[] = {"standard", "unit_length"};
enum { FORMAT_VERSION = 1, MOST_ITEMS = 1000 };

static void put_values(json_writer *json, const bioopt_model *model)
{
    if (model->kmers.k > 0) {
        json_open_object(json, "kmers");
        json_put_int(json, "k", model->kmers.k);
        json_put_flag(json, "stranded", model->kmers.stranded);
        trim_put_json(json, &model->kmers.trim);
        json_close(json);
    }
    if (model->table.features > 0) {
        json_open_object(json, "table");
        json_put_count(json, "features", model->table.features);
        json_put_count(json, "fingerprint", model->table.fingerprint);
        json_put_text(json, "looked_like", value_kind_name(model->table.looked_like));
        json_put_flag(json, "library_sizes_are_totals", model->table.sizes_are_totals);
        json_close(json);
    }
    json_put_text(json, "values", value_kind_name(model->scale.kind));
    json_put_real(json, "noise_floor", model->scale.noise_floor);
    json_put_real(json, "log_offset", model->scale.log_offset);
    json_put_text(json, "scaling", scaling_names[model->scaling]);
}

static void put_features(json_writer *json, const bioopt_model *model)
{
    json_open_array(json, "features");
    for (size_t j = 0; j < model->features.count; j++) {
        json_open_object(json, NULL);
        json_put_text(json, "name", names_at(&model->features, j));
        json_put_real(json, "mean", model->moments[j].mean);
        json_put_real(json, "deviation", model->moments[j].deviation);
        json_close(json);
    }
    json_close(json);
}

static void put_classes(json_writer *json, const bioopt_model *model)
{
    const size_t features = model->features.count;
    json_open_array(json, "classes");
    for (size_t c = 0; c < model->classes.count; c++) {
        json_open_object(json, NULL);
        json_put_text(json, "name", names_at(&model->classes, c));
        json_put_reals(json, "centre", model->known.centres + c * features, features);
        json_close(json);
    }
    json_close(json);
}

static void put_machines(json_writer *json, const bioopt_model *model)
{
    const size_t features = model->features.count;
    const size_t classes = model->classes.count;
    json_open_array(json, "machines");
    for (size_t m = 0; m < svm_machines(classes); m++) {
        const double *weights = model->weights + m * (features + 1);
        json_open_object(json, NULL);
        json_put_text(json, "class", names_at(&model->classes, svm_positive_class(classes, m)));
        json_put_reals(json, "weights", weights, features);
        json_put_real(json, "intercept", weights[features]);
        json_close(json);
    }
    json_close(json);
}

static void put_familiarity(json_writer *json, const familiarity *known)
{
    json_put_real(json, "distance_limit", known->distance_limit);
    json_put_real(json, "least_library_size", known->least_library_size);
    json_open_array(json, "landmarks");
    for (size_t i = 0; i < known->landmarks.count; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "name", names_at(&known->landmarks, i));
        json_put_real(json, "low", known->landmark_ranges[i].low);
        json_put_real(json, "high", known->landmark_ranges[i].high);
        json_close(json);
    }
    json_close(json);
}

bioopt_status bioopt_model_encode(const bioopt_model *model, bioopt_buffer **bytes)
{
    REQUIRE_OUT(bytes);
    REQUIRE(model);
    json_writer json = json_begin_writing();
    json_put_text(&json, "format", format_name);
    json_put_int(&json, "format_version", FORMAT_VERSION);
    json_put_text(&json, "version", BIOOPT_VERSION);
    put_values(&json, model);
    put_features(&json, model);
    put_classes(&json, model);
    if (model->classifier == CLASSIFIER_FOREST) {
        forest_put_json(&json, model);
    } else if (model->classifier == CLASSIFIER_NETWORK) {
        perceptron_put_json(&json, model);
    } else {
        put_machines(&json, model);
    }
    put_familiarity(&json, &model->known);
    bioopt_buffer text = {0};
    return buffer_hand_over(&text, json_end_writing(&json, JSON_EXACT, &text), bytes);
}

bioopt_status bioopt_model_save(const bioopt_model *model, const char *path)
{
    REQUIRE(model && path);
    bioopt_buffer *text = NULL;
    TRY(bioopt_model_encode(model, &text));
    const bioopt_status status = output_save(path, text->bytes, text->size);
    bioopt_buffer_destroy(text);
    return status;
}

static bioopt_status check_format(json_reader *json)
{
    TRY(json->status);
    if (!json_has(json->root, "format") ||
        strcmp(json_get_text(json, json->root, "format"), format_name) != 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: not a model: give the model.json of a result",
                    json->name);
    }
    if (json_get_int(json, json->root, "format_version") > FORMAT_VERSION) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: this model needs a newer bioopt than %s", json->name,
                    BIOOPT_VERSION);
    }
    return json->status;
}

static value_kind get_value_kind(json_reader *json, const json_node *object, const char *key)
{
    const char *name = json_get_text(json, object, key);
    value_kind kind = VALUES_LOG;
    while (kind != VALUES_AUTO && strcmp(name, value_kind_name(kind)) != 0) {
        kind--;
    }
    json_expect(json, kind != VALUES_AUTO, key, "counts, normalised or log");
    return kind;
}

static void get_trimming(json_reader *json, const json_node *trim, trim_rules *rules)
{
    rules->enabled = true;
    rules->quality = json_get_int(json, trim, "quality");
    json_expect(json, rules->quality >= 0 && rules->quality <= TRIM_BEST_QUALITY, "quality",
                "0 to 93");
    const char *adapters[TRIM_MOST_ADAPTERS];
    const size_t count = json_get_texts(json, trim, "adapters", adapters, LENGTH(adapters));
    bool valid = json->status == BIOOPT_OK && count <= LENGTH(adapters);
    for (size_t i = 0; valid && i < count; i++) {
        valid = adapters_add(&rules->adapters, adapters[i], strlen(adapters[i])) == BIOOPT_OK;
    }
    json_expect(json, valid, "adapters", "up to 8 sequences of 3 to 64 bases");
}

static void get_origin(json_reader *json, bioopt_model *model)
{
    if (json_has(json->root, "kmers")) {
        const json_node *kmers = json_get_object(json, json->root, "kmers");
        model->kmers.k = json_get_int(json, kmers, "k");
        model->kmers.stranded = json_get_flag(json, kmers, "stranded");
        json_expect(json, model->kmers.k >= 1 && model->kmers.k <= KMER_MAX_K, "k", "1 to 64");
        if (json_has(kmers, "trim")) {
            get_trimming(json, json_get_object(json, kmers, "trim"), &model->kmers.trim);
        }
    }
    if (json_has(json->root, "table")) {
        const json_node *table = json_get_object(json, json->root, "table");
        model->table.features = (size_t)json_get_int(json, table, "features");
        model->table.fingerprint = (uint64_t)json_get_int(json, table, "fingerprint");
        model->table.looked_like = get_value_kind(json, table, "looked_like");
        model->table.sizes_are_totals = json_get_flag(json, table, "library_sizes_are_totals");
    }
}

static void get_values(json_reader *json, bioopt_model *model)
{
    model->scale.kind = get_value_kind(json, json->root, "values");
    model->scale.noise_floor = json_get_real(json, json->root, "noise_floor");
    model->scale.log_offset = json_get_real(json, json->root, "log_offset");
    json_expect(json, model->scale.log_offset >= 0, "log_offset", "0 or more");
    const char *scaling = json_get_text(json, json->root, "scaling");
    model->scaling = strcmp(scaling, scaling_names[SCALING_STANDARD]) == 0 ? SCALING_STANDARD
                                                                           : SCALING_UNIT_LENGTH;
    json_expect(json, strcmp(scaling, scaling_names[model->scaling]) == 0, "scaling",
                "standard or unit_length");
}

/* Reads the names in a list of objects, and gives that list. */
static bioopt_status get_names(json_reader *json, const char *key, size_t least, name_list *names,
                               const json_node **list)
{
    size_t count = 0;
    *list = json_get_array(json, json->root, key, &count);
    json_expect(json, count >= least && count <= MOST_ITEMS, key, "a list of a possible length");
    TRY(json->status);
    for (size_t i = 0; i < count; i++) {
        TRY(names_add(names, json_get_text(json, json_item(*list, i), "name"), NULL));
    }
    json_expect(json, names->count == count, key, "a list of distinct names");
    return json->status;
}

static void get_machines(json_reader *json, bioopt_model *model)
{
    const size_t features = model->features.count;
    const size_t classes = model->classes.count;
    size_t count = 0;
    const json_node *machines = json_get_array(json, json->root, "machines", &count);
    json_expect(json, count == svm_machines(classes), "machines", "a list of the right length");
    for (size_t m = 0; m < svm_machines(classes); m++) {
        const json_node *machine = json_item(machines, m);
        const size_t class = names_find(&model->classes, json_get_text(json, machine, "class"));
        json_expect(json, class == svm_positive_class(classes, m), "machines", "in class order");
        double *weights = model->weights + m * (features + 1);
        json_get_reals(json, machine, "weights", weights, features);
        weights[features] = json_get_real(json, machine, "intercept");
    }
}

static bioopt_status get_classifier(json_reader *json, bioopt_model *model)
{
    const json_node *features = NULL;
    const json_node *classes = NULL;
    TRY(get_names(json, "features", 1, &model->features, &features));
    TRY(get_names(json, "classes", 2, &model->classes, &classes));
    TRY(model_make_room(model));
    const size_t count = model->features.count;
    for (size_t j = 0; j < count; j++) {
        model->moments[j].mean = json_get_real(json, json_item(features, j), "mean");
        model->moments[j].deviation = json_get_real(json, json_item(features, j), "deviation");
        json_expect(json, model->moments[j].deviation > 0, "deviation", "above 0");
    }
    for (size_t c = 0; c < model->classes.count; c++) {
        json_get_reals(json, json_item(classes, c), "centre", model->known.centres + c * count,
                       count);
    }
    if (json_has(json->root, "forest")) {
        return forest_get_json(json, model);
    }
    if (json_has(json->root, "network")) {
        return perceptron_get_json(json, model);
    }
    get_machines(json, model);
    return json->status;
}

static bioopt_status get_familiarity(json_reader *json, familiarity *known)
{
    const json_node *landmarks = NULL;
    known->distance_limit = json_get_real(json, json->root, "distance_limit");
    known->least_library_size = json_get_real(json, json->root, "least_library_size");
    TRY(get_names(json, "landmarks", 0, &known->landmarks, &landmarks));
    TRY(ALLOC(known->landmark_ranges, known->landmarks.count));
    for (size_t i = 0; i < known->landmarks.count; i++) {
        known->landmark_ranges[i].low = json_get_real(json, json_item(landmarks, i), "low");
        known->landmark_ranges[i].high = json_get_real(json, json_item(landmarks, i), "high");
    }
    return json->status;
}

static bioopt_status get_model(json_reader *json, bioopt_model **model)
{
    TRY(check_format(json));
    TRY(ALLOC(*model, 1));
    get_origin(json, *model);
    get_values(json, *model);
    TRY(get_classifier(json, *model));
    return get_familiarity(json, &(*model)->known);
}

static bioopt_status load(source from, bioopt_model **model)
{
    json_reader json = json_begin_reading(from);
    json.status = get_model(&json, model);
    if (json.status != BIOOPT_OK) {
        bioopt_model_destroy(*model);
        *model = NULL;
    }
    return json_end_reading(&json);
}

bioopt_status bioopt_model_read(const char *path, bioopt_model **model)
{
    REQUIRE_OUT(model);
    REQUIRE(path);
    return load(source_file(path), model);
}

bioopt_status bioopt_model_parse(const void *bytes, size_t size, bioopt_model **model)
{
    REQUIRE_OUT(model);
    REQUIRE(bytes);
    return load(source_memory("the model", bytes, size), model);
}
