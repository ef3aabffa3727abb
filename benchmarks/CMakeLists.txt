foreach(program fitness_rate hp_paper network_steps puzzles simulate_reads steps)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} PRIVATE bioopt_internal)
endforeach()
