/* How reads are trimmed: the rules, the options that ask for them, and their written forms. */
#pragma once

#include "core/options.h"

struct json_writer;

enum {
    TRIM_MOST_ADAPTERS = 8,
    TRIM_SHORTEST_ADAPTER = 3, /* also the least of one that is cut from a read's end */
    TRIM_LONGEST_ADAPTER = 64,
    TRIM_BEST_QUALITY = 93,
};

/* Distinct sequences of A, C, G and T, sorted and padded with zeros, so that equal sets have equal
 * bytes. */
typedef struct {
    size_t count;
    char bases[TRIM_MOST_ADAPTERS][TRIM_LONGEST_ADAPTER + 1];
} adapter_set;

/* Rules that are not enabled are all zero. */
typedef struct {
    bool enabled;
    int64_t quality; /* the Phred cutoff; 0 cuts nothing */
    adapter_set adapters;
} trim_rules;

/* Adds a sequence in either case, with U as T. */
CHECKED bioopt_status adapters_add(adapter_set *set, const char *letters, size_t length);

/* Adds those of Illumina's common kits. */
CHECKED bioopt_status adapters_add_common(adapter_set *set);

bool trim_rules_equal(const trim_rules *a, const trim_rules *b);

/* "not trimmed", or "trimmed with" the options that give these rules. */
typedef struct {
    char text[64 + sizeof(adapter_set)];
} trim_description;
trim_description trim_describe(const trim_rules *rules);

/* Adds the member `trim` to an object: the rules, or null. */
void trim_put_json(struct json_writer *json, const trim_rules *rules);

/* The options `trim`, `adapters` and `trim_quality`. */
extern const option_group trim_options;

/* What the user left unsaid, so that ready-made counts may decide it. */
typedef struct {
    bool whether;
    bool adapters;
    bool quality;
} trim_latitude;

CHECKED bioopt_status trim_read_options(const bioopt_options *options, trim_rules *rules,
                                        trim_latitude *latitude);

/* The rules that were asked for, brought as near to those of `counts` as the latitude allows. */
trim_rules trim_rules_adapt(const trim_rules *asked, trim_latitude latitude,
                            const trim_rules *counts);
