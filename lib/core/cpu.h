/* Choosing an instruction set at run time.
 *
 * The build compiles each kernel source once for every set, and KERNEL(name) gives its symbols a
 * suffix. Its header declares them with DECLARE_KERNELS, and callers pick one with CHOOSE_KERNEL.
 * A kernel must give the same bits on every set. */
#pragma once

#include "core/error.h"

typedef enum { ISA_BASELINE, ISA_AVX2, ISA_AVX512, ISA_COUNT } cpu_isa;

/* The widest set that the CPU has, and that the environment variable BIOOPT_ISA allows. */
CHECKED bioopt_status cpu_choose_isa(cpu_isa *isa);
const char *cpu_isa_name(cpu_isa isa);

#define KERNEL_JOIN(name, isa) name##_##isa
#define KERNEL_NAME(name, isa) KERNEL_JOIN(name, isa)
#define KERNEL(name) KERNEL_NAME(name, KERNEL_ISA)

/* `type` is a function type, or a const struct of functions. */
#define DECLARE_KERNELS(type, name) extern type name##_baseline, name##_avx2, name##_avx512

#ifdef __x86_64__
#define CHOOSE_KERNEL(name, isa)                                                                   \
    ((isa) == ISA_AVX512 ? &name##_avx512 : (isa) == ISA_AVX2 ? &name##_avx2 : &name##_baseline)
#else
#define CHOOSE_KERNEL(name, isa) ((void)(isa), &name##_baseline)
#endif
