# What scikit-build-core puts in the wheel, beside the Python sources.
find_package(Python REQUIRED COMPONENTS Interpreter)

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/bioopt/*.h)
add_custom_command(OUTPUT _declarations.py
                   COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/declare.py
                           ${PROJECT_SOURCE_DIR}/include _declarations.py
                   DEPENDS declare.py ${headers} VERBATIM)
add_custom_target(bioopt_wheel DEPENDS _declarations.py bioopt bioopt_command)

# A wheel cannot hold the symbolic links of a versioned library.
install(PROGRAMS $<TARGET_FILE:bioopt> DESTINATION bioopt RENAME libbioopt.so)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_declarations.py DESTINATION bioopt)
install(TARGETS bioopt_command DESTINATION ${SKBUILD_SCRIPTS_DIR})
