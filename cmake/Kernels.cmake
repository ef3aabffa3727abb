# The instruction sets for which each kernel is compiled. lib/core/cpu.c checks for these features.
set(BIOOPT_ISAS baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND BIOOPT_ISAS avx2 avx512)
endif()
set(BIOOPT_avx2_FLAGS -mavx2 -mbmi2)
set(BIOOPT_avx512_FLAGS ${BIOOPT_avx2_FLAGS} -mavx512f -mavx512bw -mavx512dq -mavx512vl
                        -mprefer-vector-width=512)
