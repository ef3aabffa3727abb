cmake_minimum_required(VERSION 3.21)

file(STRINGS include/bioopt/core.h version_line REGEX "define BIOOPT_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(bioopt VERSION ${version} LANGUAGES C
        DESCRIPTION "Optimisation problems in biology")

option(BIOOPT_TESTS "Build the tests (needs CMocka)" OFF)
option(BIOOPT_BENCHMARKS "Build the benchmarks" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GNUInstallDirs)
include(CompilerFlags)
include(Dependencies)
include(Kernels)

add_subdirectory(lib)
add_subdirectory(examples)
if(SKBUILD)
  add_subdirectory(bindings/python)
else()
  include(Install)
endif()
if(BIOOPT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(BIOOPT_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
