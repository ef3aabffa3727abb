bioopt_sources(batch.c builder.c custom.c env.c episode.c)
