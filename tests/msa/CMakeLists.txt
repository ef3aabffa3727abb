bioopt_tests(optima puzzle)
bioopt_tests(measures)
bioopt_tests(alignment)
bioopt_tests(players)
