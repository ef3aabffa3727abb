# The tests build these against an installed copy. Compiling them here too brings them under the
# project's warnings and clang-tidy.
enable_language(CXX)
add_library(test_project_clients OBJECT client/client.cpp client/host.c client/loader.c
                                        ${PROJECT_SOURCE_DIR}/examples/play_puzzle.cpp)
target_include_directories(test_project_clients PRIVATE ${PROJECT_SOURCE_DIR}/include)
