option(BIOOPT_WERROR "Treat warnings as errors" OFF)
set(BIOOPT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
# A fused multiply-add rounds once, not twice, so results would differ between instruction sets.
# Without errno, sqrt is one instruction and vectorises.
add_compile_options(-ffp-contract=off -fno-math-errno)

if(BIOOPT_WERROR)
  add_compile_options(-Werror)
endif()
if(BIOOPT_SANITIZE)
  add_compile_options(-fsanitize=${BIOOPT_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${BIOOPT_SANITIZE})
endif()
if(BIOOPT_SANITIZE MATCHES "thread") # It cannot see into a copy that GCC has inlined.
  add_compile_options(-fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset)
endif()
