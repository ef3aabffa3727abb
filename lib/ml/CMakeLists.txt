bioopt_sources(correlation.c groups.c levels.c liblinear.c metrics.c splits.c scorer.c)
bioopt_sources(forest.c forest_batch.c perceptron.c perceptron_batch.c svm_batch.c tree.c)
bioopt_kernels(correlation_kernel.c inputs_kernel.c svm_kernel.c tree_kernel.c)
add_subdirectory(network)
