# Cross-compiles for aarch64, against the libraries that fetch-aarch64.sh unpacked. Tests run under
# qemu-user.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)

get_filename_component(CMAKE_SYSROOT ${CMAKE_CURRENT_LIST_DIR}/../build/aarch64-root ABSOLUTE)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)

# The cross-compiler has headers of an older C library, which must not mix with those unpacked.
set(headers ${CMAKE_SYSROOT}/usr/include)
set(CMAKE_C_FLAGS_INIT "-isystem ${headers}/aarch64-linux-gnu -isystem ${headers}")

# Debian's alternatives would link these into the usual folders, but no package was installed.
set(libraries ${CMAKE_SYSROOT}/usr/lib/aarch64-linux-gnu)
set(CMAKE_LIBRARY_PATH ${libraries}/openblas-pthread)
set(CMAKE_INCLUDE_PATH ${headers}/aarch64-linux-gnu/openblas-pthread)
set(search_path ${CMAKE_LIBRARY_PATH}:${libraries}:${CMAKE_SYSROOT}/lib/aarch64-linux-gnu)
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${search_path})
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu cortex-a72 -L ${CMAKE_SYSROOT}
                                  -E LD_LIBRARY_PATH=${search_path})
