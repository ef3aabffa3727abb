/* GECKO's options, as a struct. config.c says what each means. */
#pragma once

#include "core/resources.h"
#include "core/run.h"
#include "gecko/search/rates.h"
#include "gecko/study/values.h"
#include "kmer/counting/count.h"
#include "ml/scorer.h"

typedef enum { FITNESS_LOSS, FITNESS_ACCURACY } fitness_measure;
typedef enum { DRAWS_RANKED, DRAWS_UNIFORM } draw_rule;
typedef enum { REDUNDANCY_OVERLAP, REDUNDANCY_PAPER, REDUNDANCY_KEEP } redundancy_rule;
typedef enum { SCALING_STANDARD, SCALING_UNIT_LENGTH } feature_scaling;

/* The run's two counters. */
enum { WORK_GENERATIONS, WORK_EVALUATIONS };

enum { LARGEST_SIZE = 1000, MOST_SIZES = 32 };

typedef struct {
    size_t count;
    size_t values[MOST_SIZES]; /* rising */
} size_list;

typedef struct {
    int64_t population;
    int64_t elite;
    double kill_ratio;
    int64_t tournament;
    rate_rule rates;
    double steepness;
    rate_constants mutation;
    bool mutate_one;
    rate_constants crossover;
} breeding_config;

typedef struct {
    int64_t size; /* or OPTION_AUTO */
    const char *size_text;
    size_list sizes; /* to choose from; just `size` unless that is auto */
    int64_t votes;
    int64_t only_vote;
    int64_t permutations;
    double stop_slope;
    int64_t generations; /* the run driver applies these two, through `limits` */
    int64_t evaluations;

    bool labelled_only;
    int64_t folds;
    double test_fraction;
    bool equal_test_classes;

    value_kind values;
    count_filter admission; /* what a candidate must pass */
    count_filter filter; /* for counting: the same, unless the noise floor needs the low counts */
    double noise_floor;  /* or OPTION_AUTO */
    double pseudo_count;
    bool match_depth;
    feature_scaling scaling;

    int64_t candidates;
    redundancy_rule redundancy;
    double absorb_correlation;
    draw_rule draws;
    double partner_rate;

    fitness_measure fitness;
    double rank_penalty;
    classifier_kind classifier;
    double noise;
    bool noisy_tests;
    svm_settings svm;
    svm_solver solver;
    forest_settings forest;
    int64_t model_trees;
    perceptron_settings network;
    int64_t model_steps;
    int64_t inner_splits;
    double inner_test_fraction;
    int64_t finalists;
    int64_t final_splits;

    breeding_config breeding;
    kmer_spec kmers;
    trim_latitude trim_latitude;
    const char *reference;
    run_limits limits;
    size_t threads;
    resources allowed;
    name_list remarks;       /* on the options and their file, for the result to warn of */
    bioopt_options *options; /* our own copy */
} gecko_config;

CHECKED bioopt_status gecko_config_init(gecko_config *config, const bioopt_options *options);
void gecko_config_clear(gecko_config *config);

/* How a search scores its signatures. */
score_settings gecko_score_settings(const gecko_config *config);
