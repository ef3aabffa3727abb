bioopt_tests(batch builder properties)
