add_library(test_assembly_orders STATIC orders.c)
target_link_libraries(test_assembly_orders PUBLIC test_support)
link_libraries(test_assembly_orders)

bioopt_tests(instances overlaps rules tours)
bioopt_tests(assembler contigs)
