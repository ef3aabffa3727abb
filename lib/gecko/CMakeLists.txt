bioopt_sources(
  budget.c candidates.c cohort.c config.c confounders.c contigs.c evidence.c evidence_report.c
  experiment.c familiarity.c fitted.c forest_json.c grounds.c heat.c holdouts.c job.c kmer_graph.c
  model.c model_fit.c model_json.c noise.c outcome.c paper_config.c paper_filters.c
  perceptron_json.c permutation.c population.c predict.c prediction.c prediction_report.c
  ranking.c rates.c redundancy.c
  reranking.c roster.c row.c rows.c search.c selection.c selection_files.c selection_report.c
  selection_warnings.c settling.c shuffle.c sifting.c signatures.c sizing.c stability.c thinning.c
  top_list.c training.c values.c voting.c workbench.c)
