/* A k-mer as a number: two bits a base (A, C, G, T are 0 to 3) with the first base highest, so that
 * numerical order is alphabetical order. */
#pragma once

#include "core/digest.h"
#include "kmer/trim_rules.h"

enum { KMER_MAX_K = 64 };

__extension__ typedef unsigned __int128 kmer;

#define KMER_LAST (~(kmer)0)

/* Everything that decides which k-mers a read gives. */
typedef struct {
    int64_t k;
    bool stranded;
    trim_rules trim;
} kmer_spec;

void kmer_spec_digest(digester *sum, const kmer_spec *spec);

/* For each byte, KMER_IS_BASE plus its two bits if it is a base, and otherwise 0. */
enum { KMER_IS_BASE = 4 };
extern const uint8_t kmer_base_codes[256];

/* A number whose lowest `bits` bits are set, for up to 128 of them. */
static inline kmer kmer_mask(size_t bits)
{
    return bits == 0 ? 0 : KMER_LAST >> (128 - bits);
}

/* The number of bits up to the highest that is set. */
static inline unsigned kmer_bit_length(kmer value)
{
    const uint64_t high = (uint64_t)(value >> 64);
    if (high != 0) {
        return 128 - (unsigned)__builtin_clzll(high);
    }
    return value == 0 ? 0 : 64 - (unsigned)__builtin_clzll((uint64_t)value);
}

/* A hash of 1 to 64 bits. */
static inline size_t kmer_hash(kmer value, unsigned bits)
{
    const uint64_t folded = (uint64_t)value + (uint64_t)(value >> 64) * 0xD6E8FEB86659FD93;
    return folded * 0x9E3779B97F4A7C15 >> (64 - bits);
}

/* False unless the `length` letters are k bases. */
bool kmer_parse(const char *letters, size_t length, int64_t k, kmer *value);

/* Writes k letters, and no zero byte. */
void kmer_spell(kmer value, int64_t k, char *letters);

static inline uint64_t kmer_reverse_bases(uint64_t bases)
{
    bases = (bases >> 2 & 0x3333333333333333) | (bases & 0x3333333333333333) << 2;
    bases = (bases >> 4 & 0x0F0F0F0F0F0F0F0F) | (bases & 0x0F0F0F0F0F0F0F0F) << 4;
    return __builtin_bswap64(bases);
}

/* The reverse complement. */
static inline kmer kmer_opposite(kmer value, int64_t k)
{
    const kmer reversed = (kmer)kmer_reverse_bases((uint64_t)value) << 64 |
                          kmer_reverse_bases((uint64_t)(value >> 64));
    return ~reversed >> (128 - 2 * k);
}

/* The alphabetically smaller of a k-mer and its reverse complement. */
kmer kmer_canonical(kmer value, int64_t k);

/* The k-mer under which `name` is counted; an error if it is not k bases. */
CHECKED bioopt_status kmer_from_name(const char *name, kmer_spec spec, kmer *value);

/* For qsort() and bsearch(). */
int kmer_compare(const void *a, const void *b);

/* "stranded" or "canonical". */
const char *kmer_strand_name(bool stranded);
