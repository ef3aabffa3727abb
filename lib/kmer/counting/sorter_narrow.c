#include <stdint.h>

typedef uint64_t word;

#include "kmer/counting/sorter_template.h"

const kmer_sorter sorter_narrow = {scan, drain};
