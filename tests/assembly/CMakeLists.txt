add_library(test_assembly_orders STATIC naive.c orders.c)
target_link_libraries(test_assembly_orders PUBLIC test_support)
link_libraries(test_assembly_orders)

bioopt_tests(instances order overlaps rules scores tours)
bioopt_tests(assembler contigs)
