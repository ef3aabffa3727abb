# Another project, which knows libbioopt only as an installed package.
cmake_minimum_required(VERSION 3.21)
project(client LANGUAGES C CXX)

find_package(bioopt 1.0 REQUIRED)

foreach(library bioopt bioopt_static)
  add_executable(host_${library} host.c)
  add_executable(client_${library} client.cpp)
  add_library(plugin_${library} MODULE host.c)
  target_link_libraries(plugin_${library} PRIVATE bioopt::${library})
  # liblinear would bind to these names, which keeps a plugin loaded.
  target_compile_definitions(plugin_${library} PRIVATE train=own_train predict=own_predict)
  target_link_libraries(host_${library} PRIVATE bioopt::${library})
  target_link_libraries(client_${library} PRIVATE bioopt::${library})
endforeach()

find_package(Threads REQUIRED)
add_executable(loader loader.c)
target_link_libraries(loader PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
