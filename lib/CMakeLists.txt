# Every source is compiled once, into object libraries that the shared library, the static archive
# and the tests all use.
function(bioopt_object_library name)
  add_library(${name} OBJECT)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib)
  target_link_libraries(${name} PRIVATE bioopt_dependencies)
  set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

bioopt_object_library(bioopt_objects)
foreach(isa ${BIOOPT_ISAS})
  bioopt_object_library(bioopt_kernels_${isa})
  target_compile_definitions(bioopt_kernels_${isa} PRIVATE KERNEL_ISA=${isa})
  target_compile_options(bioopt_kernels_${isa} PRIVATE ${BIOOPT_${isa}_FLAGS})
endforeach()

function(bioopt_sources)
  target_sources(bioopt_objects PRIVATE ${ARGN})
endfunction()

# Sources to compile once for each instruction set; see core/cpu.h.
function(bioopt_kernels)
  foreach(isa ${BIOOPT_ISAS})
    target_sources(bioopt_kernels_${isa} PRIVATE ${ARGN})
  endforeach()
endfunction()

foreach(module core io ml kmer gecko)
  add_subdirectory(${module})
endforeach()

# For tests and benchmarks, which reach the internal functions too.
add_library(bioopt_internal STATIC ${objects})
target_include_directories(bioopt_internal PUBLIC ${PROJECT_SOURCE_DIR}/include
                                                  ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(bioopt_internal PUBLIC bioopt_dependencies)
