bioopt_tests(ga pairs qlearning results)
