#include "kmer/kmer.h"

#include <string.h>

const uint8_t kmer_base_codes[256] = {
    ['A'] = KMER_IS_BASE + 0, ['a'] = KMER_IS_BASE + 0, ['C'] = KMER_IS_BASE + 1,
    ['c'] = KMER_IS_BASE + 1, ['G'] = KMER_IS_BASE + 2, ['g'] = KMER_IS_BASE + 2,
    ['T'] = KMER_IS_BASE + 3, ['t'] = KMER_IS_BASE + 3, ['U'] = KMER_IS_BASE + 3,
    ['u'] = KMER_IS_BASE + 3,
};

bool kmer_parse(const char *letters, size_t length, int64_t k, kmer *value)
{
    unsigned all_bases = KMER_IS_BASE;
    kmer parsed = 0;
    for (size_t i = 0; i < length; i++) {
        const unsigned code = kmer_base_codes[(uint8_t)letters[i]];
        all_bases &= code;
        parsed = parsed << 2 | (code & 3);
    }
    *value = parsed;
    return all_bases != 0 && length == (size_t)k;
}

void kmer_spell(kmer value, int64_t k, char *letters)
{
    static const char pairs[] = "AAACAGATCACCCGCTGAGCGGGTTATCTGTT";
    for (; k >= 2; k -= 2, value >>= 4) {
        memcpy(letters + k - 2, pairs + 2 * (size_t)(value & 15), 2);
    }
    if (k == 1) {
        letters[0] = "ACGT"[value & 3];
    }
}

kmer kmer_canonical(kmer value, int64_t k)
{
    const kmer opposite = kmer_opposite(value, k);
    return opposite < value ? opposite : value;
}

bioopt_status kmer_from_name(const char *name, kmer_spec spec, kmer *value)
{
    if (!kmer_parse(name, strlen(name), spec.k, value)) {
        return FAIL(BIOOPT_ERROR_INPUT, "the feature '%s' is not a k-mer of %d bases", name,
                    (int)spec.k);
    }
    if (!spec.stranded) {
        *value = kmer_canonical(*value, spec.k);
    }
    return BIOOPT_OK;
}

int kmer_compare(const void *a, const void *b)
{
    const kmer left = *(const kmer *)a;
    const kmer right = *(const kmer *)b;
    return (left > right) - (left < right);
}

const char *kmer_strand_name(bool stranded)
{
    return stranded ? "stranded" : "canonical";
}

void kmer_spec_digest(digester *sum, const kmer_spec *spec)
{
    digest_number(sum, (uint64_t)spec->k);
    digest_number(sum, spec->stranded);
    digest_text(sum, trim_describe(&spec->trim).text);
}
