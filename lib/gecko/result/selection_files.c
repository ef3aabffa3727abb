/* The folder of a result: its tables, and saving them together. */
#include "gecko/result/row.h"
#include "gecko/result/selection.h"

#include <string.h>

/* result.json is last: once it is there, so are the others. The report is made by the
 * bindings, and is listed so that it does not outlive its result. */
enum {
    SIGNATURE,
    FASTA,
    CONTIGS,
    REDUNDANT,
    ALTERNATIVES,
    HISTORY,
    ABUNDANCES,
    HELD_OUT,
    HELD_OUT_BATCHES,
    STABILITY,
    READS,
    REPORT,
    MODEL,
    RESULT,
    FILE_COUNT
};

static const char *const file_names[FILE_COUNT] = {
    "signature.tsv", "signature.fasta", "contigs.fasta", "redundant.tsv",        "alternatives.tsv",
    "history.tsv",   "abundances.tsv",  "held_out.tsv",  "held_out_batches.tsv", "stability.tsv",
    "reads.tsv",     "report.html",     "model.json",    "result.json",
};

void selection_print_signature(bioopt_buffer *text, const bioopt_selection *selection)
{
    const bioopt_model *model = selection->model;
    const size_t size = model->features.count;
    const size_t classes = model->classes.count;
    buffer_puts(text, "feature");
    for (size_t c = 0; c < classes; c++) {
        row_add(text, "mean_", names_at(&model->classes, c));
    }
    for (size_t m = 0; model_column_at(model, m).values; m++) {
        row_add(text, model_column_at(model, m).prefix, model_column_at(model, m).class_name);
    }
    const bool with_contigs = selection->contigs.count > 0;
    buffer_puts(text, with_contigs ? "\tcontig" : "");
    for (size_t j = 0; j < size; j++) {
        buffer_puts(text, "\n");
        output_cell(text, names_at(&model->features, j));
        for (size_t c = 0; c < classes; c++) {
            buffer_printf(text, "\t%.6g", selection_class_mean(selection, j, c));
        }
        for (size_t m = 0; model_column_at(model, m).values; m++) {
            buffer_printf(text, "\t%.6g", model_column_at(model, m).values[j]);
        }
        if (with_contigs) {
            row_add(text, "", contig_of(&selection->contigs, j));
        }
    }
    buffer_puts(text, "\n");
}

/* A table's features may be k-mers too. */
static bool all_sequences(const name_list *features)
{
    for (size_t j = 0; j < features->count; j++) {
        const char *name = names_at(features, j);
        if (name[strspn(name, "ACGTUacgtu")] != '\0') {
            return false;
        }
    }
    return true;
}

static void print_fasta(bioopt_buffer *text, const name_list *features)
{
    for (size_t j = 0; j < features->count; j++) {
        buffer_printf(text, ">kmer_%zu\n%s\n", j + 1, names_at(features, j));
    }
}

void selection_print_contigs(bioopt_buffer *text, const bioopt_selection *selection)
{
    const contig_set *contigs = &selection->contigs;
    for (size_t i = 0; i < contigs->sequences.count; i++) {
        buffer_printf(text, ">contig_%zu", i + 1);
        for (size_t j = 0; j < contigs->count; j++) {
            if (contigs->features[j].contig == i) {
                buffer_printf(text, " kmer_%zu", j + 1);
            }
        }
        buffer_printf(text, "\n%s\n", names_at(&contigs->sequences, i));
    }
}

static void print_redundant(bioopt_buffer *text, const bioopt_selection *self)
{
    buffer_puts(text, "feature\tstands_for\n");
    for (size_t j = 0; j < self->contigs.count; j++) {
        const name_list *names = &self->contigs.features[j].redundant;
        for (size_t i = 0; i < names->count; i++) {
            buffer_printf(text, "%s\t%s\n", names_at(&self->model->features, j),
                          names_at(names, i));
        }
    }
}

static void print_list(bioopt_buffer *text, const bioopt_selection *self,
                       const signature_list *list)
{
    const bool history = list == &self->history;
    buffer_puts(text, history ? "generation\tmean_fitness" : "rank");
    buffer_puts(text, "\tfitness\tinner_accuracy");
    for (size_t j = 0; j < list->size; j++) {
        buffer_printf(text, "\tfeature_%zu", j + 1);
    }
    for (size_t i = 0; i < list->count; i++) {
        buffer_printf(text, "\n%zu", i + 1);
        if (history) {
            buffer_printf(text, "\t%.5f", list->scores[i].mean_fitness);
        }
        buffer_printf(text, "\t%.5f\t%.5f", list->scores[i].fitness, list->scores[i].accuracy);
        for (size_t j = 0; j < list->size; j++) {
            row_add(text, "", names_at(&self->features, signatures_at(list, i)[j]));
        }
    }
    buffer_puts(text, "\n");
}

static void print_abundances(bioopt_buffer *text, const bioopt_selection *self)
{
    const name_list *features = &self->model->features;
    buffer_puts(text, "sample\tclass");
    for (size_t j = 0; j < features->count; j++) {
        row_add(text, "", names_at(features, j));
    }
    for (size_t i = 0; i < self->samples; i++) {
        buffer_puts(text, "\n");
        output_cell(text, names_at(&self->labels->names, i));
        row_add(text, "", self->labels->samples[i].class_name);
        for (size_t j = 0; j < features->count; j++) {
            buffer_printf(text, "\t%.7g", self->abundances[i * features->count + j]);
        }
    }
    buffer_puts(text, "\n");
}

static void print_reads(bioopt_buffer *text, const bioopt_selection *self)
{
    buffer_puts(text, "sample\tclass" TOTALS_HEADINGS "\n");
    for (size_t i = 0; i < self->samples; i++) {
        output_cell(text, names_at(&self->labels->names, i));
        row_add(text, "", self->labels->samples[i].class_name);
        totals_print(text, self->totals[i]);
        buffer_puts(text, "\n");
    }
}

static void print_stability(bioopt_buffer *text, const bioopt_selection *self)
{
    const stability *chosen = &self->checks.chosen;
    buffer_puts(text, "feature\tin_signature\tfolds");
    buffer_puts(text, self->contigs.count > 0 ? "\tcontig_folds\n" : "\n");
    for (size_t i = 0; i < chosen->features.count; i++) {
        output_cell(text, names_at(&chosen->features, i));
        buffer_printf(text, "\t%s\t%zu", i < self->finalists.size ? "yes" : "no",
                      chosen->tallies[i].folds);
        if (i < self->contigs.count) {
            buffer_printf(text, "\t%zu\n", chosen->tallies[i].contig_folds);
        } else {
            buffer_puts(text, self->contigs.count > 0 ? "\tNA\n" : "\n");
        }
    }
}

static bioopt_status make_estimates(const bioopt_selection *self, bioopt_buffer **contents)
{
    if (self->held_out) {
        TRY(bioopt_prediction_format(self->held_out, BIOOPT_FORMAT_TSV, &contents[HELD_OUT]));
    }
    if (self->checks.by_batch) {
        TRY(bioopt_prediction_format(self->checks.by_batch, BIOOPT_FORMAT_TSV,
                                     &contents[HELD_OUT_BATCHES]));
    }
    if (self->folds == 0) {
        return BIOOPT_OK;
    }
    bioopt_buffer draft = {0};
    print_stability(&draft, self);
    return buffer_hand_over(&draft, BIOOPT_OK, &contents[STABILITY]);
}

/* A file that does not apply stays NULL. */
static bioopt_status make_contents(const bioopt_selection *self, bioopt_buffer **contents)
{
    bioopt_buffer draft = {0};
    print_list(&draft, self, &self->finalists);
    TRY(buffer_hand_over(&draft, BIOOPT_OK, &contents[ALTERNATIVES]));
    print_list(&draft, self, &self->history);
    TRY(buffer_hand_over(&draft, BIOOPT_OK, &contents[HISTORY]));
    print_abundances(&draft, self);
    TRY(buffer_hand_over(&draft, BIOOPT_OK, &contents[ABUNDANCES]));
    if (all_sequences(&self->model->features)) {
        print_fasta(&draft, &self->model->features);
        TRY(buffer_hand_over(&draft, BIOOPT_OK, &contents[FASTA]));
    }
    if (self->contigs.count > 0) {
        selection_print_contigs(&draft, self);
        TRY(buffer_hand_over(&draft, BIOOPT_OK, &contents[CONTIGS]));
        print_redundant(&draft, self);
        TRY(buffer_hand_over(&draft, BIOOPT_OK, &contents[REDUNDANT]));
    }
    if (self->totals) {
        print_reads(&draft, self);
        TRY(buffer_hand_over(&draft, BIOOPT_OK, &contents[READS]));
    }
    TRY(make_estimates(self, contents));
    TRY(bioopt_selection_format(self, BIOOPT_FORMAT_TSV, &contents[SIGNATURE]));
    TRY(bioopt_model_encode(self->model, &contents[MODEL]));
    return bioopt_selection_format(self, BIOOPT_FORMAT_JSON, &contents[RESULT]);
}

/* An encoding is this line, and then each file's name and text, all ended by zero bytes. It names
 * its files, so that a later version may add more. */
static const char encoding_magic[] = "bioopt selection 1";

static void append_text(bioopt_buffer *bytes, const char *text)
{
    buffer_append(bytes, text, strlen(text) + 1);
}

bioopt_status bioopt_selection_encode(const bioopt_selection *selection, bioopt_buffer **bytes)
{
    REQUIRE_OUT(bytes);
    REQUIRE(selection);
    bioopt_buffer *contents[FILE_COUNT] = {0};
    const bioopt_status status = make_contents(selection, contents);
    bioopt_buffer draft = {0};
    append_text(&draft, encoding_magic);
    for (size_t i = 0; i < FILE_COUNT; i++) {
        if (contents[i] && contents[i]->size > 0) {
            append_text(&draft, file_names[i]);
            append_text(&draft, contents[i]->bytes);
        }
        bioopt_buffer_destroy(contents[i]);
    }
    return buffer_hand_over(&draft, status, bytes);
}

/* Points `contents` at the files' texts. Only our own names match, so none can leave the folder. */
static bool decode(const char *bytes, size_t size, bioopt_buffer *contents)
{
    if (size == 0 || bytes[size - 1] != '\0' || strcmp(bytes, encoding_magic) != 0) {
        return false;
    }
    const char *name = bytes + sizeof encoding_magic;
    const char *end = bytes + size;
    for (size_t i = 0; i < FILE_COUNT && name < end; i++) {
        const char *text = name + strlen(name) + 1;
        if (text < end && strcmp(name, file_names[i]) == 0) {
            contents[i] = (bioopt_buffer){.bytes = (char *)text, .size = strlen(text)};
            name = text + contents[i].size + 1;
        }
    }
    return name == end && contents[RESULT].size > 0;
}

/* `contents` is NULL if only the names are needed. */
static void list_files(const bioopt_buffer *contents, folder_file *files)
{
    for (size_t i = 0; i < FILE_COUNT; i++) {
        const bool is_written = contents && contents[i].size > 0;
        files[i] = (folder_file){file_names[i], is_written ? &contents[i] : NULL, i == REPORT};
    }
}

bioopt_status bioopt_selection_save_encoded(const void *bytes, size_t size, const char *folder,
                                            int32_t replace)
{
    REQUIRE(bytes && size <= PTRDIFF_MAX && folder);
    bioopt_buffer contents[FILE_COUNT] = {0};
    if (!decode(bytes, size, contents)) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "these bytes are not an encoded selection that bioopt %s can read",
                    BIOOPT_VERSION);
    }
    folder_file files[FILE_COUNT];
    list_files(contents, files);
    return output_save_folder(folder, files, FILE_COUNT, replace != 0);
}

bioopt_status bioopt_selection_save(const bioopt_selection *selection, const char *folder,
                                    int32_t replace)
{
    REQUIRE(selection && folder);
    bioopt_buffer *encoded = NULL;
    TRY(bioopt_selection_encode(selection, &encoded));
    const bioopt_status status =
        bioopt_selection_save_encoded(encoded->bytes, encoded->size, folder, replace);
    bioopt_buffer_destroy(encoded);
    return status;
}

bioopt_status bioopt_selection_check_folder(const char *folder, int32_t replace,
                                            const char *const *inputs, size_t input_count)
{
    REQUIRE(folder && (inputs || input_count == 0));
    folder_file files[FILE_COUNT];
    list_files(NULL, files);
    return output_check_folder(folder, files, FILE_COUNT, replace != 0, inputs, input_count);
}
