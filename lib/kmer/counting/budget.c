/* The program and its lists of samples come off the top. A fifth of the rest is left to the
 * allocator, whose free memory is resident too. The remainder goes to the threads' scratch space,
 * to finished samples, and to the lanes. */
#include "kmer/counting/budget.h"

#include "core/limits.h"
#include "core/memory.h"
#include "core/text.h"

#include <string.h>

enum {
    MEGABYTE = 1 << 20,
    PROGRAM_BYTES = 12 * MEGABYTE,
    BYTES_PER_FILE = 2500,
    COPIES_OF_SHEET = 3,
    READER_BYTES = 2 * MEGABYTE,
    LEAST_LANE = 16 * MEGABYTE,
    FEWEST_SPAN_KMERS = 1 << 16,
    MOST_SPAN_KMERS = 1 << 23,
    SPARE_DESCRIPTORS = 32,
    DESCRIPTORS_PER_THREAD = 8,
};

static size_t fixed_bytes(const bioopt_sheet *sheet)
{
    size_t bytes = PROGRAM_BYTES;
    for (size_t s = 0; s < sheet->names.count; s++) {
        for (size_t f = 0; f < sheet->samples[s].file_count; f++) {
            bytes +=
                BYTES_PER_FILE + COPIES_OF_SHEET * strlen(sheet->samples[s].files[f].from.name);
        }
    }
    return bytes;
}

/* Sorting takes two arrays of k-mers with counts. */
static size_t bytes_per_sorted(int64_t k)
{
    return 4 * word_size(k);
}

static size_t thread_bytes(int64_t k, size_t span_kmers)
{
    return READER_BYTES + word_size(k) * BATCH_BASES * 3 / 2 + bytes_per_sorted(k) * span_kmers;
}

static size_t threads_that_fit(budget_request request, size_t whole)
{
    const size_t descriptors = limit_on_open_files();
    const size_t by_files =
        (descriptors - MIN(descriptors, SPARE_DESCRIPTORS)) / DESCRIPTORS_PER_THREAD;
    const size_t by_memory = whole / 3 / thread_bytes(request.k, FEWEST_SPAN_KMERS);
    return MAX(MIN(request.threads, MIN(by_files, by_memory)), 1);
}

static void divide(budget_request request, size_t samples, count_budget *budget)
{
    const size_t threads = threads_that_fit(request, budget->whole);
    const size_t span_kmers = budget->whole / 16 / threads / bytes_per_sorted(request.k);
    budget->threads = threads;
    budget->span_kmers = MIN(MAX(span_kmers, FEWEST_SPAN_KMERS), MOST_SPAN_KMERS);
    budget->finished = samples > 1 ? budget->whole / 5 : 0;
    const size_t for_lanes =
        budget->whole - budget->finished - threads * thread_bytes(request.k, budget->span_kmers);
    const size_t lanes =
        MIN(MIN(request.most_lanes, samples), MIN(threads, for_lanes / LEAST_LANE));
    budget->lanes = lanes > MAX(threads / 2, 1) ? lanes : 1; /* so few would take turns anyway */
    budget->lane = for_lanes / budget->lanes;
}

bioopt_status budget_make(const bioopt_sheet *sheet, budget_request request, count_budget *budget)
{
    const size_t fixed = fixed_bytes(sheet);
    const size_t least_whole = (LEAST_LANE + thread_bytes(request.k, FEWEST_SPAN_KMERS)) / 4 * 5;
    const size_t least = fixed + least_whole / 4 * 5;
    if (request.memory < least) {
        return FAIL(
            BIOOPT_ERROR_OPTION,
            "memory is %.3gM, which is too little to count %zu sample%s: give at least %zuM",
            (double)request.memory / MEGABYTE, sheet->names.count, text_plural(sheet->names.count),
            least / MEGABYTE + 1);
    }
    budget->whole = (request.memory - fixed) / 5 * 4;
    budget->matrix = request.memory / 4;
    budget->tidy_above = resident_memory() + budget->whole;
    divide(request, sheet->names.count, budget);
    return BIOOPT_OK;
}

void budget_tidy(const count_budget *budget)
{
    if (resident_memory() > budget->tidy_above) {
        memory_give_back();
    }
}
