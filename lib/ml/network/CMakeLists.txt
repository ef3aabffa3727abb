bioopt_sources(blas.c network.c pass.c safetensors.c training.c)
bioopt_sources(convolution.c layers.c)
bioopt_kernels(array_kernel.c)
