bioopt_sources(
  bound.c chain.c chain_list.c chain_list_read.c contacts.c contacts_file.c environment.c fold_job.c
  fold_many.c folding.c folding_report.c hints.c instance.c lattice.c pdb.c picture.c playback.c
  pockets.c surroundings.c sequence.c standard.c steering.c symmetry.c tails.c)
bioopt_sources(
  exact/board.c exact/exact.c exact/plan.c exact/search.c)
bioopt_sources(
  stochastic/arena.c stochastic/beam.c stochastic/blueprint.c stochastic/exchange.c
  stochastic/growth.c stochastic/perm.c stochastic/seedbed.c stochastic/torus.c stochastic/walker.c)
bioopt_sources(
  threading/cores.c threading/loops.c threading/motifs.c threading/shell.c threading/threader.c
  threading/threading.c)
