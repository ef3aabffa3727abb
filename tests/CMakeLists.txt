find_library(CMOCKA_LIBRARY cmocka REQUIRED)
# Fixtures are compressed with zlib, so what we inflate comes from an independent program.
find_package(ZLIB REQUIRED)

add_subdirectory(support)

# Builds each test_SUBJECT.c of a folder as the test FOLDER/SUBJECT. They share its other sources.
function(bioopt_tests folder)
  file(GLOB shared CONFIGURE_DEPENDS ${folder}/*.c)
  file(GLOB programs CONFIGURE_DEPENDS ${folder}/test_*.c)
  list(REMOVE_ITEM shared ${programs})
  set(support test_support)
  if(shared)
    set(support test_support_${folder})
    add_library(${support} STATIC ${shared})
    target_link_libraries(${support} PUBLIC test_support ZLIB::ZLIB)
  endif()
  foreach(program ${programs})
    string(REGEX REPLACE "^.*/test_(.*)\\.c$" "\\1" subject ${program})
    add_executable(test_${folder}_${subject} ${program})
    target_link_libraries(test_${folder}_${subject} PRIVATE ${support})
    add_test(NAME ${folder}/${subject} COMMAND test_${folder}_${subject}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${folder}/${subject} PROPERTIES
                         ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
  endforeach()
endfunction()

foreach(folder core io ml env kmer learn gecko assembly hp msa api)
  bioopt_tests(${folder})
endforeach()
target_link_options(test_support_api PUBLIC LINKER:--wrap=clock_gettime)
target_link_options(test_api_allocations PRIVATE LINKER:--wrap=csv_init)
target_link_options(test_api_hosts PRIVATE LINKER:--wrap=pthread_create)
add_subdirectory(fuzz)
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(project)
endif()

# Few machines have a decimal-comma locale compiled, so the tests get one of their own.
find_program(LOCALEDEF localedef)
if(LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE)
  add_custom_command(OUTPUT de_DE/LC_NUMERIC VERBATIM
                     COMMAND ${LOCALEDEF} -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/de_DE)
  add_custom_target(test_locale DEPENDS de_DE/LC_NUMERIC)
  add_dependencies(test_support test_locale)
endif()
