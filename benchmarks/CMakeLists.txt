# Programs that the scripts in this folder run.
add_executable(fitness_rate fitness_rate.c)
target_link_libraries(fitness_rate PRIVATE bioopt_internal)
