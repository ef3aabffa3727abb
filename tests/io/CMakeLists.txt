add_library(test_io_fixtures STATIC fixtures.c)
target_link_libraries(test_io_fixtures PUBLIC test_support)

foreach(subject bam fastx output sheet source table)
  bioopt_tests(${subject})
  target_link_libraries(test_io_${subject} PRIVATE test_io_fixtures)
endforeach()
