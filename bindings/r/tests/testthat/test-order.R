reads <- c("GTACC", "ACGTA", "ACCTT")

test_that("reads are ordered from bases, a file or an environment", {
  found <- order_reads(reads, "ACGTACCTT")
  expect_equal(found$order, c(2, 1, 3))
  expect_equal(found[c("overlap", "sequence")], list(overlap = 6, sequence = "ACGTACCTT"))
  expect_true(found$proven_optimal && found$dm && !found$tied)
  expect_output(print(found), "proven to be the greatest")

  file <- tempfile(fileext = ".fa")
  writeLines(paste0(">read\n", reads), file)
  expect_equal(order_reads(file)$order, found$order)
  expect_equal(order_reads(assembly_env(reads))$order, found$order)
  expect_error(order_reads(assembly_env(reads), "ACGT"), class = "bioopt_argument_error")
})

test_that("a reverse complement has the other strand", {
  found <- order_reads(c("AAACCCAG", "TCCTGGGT"), both_strands = TRUE)
  expect_equal(found$overlap, 6)
  expect_setequal(found$strands, c(1, -1))
  env <- assembly_env(reads, both_strands = TRUE)
  expect_equal(env$reads, reads)
  layout <- solution(act(episode(env), 4))$layout
  expect_equal(as.list(layout[c("read", "reversed")]), list(read = 2, reversed = TRUE))
})

test_that("a matrix is read by rows", {
  scores <- rbind(c(NA, 1L, 0L), c(0L, NA, 0L), c(7L, 0L, NA))
  found <- order_scores(scores)
  expect_equal(found$order, c(3, 1, 2))
  expect_true(is.na(found$sequence))

  file <- tempfile(fileext = ".csv")
  utils::write.csv(scores, file)
  expect_equal(order_scores(file)$order, found$order)
  expect_equal(order_scores(scores, closed = TRUE, minimise = TRUE)$overlap, 0)
  expect_error(order_scores(scores[-1, ]), "square")

  dimnames(scores) <- list(letters[1:3], letters[1:3])
  expect_equal(order_scores(scores[, c("c", "a", "b")])$order, found$order)
  dimnames(scores) <- list(c("s-1", "s-2", "10"), c("s.1", "s.2", "X10"))
  expect_equal(order_scores(scores[, c(3, 1, 2)])$order, found$order)
})
