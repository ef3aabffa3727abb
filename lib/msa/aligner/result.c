/* What a run that aligns gives its caller. */
#include "core/text.h"
#include "io/json.h"
#include "msa/aligner/job.h"

bioopt_status bioopt_align_result(const bioopt_run *run, bioopt_alignment **alignment)
{
    REQUIRE_OUT(alignment);
    const align_job *job = NULL;
    TRY(align_job_of(run, &job));
    return draft_publish(&job->work, job->input, alignment);
}

static size_t passes_done(const align_job *job)
{
    return job->pass - (job->pass > 0);
}

static bioopt_status write_json(const align_job *job, bioopt_stop stop, bioopt_buffer *text)
{
    json_writer json = json_begin_writing();
    json_put_count(&json, "sequences", job->input->count);
    json_put_count(&json, "distinct", job->work.count);
    json_put_count(&json, "columns", job->work.width);
    json_put_real(&json, "confidence", pair_confidence(draft_expect(&job->work)));
    json_put_count(&json, "passes", passes_done(job));
    json_put_text(&json, "stop_reason", bioopt_stop_name(stop));
    json_put_origin(&json, job->options);
    return json_end_writing(&json, JSON_READABLE, text);
}

static void write_text(const align_job *job, bioopt_stop stop, bioopt_buffer *text)
{
    buffer_printf(
        text, "%s %zu sequence%s in %zu columns; confidence %.3f; passes: %zu; stop reason: %s.\n",
        job->refining ? "Refined" : "Aligned", job->input->count, text_plural(job->input->count),
        job->work.width, pair_confidence(draft_expect(&job->work)), passes_done(job),
        bioopt_stop_name(stop));
}

bioopt_status bioopt_align_report(const bioopt_run *run, bioopt_format format, bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    REQUIRE(format == BIOOPT_FORMAT_TEXT || format == BIOOPT_FORMAT_JSON);
    const align_job *job = NULL;
    bioopt_stop stop = BIOOPT_STOP_NONE;
    TRY(align_job_of(run, &job));
    TRY(bioopt_run_state(run, &stop, NULL, NULL, NULL, NULL));
    bioopt_buffer written = {0};
    bioopt_status status = BIOOPT_OK;
    if (format == BIOOPT_FORMAT_JSON) {
        status = write_json(job, stop, &written);
    } else {
        write_text(job, stop, &written);
    }
    return buffer_hand_over(&written, status, text);
}
