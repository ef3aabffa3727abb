
bioopt_sources(json.c)
