study <- simulate_study()
x <- study$x
y <- study$y
fit <- quick_gecko(x, y)

test_that("the planted feature is found, and the levels keep their order", {
  expect_true("gene1" %in% fit$signature)
  expect_identical(fit$held_out$predicted, setNames(y, rownames(x)))
  expect_equal(fit$held_out$balanced_accuracy, 1)
  expect_identical(suppressWarnings(predict(fit, x)), setNames(y, rownames(x)))
  scores <- predict(fit, x, type = "details")$scores
  expect_identical(colnames(scores), levels(y))
  expect_identical(max.col(scores), as.integer(y))
  expect_gt(coef(fit)["ill", "gene1"], 0)
  expect_equal(fit$abundances, x[, fit$signature], tolerance = 1e-6)
  expect_equal(summary(fit)$means["gene1", ], c(tapply(x[, 1], y, mean)), tolerance = 1e-6)
  expect_output(print(summary(fit)), "gene1 +highest in ill.*Mean value")
})

test_that("overlapping k-mers give one feature and their contig", {
  locus <- "ACGGTCATTGCAAGCTTAGGCAT"
  kmers <- sapply(1:3, function(i) x[, 1] + x[, i + 1] / 100)
  colnames(kmers) <- substring(locus, 1:3, 21:23)
  found <- suppressWarnings(gecko(kmers, y, size = 1, values = "log"))
  expect_identical(found$contigs, setNames(locus, found$signature))
  expect_setequal(c(found$signature, found$redundant[[1]]), colnames(kmers))
  expect_true(all(is.na(fit$contigs)))
})

test_that("ordered factors, unused levels and UTF-8 names are kept", {
  levels <- c("z\u00e9ro", "unused", iconv("\u00e9lev\u00e9", "UTF-8", "latin1"))
  given <- ordered(levels[c(1, 3)][y], levels)
  expect_identical(levels(quick_gecko(x, 5 * as.integer(y))$labels), c("5", "10"))
  colnames(x)[[1]] <- "TNF-\u03b1"
  found <- quick_gecko(x, given)
  expect_true("TNF-\u03b1" %in% found$signature)
  expect_identical(unname(predict(found, x, type = "details")$predicted), given)
})

test_that("every form of a table gives the same result", {
  expect_identical(quick_gecko(as.data.frame(x), y)$files, fit$files)
  expect_identical(quick_gecko(data.frame(x, status = y), "status")$files, fit$files)
  expect_identical(quick_gecko(x, rev(setNames(y, rownames(x))))$files, fit$files)
  expect_identical(quick_gecko(x, data.frame(sample = rownames(x), class = y))$labels, fit$labels)
  skip_if_not_installed("SummarizedExperiment")
  experiment <- SummarizedExperiment::SummarizedExperiment(t(x), colData = data.frame(status = y))
  expect_identical(quick_gecko(experiment, "status")$files, fit$files)
  expect_error(gecko(experiment, "state"), "no column state")
})

test_that("set.seed makes a run repeat, and a given seed leaves R's generator alone", {
  after_seed <- function(seed) {
    set.seed(seed)
    quick_gecko(x, y, seed = NULL)$history
  }
  expect_identical(after_seed(3), after_seed(3))
  expect_false(identical(after_seed(3), after_seed(4)))
  before <- .Random.seed
  quick_gecko(x, y)
  expect_identical(.Random.seed, before)
})

test_that("bad input gives a classed error that names the cause", {
  expect_error(gecko(t(x), y), "transpose", class = "bioopt_input_error")
  expect_error(gecko(t(x[1:25, ]), setNames(y, rownames(x))[1:25]), "transpose")
  expect_error(predict(fit, t(x)), "transpose")
  expect_error(predict(quick_gecko(unname(x), y), unname(x)[, -2]), "24 unnamed features")
  expect_error(gecko(data.frame(x, status = y), "state"), "no column.* state")
  expect_error(gecko(x, y[-1]), "39 classes")
  expect_error(gecko(data.frame(x, site = "a"), y), "site is not numeric")
  expect_error(gecko(replace(x, 2, NA), y), "s2", class = "bioopt_input_error")
  expect_error(gecko(x, y, sise = 2), "sise", class = "bioopt_option_error")
  expect_error(gecko(x, y, 2), "needs a name")
  expect_error(gecko(x, y, size = 1:2), "one value")
  expect_error(gecko(tempfile()), class = "bioopt_file_error")
})

test_that("options take dots, and are listed", {
  expect_null(quick_gecko(x, y, test.fraction = 0)$held_out)
  expect_identical(subset(bioopt_options("gecko"), name == "size")$type, "int")
  expect_match(capture_messages(quick_gecko(x, y, progress = TRUE)), "={20}", all = FALSE)
})

test_that("a revived result predicts and saves", {
  folder <- tempfile()
  save_result(revived(fit), folder)
  expect_error(save_result(fit, folder), class = "bioopt_error")
  save_result(fit, folder, replace = TRUE)
  scores <- function(model) predict(model, x, type = "details")$scores[, levels(y)]
  expect_identical(scores(revived(fit)), scores(fit))
  expect_identical(scores(read_model(file.path(folder, "model.json"))), scores(fit))
  path <- tempfile()
  write_model(revived(fit), path)
  expect_identical(readLines(path), readLines(file.path(folder, "model.json")))
})

test_that("k-mers are counted from a data frame, and survive", {
  files <- c(tempfile(), tempfile())
  writeLines(c(">r", "AAAAC"), files[[1]])
  writeLines(c(">r", "GTTT"), files[[2]])
  counts <- count_kmers(data.frame(sample = c("a \"1\"", "b"), reads = files), k = 3)
  expected <- matrix(c(2, 1, 1, 1), 2, dimnames = list(c("a \"1\"", "b"), c("AAA", "AAC")))
  expect_identical(as.matrix(revived(counts)), expected)
  expect_identical(c(as.matrix(counts, kmers = c("TTT", "CCC"))), c(2, 1, 0, 0))
  expect_identical(c(as.matrix(count_kmers(reads = files, k = 3))), c(3, 2))
  write_counts(counts, files[[1]])
  expect_identical(as.matrix(read_counts(files[[1]])), expected)
})

test_that("pictures are drawn, and leave the device's settings alone", {
  pdf(NULL)
  on.exit(dev.off())
  before <- par("mfrow", "mar", "cex")
  expect_silent(plot(fit))
  expect_silent(plot(quick_gecko(x, y, test_fraction = 0)))
  expect_silent(plot(fit$held_out))
  expect_identical(par("mfrow", "mar", "cex"), before)
})

test_that("a frame's own columns give sizes and splits, and predict remembers the fit", {
  set.seed(1)
  counts <- matrix(rpois(40 * 30, 50), 40, dimnames = list(NULL, paste0("g", 1:30)))
  frame <- data.frame(counts, status = rep(0:1, 20))
  frame$g3 <- frame$g3 * (1 + 3 * frame$status)
  fit <- suppressWarnings(gecko(frame, "status", size = 1, generations = 3))
  expect_equal(as.character(predict(fit, frame[1:2, ])), c("0", "1"))

  frame$library_size <- 1e4
  frame$split <- rep(c("train", "test"), c(30, 10))
  fit <- suppressWarnings(gecko(frame, "status", size = 1, generations = 3))
  expect_equal(unname(fit$abundances[, "g3"]), frame$g3 * 100)
  expect_equal(names(fit$held_out$predicted), paste0("s", 31:40))
  expect_equal(as.character(predict(fit, frame[1:2, c("g3", "library_size")])), c("0", "1"))

  names(frame)[1:2] <- "twice"
  expect_error(gecko(frame, "status"), "both called 'twice'")
})

for (classifier in c("forest", "network")) {
  test_that(paste("a", classifier, "has importances, and scores that sum to 1"), {
    fit <- gecko(
      iris, "Species",
      size = 2, classifier = classifier, generations = 5, values = "log", test_fraction = 0
    )
    expect_equal(colnames(coef(fit)), fit$model$features)
    expect_equal(sum(coef(fit)["importance", ]), 1)
    expect_equal(unname(rowSums(predict(fit, iris, type = "scores"))), rep(1, 150))
    expect_output(print(summary(fit)), "importance")
    expect_output(print(fit$model), "setosa, versicolor")
  })
}
