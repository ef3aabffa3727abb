bioopt_tests(qlearning results)
