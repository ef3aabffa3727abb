set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The command holds its own copy of the library, so it runs from wherever it is put.
add_executable(bioopt_command
               cli/arguments.c cli/failure.c cli/help.c cli/interrupt.c cli/main.c cli/output.c
               cli/progress.c cli/spelling.c cli/work.c
               cli/align.c cli/cohort.c cli/count.c cli/dump.c cli/gecko.c cli/instance.c cli/learn.c
               cli/assemble.c cli/fold.c cli/order.c cli/predict.c cli/sheet.c
               cli/carve.c cli/compare.c cli/imitate.c cli/puzzle.c cli/records.c)
set_target_properties(bioopt_command PROPERTIES OUTPUT_NAME bioopt)
target_link_libraries(bioopt_command PRIVATE bioopt::bioopt_static m)
target_link_options(bioopt_command PRIVATE LINKER:--as-needed) # to start without liblinear

add_executable(signature signature.c)
target_link_libraries(signature PRIVATE bioopt::bioopt)

add_executable(simulate_cohort simulate_cohort.c)
target_link_libraries(simulate_cohort PRIVATE m)

foreach(example fold_chain learn_hp step_batch own_environment)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE bioopt::bioopt)
endforeach()
