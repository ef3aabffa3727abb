/* The result of ordering, and its reports. */
#include "assembly/order/order_job.h"

#include "core/memory.h"
#include "io/json.h"

#include <math.h>

enum { SCORE_DIGITS = 15, LINE_WIDTH = 100 };

struct bioopt_ordering {
    placed_read *steps;
    read_layout layout; /* without its strands */
    bool minimise;
    double score;
    double bound;
    bool proven;

    bioopt_buffer sequence; /* empty for a matrix */
    size_t optimal_sequences;
    bool all_counted;
    bool has_genome;
    bool dm;

    bioopt_stop stop;
    uint64_t effort;
    bioopt_options *options;
};

static bioopt_status record_tour(bioopt_ordering *self, const order_job *job)
{
    const tour_answer answer = tour_solver_answer(job->solver);
    TRY(ALLOC(self->steps, job->matrix.count));
    for (size_t i = 0; i < job->matrix.count; i++) {
        self->steps[i].strand = answer.order[i];
    }
    self->layout = (read_layout){
        .closed = job->config.closed, .reads = self->steps, .count = job->matrix.count};
    self->score = answer.score;
    self->bound = answer.bound;
    self->proven = answer.proven;
    return BIOOPT_OK;
}

static bioopt_status record_reads(bioopt_ordering *self, const order_job *job)
{
    const read_search *search = &job->search;
    TRY(COPY(self->steps, search->best, search->set.read_count));
    self->layout = read_set_layout(&search->set, self->steps);
    TRY(layout_spell(&self->layout, &self->sequence));
    self->has_genome = job->genome.count > 0;
    if (self->has_genome) {
        TRY(layout_spells(&self->layout, sequences_at(&job->genome, 0), &self->dm));
    }
    self->layout.strands = NULL;
    self->score = (double)search->overlap;
    self->bound = (double)search->bound;
    self->proven = search->overlap == search->bound;
    self->optimal_sequences = MAX(search->optimal_sequences, self->proven);
    self->all_counted = search->all_counted;
    return BIOOPT_OK;
}

static bioopt_status record_run(bioopt_ordering *self, const bioopt_run *run, const order_job *job)
{
    self->minimise = job->config.minimise;
    self->effort = job->effort;
    TRY(bioopt_run_state(run, &self->stop, NULL, NULL, NULL, NULL));
    TRY(options_clone(job->options, &self->options));
    return job->solver ? record_tour(self, job) : record_reads(self, job);
}

bioopt_status bioopt_order_result(const bioopt_run *run, bioopt_ordering **ordering)
{
    REQUIRE_OUT(ordering);
    const order_job *job = NULL;
    TRY(order_job_of(run, &job));
    TRY(ALLOC(*ordering, 1));
    const bioopt_status status = record_run(*ordering, run, job);
    if (status != BIOOPT_OK) {
        bioopt_ordering_destroy(*ordering);
        *ordering = NULL;
    }
    return status;
}

void bioopt_ordering_destroy(bioopt_ordering *ordering)
{
    if (ordering) {
        memory_free(ordering->steps);
        buffer_clear(&ordering->sequence);
        bioopt_options_destroy(ordering->options);
        memory_free(ordering);
    }
}

bioopt_status bioopt_ordering_order(const bioopt_ordering *ordering, size_t *count, int32_t *order,
                                    int32_t *strands)
{
    REQUIRE(ordering);
    GIVE(count, ordering->layout.count);
    for (size_t step = 0; step < ordering->layout.count; step++) {
        if (order) {
            order[step] = (int32_t)layout_read(&ordering->layout, step);
        }
        if (strands) {
            strands[step] = layout_is_reversed(&ordering->layout, step) ? -1 : 1;
        }
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_ordering_score(const bioopt_ordering *ordering, double *overlap, double *bound,
                                    int32_t *proven_optimal)
{
    REQUIRE(ordering);
    GIVE(overlap, ordering->score);
    GIVE(bound, ordering->bound);
    GIVE(proven_optimal, ordering->proven);
    return BIOOPT_OK;
}

bioopt_status bioopt_ordering_sequence(const bioopt_ordering *ordering, const char **sequence)
{
    REQUIRE(ordering && sequence);
    *sequence = ordering->sequence.bytes;
    return BIOOPT_OK;
}

bioopt_status bioopt_ordering_ties(const bioopt_ordering *ordering, size_t *sequences,
                                   int32_t *all_counted)
{
    REQUIRE(ordering);
    GIVE(sequences, ordering->optimal_sequences);
    GIVE(all_counted, ordering->all_counted);
    return BIOOPT_OK;
}

bioopt_status bioopt_ordering_dm(const bioopt_ordering *ordering, int32_t *dm)
{
    REQUIRE(ordering && dm);
    *dm = ordering->dm;
    return ordering->has_genome ? BIOOPT_OK
                                : FAIL(BIOOPT_ERROR_STATE, "this run was made without a genome");
}

static void print_verdict(const bioopt_ordering *self, bioopt_buffer *text)
{
    const bool reads = self->sequence.size > 0;
    buffer_printf(text, "%s of %zu %s%s: %s %.*g, ", self->layout.closed ? "Closed order" : "Order",
                  self->layout.count, reads ? "read" : "item", self->layout.count > 1 ? "s" : "",
                  reads ? "overlap" : "sum", SCORE_DIGITS, self->score);
    if (self->proven) {
        buffer_printf(text, "proven to be the %s.\n", self->minimise ? "least" : "greatest");
    } else {
        buffer_printf(text, "not proven optimal. No order is %s %.*g. Stop reason: %s.\n",
                      self->minimise ? "below" : "above", SCORE_DIGITS, self->bound,
                      bioopt_stop_name(self->stop));
    }
    if (self->optimal_sequences > 1) {
        buffer_printf(text, "%s%zu different sequences tie for the optimum; this is one of them.\n",
                      self->all_counted ? "" : "At least ", self->optimal_sequences);
    } else if (self->optimal_sequences == 1) {
        buffer_puts(text, self->all_counted ? "No other sequence ties with it.\n"
                                            : "It is not known whether another sequence ties.\n");
    }
    if (self->has_genome) {
        buffer_printf(text, "Spells the genome (DM): %s.\n", self->dm ? "yes" : "no");
    }
}

static bioopt_status print_text(const bioopt_ordering *self, bioopt_buffer *text)
{
    print_verdict(self, text);
    buffer_printf(text, "\nOrder, from 0%s:\n",
                  self->layout.rules.both_strands ? ", with ' for a reverse complement" : "");
    size_t line_start = text->size;
    for (size_t step = 0; step < self->layout.count; step++) {
        buffer_printf(text, "%zu%s", layout_read(&self->layout, step),
                      layout_is_reversed(&self->layout, step) ? "'" : "");
        const bool breaks = step + 1 == self->layout.count ||
                            text->size - line_start + sizeof " 999999'" > LINE_WIDTH;
        buffer_puts(text, breaks ? "\n" : " ");
        line_start = breaks ? text->size : line_start;
    }
    if (self->sequence.size > 0) {
        buffer_printf(text, "\nSequence, %zu bases:\n%s\n", self->sequence.size,
                      self->sequence.bytes);
    }
    return BIOOPT_OK;
}

static void put_score(json_writer *json, const char *key, double score)
{
    if (score == floor(score) && fabs(score) < 0x1p53) {
        json_put_int(json, key, (int64_t)score);
    } else {
        json_put_real(json, key, score);
    }
}

static void put_sequence(const bioopt_ordering *self, json_writer *json)
{
    json_put_text(json, "sequence", self->sequence.bytes);
    if (self->optimal_sequences > 1 || self->all_counted) {
        json_put_flag(json, "tied", self->optimal_sequences > 1);
    } else {
        json_put_text(json, "tied", NULL);
    }
    put_score(json, "optimal_sequences", self->all_counted ? (double)self->optimal_sequences : NAN);
    if (self->has_genome) {
        json_put_flag(json, "dm", self->dm);
    }
}

/* The optimum lies between the two bounds, one of which is the order's own score. */
static bioopt_status print_json(const bioopt_ordering *self, bioopt_buffer *text)
{
    json_writer json = json_begin_writing();
    put_score(&json, "overlap", self->score);
    put_score(&json, "lower_bound", self->minimise ? self->bound : self->score);
    put_score(&json, "upper_bound", self->minimise ? self->score : self->bound);
    json_put_flag(&json, "proven_optimal", self->proven);
    layout_put_order(&self->layout, &json);
    if (self->sequence.size > 0) {
        put_sequence(self, &json);
    }
    json_put_text(&json, "stop_reason", bioopt_stop_name(self->stop));
    json_put_count(&json, "effort", self->effort);
    json_put_origin(&json, self->options);
    return json_end_writing(&json, SCORE_DIGITS, text);
}

bioopt_status bioopt_ordering_format(const bioopt_ordering *ordering, bioopt_format format,
                                     bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    REQUIRE(ordering);
    REQUIRE(format == BIOOPT_FORMAT_TEXT || format == BIOOPT_FORMAT_JSON);
    bioopt_buffer draft = {0};
    const bioopt_status status =
        format == BIOOPT_FORMAT_JSON ? print_json(ordering, &draft) : print_text(ordering, &draft);
    return buffer_hand_over(&draft, status, text);
}
