# The test fuzz/targets runs the targets briefly. With the preset fuzz, so does libFuzzer at length.
add_library(fuzz_targets STATIC fuzz.c learners.c libfuzzer.c problems.c samples.c studies.c)
target_link_libraries(fuzz_targets PUBLIC test_support ZLIB::ZLIB)

add_executable(test_fuzz_targets test_targets.c)
target_link_libraries(test_fuzz_targets PRIVATE fuzz_targets)
add_test(NAME fuzz/targets COMMAND test_fuzz_targets)
if(IS_DIRECTORY /dev/shm) # On a disk, flushing each checkpoint takes most of the time.
  set_tests_properties(fuzz/targets PROPERTIES ENVIRONMENT TMPDIR=/dev/shm)
endif()

if(BIOOPT_SANITIZE MATCHES fuzzer)
  add_executable(fuzzer libfuzzer.c)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
