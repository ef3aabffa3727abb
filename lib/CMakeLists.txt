# Every source is compiled once, into object libraries that the shared library, the static archive
# and the tests all use.
function(bioopt_object_library name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib)
  target_link_libraries(${name} PRIVATE bioopt_dependencies)
  set(object_libraries ${object_libraries} ${name} PARENT_SCOPE)
  set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
# A kernel is compiled once for each instruction set; see core/cpu.h.
set(kernels ${sources})
list(FILTER kernels INCLUDE REGEX "_kernel\\.c$")
list(REMOVE_ITEM sources ${kernels})

bioopt_object_library(bioopt_objects ${sources})
foreach(isa ${BIOOPT_ISAS})
  bioopt_object_library(bioopt_kernels_${isa} ${kernels})
  target_compile_definitions(bioopt_kernels_${isa} PRIVATE KERNEL_ISA=${isa})
  target_compile_options(bioopt_kernels_${isa} PRIVATE ${BIOOPT_${isa}_FLAGS})
endforeach()

# For tests and benchmarks, which reach the internal functions too.
add_library(bioopt_internal STATIC ${objects})
target_include_directories(bioopt_internal PUBLIC ${PROJECT_SOURCE_DIR}/include
                                                  ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(bioopt_internal PUBLIC bioopt_dependencies)

set(version_script ${PROJECT_SOURCE_DIR}/cmake/bioopt.map)
add_library(bioopt SHARED ${objects})
set_target_properties(bioopt PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR} VERSION ${PROJECT_VERSION}
                                        LINK_DEPENDS ${version_script})
# liblinear keeps a pointer to our print hook, so the library must never be unloaded.
target_link_options(bioopt PRIVATE LINKER:--version-script=${version_script} LINKER:-z,nodelete)
# It also names liblinear, although it opens that itself, so that packaging tools see the need.
target_link_options(bioopt PRIVATE LINKER:--no-as-needed)
if(NOT BIOOPT_SANITIZE) # Clang leaves a sanitizer's runtime to the program.
  target_link_options(bioopt PRIVATE LINKER:--no-undefined)
endif()

# Internal functions have no prefix, and an archive ignores visibility. So the archive holds one
# partially linked object, in which every hidden symbol has been made local.
add_custom_command(OUTPUT bioopt.o
                   COMMAND ${CMAKE_LINKER} -r -o bioopt.o ${objects}
                   COMMAND ${CMAKE_OBJCOPY} --localize-hidden bioopt.o
                   DEPENDS ${object_libraries} ${objects}
                   COMMAND_EXPAND_LISTS VERBATIM)
add_library(bioopt_static STATIC bioopt.o)
set_target_properties(bioopt_static PROPERTIES OUTPUT_NAME bioopt LINKER_LANGUAGE C)

foreach(library bioopt bioopt_static)
  add_library(bioopt::${library} ALIAS ${library})
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE ${BIOOPT_LINK_LIBRARIES})
endforeach()
