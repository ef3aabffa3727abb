bioopt_tests(svm)
