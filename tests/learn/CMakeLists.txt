bioopt_tests(ga pairs qlearning results)
bioopt_tests(beam dqn nrpa)
