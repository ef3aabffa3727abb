#include <stdint.h>

typedef uint64_t word;

#include "kmer/sorter_template.h"

const kmer_sorter sorter_narrow = {scan, drain};
