bioopt_tests(pairs qlearning results)
