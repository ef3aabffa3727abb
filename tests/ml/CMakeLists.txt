bioopt_tests(correlation metrics splits svm)
