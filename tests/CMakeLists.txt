find_library(CMOCKA_LIBRARY cmocka REQUIRED)

add_subdirectory(support)

# bioopt_tests(a b) builds test_a.c and test_b.c of the current folder, each as one test.
function(bioopt_tests)
  get_filename_component(module ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  foreach(subject ${ARGN})
    add_executable(test_${module}_${subject} test_${subject}.c)
    target_link_libraries(test_${module}_${subject} PRIVATE test_support)
    add_test(NAME ${module}/${subject} COMMAND test_${module}_${subject})
    set_tests_properties(${module}/${subject} PROPERTIES
                         LABELS unit WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endforeach()
endfunction()

foreach(module core io ml env kmer learn gecko assembly hp msa project)
  add_subdirectory(${module})
endforeach()
