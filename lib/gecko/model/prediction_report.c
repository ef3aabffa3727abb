/* A prediction as text, JSON and TSV. */
#include "gecko/model/prediction.h"
#include "gecko/result/row.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* In the order of the BIOOPT_UNUSUAL bits. */
static const struct {
    const char *name;
    const char *meaning;
} oddities[] = {
    {"values", "its signature lies far from every class"},
    {"content", "most of its other features are missing or out of range"},
    {"depth", "it is far shallower than any training sample"},
};

const char *bioopt_unusual_name(uint32_t bit)
{
    for (size_t i = 0; i < LENGTH(oddities); i++) {
        if (bit == 1U << i) {
            return oddities[i].name;
        }
    }
    return NULL;
}

static const char *called(const bioopt_prediction *self, size_t sample)
{
    return names_at(&self->classes,
                    best_class(prediction_scores(self, sample), self->classes.count));
}

static const char *true_class(const bioopt_prediction *self, size_t sample)
{
    return self->truth[sample] == LABEL_UNKNOWN ? NULL
                                                : names_at(&self->classes, self->truth[sample]);
}

static void print_oddities(bioopt_buffer *text, uint32_t bits, bool meanings)
{
    const char *joint = "";
    for (size_t i = 0; i < LENGTH(oddities); i++) {
        if (bits >> i & 1) {
            buffer_printf(text, "%s%s", joint, meanings ? oddities[i].meaning : oddities[i].name);
            joint = meanings ? "; " : ",";
        }
    }
}

static void print_table_header(bioopt_buffer *text, const bioopt_prediction *self)
{
    buffer_puts(text, "sample\tclass");
    for (size_t c = 0; c < self->classes.count; c++) {
        row_add(text, "score_", names_at(&self->classes, c));
    }
    buffer_puts(text, self->figures.labelled > 0 ? "\tunusual\ttrue_class\n" : "\tunusual\n");
}

static void print_table(bioopt_buffer *text, const bioopt_prediction *self)
{
    print_table_header(text, self);
    for (size_t i = 0; i < self->samples.count; i++) {
        output_cell(text, names_at(&self->samples, i));
        row_add(text, "", called(self, i));
        for (size_t c = 0; c < self->classes.count; c++) {
            buffer_printf(text, "\t%.6f", prediction_scores(self, i)[c]);
        }
        buffer_puts(text, self->unusual[i] ? "\t" : "\tno");
        print_oddities(text, self->unusual[i], false);
        if (self->figures.labelled > 0) {
            row_add(text, "", true_class(self, i) ? true_class(self, i) : "NA");
        }
        buffer_puts(text, "\n");
    }
}

static void print_confusion(bioopt_buffer *text, const bioopt_prediction *self)
{
    static const char corner[] = "true \\ called";
    const size_t classes = self->classes.count;
    size_t margin = strlen(corner);
    for (size_t c = 0; c < classes; c++) {
        margin = MAX(margin, strlen(names_at(&self->classes, c)));
    }
    buffer_printf(text, "  %-*s", (int)margin, corner);
    for (size_t c = 0; c < classes; c++) {
        buffer_show(text, "  %5s", names_at(&self->classes, c));
    }
    for (size_t row = 0; row < classes; row++) {
        buffer_puts(text, "\n");
        buffer_show(text, "  %-*s", (int)margin, names_at(&self->classes, row));
        for (size_t c = 0; c < classes; c++) {
            const size_t width = MAX(strlen(names_at(&self->classes, c)), 5);
            buffer_printf(text, "  %*" PRIu64, (int)width, self->confusion[row * classes + c]);
        }
    }
    buffer_puts(text, "\n");
}

void prediction_print_accuracy(bioopt_buffer *text, const bioopt_prediction *prediction)
{
    const accuracy_figures *figures = &prediction->figures;
    buffer_printf(text, "  Balanced accuracy %.1f%% (95%% interval %.1f%% to %.1f%%)\n",
                  100 * figures->balanced_accuracy, 100 * figures->low, 100 * figures->high);
    buffer_printf(text, "  Accuracy %.1f%% on %zu samples", 100 * figures->accuracy,
                  figures->labelled);
    if (!isnan(figures->auc)) {
        buffer_printf(text, ", AUC %.3f", figures->auc);
    }
    buffer_puts(text, "\n\n");
    print_confusion(text, prediction);
}

static void print_summary(bioopt_buffer *text, const bioopt_prediction *self)
{
    enum { MOST_NAMED = 10 };
    if (self->figures.labelled > 0) {
        buffer_printf(text, "Against the given classes of %zu of the %zu samples:\n",
                      self->figures.labelled, self->samples.count);
        prediction_print_accuracy(text, self);
    }
    size_t unusual = 0;
    for (size_t i = 0; i < self->samples.count; i++) {
        if (self->unusual[i] && ++unusual <= MOST_NAMED) {
            buffer_show(text, "Warning: sample '%s' is unlike the training data: ",
                        names_at(&self->samples, i));
            print_oddities(text, self->unusual[i], true);
            buffer_puts(text, ".\n");
        }
    }
    if (unusual > MOST_NAMED) {
        buffer_printf(text, "Warning: so are %zu more.\n", unusual - MOST_NAMED);
    }
}

void prediction_put_accuracy(json_writer *json, const bioopt_prediction *prediction)
{
    const accuracy_figures *figures = &prediction->figures;
    const size_t classes = prediction->classes.count;
    json_put_count(json, "labelled", figures->labelled);
    json_put_real(json, "accuracy", figures->accuracy);
    json_put_real(json, "balanced_accuracy", figures->balanced_accuracy);
    json_put_reals(json, "interval", (const double[]){figures->low, figures->high}, 2);
    json_put_real(json, "auc", figures->auc);
    json_open_array(json, "confusion");
    for (size_t row = 0; row < classes; row++) {
        json_open_array(json, NULL);
        for (size_t c = 0; c < classes; c++) {
            json_put_count(json, NULL, prediction->confusion[row * classes + c]);
        }
        json_close(json);
    }
    json_close(json);
}

static void put_sample(json_writer *json, const bioopt_prediction *self, size_t sample)
{
    json_open_object(json, NULL);
    json_put_text(json, "sample", names_at(&self->samples, sample));
    json_put_text(json, "class", called(self, sample));
    json_put_reals(json, "scores", prediction_scores(self, sample), self->classes.count);
    json_open_array(json, "unusual");
    for (size_t i = 0; i < LENGTH(oddities); i++) {
        if (self->unusual[sample] >> i & 1) {
            json_put_text(json, NULL, oddities[i].name);
        }
    }
    json_close(json);
    json_put_text(json, "true_class", true_class(self, sample));
    json_close(json);
}

static bioopt_status print_json(bioopt_buffer *text, const bioopt_prediction *self)
{
    json_writer json = json_begin_writing();
    json_put_text(&json, "version", BIOOPT_VERSION);
    json_put_names(&json, "classes", &self->classes);
    if (self->figures.labelled > 0) {
        prediction_put_accuracy(&json, self);
    }
    json_open_array(&json, "predictions");
    for (size_t i = 0; i < self->samples.count; i++) {
        put_sample(&json, self, i);
    }
    json_close(&json);
    return json_end_writing(&json, JSON_READABLE, text);
}

bioopt_status bioopt_prediction_format(const bioopt_prediction *prediction, bioopt_format format,
                                       bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    REQUIRE(prediction && format >= BIOOPT_FORMAT_TEXT && format <= BIOOPT_FORMAT_TSV);
    bioopt_buffer draft = {0};
    bioopt_status status = BIOOPT_OK;
    if (format == BIOOPT_FORMAT_JSON) {
        status = print_json(&draft, prediction);
    } else if (format == BIOOPT_FORMAT_TSV) {
        print_table(&draft, prediction);
    } else {
        print_summary(&draft, prediction);
    }
    return buffer_hand_over(&draft, status, text);
}
