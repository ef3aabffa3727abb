# Rscript stored.R write|read FOLDER: saves R's objects of the folder's files, or prints what they hold.
library(bioopt)
given <- commandArgs(TRUE)
setwd(given[[2]])
chain <- hp_env("HPHPPHHPHH")

if (given[[1]] == "write") {
  saveRDS(list(
    counts = read_counts("cohort.kmx"),
    fit = gecko("table.tsv", "labels.tsv", size = 2, generations = 6, folds = 2, seed = 1),
    lesson = learn(chain, learner = "qlearning", episodes = 5, seed = 1),
    policy = read_policy("hp.exact.policy"),
    clone = read_clone("fcn.clone"),
    puzzles = read_puzzles("solved.jsonl"),
    contigs = read_contigs("contigs.gfa"),
    folding = fold(chain, seed = 1)
  ), "objects.rds")
}

with(readRDS("objects.rds"), {
  again <- tempfile()
  save_result(fit, again)
  write_contigs(contigs, file.path(again, "contigs.fa"))
  solved <- play_puzzles(puzzles, model = clone)
  cat(
    sum(as.matrix(counts)), as.character(predict(fit, "table.tsv", "labels.tsv")), dir(again),
    lesson$best$objective, play(policy, chain)$actions, unlist(lapply(solved, `[[`, "solution")),
    read_contigs(file.path(again, "contigs.fa"))$sequences$length, fold_episode(folding)$objective
  )
})
