bioopt_sources(blas.c network.c pass.c safetensors.c training.c)
bioopt_sources(attention.c convolution.c layers.c norm.c winograd.c)
bioopt_kernels(array_kernel.c attention_kernel.c norm_kernel.c winograd_kernel.c)
