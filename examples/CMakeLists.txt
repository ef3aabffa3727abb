set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The command holds its own copy of the library, so it runs from wherever it is put.
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(bioopt_command ${command_sources})
set_target_properties(bioopt_command PROPERTIES OUTPUT_NAME bioopt)
target_link_libraries(bioopt_command PRIVATE bioopt::bioopt_static m)
target_link_options(bioopt_command PRIVATE LINKER:--as-needed) # to start without liblinear

add_executable(simulate_cohort simulate_cohort.c)
target_link_libraries(simulate_cohort PRIVATE m)

foreach(example signature fold_chain learn_hp step_batch own_environment)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE bioopt::bioopt)
endforeach()
