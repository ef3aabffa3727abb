bioopt_tests(optima puzzle)
