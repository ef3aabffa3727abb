bioopt_sources(board.c brick_moves.c environment.c game_moves.c instances.c outlook.c puzzle.c
               puzzle_generator.c puzzle_json.c records.c records_read.c records_write.c)
bioopt_sources(carve.c patch.c)
bioopt_sources(
  analysis/compare.c analysis/filter.c analysis/groups.c analysis/lineup.c analysis/measures.c
  analysis/standings.c analysis/trial.c)
bioopt_sources(accuracy.c alignment.c)
bioopt_sources(players/filling.c players/hint.c players/knapsack.c players/placer.c
               players/play_job.c players/play_options.c players/player.c players/shares.c players/solver.c)
bioopt_sources(players/clone.c players/design.c players/lattice.c)
bioopt_sources(cloning/imitation.c cloning/report.c cloning/syllabus.c cloning/trainer.c)
bioopt_sources(aligner/draft.c aligner/job.c aligner/kinship.c aligner/ladder.c aligner/partners.c
               aligner/poll.c aligner/realign.c aligner/result.c aligner/stretch.c aligner/view.c)
bioopt_kernels(aligner/pair_hmm_kernel.c)
