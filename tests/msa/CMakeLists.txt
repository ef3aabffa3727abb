bioopt_tests(optima puzzle)
bioopt_tests(analysis measures)
bioopt_tests(alignment)
bioopt_tests(players)
