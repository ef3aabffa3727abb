bioopt_tests(optima)
