bioopt_tests(metrics splits svm)
