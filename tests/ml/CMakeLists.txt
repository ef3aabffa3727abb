bioopt_tests(correlation metrics splits svm)
bioopt_tests(noise tree)
bioopt_tests(network_files network_layers network_training)
