# Finds the system's libraries, and gathers them in the target bioopt_dependencies. Their paths
# are also listed in BIOOPT_SYSTEM_LIBRARIES, for those who link the installed static archive.
add_library(bioopt_dependencies INTERFACE)
set(BIOOPT_SYSTEM_LIBRARIES "")

function(bioopt_find_dependency library header debian_package)
  find_path(BIOOPT_${library}_INCLUDE_DIR ${header} PATH_SUFFIXES ${library})
  find_library(BIOOPT_${library}_LIBRARY ${library})
  if(NOT BIOOPT_${library}_INCLUDE_DIR OR NOT BIOOPT_${library}_LIBRARY)
    message(FATAL_ERROR "lib${library} or its header ${header} is missing. "
                        "Run ./dev deps, or install it (on Debian: ${debian_package}).")
  endif()
  target_include_directories(bioopt_dependencies SYSTEM INTERFACE ${BIOOPT_${library}_INCLUDE_DIR})
  set(BIOOPT_SYSTEM_LIBRARIES ${BIOOPT_SYSTEM_LIBRARIES} ${BIOOPT_${library}_LIBRARY} PARENT_SCOPE)
endfunction()

bioopt_find_dependency(hts htslib/sam.h libhts-dev)
bioopt_find_dependency(linear linear.h liblinear-dev)
bioopt_find_dependency(jansson jansson.h libjansson-dev)
bioopt_find_dependency(csv csv.h libcsv-dev)
bioopt_find_dependency(isal isa-l/igzip_lib.h libisal-dev)
bioopt_find_dependency(openblas cblas.h libopenblas-dev)

# Defines `macro` as the name by which an adapter opens the library.
function(bioopt_define_soname library macro)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${BIOOPT_${library}_LIBRARY} OUTPUT_VARIABLE headers)
  if(NOT headers MATCHES "SONAME +([^\n]+)")
    message(FATAL_ERROR "${BIOOPT_${library}_LIBRARY} must be a shared library with a SONAME.")
  endif()
  target_compile_definitions(bioopt_dependencies INTERFACE ${macro}="${CMAKE_MATCH_1}")
endfunction()

bioopt_define_soname(linear LIBLINEAR_SONAME)
bioopt_define_soname(openblas OPENBLAS_SONAME)

find_package(Threads REQUIRED)
# OpenBLAS is only ever opened by name.
list(REMOVE_ITEM BIOOPT_SYSTEM_LIBRARIES ${BIOOPT_openblas_LIBRARY})
set(BIOOPT_LINK_LIBRARIES ${BIOOPT_SYSTEM_LIBRARIES} Threads::Threads ${CMAKE_DL_LIBS} m)
target_link_libraries(bioopt_dependencies INTERFACE ${BIOOPT_LINK_LIBRARIES})
