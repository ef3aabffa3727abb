/* Contigs, described for a person or as JSON. */
#include "assembly/contigs/compare.h"
#include "core/text.h"
#include "io/json.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_LISTED = 10 };

/* Rounded down, so that only all of something is 100%. */
static double percent(double share)
{
    return floor(share * 1e4 + 1e-6) / 100;
}

static double explained_share(const bioopt_contigs *contigs)
{
    return contigs->reads > 0 ? (double)contigs->explained_reads / (double)contigs->reads : NAN;
}

static void print_contig(const bioopt_contigs *contigs, size_t index,
                         const contig_comparison *against, bioopt_buffer *text)
{
    const contig_facts facts = contigs->facts[index];
    buffer_show(text, "  %s: %zu bases", names_at(&contigs->names, index),
                sequences_length(&contigs->sequences, index));
    if (!isnan(facts.depth)) {
        buffer_printf(text, ", depth %.1f", facts.depth);
    }
    buffer_puts(text, facts.circular ? ", circular" : "");
    if (against && against->each[index].aligned == 0) {
        buffer_puts(text, ", not in the reference");
    } else if (against && against->each[index].misjoins > 0) {
        const size_t misjoins = against->each[index].misjoins;
        buffer_printf(text, ", %zu misjoin%s", misjoins, text_plural(misjoins));
    }
    buffer_puts(text, "\n");
}

static void print_reads(const bioopt_contigs *contigs, bioopt_buffer *text)
{
    buffer_printf(text, "The contigs explain %.2f%% of %" PRIu64 " read%s.",
                  percent(explained_share(contigs)), contigs->reads, text_plural(contigs->reads));
    if (!isnan(contigs->fragment_length)) {
        buffer_printf(text, " The median fragment has %.0f bases.", contigs->fragment_length);
    }
    buffer_puts(text, "\n");
}

static void print_comparison(const contig_comparison *against, bioopt_buffer *text)
{
    if (against->whole.aligned == 0) {
        buffer_puts(text, "No contig aligns with the reference.\n");
        return;
    }
    buffer_printf(text,
                  "Against the reference: genome fraction %.2f%%, identity %.2f%%, %zu misjoin%s. "
                  "Spells it exactly (DM): %s.\n",
                  percent(genome_fraction_of(against)), percent(identity_of(against->whole)),
                  against->whole.misjoins, text_plural(against->whole.misjoins),
                  against->dm ? "yes" : "no");
}

static void print_report(const bioopt_contigs *contigs, const contig_comparison *against,
                         bioopt_buffer *text)
{
    const size_t count = contigs->sequences.count;
    buffer_printf(text, "%zu contig%s, %zu bases, N50 %zu\n", count, text_plural(count),
                  sequences_bases(&contigs->sequences), contigs_n50(contigs));
    for (size_t i = 0; i < MIN(count, MOST_LISTED); i++) {
        print_contig(contigs, i, against, text);
    }
    if (count > MOST_LISTED) {
        buffer_printf(text, "  and %zu more\n", count - MOST_LISTED);
    }
    if (contigs->reads > 0) {
        print_reads(contigs, text);
    }
    if (against) {
        print_comparison(against, text);
    }
}

static void put_agreement(json_writer *json, agreement found)
{
    json_put_count(json, "aligned_length", found.aligned);
    json_put_real(json, "identity", identity_of(found));
    json_put_count(json, "misjoins", found.misjoins);
}

static void put_contig(json_writer *json, const bioopt_contigs *contigs, size_t index,
                       const contig_comparison *against)
{
    json_open_object(json, NULL);
    json_put_text(json, "name", names_at(&contigs->names, index));
    json_put_count(json, "length", sequences_length(&contigs->sequences, index));
    json_put_real(json, "depth", contigs->facts[index].depth);
    json_put_flag(json, "circular", contigs->facts[index].circular);
    if (against) {
        put_agreement(json, against->each[index]);
    }
    json_put_text(json, "sequence", sequences_at(&contigs->sequences, index));
    json_close(json);
}

static void put_reads(json_writer *json, const bioopt_contigs *contigs)
{
    json_put_count(json, "reads", contigs->reads);
    json_put_count(json, "read_bases", contigs->bases);
    json_put_count(json, "paired_reads", contigs->paired_reads);
    json_put_count(json, "explained_reads", contigs->explained_reads);
    json_put_real(json, "explained_fraction", explained_share(contigs));
    json_put_real(json, "fragment_length", contigs->fragment_length);
}

static bioopt_status write_json(const bioopt_contigs *contigs, const contig_comparison *against,
                                bioopt_buffer *text)
{
    json_writer json = json_begin_writing();
    json_put_count(&json, "contigs", contigs->sequences.count);
    json_put_count(&json, "total_length", sequences_bases(&contigs->sequences));
    json_put_count(&json, "longest", contigs->sequences.longest);
    json_put_count(&json, "n50", contigs_n50(contigs));
    json_put_count(&json, "links", contigs->link_count);
    if (against) {
        json_put_real(&json, "genome_fraction", genome_fraction_of(against));
        put_agreement(&json, against->whole);
        json_put_flag(&json, "dm", against->dm);
    }
    if (contigs->options) {
        put_reads(&json, contigs);
    }
    json_put_origin(&json, contigs->options);
    json_open_array(&json, "sequences");
    for (size_t i = 0; i < contigs->sequences.count; i++) {
        put_contig(&json, contigs, i, against);
    }
    json_close(&json);
    return json_end_writing(&json, JSON_READABLE, text);
}

bioopt_status bioopt_contigs_report(const bioopt_contigs *contigs, const bioopt_contigs *reference,
                                    bioopt_format format, bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    REQUIRE(contigs && (format == BIOOPT_FORMAT_TEXT || format == BIOOPT_FORMAT_JSON));
    contig_comparison found = {0};
    const contig_comparison *against = reference ? &found : NULL;
    bioopt_status status = reference ? contigs_compare(contigs, reference, &found) : BIOOPT_OK;
    bioopt_buffer draft = {0};
    if (status == BIOOPT_OK && format == BIOOPT_FORMAT_JSON) {
        status = write_json(contigs, against, &draft);
    } else if (status == BIOOPT_OK) {
        print_report(contigs, against, &draft);
    }
    contig_comparison_clear(&found);
    return buffer_hand_over(&draft, status, text);
}
