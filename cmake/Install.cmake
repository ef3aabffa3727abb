# Installs the libraries, the command, the headers, a CMake package and a pkg-config file. None of them records
# the prefix, so it can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS bioopt bioopt_static EXPORT bioopt INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS bioopt_command)
install(DIRECTORY include/bioopt TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/bioopt)
install(EXPORT bioopt NAMESPACE bioopt:: FILE bioopt-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(bioopt-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/bioopt-config.cmake ${PROJECT_BINARY_DIR}/bioopt-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pc_private "")
foreach(library ${BIOOPT_SYSTEM_LIBRARIES})
  get_filename_component(folder ${library} DIRECTORY)
  get_filename_component(name ${library} NAME_WE)
  if(NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    string(APPEND pc_private "-L${folder} ")
  endif()
  string(REGEX REPLACE "^lib" "-l" name ${name})
  string(APPEND pc_private "${name} ")
endforeach()
configure_file(cmake/bioopt.pc.in bioopt.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/bioopt.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
