bioopt_sources(curve.c exploration.c job.c learning.c lesson.c policy.c policy_file.c)
bioopt_sources(greedy.c random.c)
bioopt_sources(q_agent.c q_compact.c q_exact.c q_table.c qlearning.c)
bioopt_sources(ga.c ga_genes.c ga_links.c ga_population.c hybrid.c)
