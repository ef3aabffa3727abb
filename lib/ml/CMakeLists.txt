bioopt_kernels(correlation_kernel.c)
