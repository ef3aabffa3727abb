add_library(test_support STATIC allocation.c fingerprint.c problems.c support.c toys.c)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_support PUBLIC bioopt_internal ${CMOCKA_LIBRARY})
# Sends the library's allocations through allocation.c, which can make them fail.
target_link_options(test_support PUBLIC
                    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc
                    LINKER:--undefined=__wrap_malloc)
