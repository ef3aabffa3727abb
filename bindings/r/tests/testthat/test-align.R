sequences <- c(
  "a first" = "GGCUACGUAGCUCAGUUGGuuagagcNR", b = "GGCUACGGCUCAGUUGGuuagagcNR", c = "CUCAGUUGG"
)

test_that("a vector, a list and a file give one alignment of the same letters", {
  aligned <- align(sequences, seed = 1)
  expect_equal(gsub("-", "", c(aligned)), sequences)
  expect_length(unique(nchar(aligned)), 1)
  expect_equal(c(align(strsplit(sequences, ""), seed = 1)), c(aligned))
  path <- tempfile()
  write_alignment(sequences, path)
  expect_equal(c(align(path, seed = 1)), c(aligned))
  expect_equal(gsub("-", "", c(refine(aligned))), sequences)
  expect_output(print(aligned), "3 sequences, \\d+ columns\na first GGC")
})

test_that("accuracy counts pairs of bases", {
  expect_equal(
    alignment_accuracy(c(a = "AC-", b = "A-C"), c(b = "AC", a = "AC")),
    c(precision = 1, recall = 0.5, f1 = 2 / 3)
  )
})

test_that("annotation lasts until the rows change, and rows outlast serialising", {
  path <- tempfile(fileext = ".sto")
  writeLines(c("# STOCKHOLM 1.0", "a GAC", "b G.C", "#=GC SS_cons <.>", "//"), path)
  alignment <- read_alignment(path)
  write_alignment(alignment, path)
  expect_match(readLines(path), "SS_cons", all = FALSE)
  write_alignment(unserialize(serialize(alignment, NULL)), path, "clustal")
  expect_equal(c(read_alignment(path)), c(a = "GAC", b = "G-C"))
  alignment[["b"]] <- "GC-"
  write_alignment(alignment, path)
  expect_equal(readLines(path), c("# STOCKHOLM 1.0", "", "a GAC", "b GC-", "//"))
})

test_that("bad input is refused by name", {
  expect_error(align(c(p = "MKLV", q = "MKV")), "'p' looks like prot", class = "bioopt_input_error")
  expect_error(refine(sequences), "not aligned", class = "bioopt_input_error")
  expect_error(align(list("ACGT", 5)), "item 2", class = "bioopt_input_error")
  expect_error(align(tempfile()), class = "bioopt_file_error")
})

test_that("a data frame's columns are not taken for sequences", {
  expect_error(align(data.frame(sequence = c("ACGT", "GTAA"))), "column of sequences")
})
