# Defines bioopt::bioopt, the shared library, and bioopt::bioopt_static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/bioopt-targets.cmake")
