bioopt_tests(batch builder)
