#include "core/cpu.h"

#include "core/memory.h"
#include "core/text.h"

#include <stdlib.h>

const char *cpu_isa_name(cpu_isa isa)
{
    static const char *const names[ISA_COUNT] = {"baseline", "avx2", "avx512"};
    return names[isa];
}

/* These match the flags in cmake/Kernels.cmake. */
static cpu_isa widest_isa(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        const bool avx512 =
            __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
            __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
        return avx512 ? ISA_AVX512 : ISA_AVX2;
    }
#endif
    return ISA_BASELINE;
}

bioopt_status cpu_choose_isa(cpu_isa *isa)
{
    *isa = widest_isa();
    const char *limit = getenv("BIOOPT_ISA");
    if (!limit || !*limit) {
        return BIOOPT_OK;
    }
    for (cpu_isa named = ISA_BASELINE; named < ISA_COUNT; named++) {
        if (text_same_name(limit, cpu_isa_name(named))) {
            *isa = MIN(*isa, named);
            return BIOOPT_OK;
        }
    }
    return FAIL(BIOOPT_ERROR_OPTION, "BIOOPT_ISA is '%s', but must be baseline, avx2 or avx512",
                limit);
}
