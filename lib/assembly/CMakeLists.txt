bioopt_sources(assembly.c bound.c contigs.c consensus.c generator.c layout.c overlaps.c rules.c sequences.c standard.c)
