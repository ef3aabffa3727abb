#include "gecko/config.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/text.h"
#include "gecko/paper_config.h"

#include <bioopt/gecko.h>

#include <string.h>

#define AT(field) offsetof(gecko_config, field)

static const option_spec main_specs[] = {
    {"size", OPTION_INT, AT(size), "10", "1..1000|auto",
     .help = "Features in the signature. auto takes the fewest that cross-validate about as well "
             "as any."},
    {"sizes", OPTION_TEXT, AT(size_text), "1,2,3,4,5,7,10,15,20",
     .help = "The sizes that size=auto tries. Setting this sets size=auto."},
    {"generations", OPTION_INT, AT(generations), "200", "1..", .paper = "20000",
     .help = "Generations to run."},
    {"evaluations", OPTION_INT, AT(evaluations), NULL, "1..",
     .help = "Stop after scoring this many individuals, in all folds together."},
    {"population", OPTION_INT, AT(breeding.population), "96", "2..100000", .paper = "600",
     .help = "Individuals in a generation."},
    {"folds", OPTION_INT, AT(folds), "5", "2..100",
     .help = "Folds of the cross-validation that estimates accuracy."},
    {"test_fraction", OPTION_REAL, AT(test_fraction), NULL, "0..0.9", .paper = "0.1667",
     .help = "Hold out one test set of this share, in place of cross-validation; "
             "0 skips the estimate."},
    {"permutations", OPTION_INT, AT(permutations), "0", "0..100000",
     .help = "Repeat the whole estimate this often with shuffled classes, for a p-value."},
    {"votes", OPTION_INT, AT(votes), "0", "0..1000",
     .help = "Voting mode: first run this many searches, then search among the features of their "
             "best signatures. The paper runs 10."},
    {"labelled_only", OPTION_FLAG, AT(labelled_only), "false",
     .help = "Leave out the samples that have no class, which are otherwise an error."},
    {"values", OPTION_CHOICE, AT(values), "auto", VALUE_KIND_NAMES,
     .help = "What a table holds: counts, to normalise for depth and log; normalised values such "
             "as TPM, to log; or log values and any others, to use as they are."},
    {"min_count", OPTION_INT, AT(admission.min_count), "2", "1..", .paper = "1",
     .help = "A candidate's count must reach this in min_samples samples. Its lower counts stay."},
    {"min_samples", OPTION_INT, AT(admission.min_samples), "2", "1..", .paper = "1",
     .help = "Samples in which a candidate's count must reach min_count."},
};

static const option_spec method_specs[] = {
    {"noise_floor", OPTION_REAL, AT(noise_floor), "0", "0..|auto", .paper = "auto",
     .help = "Counts up to this become 0; auto estimates it from the training samples. Above 0, it "
             "lets depth pass for a signal."},
    {"pseudo_count", OPTION_REAL, AT(pseudo_count), "4", "0.001..1e6",
     .help = "Added before the logarithm, as a count in a sample of median depth."},
    {"match_depth", OPTION_FLAG, AT(match_depth), "true", .paper = "false",
     .help = "Thin the counts of training samples until no class is deeper than another."},
    {"scaling", OPTION_CHOICE, AT(scaling), "standard", "standard|unit_length",
     .paper = "unit_length",
     .help = "Take logarithms and standardise each feature; or take none and scale "
             "each sample's signature to length 1."},
    {"candidates", OPTION_INT, AT(candidates), NULL, "1..4e9", .paper = "4e9",
     .help = "Search only this many of the best-ranked features. Unless set: 6 million divided by "
             "the number of samples, from 2,000 to 131,072."},
    {"redundancy", OPTION_CHOICE, AT(redundancy), "overlap", "overlap|paper|keep", .paper = "paper",
     .help = "Drop a candidate k-mer that overlaps a better one and varies with it; or apply the "
             "paper's filters; or keep every k-mer."},
    {"absorb_correlation", OPTION_REAL, AT(absorb_correlation), "0.7", "0..1",
     .help = "The least correlation, in the training samples, for redundancy=overlap."},
    {"draws", OPTION_CHOICE, AT(draws), "ranked", "ranked|uniform", .paper = "uniform",
     .help = "Whether a new feature is more likely to be one that ranks well alone."},
    {"partner_rate", OPTION_REAL, AT(partner_rate), "0.1", "0..1", .paper = "0",
     .help = "Share of new features that are the one most correlated with a present member."},
    {"fitness", OPTION_CHOICE, AT(fitness), "loss", "loss|accuracy", .paper = "accuracy",
     .help =
         "Minus the logarithm of the loss (an SVM's squared hinge, or else the Brier score), or "
         "the balanced accuracy, on the inner test samples."},
    {"rank_penalty", OPTION_REAL, AT(rank_penalty), "2", "0..1000", .paper = "0",
     .help = "Fitness loses this times ln(10 + rank) for each feature, divided by the number of "
             "samples."},
    {"inner_splits", OPTION_INT, AT(inner_splits), "5", "1..1000",
     .help = "Splits of the training samples that score a generation."},
    {"inner_test_fraction", OPTION_REAL, AT(inner_test_fraction), "0.3", "0.01..0.9",
     .paper = "0.3333", .help = "The share of an inner split that is tested."},
    {"equal_test_classes", OPTION_FLAG, AT(equal_test_classes), "false", .paper = "true",
     .help = "Test equally many samples of each class: the share applies to the smallest."},
    {"finalists", OPTION_INT, AT(finalists), "32", "1..10000",
     .help = "How many of the last distinct winners to keep and report."},
    {"final_splits", OPTION_INT, AT(final_splits), "50", "0..1000", .paper = "0",
     .help = "Fresh splits that choose among the finalists; 0 takes the last winner."},
    {"stop_slope", OPTION_REAL, AT(stop_slope), "0", "0..1",
     .help = "From generation 5,000 on, stop once the commonest features drift by less than this "
             "share in 500 generations. The paper's rule is 0.01; 0 never stops."},
    {"only_vote", OPTION_INT, AT(only_vote), NULL, "1..1000",
     .help = "Do only this voting run, and leave its outcome in work_dir for the whole run."},
};

static const option_spec classifier_specs[] = {
    {"classifier", OPTION_CHOICE, AT(classifier), "svm", "svm|forest|network",
     .help = "What scores a signature, and is delivered: a linear SVM, a random forest or a small "
             "neural network."},
    {"noise", OPTION_REAL, AT(noise), "0", "0..100",
     .help = "Gaussian noise that is added for each training of the search, in standard deviations "
             "of a feature. With votes, it is 1 unless set."},
    {"noisy_tests", OPTION_FLAG, AT(noisy_tests), "true",
     .help = "Add that noise to the inner test samples too."},
    {"cost", OPTION_REAL, AT(svm.cost), "0.1", "1e-6..1e6", .paper = "1",
     .help = "The SVM's C: less means stronger regularisation."},
    {"class_weights", OPTION_CHOICE, AT(svm.weighting), "own_class", "own_class|one_vs_rest",
     .paper = "one_vs_rest",
     .help = "Weight every sample by its own class or, with three classes or more, only those of "
             "the class that is set against the rest."},
    {"solver", OPTION_CHOICE, AT(solver), "kernel", "kernel|liblinear",
     .help = "What fits the SVMs of the fitness. liblinear always fits the delivered model."},
    {"trees", OPTION_INT, AT(forest.trees), "32", "1..10000",
     .help = "Trees in each forest of the search."},
    {"model_trees", OPTION_INT, AT(model_trees), "255", "1..10000",
     .help = "Trees in the forest that is delivered."},
    {"tree_depth", OPTION_INT, AT(forest.depth), NULL, "1..",
     .help = "The most cuts from a tree's root to a leaf."},
    {"leaf_size", OPTION_INT, AT(forest.leaf_size), "1", "1..",
     .help = "The fewest samples in a leaf, counting each as often as it was drawn."},
    {"split_features", OPTION_INT, AT(forest.split_features), NULL, "1..1000",
     .help = "Features that each cut chooses among. Unless set: the square root of the size."},
    {"hidden", OPTION_INT, AT(network.hidden), "16", "1..1000",
     .help = "Neurons in the network's one hidden layer."},
    {"network_steps", OPTION_INT, AT(network.steps), "30", "1..100000",
     .help = "Training steps for each network of the search, on up to 64 samples each."},
    {"model_steps", OPTION_INT, AT(model_steps), "1000", "1..100000",
     .help = "Training steps for the network that is delivered."},
    {"learning_rate", OPTION_REAL, AT(network.rate), "0.1", "1e-6..1",
     .help = "The rate of a network's first step. It falls evenly to 0."},
    {"weight_decay", OPTION_REAL, AT(network.weight_decay), "0.1", "0..1",
     .help = "Each step shrinks a network's weights by this times the rate."},
};

static const option_spec breeding_specs[] = {
    {"elite", OPTION_INT, AT(breeding.elite), "2", "0..",
     .help = "The best individuals, which pass to the next generation unchanged."},
    {"kill_ratio", OPTION_REAL, AT(breeding.kill_ratio), "0.4", "0..1",
     .help = "The worst individual dies with twice this chance; about 2/3 of this share dies."},
    {"tournament", OPTION_INT, AT(breeding.tournament), "50", "1..",
     .help = "A donor is the best of this many random survivors."},
    {"rates", OPTION_CHOICE, AT(breeding.rates), "iaga", "iaga|aga|ravindran|fixed",
     .help = "How the rates of mutation and crossover follow an individual's fitness."},
    {"mutation_worst", OPTION_REAL, AT(breeding.mutation.worst), "0.5", "0..1",
     .help = "Mutation rate of the worst individual (k1, or P_max)."},
    {"mutation_average", OPTION_REAL, AT(breeding.mutation.average), "0.1", "0..1",
     .help = "Mutation rate of an average individual (k2, or P_min)."},
    {"mutation_best", OPTION_REAL, AT(breeding.mutation.best), "0.01", "0..1",
     .help = "Mutation rate of the best individual (k3)."},
    {"mutate_one", OPTION_FLAG, AT(breeding.mutate_one), "false",
     .help = "Apply the mutation rate once to an individual, not to each of its features."},
    {"crossover_worst", OPTION_REAL, AT(breeding.crossover.worst), "0.8", "0..1",
     .help = "Crossover rate of the worst individual (k1, or P_max)."},
    {"crossover_average", OPTION_REAL, AT(breeding.crossover.average), "0.4", "0..1",
     .help = "Crossover rate of an average individual (k2, or P_min)."},
    {"crossover_best", OPTION_REAL, AT(breeding.crossover.best), "0.7", "0..1",
     .help = "Crossover rate of the best individual (k3)."},
    {"steepness", OPTION_REAL, AT(breeding.steepness), "2", "0..100",
     .help = "The lambda of rates=ravindran."},
};

static const option_group main_options = {main_specs, LENGTH(main_specs)};
static const option_group method_options = {method_specs, LENGTH(method_specs)};
static const option_group classifier_options = {classifier_specs, LENGTH(classifier_specs)};
static const option_group breeding_options = {breeding_specs, LENGTH(breeding_specs)};

static const option_group *const groups[] = {
    &main_options,
    &kmer_options,
    &trim_options,
    &reference_options,
    &preset_options,
    &paper_config_options,
    &search_options,
    &thread_options,
    &resource_options,
    &method_options,
    &classifier_options,
    &breeding_options,
    NULL,
};

bioopt_status bioopt_gecko_options_create(bioopt_options **options)
{
    return options_create(groups, options);
}

static bool parse_sizes(const char *text, size_list *sizes)
{
    static const char gaps[] = ", ";
    while (*(text += strspn(text, gaps))) {
        const size_t length = strcspn(text, gaps);
        char word[sizeof "1000"];
        int64_t size = 0;
        const int64_t before = sizes->count > 0 ? (int64_t)sizes->values[sizes->count - 1] : 0;
        if (text_format(word, sizeof word, "%.*s", (int)length, text) >= sizeof word ||
            !text_to_int(word, &size) || size <= before || size > LARGEST_SIZE ||
            sizes->count == MOST_SIZES) {
            return false;
        }
        sizes->values[sizes->count++] = (size_t)size;
        text += length;
    }
    return sizes->count > 0;
}

static bioopt_status read_sizes(gecko_config *config)
{
    if (options_given(config->options, "sizes")) {
        if (config->size != OPTION_AUTO && options_given(config->options, "size")) {
            return FAIL(BIOOPT_ERROR_OPTION, "option sizes applies only to size=auto");
        }
        TRY(bioopt_options_set(config->options, "size", "auto"));
        config->size = OPTION_AUTO;
    }
    if (config->size != OPTION_AUTO) {
        config->sizes = (size_list){1, {(size_t)config->size}};
    } else if (!parse_sizes(config->size_text, &config->sizes)) {
        return FAIL(BIOOPT_ERROR_OPTION,
                    "option sizes is '%s', but must be up to %d rising numbers from 1 to %d, such "
                    "as 3,5,10",
                    config->size_text, MOST_SIZES, LARGEST_SIZE);
    }
    return BIOOPT_OK;
}

/* These searches run before or after the main one, and only generations can make them alike. */
static bioopt_status check_further_searches(const gecko_config *config)
{
    const bool any = config->size == OPTION_AUTO || config->votes > 0 || config->permutations > 0;
    if (any && config->limits.work[WORK_GENERATIONS] == 0) {
        return FAIL(BIOOPT_ERROR_OPTION,
                    "size=auto, votes and permutations run many searches of equal length: set "
                    "option generations beside time_limit or evaluations");
    }
    if (config->only_vote > config->votes) {
        return FAIL(BIOOPT_ERROR_OPTION, "option only_vote must be at most option votes");
    }
    if (config->only_vote > 0 && !config->allowed.work_dir) {
        return FAIL(BIOOPT_ERROR_OPTION, "option only_vote needs option work_dir, for its outcome");
    }
    return BIOOPT_OK;
}

static bioopt_status check_together(const gecko_config *config)
{
    if (config->breeding.elite >= config->breeding.population) {
        return FAIL(BIOOPT_ERROR_OPTION, "option elite must be less than option population");
    }
    if (options_given(config->options, "folds") &&
        options_given(config->options, "test_fraction")) {
        return FAIL(BIOOPT_ERROR_OPTION, "options folds and test_fraction exclude each other");
    }
    if (config->candidates > 0 &&
        (size_t)config->candidates < config->sizes.values[config->sizes.count - 1]) {
        return FAIL(BIOOPT_ERROR_OPTION, "option candidates must be at least option size");
    }
    return check_further_searches(config);
}

static bioopt_status remark_on_idle_options(gecko_config *config)
{
    static const struct {
        classifier_kind user;
        const char *options[5];
        const char *remark;
    } kinds[] = {
        {CLASSIFIER_FOREST,
         {"trees", "model_trees", "tree_depth", "leaf_size", "split_features"},
         "Options about trees have no effect without classifier=forest."},
        {CLASSIFIER_NETWORK,
         {"hidden", "network_steps", "model_steps", "learning_rate", "weight_decay"},
         "Options about networks have no effect without classifier=network."},
    };
    for (size_t kind = 0; kind < LENGTH(kinds); kind++) {
        bool given = false;
        for (size_t i = 0; i < LENGTH(kinds[kind].options); i++) {
            given |= options_given(config->options, kinds[kind].options[i]);
        }
        if (given && config->classifier != kinds[kind].user) {
            TRY(names_add(&config->remarks, kinds[kind].remark, NULL));
        }
    }
    return BIOOPT_OK;
}

bioopt_status gecko_config_init(gecko_config *config, const bioopt_options *options)
{
    static const char *const counters[RUN_COUNTERS] = {
        [WORK_GENERATIONS] = "generations", [WORK_EVALUATIONS] = "evaluations"};
    TRY(options_copy(options, groups, &config->options));
    TRY(paper_config_apply(config->options, &config->remarks));
    TRY(options_read(config->options, &main_options, config));
    TRY(options_read(config->options, &method_options, config));
    if (config->votes > 0) {
        options_suggest(config->options, (option_suggestion){"noise", "1", "1"});
    }
    TRY(options_read(config->options, &classifier_options, config));
    TRY(options_read(config->options, &breeding_options, config));
    TRY(options_read(config->options, &kmer_options, &config->kmers));
    TRY(trim_read_options(config->options, &config->kmers.trim, &config->trim_latitude));
    TRY(options_read(config->options, &reference_options, &config->reference));
    TRY(run_read_limits(config->options, counters, &config->limits));
    TRY(parallel_threads(config->options, &config->threads));
    TRY(resources_read(config->options, &config->allowed));
    TRY(read_sizes(config));
    config->filter = config->noise_floor == OPTION_AUTO ? (count_filter){1, 1} : config->admission;
    TRY(remark_on_idle_options(config));
    return check_together(config);
}

void gecko_config_clear(gecko_config *config)
{
    names_clear(&config->remarks);
    bioopt_options_destroy(config->options);
    *config = (gecko_config){0};
}

score_settings gecko_score_settings(const gecko_config *config)
{
    return (score_settings){
        .classifier = config->classifier,
        .unit_rows = config->scaling == SCALING_UNIT_LENGTH,
        .noise = config->noise,
        .noisy_tests = config->noisy_tests,
        .svm = config->svm,
        .solver = config->solver,
        .forest = config->forest,
        .network = config->network,
    };
}
