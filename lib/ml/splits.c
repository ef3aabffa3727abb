#include "ml/splits.h"

#include "core/memory.h"

#include <math.h>

bioopt_status labelling_init(labelling *set, const uint32_t *labels, const uint32_t *chosen,
                             size_t samples, size_t classes)
{
    *set = (labelling){.samples = samples, .classes = classes};
    TRY(ALLOC(set->labels, samples));
    TRY(ALLOC(set->sizes, classes));
    for (size_t i = 0; i < samples; i++) {
        set->labels[i] = labels[chosen ? chosen[i] : i];
        set->sizes[set->labels[i]]++;
    }
    return BIOOPT_OK;
}

void labelling_clear(labelling *set)
{
    memory_free(set->labels);
    memory_free(set->sizes);
    *set = (labelling){0};
}

size_t labelling_smallest_class(const labelling *set)
{
    size_t smallest = 0;
    for (size_t c = 1; c < set->classes; c++) {
        smallest = set->sizes[c] < set->sizes[smallest] ? c : smallest;
    }
    return smallest;
}

static size_t test_size(const labelling *set, split_rule rule, size_t class)
{
    const size_t size = set->sizes[rule.equal_classes ? labelling_smallest_class(set) : class];
    const double exact = rule.test_fraction * (double)size;
    /* The published method rounds down. The nudge lets 0.3333 of 6 be 2. */
    const size_t rounded = (size_t)(rule.equal_classes ? floor(exact * 1.001) : round(exact));
    return MIN(MAX(rounded, 1), size - rule.least_train);
}

bioopt_status splits_init(split_set *splits, const labelling *set, split_rule rule, size_t count)
{
    *splits = (split_set){.set = set, .count = count, .train_size = set->samples};
    TRY(ALLOC(splits->test_sizes, set->classes));
    TRY(ALLOC(splits->tallies, 2 * set->classes));
    for (size_t c = 0; c < set->classes; c++) {
        splits->test_sizes[c] = test_size(set, rule, c);
        splits->train_size -= splits->test_sizes[c];
    }
    return ALLOC(splits->order, count * set->samples);
}

void splits_clear(split_set *splits)
{
    memory_free(splits->test_sizes);
    memory_free(splits->order);
    memory_free(splits->tallies);
    *splits = (split_set){0};
}

/* Selection sampling: a sample is tested with the chance (still wanted) / (still to come). */
static void draw_one(split_set *splits, rng *random, uint32_t *order)
{
    const labelling *set = splits->set;
    size_t *wanted = splits->tallies;
    size_t *to_come = splits->tallies + set->classes;
    for (size_t c = 0; c < set->classes; c++) {
        wanted[c] = splits->test_sizes[c];
        to_come[c] = set->sizes[c];
    }
    size_t next[2] = {0, splits->train_size};
    for (uint32_t i = 0; i < set->samples; i++) {
        const uint32_t class = set->labels[i];
        const bool tested = rng_below(random, to_come[class]--) < wanted[class];
        wanted[class] -= tested;
        order[next[tested]++] = i;
    }
}

void splits_draw(split_set *splits, rng *random)
{
    for (size_t split = 0; split < splits->count; split++) {
        draw_one(splits, random, splits->order + split * splits->set->samples);
    }
}

bioopt_status folds_deal(const labelling *set, size_t folds, rng *random, uint32_t *fold_of)
{
    uint32_t *deck = NULL;
    TRY(ALLOC(deck, set->samples));
    for (uint32_t i = 0; i < set->samples; i++) {
        deck[i] = i;
    }
    rng_shuffle(random, deck, set->samples);
    size_t dealt = 0;
    for (uint32_t class = 0; class < set->classes; class ++) {
        for (size_t i = 0; i < set->samples; i++) {
            if (set->labels[deck[i]] == class) {
                fold_of[deck[i]] = (uint32_t)(dealt++ % folds);
            }
        }
    }
    memory_free(deck);
    return BIOOPT_OK;
}
