bioopt_sources(tours/branching.c tours/breeding.c tours/circuit.c tours/degrees.c tours/descent.c
               tours/graph.c tours/matching.c tours/one_tree.c tours/patching.c tours/subtours.c
               tours/ties.c tours/tours.c)

bioopt_sources(assembly.c bound.c contigs.c consensus.c generator.c layout.c overlaps.c rules.c sequences.c standard.c)
bioopt_sources(
  assembler/bridges.c assembler/cleaning.c assembler/delivery.c assembler/drafts.c assembler/intake.c
  assembler/job.c assembler/polish.c assembler/read_store.c assembler/read_through.c
  assembler/rescue.c assembler/sightings.c
  assembler/unitigs.c assembler/variants.c assembler/words.c)
bioopt_sources(contigs_compare.c contigs_env.c contigs_match.c contigs_read.c contigs_report.c)
bioopt_sources(order/merging.c order/order_job.c order/ordering.c order/read_search.c order/read_set.c
               order/scores.c order/sparse.c order/tsplib.c)
