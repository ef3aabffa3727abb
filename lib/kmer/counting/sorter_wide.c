#include "kmer/kmer.h"

typedef kmer word;

#include "kmer/counting/sorter_template.h"

const kmer_sorter sorter_wide = {scan, drain};
