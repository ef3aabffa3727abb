bioopt_tests(carve optima puzzle records)
bioopt_tests(analysis measures)
bioopt_tests(alignment)
bioopt_tests(players)
