# Finds the system's libraries, and gathers them in the target bioopt_dependencies.
add_library(bioopt_dependencies INTERFACE)

function(bioopt_find_dependency library header debian_package)
  find_path(BIOOPT_${library}_INCLUDE_DIR ${header})
  find_library(BIOOPT_${library}_LIBRARY ${library})
  if(NOT BIOOPT_${library}_INCLUDE_DIR OR NOT BIOOPT_${library}_LIBRARY)
    message(FATAL_ERROR "lib${library} or its header ${header} is missing. "
                        "Run ./dev deps, or install it (on Debian: ${debian_package}).")
  endif()
  target_include_directories(bioopt_dependencies SYSTEM INTERFACE ${BIOOPT_${library}_INCLUDE_DIR})
  target_link_libraries(bioopt_dependencies INTERFACE ${BIOOPT_${library}_LIBRARY})
endfunction()

bioopt_find_dependency(hts htslib/sam.h libhts-dev)
bioopt_find_dependency(linear linear.h liblinear-dev)
bioopt_find_dependency(jansson jansson.h libjansson-dev)
bioopt_find_dependency(csv csv.h libcsv-dev)
bioopt_find_dependency(z zlib.h zlib1g-dev)

find_package(Threads REQUIRED)
target_link_libraries(bioopt_dependencies INTERFACE Threads::Threads ${CMAKE_DL_LIBS} m)
