bioopt_sources(bound.c environment.c hints.c instance.c lattice.c picture.c sequence.c standard.c steering.c)
