/* The run that trains a clone. A round is one batch, of training or of a check on the held-out
 * puzzles. The weights that did best in a check are the result. Checks come often at first, so that
 * an early stop has something to keep, and once more at the end. */
#include "msa/cloning/imitation.h"

#include "core/parallel.h"
#include "msa/analysis/filter.h"

#include <math.h>

#define AT(field) offsetof(imitation_config, field)

static const option_spec imitation_specs[] = {
    {"epochs", OPTION_INT, AT(epochs), "auto", "0..1000000|auto", "100",
     "Passes over the demonstrations; 0 leaves the network untrained. auto is about a minute's "
     "work, or lasts for the time limit, but is at most 100 passes."},
    {"time_limit", OPTION_REAL, AT(time_limit), NULL, "0..",
     .help = "Train for at most this many seconds, and anneal the learning rate within them."},
    {"batch", OPTION_INT, AT(batch), "16", "4..4096", "100",
     "The most boards in a step, rounded down to a multiple of 4."},
    {"learning_rate", OPTION_REAL, AT(rate), "0.007", "0..", "0.0001",
     "Adam's greatest step size. The paper's transformer has 0.004."},
    {"schedule", OPTION_CHOICE, AT(schedule), "annealed", "annealed|constant", "constant",
     "Whether the learning rate warms up and then falls to 0 over the budget."},
    {"weight_decay", OPTION_REAL, AT(weight_decay), "0.01", "0..1", "0",
     "Decoupled weight decay. The paper's transformer has 0.004."},
    {"dropout", OPTION_REAL, AT(dropout), "0", "0..0.9", "0.1",
     "The share of the FCN's activations, or the transformer's attention, that training drops."},
    {"loss", OPTION_CHOICE, AT(loss), "board", "board|cell", "cell",
     "The likelihood of the whole board among the legal ones, or each cell's cross-entropy."},
    {"augment", OPTION_FLAG, AT(augment), "true", NULL, "false",
     "Rename the four bases at random in each board that is trained on."},
    {"filter", OPTION_FLAG, AT(filter), "true",
     .help = "Pass the demonstrations through the Pareto filter."},
    {"held_out", OPTION_REAL, AT(held_out), "auto", "0..0.9|auto",
     .help = "The share of the puzzles to keep out of training. auto is a tenth, up to 1,000, "
             "and none of fewer than 20."},
    {"seed", OPTION_INT, AT(seed), "1", "0..",
     .help = "Seed of the weights and of all choices. The same seed gives the same model."},
};
static const option_group imitation_options = {imitation_specs, LENGTH(imitation_specs)};
static const option_group *const groups[] = {&design_options, &imitation_options, &filter_options,
                                             &preset_options, &thread_options,    NULL};

/* The tables have the FCN's defaults. */
static const option_suggestion transformer_defaults[] = {
    {"layers", "1", "8"},
    {"channels", NULL, "64"},
    {"learning_rate", NULL, "0.004"},
    {"weight_decay", NULL, "0.004"},
};

bioopt_status bioopt_imitate_options_create(bioopt_options **options)
{
    return options_create(groups, options);
}

static void destroy_job(void *context)
{
    imitation *job = context;
    network_destroy(job->best);
    memory_free(job->curve);
    trainer_clear(&job->coach);
    syllabus_clear(&job->course);
    bioopt_options_destroy(job->options);
    memory_free(job);
}

static double mean_loss(loss_sum sum)
{
    return sum.cells ? sum.loss / (double)sum.cells : NAN;
}

/* With nothing held out, the latest weights count as the best. */
static bioopt_status end_check(imitation *job, run_report *report)
{
    const curve_point point = {job->coach.steps, job->coach.cells, mean_loss(job->recent),
                               mean_loss(job->checked)};
    TRY(GROW(job->curve, job->curve_capacity, job->curve_count + 1));
    job->curve[job->curve_count++] = point;
    if (job->checked.cells == 0 || job->curve_count == 1 ||
        point.held_out_loss < job->best_point.held_out_loss) {
        network_copy_weights(job->best, job->coach.net);
        job->best_point = point;
        report->best = point.held_out_loss;
    }
    job->checking = false;
    job->checked_shards = 0;
    job->checked = job->recent = (loss_sum){0};
    return BIOOPT_OK;
}

static bioopt_status check(imitation *job, run_report *report)
{
    const shard_set *set = &job->course.held_out;
    TRY(trainer_measure(&job->coach, set, job->checked_shards, &job->checked));
    job->checked_shards += BATCH_SHARDS;
    return job->checked_shards < set->shard_count ? BIOOPT_OK : end_check(job, report);
}

/* The gaps between checks double, until checking takes a few percent of the time. */
static bool check_is_due(const imitation *job)
{
    enum { LEAST_STEPS = 32, TRAINED_PER_CHECKED = 10 };
    const curve_point *last = &job->curve[job->curve_count - 1];
    const uint64_t usual = TRAINED_PER_CHECKED * job->course.held_out.cells;
    return job->coach.steps - last->steps >= LEAST_STEPS &&
           job->coach.cells - last->cells >= MIN(last->cells, usual);
}

static double rate_at(const imitation *job, double spent)
{
    const double warm_steps = 30;
    if (job->config.schedule == SCHEDULE_CONSTANT) {
        return job->config.rate;
    }
    return job->config.rate * fmin((double)(job->coach.steps + 1) / warm_steps, 1) * (1 - spent);
}

static bioopt_status train(imitation *job, const bioopt_run *run, double spent)
{
    TRY(trainer_step(&job->coach, rate_at(job, spent), &job->recent, &job->diverged));
    job->finished = job->diverged;
    job->checking = job->diverged || check_is_due(job);
    return job->diverged ? run_note(run, "%s", bioopt_last_error()) : BIOOPT_OK;
}

static double work_spent(const imitation *job)
{
    return job->budget > 0 ? (double)job->coach.cells / job->budget : 1;
}

static bioopt_status conclude(const imitation *job, const bioopt_run *run, run_report *report)
{
    report->diverged = job->diverged;
    report->out_of_time = !job->diverged && work_spent(job) < 1;
    report->complete = !report->diverged && !report->out_of_time;
    if (job->budget > 0 && job->best_point.steps == 0) {
        return run_note(run, "the model is untrained: training did not lower the held-out loss");
    }
    return BIOOPT_OK;
}

/* The job minds the clock itself, since the driver would stop it before its last check. */
static bioopt_status do_round(void *context, const bioopt_run *run, run_report *report)
{
    imitation *job = context;
    double seconds = 0;
    TRY(bioopt_run_state(run, NULL, NULL, NULL, NULL, &seconds));
    const double limit = job->config.time_limit;
    const double spent = fmax(work_spent(job), seconds >= limit ? 1 : seconds / limit);
    report->stage = "training";
    report->fraction = fmin(spent, 1);
    if (job->checking) {
        TRY(check(job, report));
    } else if (spent < 1) {
        TRY(train(job, run, spent));
    } else {
        job->finished = true;
        job->checking = job->recent.cells > 0;
    }
    return job->finished && !job->checking ? conclude(job, run, report) : BIOOPT_OK;
}

const run_kind imitation_kind = {
    .name = "imitate solutions", .round = do_round, .destroy = destroy_job};

/* A cell costs about one unit of work for each weight, and some more for the loss. */
static double choose_budget(const imitation *job)
{
    const double usual_work = 1.2e12;
    const double loss_work = 2e4;
    const double most_epochs = 100; /* after which few puzzles are only learnt by heart */
    const double epoch = (double)job->course.training.cells;
    if (job->config.epochs != OPTION_AUTO) {
        return (double)job->config.epochs * epoch;
    }
    if (!isnan(job->config.time_limit)) {
        return most_epochs * epoch;
    }
    const double cell_work = (double)network_parameters(job->coach.net) + loss_work;
    return fmin(most_epochs * epoch, usual_work / cell_work);
}

static bioopt_status read_options(imitation *job, const bioopt_options *options,
                                  trainer_rules *rules)
{
    TRY(options_copy(options, groups, &job->options));
    TRY(options_read(job->options, &design_options, &rules->design));
    if (rules->design.kind == DESIGN_TRANSFORMER) {
        for (size_t i = 0; i < LENGTH(transformer_defaults); i++) {
            options_suggest(job->options, transformer_defaults[i]);
        }
        TRY(options_read(job->options, &design_options, &rules->design));
    }
    TRY(options_read(job->options, &imitation_options, &job->config));
    rules->loss = job->config.loss;
    rules->dropout = job->config.dropout;
    rules->weight_decay = job->config.weight_decay;
    rules->augment = job->config.augment;
    rules->seed = (uint64_t)job->config.seed;
    return parallel_threads(job->options, &rules->threads);
}

static bioopt_status build_job(imitation *job, const bioopt_puzzles *demonstrations,
                               const bioopt_options *options)
{
    trainer_rules rules = {0};
    TRY(read_options(job, options, &rules));
    const imitation_config *config = &job->config;
    const syllabus_rules choice = {config->filter, config->held_out,
                                   (size_t)config->batch / BATCH_SHARDS, rules.seed};
    TRY(syllabus_init(&job->course, demonstrations, job->options, choice));
    TRY(trainer_init(&job->coach, &job->course, rules));
    job->budget = choose_budget(job);
    job->checking = true;
    job->best_point = (curve_point){.training_loss = NAN, .held_out_loss = NAN};
    return network_copy(job->coach.net, &job->best);
}

bioopt_status bioopt_imitate_start(const bioopt_puzzles *demonstrations,
                                   const bioopt_options *options, bioopt_run **run)
{
    REQUIRE_OUT(run);
    REQUIRE(demonstrations);
    imitation *job = NULL;
    TRY(ALLOC(job, 1));
    return run_create(&imitation_kind, job, build_job(job, demonstrations, options), NULL, run);
}

bioopt_status bioopt_imitate_result(const bioopt_run *run, bioopt_clone **clone)
{
    REQUIRE_OUT(clone);
    const void *context = NULL;
    TRY(run_job(run, &imitation_kind, &context));
    const imitation *job = context;
    return clone_create(job->best, job->options, clone);
}
