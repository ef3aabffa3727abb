library(testthat)
library(bioopt)

test_check("bioopt")
