/* The report of a training run. The held-out puzzles go through the comparison of players, with
 * the best network as one player and all their demonstrations as another's. */
#include "msa/analysis/compare.h"
#include "msa/cloning/imitation.h"

#include <inttypes.h>
#include <math.h>

/* Enough to prove boards of the game's sizes, and a few milliseconds for any other. */
static const char solver_effort[] = "1000000";

/* The comparison's rows. */
enum { ROW_EXACT, ROW_GREEDY, ROW_CLONE, ROW_DEMONSTRATORS };

typedef struct {
    const imitation *job;
    bioopt_stop stop;
    double seconds;
    bioopt_clone *clone;
    const char *network;
    size_t weights;
    bioopt_puzzles *held_out;
    bioopt_options *options;
    bioopt_run *comparison;
    const standings *table; /* NULL if nothing was held out */
} report;

static bioopt_status list_held_out(const syllabus *course, bioopt_puzzles **list)
{
    TRY(records_create(list));
    for (size_t i = 0; i < course->held_out.count; i++) {
        puzzle_record record;
        records_get(course->list, course->held_out.records[i], &record);
        record.solution.player = "demonstrators";
        record.difficulty = 0; /* which leaves the table one band */
        TRY(records_add(*list, &record));
    }
    return BIOOPT_OK;
}

static bioopt_status play_held_out(report *self)
{
    const bioopt_clone *clone = self->clone;
    const char *name = CLONE_NAME;
    const char *threads = NULL;
    TRY(list_held_out(&self->job->course, &self->held_out));
    TRY(bioopt_options_get(self->job->options, "threads", &threads));
    TRY(bioopt_compare_options_create(&self->options));
    TRY(bioopt_options_set(self->options, "threads", threads));
    TRY(bioopt_options_set(self->options, "players", "exact,greedy"));
    TRY(bioopt_options_set(self->options, "effort", solver_effort));
    TRY(bioopt_clone_compare_start(&clone, &name, 1, self->held_out, self->options,
                                   &self->comparison));
    TRY(bioopt_run_finish(self->comparison));
    return compare_standings(self->comparison, &self->table);
}

static bioopt_status gather(report *self, const bioopt_run *run)
{
    TRY(bioopt_run_state(run, &self->stop, NULL, NULL, NULL, &self->seconds));
    TRY(bioopt_imitate_result(run, &self->clone));
    TRY(bioopt_clone_shape(self->clone, &self->network, &self->weights));
    return self->job->course.held_out.count > 0 ? play_held_out(self) : BIOOPT_OK;
}

static double in_epochs(const imitation *job, uint64_t cells)
{
    return (double)cells / (double)job->course.training.cells;
}

static void put_held_out(const report *self, json_writer *json)
{
    const standing *rows = self->table->players;
    json_open_object(json, "held_out");
    json_put_count(json, "puzzles", self->job->course.held_out.puzzles);
    json_put_count(json, "solutions", self->job->course.held_out.count);
    json_put_real(json, "loss", self->job->best_point.held_out_loss);
    tally_put_json(&rows[ROW_CLONE].bands[BAND_ALL], json);
    json_put_real(json, "optimum", tally_mean(&rows[ROW_EXACT].bands[BAND_ALL], FIGURE_SCORE));
    json_put_count(json, "unproven", self->table->unproven);
    const size_t others[] = {ROW_DEMONSTRATORS, ROW_GREEDY};
    for (size_t i = 0; i < LENGTH(others); i++) {
        json_open_object(json, rows[others[i]].name);
        tally_put_json(&rows[others[i]].bands[BAND_ALL], json);
        json_close(json);
    }
    json_close(json);
}

static bioopt_status print_json(const report *self, bioopt_buffer *text)
{
    const imitation *job = self->job;
    const syllabus *course = &job->course;
    json_writer json = json_begin_writing();
    json_put_text(&json, "network", self->network);
    json_put_count(&json, "weights", self->weights);
    json_put_count(&json, "demonstrations", course->given);
    json_put_count(&json, "filtered_out", course->given - course->list->count);
    json_put_count(&json, "overspent", course->overspent);
    json_put_count(&json, "training_puzzles", course->training.puzzles);
    json_put_count(&json, "training_solutions", course->training.count);
    json_put_count(&json, "steps", job->coach.steps);
    json_put_real(&json, "epochs", in_epochs(job, job->coach.cells));
    json_put_count(&json, "best_step", job->best_point.steps);
    json_put_real(&json, "training_loss", job->best_point.training_loss);
    json_put_text(&json, "stop_reason", bioopt_stop_name(self->stop));
    json_put_real(&json, "seconds", self->seconds);
    if (self->table) {
        put_held_out(self, &json);
    } else {
        json_put_text(&json, "held_out", NULL);
    }
    json_put_origin(&json, job->options);
    return json_end_writing(&json, JSON_READABLE, text);
}

static void print_loss(const char *before, double loss, bioopt_buffer *text)
{
    buffer_puts(text, before);
    buffer_printf(text, isfinite(loss) ? "%.6g" : "NA", loss);
}

static bioopt_status print_text(const report *self, bioopt_buffer *text)
{
    const imitation *job = self->job;
    const syllabus *course = &job->course;
    buffer_printf(text, "Network         %s, %zu weights\n", self->network, self->weights);
    buffer_printf(text, "Demonstrations  %zu; %zu filtered out, %zu with more gaps than tokens\n",
                  course->given, course->given - course->list->count, course->overspent);
    buffer_printf(text, "Puzzles         %zu to train on, %zu held out\n", course->training.puzzles,
                  course->held_out.puzzles);
    buffer_printf(text, "Training        %" PRIu64 " steps, %.1f epochs, %.1f s; stopped: %s\n",
                  job->coach.steps, in_epochs(job, job->coach.cells), self->seconds,
                  bioopt_stop_name(self->stop));
    buffer_printf(text, "Kept            the weights of step %" PRIu64 "\n", job->best_point.steps);
    print_loss("Loss a cell     ", job->best_point.training_loss, text);
    print_loss(" in training, ", job->best_point.held_out_loss, text);
    buffer_puts(text, " held out\n");
    if (!self->table) {
        return BIOOPT_OK;
    }
    buffer_puts(text, "\nOn the held-out puzzles:\n");
    return standings_print(self->table, BIOOPT_FORMAT_TEXT, text);
}

static void print_curve(const imitation *job, bioopt_buffer *text)
{
    buffer_puts(text, "steps\tepochs\ttraining_loss\theld_out_loss\n");
    for (size_t i = 0; i < job->curve_count; i++) {
        const curve_point *point = &job->curve[i];
        buffer_printf(text, "%" PRIu64 "\t%.6g", point->steps, in_epochs(job, point->cells));
        print_loss("\t", point->training_loss, text);
        print_loss("\t", point->held_out_loss, text);
        buffer_puts(text, "\n");
    }
}

static bioopt_status print(report *self, const bioopt_run *run, bioopt_format format,
                           bioopt_buffer *text)
{
    switch (format) {
    case BIOOPT_FORMAT_TEXT:
        TRY(gather(self, run));
        return print_text(self, text);
    case BIOOPT_FORMAT_JSON:
        TRY(gather(self, run));
        return print_json(self, text);
    case BIOOPT_FORMAT_TSV:
        print_curve(self->job, text);
        return BIOOPT_OK;
    default:
        return FAIL(BIOOPT_ERROR_ARGUMENT, "a training report cannot be written in format %d",
                    format);
    }
}

bioopt_status bioopt_imitate_report(const bioopt_run *run, bioopt_format format,
                                    bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    const void *job = NULL;
    TRY(run_job(run, &imitation_kind, &job));
    report self = {.job = job};
    bioopt_buffer draft = {0};
    const bioopt_status status = print(&self, run, format, &draft);
    bioopt_run_destroy(self.comparison);
    bioopt_options_destroy(self.options);
    bioopt_puzzles_destroy(self.held_out);
    bioopt_clone_destroy(self.clone);
    return buffer_hand_over(&draft, status, text);
}
