/* Looking into contigs, and writing them as FASTA and GFA. */
#include "assembly/contigs/contigs.h"

#include "core/text.h"

#include <inttypes.h>
#include <math.h>

enum { FASTA_WIDTH = 80 };

bioopt_contigs *contigs_retain(const bioopt_contigs *contigs)
{
    bioopt_contigs *shared = (bioopt_contigs *)contigs;
    owners_add(&shared->holders);
    return shared;
}

void bioopt_contigs_destroy(bioopt_contigs *contigs)
{
    if (contigs && owners_drop(&contigs->holders)) {
        sequences_clear(&contigs->sequences);
        memory_free(contigs->facts);
        memory_free(contigs->links);
        names_clear(&contigs->names);
        bioopt_options_destroy(contigs->options);
        memory_free(contigs);
    }
}

bioopt_status contigs_add_name(bioopt_contigs *contigs, const char *name)
{
    char numbered[32];
    text_format(numbered, sizeof numbered, "contig_%zu", contigs->names.count + 1);
    return names_add_distinct(&contigs->names, *name ? name : numbered);
}

static size_t bases_in_those_as_long(const sequence_list *sequences, size_t length)
{
    size_t bases = 0;
    for (size_t i = 0; i < sequences->count; i++) {
        bases += sequences_length(sequences, i) >= length ? sequences_length(sequences, i) : 0;
    }
    return bases;
}

/* By bisection, since contigs from a file are in no order. */
size_t contigs_n50(const bioopt_contigs *contigs)
{
    const sequence_list *sequences = &contigs->sequences;
    size_t low = 0;
    for (size_t high = sequences->longest; low < high;) {
        const size_t middle = (low + high + 1) / 2;
        if (2 * bases_in_those_as_long(sequences, middle) >= sequences_bases(sequences)) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

bioopt_status bioopt_contigs_shape(const bioopt_contigs *contigs, size_t *count, size_t *bases,
                                   size_t *n50)
{
    REQUIRE(contigs);
    GIVE(count, contigs->sequences.count);
    GIVE(bases, sequences_bases(&contigs->sequences));
    GIVE(n50, contigs_n50(contigs));
    return BIOOPT_OK;
}

bioopt_status bioopt_contigs_sequence(const bioopt_contigs *contigs, size_t index,
                                      const char **name, const char **bases, double *depth,
                                      int32_t *circular)
{
    REQUIRE(contigs && index < contigs->sequences.count);
    GIVE(name, names_at(&contigs->names, index));
    GIVE(bases, sequences_at(&contigs->sequences, index));
    GIVE(depth, contigs->facts[index].depth);
    GIVE(circular, contigs->facts[index].circular);
    return BIOOPT_OK;
}

static void write_record(const bioopt_contigs *contigs, size_t index, bioopt_buffer *text)
{
    const size_t length = sequences_length(&contigs->sequences, index);
    const contig_facts facts = contigs->facts[index];
    buffer_printf(text, ">%s length=%zu", names_at(&contigs->names, index), length);
    if (!isnan(facts.depth)) {
        buffer_printf(text, " depth=%.1f", facts.depth);
    }
    buffer_puts(text, facts.circular ? " circular=true\n" : "\n");
    for (size_t at = 0; at < length; at += FASTA_WIDTH) {
        buffer_append(text, sequences_at(&contigs->sequences, index) + at,
                      MIN(FASTA_WIDTH, length - at));
        buffer_puts(text, "\n");
    }
}

static void write_segment(const bioopt_contigs *contigs, size_t index, bioopt_buffer *text)
{
    buffer_printf(text, "S\t%s\t%s\tLN:i:%zu", names_at(&contigs->names, index),
                  sequences_at(&contigs->sequences, index),
                  sequences_length(&contigs->sequences, index));
    if (!isnan(contigs->facts[index].depth)) {
        buffer_printf(text, "\tDP:f:%.1f", contigs->facts[index].depth);
    }
    buffer_puts(text, "\n");
}

static void write_link(const bioopt_contigs *contigs, contig_link link, bioopt_buffer *text)
{
    buffer_printf(text, "L\t%s\t%c\t%s\t%c\t%" PRIu32 "M\n",
                  names_at(&contigs->names, link.from / 2), "+-"[link.from % 2],
                  names_at(&contigs->names, link.to / 2), "+-"[link.to % 2], link.overlap);
}

static void write_gfa(const bioopt_contigs *contigs, bioopt_buffer *text)
{
    buffer_puts(text, "H\tVN:Z:1.0\n");
    for (size_t i = 0; i < contigs->sequences.count; i++) {
        write_segment(contigs, i, text);
    }
    for (uint32_t i = 0; i < contigs->sequences.count; i++) {
        if (contigs->facts[i].circular) {
            write_link(contigs, (contig_link){2 * i, 2 * i, 0}, text);
        }
    }
    for (size_t i = 0; i < contigs->link_count; i++) {
        write_link(contigs, contigs->links[i], text);
    }
}

bioopt_status bioopt_contigs_format(const bioopt_contigs *contigs, bioopt_format format,
                                    bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    REQUIRE(contigs && (format == BIOOPT_FORMAT_FASTA || format == BIOOPT_FORMAT_GFA));
    bioopt_buffer draft = {0};
    if (format == BIOOPT_FORMAT_GFA) {
        write_gfa(contigs, &draft);
    } else {
        for (size_t i = 0; i < contigs->sequences.count; i++) {
            write_record(contigs, i, &draft);
        }
    }
    return buffer_hand_over(&draft, BIOOPT_OK, text);
}
