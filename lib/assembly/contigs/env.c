/* The graph of contigs as an assembly environment. */
#include "assembly/assembly.h"
#include "assembly/contigs/contigs.h"

bioopt_status bioopt_contigs_env(const bioopt_contigs *contigs, const bioopt_options *options,
                                 bioopt_env **env)
{
    REQUIRE_OUT(env);
    REQUIRE(contigs);
    given_overlap *overlaps = NULL;
    TRY(ALLOC(overlaps, contigs->link_count));
    for (size_t i = 0; i < contigs->link_count; i++) {
        const contig_link link = contigs->links[i];
        overlaps[i] = (given_overlap){link.from, link.to, link.overlap};
    }
    const bioopt_status status = assembly_from_graph(&contigs->sequences, overlaps,
                                                     contigs->link_count, "contigs", options, env);
    memory_free(overlaps);
    return status;
}

bioopt_status contigs_read_env(stream *input, const bioopt_options *options, bioopt_env **env)
{
    bioopt_contigs *contigs = NULL;
    TRY(contigs_read(input, &contigs));
    const bioopt_status status = bioopt_contigs_env(contigs, options, env);
    bioopt_contigs_destroy(contigs);
    return status;
}
