#include "kmer/storage/part.h"

#include "core/memory.h"
#include "core/text.h"

#include <math.h>

static const option_spec part_specs[] = {
    {"part", OPTION_TEXT, 0, NULL, NULL,
     .help = "Merge only one part of the k-mers, such as 2/8. Join all the parts afterwards."},
};
const option_group part_options = {part_specs, LENGTH(part_specs)};

static bool parse_part(const char *text, int64_t *number, int64_t *count)
{
    const char *slash = strchr(text, '/');
    char first[16];
    return slash &&
           text_format(first, sizeof first, "%.*s", (int)(slash - text), text) < sizeof first &&
           text_to_int(first, number) && text_to_int(slash + 1, count);
}

bioopt_status part_read_option(const bioopt_options *options, matrix_part *part)
{
    const char *text = NULL;
    TRY(options_read(options, &part_options, (void *)&text));
    int64_t number = 1;
    int64_t count = 1;
    if (text && !(parse_part(text, &number, &count) && number >= 1 && number <= count &&
                  count <= MOST_PARTS)) {
        return FAIL(BIOOPT_ERROR_OPTION,
                    "option part must be like 2/8, from 1/N to N/N with N at most %d, not '%s'",
                    MOST_PARTS, text);
    }
    *part = (matrix_part){(uint32_t)number - 1, (uint32_t)count};
    return BIOOPT_OK;
}

/* A canonical k-mer is the smaller of two, so a share 1 - (1 - x)^2 of them lie in the first x of
 * the range. Division and square root are exactly rounded, so every machine agrees. */
static kmer part_start(uint32_t index, uint32_t count, const kmer_spec *spec)
{
    const double share = (double)index / (double)count;
    const double fraction = spec->stranded ? share : 1 - sqrt(1 - share);
    return (kmer)(uint32_t)ldexp(fraction, 32) << 96 >> (128 - 2 * spec->k);
}

kmer_range part_range(matrix_part part, const kmer_spec *spec)
{
    const kmer low = part_start(part.index, part.count, spec);
    if (part.index + 1 == part.count) {
        return (kmer_range){low, KMER_LAST};
    }
    const kmer end = part_start(part.index + 1, part.count, spec);
    return end > low ? (kmer_range){low, end - 1} : (kmer_range){1, 0};
}
